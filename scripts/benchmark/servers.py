"""tabwire and its peers behind one interface, each over MCP stdio with the same Chrome."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from harness.agent import LOOPBACK_ONLY, TABWIRE
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import Tool
from tabwire.cdp.browser.find import find_browser

MODULES = Path(os.environ["TABWIRE_PEERS"]) / "node_modules"
Request = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Kind:
    name: str
    command: Callable[[str], list[str]]  # From the browser's path.
    open: Callable[[str], Request]
    snapshot: Request
    click: Callable[[str], Request]
    fill: Callable[[str, str], Request]
    screenshot: Request
    ref: str = r"ref=(\w+)"
    environment: dict[str, str] = field(default_factory=dict)
    close: Request | None = None


def _like_playwright(name: str, command: Callable[[str], list[str]], screenshot: str) -> Kind:
    return Kind(
        name,
        command,
        lambda url: ("browser_navigate", {"url": url}),
        ("browser_snapshot", {}),
        lambda ref: ("browser_click", {"target": ref}),
        lambda ref, text: ("browser_type", {"target": ref, "text": text}),
        (screenshot, {}),
    )


def _playwright(name: str, *flags: str) -> Kind:
    program = ["node", str(MODULES / "@playwright/mcp/cli.js"), "--headless", "--isolated", "--viewport-size=1280x800"]
    return _like_playwright(
        name, lambda chrome: [*program, *flags, "--executable-path", chrome], "browser_take_screenshot"
    )


OURS = _like_playwright(
    "tabwire", lambda chrome: [TABWIRE, "mcp", "--headless", "--browser-path", chrome], "browser_screenshot"
)
PLAYWRIGHT = _playwright("Playwright")
PLAYWRIGHT_TUNED = _playwright("Playwright tuned", "--timeout-settle", "0", "--snapshot-mode", "none")
DEVTOOLS = Kind(
    "DevTools",
    lambda chrome: [
        str(MODULES / ".bin/chrome-devtools-mcp"),
        *("--headless", "--isolated", "--viewport", "1280x800", "-e", chrome),
        *("--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing"),
    ],
    lambda url: ("navigate_page", {"url": url}),
    ("take_snapshot", {}),
    lambda ref: ("click", {"uid": ref}),
    lambda ref, text: ("fill", {"uid": ref, "value": text}),
    ("take_screenshot", {}),
    r"uid=(\S+)",
    {"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
)
AGENT_BROWSER = Kind(
    "agent-browser",
    lambda _: [str(MODULES / ".bin/agent-browser"), "mcp"],
    lambda url: ("agent_browser_open", {"url": url}),
    ("agent_browser_snapshot", {"interactive": False}),
    lambda ref: ("agent_browser_click", {"selector": f"@{ref}"}),
    lambda ref, text: ("agent_browser_fill", {"selector": f"@{ref}", "text": text}),
    ("agent_browser_screenshot", {}),
    close=("agent_browser_close", {}),
)
PEERS = [PLAYWRIGHT, PLAYWRIGHT_TUNED, DEVTOOLS, AGENT_BROWSER]


class Failed(Exception):
    """A server could not do what a row asks."""


@dataclass
class Server:
    kind: Kind
    client: Client
    process: psutil.Process

    async def call(self, request: Request) -> str:
        result = await self.client.call_tool(*request)
        text = "\n".join(part.text for part in result.content if part.type == "text")
        if result.is_error:
            raise Failed(text)
        return text

    async def until_seen(self, request: Request, words: str) -> list[str]:
        """The replies to a request and to the snapshots that it takes to see `words`."""
        replies = [await self.call(request)]
        while words not in replies[-1]:
            if len(replies) > 40:
                raise Failed(f"never showed {words!r}")
            replies.append(await self.call(self.kind.snapshot))
        return replies

    async def ref(self, role: str, name: str) -> str:
        for line in (await self.call(self.kind.snapshot)).splitlines():
            if f'{role} "{name}' in line and (found := re.search(self.kind.ref, line)):
                return found[1]
        raise Failed(f"shows no {role} {name}")

    def megabytes(self) -> float:
        """Resident memory of the server's own processes, which leaves out Chrome's."""
        processes = [self.process, *self.process.children(recursive=True)]
        return sum(each.memory_info().rss for each in processes if "chrom" not in Path(each.exe()).name) / 2**20


@asynccontextmanager
async def start(kind: Kind, folder: Path, *flags: str) -> AsyncIterator[Server]:
    folder.mkdir(exist_ok=True)
    chrome = folder / "browser"
    as_root = ["--no-sandbox"] * (os.geteuid() == 0)
    chrome.write_text(f'#!/bin/sh\nexec {shlex.join([find_browser(), *LOOPBACK_ONLY, *as_root])} "$@"\n')
    chrome.chmod(0o755)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "TABWIRE_HOME": str(folder),
        "AGENT_BROWSER_EXECUTABLE_PATH": str(chrome),
        **kind.environment,
    }
    program, *arguments = kind.command(str(chrome))
    parameters = StdioServerParameters(command=program, args=[*arguments, *flags], env=environment, cwd=folder)
    before = set(psutil.Process().children())
    with (folder / "stderr.log").open("w") as log:
        async with Client(stdio_client(parameters, log), validate_tool_results=False) as client:
            (process,) = set(psutil.Process().children()) - before
            try:
                yield Server(kind, client, process)
            finally:
                if kind.close:
                    await client.call_tool(*kind.close)


def count_tokens(texts: Iterable[str]) -> list[int]:
    """In o200k_base."""
    script = """const { encode } = require("gpt-tokenizer/encoding/o200k_base");
        const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(texts.map((text) => encode(text, { disallowedSpecial: new Set() }).length)))"""
    done = subprocess.run(
        ["node", "-e", script],
        input=json.dumps(list(texts)),
        cwd=MODULES.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def list_tokens(tools: Iterable[Tool]) -> int:
    listed = [{"name": t.name, "description": t.description, "inputSchema": t.input_schema} for t in tools]
    return count_tokens([json.dumps(listed, separators=(",", ":"))])[0]
