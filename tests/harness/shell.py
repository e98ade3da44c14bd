"""Runs `tabwire` commands and servers as a person at a shell would."""

import asyncio
import json
import re
import shlex
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import aiohttp
import httpx2
import psutil
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation

from .agent import LOOPBACK_ONLY, TABWIRE, Agent, environment
from .traffic import eventually


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Shell:
    """Leaving it stops the background server, if a command started one."""

    def __init__(self, home, **variables):
        self.home = Path(home)
        browser = {"TABWIRE_HEADLESS": "1", "TABWIRE_BROWSER_ARG": shlex.join(LOOPBACK_ONLY)}
        self.env = environment(home) | browser | variables

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if (self.home / "server.json").exists():
            await self.ok("stop")

    @property
    def record(self):
        return json.loads((self.home / "server.json").read_text())

    async def start(self, *words, env=None, cwd=None):
        return await asyncio.create_subprocess_exec(
            TABWIRE, *map(str, words), env=self.env | (env or {}), cwd=cwd, stdin=PIPE, stdout=PIPE, stderr=PIPE
        )

    async def run(self, *words, stdin="", **options):
        process = await self.start(*words, **options)
        out, err = await process.communicate(stdin.encode())
        assert b"Traceback" not in err, err.decode()
        return Result(process.returncode, out.decode(), err.decode())

    async def ok(self, *words, **options):
        result = await self.run(*words, **options)
        assert result.code == 0, result
        return result.out

    @asynccontextmanager
    async def serve(self, *flags):
        process = await self.start("serve", "--port", "0", *flags)
        try:
            line = (await process.stderr.readline()).decode()
            url = re.search(r"http://\S+", line)
            assert url, line + (await process.stderr.read()).decode()
            token = self.env.get("TABWIRE_TOKEN") or (self.home / "token").read_text()
            async with aiohttp.ClientSession(url[0]) as http:
                yield Server(process, url[0], token, http)
        finally:
            if process.returncode is None:
                process.terminate()
            _, said = await process.communicate()
        assert b"Traceback" not in said, said.decode()


class Server(NamedTuple):
    process: asyncio.subprocess.Process
    url: str
    token: str
    http: aiohttp.ClientSession

    @property
    def auth(self):
        return {"Authorization": f"Bearer {self.token}"}

    async def post(self, tool, headers=None, /, **arguments):
        async with self.http.post(f"/api/tools/{tool}", json=arguments, headers=self.auth | (headers or {})) as answer:
            return answer.status, await answer.json()

    async def call(self, tool, /, **arguments):
        status, reply = await self.post(tool, **arguments)
        assert status == 200, reply
        return reply["text"]


@asynccontextmanager
async def over_http(server, mode="auto", name="test", query=""):
    async with httpx2.AsyncClient(headers=server.auth, timeout=60, trust_env=False) as http:
        transport = streamable_http_client(f"{server.url}/mcp{query}", http_client=http)
        async with Client(transport, mode=mode, client_info=Implementation(name=name, version="1")) as client:
            yield Agent(client, None)


@asynccontextmanager
async def over_stdio(shell, *flags, mode="auto"):
    async with Client(StdioServerParameters(command=TABWIRE, args=["mcp", *flags], env=shell.env), mode=mode) as client:
        yield Agent(client, shell.home)


async def ended(*pids):
    return await eventually(lambda: not any(map(_runs, pids)))


def _runs(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
