"""Gitea, with a repository that has issues, a milestone and a pull request."""

import base64
import shutil
from typing import Any

import aiohttp

from .app import HOST, PASSWORD, USER, App, Command, run

REPOSITORY = f"/{USER}/library"
COLLEAGUE = "bob"
_FINES = "def fine(days_late):\n    if days_late <= {grace}:\n        return 0\n    return days_late * {rate}\n"
_TOPICS = ("renewals", "the catalog", "reminders", "search")
# Whatever could reach another host is off.
_SETTINGS = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {data}
[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = {url}
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {data}/gitea.db
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
REQUIRE_SIGNIN_VIEW = true
DISABLE_REGISTRATION = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
"""


class Gitea(App):
    name = "gitea"
    pages = tuple(
        REPOSITORY + path for path in ("", "/issues", "/issues/new", "/issues/2", "/pulls/1", "/pulls/1/files")
    )
    login_form = ("/user/login", "css=#user_name")

    async def install(self) -> None:
        if not (conda := shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")):
            raise RuntimeError("Gitea is installed from conda-forge, which takes micromamba, mamba or conda.")
        await run(conda, "create", "--yes", "--prefix", self.home, "--channel", "conda-forge", "gitea")

    async def configure(self) -> Command:
        settings = _SETTINGS.format(data=self.data, host=HOST, port=self.port, url=self.url("/"))
        gitea: Command = [self.home / "bin/gitea", "--config", self.write("app.ini", settings)]
        await self.run(*gitea, "migrate")
        for user in (USER, COLLEAGUE):
            account = ("--username", user, "--password", PASSWORD, "--email", f"{user}@example.test")
            await self.run(*gitea, "admin", "user", "create", *account, "--must-change-password=false")
        return [*gitea, "web"]

    async def seed(self) -> None:
        repository, fines = f"/repos{REPOSITORY}", f"/repos{REPOSITORY}/contents/fines.py"
        start = {"auto_init": True, "readme": "Default", "issue_labels": "Default", "default_branch": "main"}
        await self.api("POST", "/user/repos", name="library", **start)
        await self.api("PUT", f"{repository}/collaborators/{COLLEAGUE}")
        await self.api("POST", f"{repository}/milestones", title="Spring")
        first = await self.api("POST", fines, content=_fines(0, 20))
        await self.api("PUT", fines, content=_fines(2, 25), sha=first["content"]["sha"], new_branch="grace")
        await self.api("POST", f"{repository}/pulls", title="Allow two days of grace", head="grace", base="main")
        for number in range(45):
            title = f"Report {number} about {_TOPICS[number % len(_TOPICS)]}"
            await self.api("POST", f"{repository}/issues", title=title, body="Seen twice.", labels=[number % 3 + 1])

    async def api(self, method: str, path: str, /, **body: object) -> Any:
        login = {"Authorization": f"Basic {base64.b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}"}
        url = self.url(f"/api/v1{path}")
        async with aiohttp.request(method, url, json=body, headers=login, raise_for_status=True) as response:
            return await response.json(content_type=None)


def _fines(grace: int, rate: int) -> str:
    return base64.b64encode(_FINES.format(grace=grace, rate=rate).encode()).decode()
