"""Gitea, with a repository that has a milestone and a pull request, and another with 66 issues."""

import asyncio
import base64
import re
import shutil
from typing import Any

from .app import HOST, PASSWORD, USER, App, Command, run

REPOSITORY, TRACKER = f"/{USER}/library", f"/{USER}/helpdesk"
_LIBRARY = f"/repos{REPOSITORY}"
COLLEAGUE = "bob"
COMMENT = "It happens on Mondays."
FINES = "def fine(days_late):\n    if days_late <= {grace}:\n        return 0\n    return days_late * {rate}\n"
_TOPICS = ("renewals", "the catalog", "reminders", "search")
REPORTS = [f"Report {number} about {_TOPICS[number % len(_TOPICS)]}" for number in range(1, 67)]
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
    landmark = "Unwatch"
    pages = (
        *(REPOSITORY + path for path in ("", "/issues/new", "/issues/2", "/pulls/1", "/pulls/1/files")),
        f"{TRACKER}/issues",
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
        token = ("generate-access-token", "--username", USER, "--scopes", "all", "--raw")
        self._token = (await self.run(*gitea, "admin", "user", *token)).split()[-1]
        return [*gitea, "web"]

    async def seed(self) -> None:
        await self._create(TRACKER)
        for number, title in enumerate(REPORTS):
            await self.api("POST", f"/repos{TRACKER}/issues", title=title, body="Seen twice.", labels=[number % 3 + 1])
        await self._create_library()

    async def reset(self) -> None:
        """Git is slow, so the repository is made anew only after a commit."""
        if await self._head() != self._first_head:
            await self.api("DELETE", _LIBRARY)
            await self._create_library()
        for issue in await self.api("GET", f"{_LIBRARY}/issues?state=all"):
            if issue["number"] > 2:
                await self.api("DELETE", f"{_LIBRARY}/issues/{issue['number']}")
        for path in ("pulls/1/reviews", "issues/2/comments"):
            for each in await self.api("GET", f"{_LIBRARY}/{path}"):
                await self.api("DELETE", f"{_LIBRARY}/{path}/{each['id']}")
        await self.api("PATCH", f"{_LIBRARY}/issues/2", state="open")
        await self.api("POST", f"{_LIBRARY}/issues/2/comments", body=COMMENT)

    async def api(self, method: str, path: str, /, **body: object) -> Any:
        return await self.request(method, f"/api/v1{path}", body, Authorization=f"token {self._token}")

    async def until_mergeable(self) -> None:
        """Gitea checks a new pull request in the background."""
        while not (await self.api("GET", f"{_LIBRARY}/pulls/1"))["mergeable"]:
            await asyncio.sleep(0.1)

    def visits(self, path: str) -> int:
        """How often the log says that this page was served, which takes a login."""
        return len(re.findall(rf"GET {path} for \S+ 200 ", (self.data / "server.log").read_text()))

    async def _create_library(self) -> None:
        fines = f"{_LIBRARY}/contents/fines.py"
        await self._create(REPOSITORY)
        await self.api("PUT", f"{_LIBRARY}/collaborators/{COLLEAGUE}")
        await self.api("POST", f"{_LIBRARY}/milestones", title="Spring")
        first = await self.api("POST", fines, content=_encoded(FINES.format(grace=0, rate=20)))
        changed = _encoded(FINES.format(grace=2, rate=25))
        await self.api("PUT", fines, content=changed, sha=first["content"]["sha"], new_branch="grace")
        await self.api("POST", f"{_LIBRARY}/pulls", title="Allow two days of grace", head="grace", base="main")
        await self.api("POST", f"{_LIBRARY}/issues", title="Reminders come late", body="Seen twice.")
        self._first_head = first["commit"]["sha"]

    async def _head(self) -> str:
        return (await self.api("GET", f"{_LIBRARY}/git/refs/heads/main"))[0]["object"]["sha"]

    async def _create(self, repository: str) -> None:
        start = {"auto_init": True, "readme": "Default", "issue_labels": "Default", "default_branch": "main"}
        await self.api("POST", "/user/repos", name=repository.rpartition("/")[2], **start)


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
