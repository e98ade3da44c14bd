"""JupyterLab, with a notebook, a table and a long file."""

import json
import secrets

from .app import HOST, App, Command

_TOKEN = secrets.token_hex(16)
_CELL = {"cell_type": "code", "id": "sum", "metadata": {}, "source": "6 * 7", "outputs": [], "execution_count": None}
_KERNEL = {"name": "python3", "display_name": "Python 3"}
_NOTEBOOK = {"cells": [_CELL], "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 5}


class JupyterLab(App):
    name = "jupyterlab"
    pages = tuple(f"/lab{path}?token={_TOKEN}" for path in ("", "/tree/answers.ipynb", "/tree/journal.txt"))

    async def install(self) -> None:
        await self.install_from_pip("jupyterlab")

    async def configure(self) -> Command:
        self.write("files/answers.ipynb", json.dumps(_NOTEBOOK))
        self.write("files/rivers.csv", "river,km\nRhine,1233\nVolga,3531\n")
        self.write("files/journal.txt", "".join(f"Entry {number}\n" for number in range(1, 801)))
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
