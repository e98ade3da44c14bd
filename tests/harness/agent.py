"""Drives `tabwire mcp` as an agent would: through the official MCP client, over stdio."""

import asyncio
import base64
import io
import json
import os
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters
from PIL import Image

TABWIRE = str(Path(sys.executable).with_name("tabwire"))
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--site-per-process",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost, EXCLUDE *.localhost",
]
FLAGS = ["--headless", *(f"--browser-arg={each}" for each in LOOPBACK_ONLY)]


def environment(home):
    kept = {key: value for key, value in os.environ.items() if not key.startswith("TABWIRE_") or "BROWSER" in key}
    return kept | {"TABWIRE_HOME": str(home)}


@asynccontextmanager
async def connect(home, *flags, command=(TABWIRE,), env=None, cwd=None):
    arguments = [*command[1:], "mcp", *FLAGS, *map(str, flags)]
    server = StdioServerParameters(command=command[0], args=arguments, env=environment(home) | (env or {}), cwd=cwd)
    async with Client(server) as client:
        yield Agent(client, Path(home))


async def hold(context):
    """For fixtures: the MCP client must be entered and left in one task, and pytest uses two."""
    entered, done = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def keep():
        async with context as value:
            entered.set_result(value)
            await done.wait()

    task = asyncio.create_task(keep())
    await asyncio.wait([task, entered], return_when=asyncio.FIRST_COMPLETED)

    async def release():
        done.set()
        await task

    return (entered if entered.done() else task).result(), release


class Agent:
    """`await agent.click(target="Go")` calls browser_click, and gives the text of a reply that must succeed."""

    def __init__(self, client, home, echo=True):
        self.echo = echo  # pytest shows the exchange when a test fails.
        self.client = client
        self.home = home

    def __getattr__(self, name):
        async def call(**arguments):
            result = await self.raw(name, **arguments)
            assert not result.is_error, result.content[0].text
            return result.content[0].text

        return call

    async def raw(self, tool, /, **arguments):
        result = await self.client.call_tool(tool if tool == "http_request" else f"browser_{tool}", arguments)
        if self.echo:
            print(f"> {tool} {str(arguments)[:200]}\n{result.content[0].text[:1500]}")
        return result

    async def fails(self, tool, /, **arguments):
        result = await self.raw(tool, **arguments)
        assert result.is_error, f"expected a failure, got: {result.content[0].text}"
        assert "unexpectedly" not in result.content[0].text
        return result.content[0].text

    async def js(self, script, **arguments):
        text = (await self.evaluate(script=script, **arguments)).split("\n")[0]
        return None if text == "undefined" else json.loads(text)

    async def picture(self, tool="screenshot", /, **arguments):
        result = await self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text, Image.open(io.BytesIO(base64.b64decode(result.content[1].data))).convert("RGB")


def ref(reply, words):
    """The ref on the one line of a reply that holds `words`."""
    lines = [line for line in reply.splitlines() if words in line and "[ref=" in line]
    assert len(lines) == 1, f"{len(lines)} lines with {words!r} in:\n{reply}"
    return re.search(r"\[ref=(e\d+)\]", lines[0])[1]
