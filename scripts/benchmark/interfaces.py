"""The same calls through each interface. All times are medians, from the request to the reply."""

import os
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

from harness.agent import Agent, ref
from harness.shell import Shell, over_http, over_stdio
from harness.site import Site
from tabwire.tools import Tabwire

from . import pages

Call = Callable[..., Awaitable[str]]  # A tool's name without its prefix, and its arguments.
_COUNTER = "<button id=count onclick='out.value++'>Count</button> <output id=out>0</output>"
_REPEATS = {"small page": 21, "10,000 rows": 5}


def _through(agent: Agent) -> Call:
    return lambda tool, **arguments: getattr(agent, tool)(**arguments)


@asynccontextmanager
async def _stdio(shell: Shell) -> AsyncIterator[Call]:
    async with over_stdio(shell) as agent:
        yield _through(agent)


@asynccontextmanager
async def _http(shell: Shell) -> AsyncIterator[Call]:
    async with shell.serve() as server, over_http(server) as agent:
        yield _through(agent)


@asynccontextmanager
async def _rest(shell: Shell) -> AsyncIterator[Call]:
    async with shell.serve() as server:
        yield server.call


@asynccontextmanager
async def _cli(shell: Shell) -> AsyncIterator[Call]:
    async with shell:
        yield lambda tool, **arguments: shell.ok(tool, *(f"--{name}={value}" for name, value in arguments.items()))


@asynccontextmanager
async def _python(shell: Shell) -> AsyncIterator[Call]:
    async def call(tool: str, **arguments: object) -> str:
        return (await browser.call(tool, **arguments)).text

    with mock.patch.dict(os.environ, shell.env, clear=True):
        async with Tabwire() as browser:
            yield call


_INTERFACES: dict[str, Callable[[Shell], AbstractAsyncContextManager[Call]]] = {
    "MCP over stdio": _stdio,
    "MCP over HTTP": _http,
    "REST": _rest,
    "CLI": _cli,
    "Python": _python,
}


async def _median(repeats: int, call: Call, tool: str, expected: str, **arguments: object) -> float:
    times = []
    for _ in range(1 + repeats):  # The first warms up.
        start = time.perf_counter()
        reply = await call(tool, **arguments)
        times.append((time.perf_counter() - start) * 1000)
        if expected not in reply:
            raise RuntimeError(f"{tool} did not reply with {expected!r}: {reply[:300]}")
    return statistics.median(times[1:])


async def rows() -> list[tuple[str, str]]:
    table, clicks, bare = [], {}, {}
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(None):  # The harness prints each call.
        async with Site() as site:
            urls = {"small page": site.page(_COUNTER), "10,000 rows": site.page(_COUNTER + pages.table(10_000))}
            for number, (name, connect) in enumerate(_INTERFACES.items()):
                async with connect(Shell(Path(scratch, str(number)), TABWIRE_ISOLATED="1")) as call:
                    if name in ("REST", "Python"):  # With no browser yet, the tool itself does next to nothing.
                        bare[name] = await _median(300, call, "tabs", "No tab")
                    for page, url in urls.items():
                        button = ref(await call("navigate", url=url), 'button "Count"')
                        click = clicks[name, page] = await _median(
                            _REPEATS[page], call, "click", "Clicked", target=button
                        )
                        snapshot = await _median(_REPEATS[page], call, "snapshot", "Count")
                        table.append((f"{name}, {page}: click / snapshot", f"{click:.1f} / {snapshot:.1f} ms"))
    return [
        ("Warm `tabwire click`, whole process", f"{clicks['CLI', 'small page']:.0f} ms"),
        ("REST adds to a call, over Python in process", f"{bare['REST'] - bare['Python']:.2f} ms"),
        *table,
    ]
