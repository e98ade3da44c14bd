"""The life of an app: install, configure, start, seed, log in and stop."""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, Self
from urllib.parse import urlsplit

import aiohttp
import psutil
from harness.agent import Agent
from platformdirs import user_cache_path

HOST = "127.0.0.1"
USER, PASSWORD = "ada", "only-on-loopback-1"
_START_SECONDS = 120
type Command = list[str | Path]


class App(ABC):
    name: ClassVar[str]
    pages: ClassVar[tuple[str, ...]]  # Where a visit may start.
    landmark: ClassVar[str]  # A text of the first page, once that has loaded.
    login_form: ClassVar[tuple[str, str] | None] = None  # The end of its path, and the target of its user field.

    def __init__(self, data: Path, port: int) -> None:
        self.home = Path(os.environ.get("TABWIRE_APPS") or user_cache_path("tabwire-apps")) / self.name
        self.data = data  # Of this run. A job's judge may read it.
        self.port = port

    @abstractmethod
    async def install(self) -> None:
        """Put the program into `home`."""

    @abstractmethod
    async def configure(self) -> Command:
        """Fill `data`, and give the command that serves it."""

    async def seed(self) -> None:  # noqa: B027
        """Add the content that only the running app can."""

    async def reset(self) -> None:  # noqa: B027
        """Bring whatever a job may change to its first state. Logins last."""

    @classmethod
    @asynccontextmanager
    async def running(cls) -> AsyncIterator[Self]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            with socket.create_server((HOST, 0)) as probe:
                app = cls(Path(folder), probe.getsockname()[1])
            if not (installed := app.home / "installed").exists():
                print(f"Installing {app.name} in {app.home}", file=sys.stderr)
                await app.install()
                installed.touch()
            command, log = await app.configure(), app.data / "server.log"
            with log.open("w") as output:
                server = psutil.Popen(
                    command, cwd=folder, env=app._environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            try:
                await app._listening(server, log)
                await app.seed()
                await app.reset()
                yield app
            finally:
                _stop(server)

    def url(self, path: str) -> str:
        return f"http://{HOST}:{self.port}{path}"

    async def log_in(self, agent: Agent, url: str) -> bool:
        """Sign in if the agent's tab, which is at this address, asks for that."""
        if not self.login_form or not urlsplit(url).path.endswith(self.login_form[0]):
            return False
        await agent.type(target=self.login_form[1], text=USER)
        await agent.type(target="css=input[type=password]", text=PASSWORD, submit=True, timeout_ms=30_000)
        return True

    async def request(self, method: str, path: str, body: object = None, **headers: str) -> Any:
        """Ask the app's JSON API."""
        async with aiohttp.request(method, self.url(path), json=body, headers=headers, raise_for_status=True) as reply:
            return await reply.json(content_type=None)

    def write(self, path: str, text: str) -> Path:
        (file := self.data / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    async def run(self, *command: str | Path) -> str:
        """Run one of the app's own commands on this run's data."""
        return await run(*command, cwd=self.data, env=self._environment)

    async def install_from_pip(self, requirement: str) -> None:
        await run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, self.home)
        await run("uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", self.home, requirement)

    @property
    def _environment(self) -> dict[str, str]:
        """The app gets nothing of the user's, since it may offer a terminal."""
        return {"PATH": os.environ["PATH"], "HOME": str(self.data), "LANG": "C.UTF-8"}

    async def _listening(self, server: psutil.Popen, log: Path) -> None:
        for _ in range(_START_SECONDS * 10):
            if server.poll() is not None:
                break
            with suppress(ConnectionRefusedError), socket.create_connection((HOST, self.port)):
                return
            await asyncio.sleep(0.1)
        raise RuntimeError(f"{self.name} did not start:\n{log.read_text()}")


async def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = await asyncio.to_thread(subprocess.run, command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _stop(server: psutil.Popen) -> None:
    """With its descendants: kernels and terminals leave the process group."""
    with suppress(psutil.NoSuchProcess):
        family = [server, *server.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    server.wait()
