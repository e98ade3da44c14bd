"""Replaying the course flow, beside the same steps through Playwright MCP's defaults."""

import asyncio
import re
import statistics
import tempfile
import time
from pathlib import Path

from harness.agent import FLAGS, TABWIRE, Agent, environment
from harness.course import work_through_the_course
from harness.site import Site

from .servers import OURS, PLAYWRIGHT, Server, start

_RUNS = 5
_DONE = "Done: blanket true;slide;green;"
_PLAYER = " >> internal:control=enter-frame >> ".join(["#shell", "#lesson", "#player", ""])


async def _playwright(server: Server, site: Site) -> float:
    """By selector, so that it needs no snapshots either. Gives the ms from the first page on."""

    async def call(tool: str, **arguments: object) -> str:
        return await server.call((f"browser_{tool}", arguments))

    await call("navigate", url=site.url("/site/course/login.html"))
    opened = time.perf_counter()
    await call("type", target="[name=user]", text="ada")
    await call("type", target="[type=password]", text="lovelace")
    await call("click", target="button")
    await call("click", target="button")
    await call("tabs", action="select", index=1)
    await call("click", target=f"{_PLAYER}label >> nth=1")
    await call("click", target=f"{_PLAYER}button:enabled")
    await call("click", target=f"{_PLAYER}#slides >> internal:control=enter-frame >> text=Next slide")
    await call("click", target=f"{_PLAYER}canvas")  # It cannot aim within an element without --caps=vision.
    # Its own click on this button, right after a scroll, does not land.
    await call("evaluate", target="button", function="(button) => void setTimeout(() => button.click())")
    await call("tabs", action="select", index=0)
    await call("wait_for", text="Done: blanket true;slide;")
    return 1000 * (time.perf_counter() - opened)


async def _replay(path: str, folder: Path, run: int) -> tuple[float, float]:
    """The ms of the whole process, and those from the first page to the last step."""
    began = time.perf_counter()
    command = [TABWIRE, "replay", path, *FLAGS, "--secrets", str(folder / "secrets.toml")]
    process = await asyncio.create_subprocess_exec(*command, env=environment(folder / f"ours{run}"), stdout=-1)
    steps = [time.perf_counter() async for line in process.stdout if line.startswith(b"[")]
    if await process.wait():
        raise RuntimeError("The replay failed.")
    return 1000 * (time.perf_counter() - began), 1000 * (steps[-1] - steps[0])


async def rows() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "secrets.toml").write_text('["a.localhost"]\nPASSWORD = "lovelace"\n')
        async with Site() as site:
            async with start(OURS, folder / "recorder", "--tools", "all") as server:
                await server.call(("browser_recording", {"action": "start"}))
                await work_through_the_course(Agent(server.client, folder, echo=False), site)
                await server.call(("browser_wait_for", {"text": _DONE}))
                path = re.findall(r"steps to (.*)", await server.call(("browser_recording", {"action": "stop"})))[0]

            async def peer(run: int) -> tuple[float, float]:
                began = time.perf_counter()
                async with start(PLAYWRIGHT, folder / f"peer{run}") as server:
                    steps = await _playwright(server, site)
                return 1000 * (time.perf_counter() - began), steps

            runs = [(*await _replay(path, folder, run), *await peer(run)) for run in range(_RUNS)]
    medians = [statistics.median(times) for times in zip(*runs, strict=True)]
    labels = ("Whole process, with the browser's start and end", "The steps after the first page")
    return [
        (label, f"{ours:,.0f} ms, Playwright MCP {theirs:,.0f} ms ({theirs / ours:.1f}x)")
        for label, ours, theirs in zip(labels, medians[:2], medians[2:], strict=True)
    ]
