"""JupyterLab, with a notebook, a table and a long file."""

import json
import secrets
import shutil
from typing import Any

from .app import HOST, App, Command

JOURNAL = "".join(f"Entry {number}: {number * 7919 % 9973} steps\n" for number in range(1, 801))
_TOKEN = secrets.token_hex(16)
_CELL = {"cell_type": "code", "id": "sum", "metadata": {}, "source": "6 * 7", "outputs": [], "execution_count": None}
_KERNEL = {"name": "python3", "display_name": "Python 3"}
_NOTEBOOK = {"cells": [_CELL], "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 5}


class JupyterLab(App):
    name = "jupyterlab"
    landmark = "rivers.csv"
    pages = tuple(f"/lab{path}?token={_TOKEN}" for path in ("", "/tree/answers.ipynb", "/tree/journal.txt"))

    async def install(self) -> None:
        await self.install_from_pip("jupyterlab")

    async def configure(self) -> Command:
        (self.data / "files").mkdir()
        self.write(
            ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
            json.dumps({"fetchNews": "false", "checkForUpdates": False}),
        )
        settings = {
            "ServerApp": {
                "ip": HOST,
                "port": self.port,
                "port_retries": 0,
                "root_dir": str(self.data / "files"),
                "allow_root": True,
                "quit_button": False,
            },
            "IdentityProvider": {"token": _TOKEN},
            "LabApp": {
                "news_url": None,
                "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                "extension_manager": "readonly",
            },
        }
        config = self.write("jupyter.json", json.dumps(settings))
        return [self.home / "bin/jupyter-lab", "--no-browser", "--config", config]

    async def reset(self) -> None:
        for kind, key in (("sessions", "id"), ("terminals", "name")):
            for each in await self._api("GET", kind):
                await self._api("DELETE", f"{kind}/{each[key]}")
        for folder in ("files", ".jupyter/lab/workspaces"):
            shutil.rmtree(self.data / folder, ignore_errors=True)
        self.write("files/answers.ipynb", json.dumps(_NOTEBOOK))
        self.write("files/rivers.csv", "river,km\nRhine,1233\nVolga,3531\n")
        self.write("files/journal.txt", JOURNAL)

    async def _api(self, method: str, path: str) -> Any:
        return await self.request(method, f"/api/{path}", Authorization=f"token {_TOKEN}")
