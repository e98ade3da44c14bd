"""`tabwire replay`: runs a recording with no model."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from ..cdp.browser.downloads import Download
from ..cdp.errors import NotYet, TabwireError, UsageError
from ..cdp.protocol.codec import Json
from ..cdp.text import printable
from .dispatch import dispatch, run, show_changes, take_notices
from .engine import Caller, Engine
from .recording import read_steps
from .registry import LOAD_SECONDS, Tool
from .session import OpenTab
from .settings import Settings
from .steps import plan


async def replay(settings: Settings, path: Path) -> int:
    """The exit code: 0, 1 if a step failed, 2 if the file is malformed."""
    import_module(".catalog", __package__)
    try:
        steps = plan(read_steps(path), "all")
        engine = Engine(settings)
    except UsageError as error:
        print(f"tabwire: {printable(str(error))}", file=sys.stderr)
        return 2
    caller, began = Caller(engine, "all"), time.monotonic()

    def shown(text: str) -> str:
        return printable(engine.policy.masks.text(text))

    def report(text: str, used: list[OpenTab]) -> str:
        return shown("\n".join([text, *(notice for notice in take_notices(caller, used) if notice not in text)]))

    try:
        for number, (tool, arguments) in enumerate(steps, 1):
            used: list[OpenTab] = []
            try:
                text = await _perform(caller, tool, arguments, used)
            except TabwireError as error:
                step = shown(f"{tool.name} {arguments.get('target') or arguments.get('url') or ''}".rstrip())
                print(f"Step {number} of {len(steps)} failed: {step}\n{report(str(error), used)}", file=sys.stderr)
                if caller.current and not caller.current.tab.closed:
                    picture = await dispatch(caller, "screenshot", {"save_as": f"replay-step-{number}.png"})
                    print(
                        next((line for line in picture.text.splitlines() if "Saved" in line), picture.text),
                        file=sys.stderr,
                    )
                return 1
            print(f"[{number}/{len(steps)}] {report(text, used)}", flush=True)
        if not await _finish_downloads(engine, shown):
            return 1
        print(f"Done in {time.monotonic() - began:.2f} s.")
        return 0
    finally:
        await engine.close()


async def _finish_downloads(engine: Engine, shown: Callable[[str], str]) -> bool:
    """Closing the browser would delete those that still run. False if one fails or stalls."""
    pending = [(session, each) for session in engine.sessions for each in session.downloads.all if each.running]
    for session, download in pending:
        received = -1
        while download.running and download.received > received:
            received = download.received
            await session.downloads.signal.until(partial(_has_ended, download), LOAD_SECONDS)
        if download.state != "completed":
            print(shown(f"A download did not finish: {download}"), file=sys.stderr)
            return False
        print(shown(f"Download {download}"))
    return True


def _has_ended(download: Download) -> bool:
    return not download.running


async def _perform(caller: Caller, tool: Tool, arguments: Json, used: list[OpenTab]) -> str:
    # A person or a model took time between the steps, so here a quiet page is no reason to give up.
    if "timeout_ms" in tool.arguments.model_fields:
        arguments = {"timeout_ms": int(1000 * max(tool.seconds, 10 * ("wait_for" in arguments)))} | arguments
    before = caller.current
    try:
        reply = await run(caller, tool, arguments, used, reports=False)
    except NotYet:
        if caller.current is before:
            raise
        reply = await run(caller, tool, arguments, used, reports=False)  # It was meant for a popup that came late.
    if before and caller.current and caller.current is not before:
        with suppress(TabwireError):
            await show_changes(caller.current, reports=False)
    return reply.text
