"""What a throwaway session costs beside a launch, and what capturing traffic adds to a load."""

import os
import tempfile
import time
from statistics import median
from typing import Any
from unittest.mock import patch

from harness.agent import LOOPBACK_ONLY
from harness.site import Site
from tabwire.cdp.network.capture import Capture
from tabwire.tools import catalog  # noqa: F401 - registers the tools
from tabwire.tools.config.settings import load_settings
from tabwire.tools.runtime.dispatch import dispatch
from tabwire.tools.runtime.engine import Caller, Engine

_STARTS, _LOADS, _REQUESTS = 5, 11, 500


async def rows() -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, TABWIRE_HOME=home):
        caller = Caller(Engine(load_settings(headless=True, browser_arg=LOOPBACK_ONLY)))
        try:
            async with Site() as site:
                return [await _starts(caller), *await _loads(caller, site)]
        finally:
            await caller.engine.close()


async def _ms(caller: Caller, tool: str, **arguments: Any) -> float:
    start = time.perf_counter()
    if (reply := await dispatch(caller, tool, arguments)).is_error:
        raise RuntimeError(reply.text)
    return 1000 * (time.perf_counter() - start)


async def _starts(caller: Caller) -> tuple[str, str]:
    """Each until its first page has run a script."""
    await _ms(caller, "session", action="start")
    times: dict[bool, list[float]] = {True: [], False: []}
    for _ in range(_STARTS):
        for persistent, taken in times.items():
            start = await _ms(caller, "session", action="start", name="timed", persistent=persistent)
            taken.append(start + await _ms(caller, "evaluate", script="1"))
            await _ms(caller, "session", action="close")
    launch, throwaway = median(times[True]), median(times[False])
    return "Start a throwaway session", f"{throwaway:.0f} ms, {throwaway / launch:.0%} of a launch ({launch:.0f} ms)"


async def _loads(caller: Caller, site: Site) -> list[tuple[str, str]]:
    """Three sessions take turns: one records nothing, one lists, and one also keeps bodies."""
    style = site.page("p {}" * 250, content_type="text/css", headers={"Cache-Control": "no-store"})
    page = site.page("".join(f"<link rel=stylesheet href={style}?{number}>" for number in range(_REQUESTS)))
    with patch.object(Capture, "listen"):
        await _ms(caller, "session", action="start", name="nothing", persistent=False)
    for name in ("list", "bodies"):
        await _ms(caller, "session", action="start", name=name, persistent=False)
    await _ms(caller, "network", action="start")
    times: dict[str, list[float]] = {"nothing": [], "list": [], "bodies": []}
    for _ in range(_LOADS):
        for name, taken in times.items():
            await _ms(caller, "session", action="select", name=name)
            taken.append(await _ms(caller, "navigate", url=page, wait_until="load"))
            await _ms(caller, "network", action="export_har", path="loads.har", url="?499")  # Lets it catch up.
    plain = median(times["nothing"])
    return [
        (
            f"Load {_REQUESTS} requests, {label}",
            f"{(ms := median(times[name])):.0f} ms, {ms / plain - 1:+.0%} on {plain:.0f} ms",
        )
        for name, label in [("list", "captured"), ("bodies", "with bodies kept")]
    ]
