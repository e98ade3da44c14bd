"""`tabwire replay`: runs a recording with no model."""

import asyncio
import itertools
import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ...cdp.errors import NotYet, TabwireError, UsageError
from ...cdp.protocol.codec import Json
from ...cdp.text import printable
from .. import catalog  # noqa: F401 - registers the tools
from ..config.settings import Settings
from ..recording.record import read_steps
from ..render.advice import failure_text
from ..render.downloads import download_line
from ..render.seeing import saved_line
from ..runtime.dispatch import dispatch, observe_tab, run, take_notices
from ..runtime.engine import Caller, Engine
from ..runtime.registry import LOAD_SECONDS, Tool
from ..runtime.steps import plan
from ..runtime.turns import Turn


async def replay(settings: Settings, path: Path) -> int:
    """The exit code: 0, 1 if a step failed, 2 if the file is malformed."""
    try:
        steps = plan(read_steps(path), "all")
        engine = Engine(settings)
    except UsageError as error:
        print(f"tabwire: {printable(str(error))}", file=sys.stderr)
        return 2
    caller, began = Caller(engine, "all"), time.monotonic()

    def shown(text: str) -> str:
        return printable(engine.policy.masks.text(text))

    def report(text: str, turn: Turn) -> str:
        return "\n".join(
            [shown(text), *(notice for notice in map(printable, take_notices(turn)) if notice not in text)]
        )

    try:
        for number, (tool, arguments) in enumerate(steps, 1):
            try:
                with Turn(caller) as turn:
                    text = await _perform(turn, tool, arguments)
            except TabwireError as error:
                step = shown(f"{tool.name} {arguments.get('target') or arguments.get('url') or ''}".rstrip())
                print(
                    f"Step {number} of {len(steps)} failed: {step}\n{report(failure_text(error), turn)}",
                    file=sys.stderr,
                )
                if caller.current and not caller.current.tab.closed:
                    picture = await dispatch(caller, "screenshot", {"save_as": f"replay-step-{number}.png"})
                    print(picture.text if picture.is_error else saved_line(picture.data), file=sys.stderr)
                return 1
            print(f"[{number}/{len(steps)}] {report(text, turn)}", flush=True)
        if not await _finish_downloads(engine, shown):
            return 1
        print(f"Done in {time.monotonic() - began:.2f} s.")
        return 0
    finally:
        await engine.close()


async def _finish_downloads(engine: Engine, shown: Callable[[str], str]) -> bool:
    """Closing the browser would delete those that still run. False if one fails or stalls."""
    ended = await asyncio.gather(*(each.downloads.finish(LOAD_SECONDS, math.inf) for each in engine.sessions))
    for download in itertools.chain(*ended):
        if download.state != "completed":
            print(shown(f"A download did not finish: {download_line(download)}"), file=sys.stderr)
            return False
        print(printable(engine.worded(download)))
    return True


async def _perform(turn: Turn, tool: Tool, arguments: Json) -> str:
    # A person or a model took time between the steps, so here a quiet page is no reason to give up.
    if "timeout_ms" in tool.arguments.model_fields:
        arguments = {"timeout_ms": int(1000 * max(tool.seconds, 10 * ("wait_for" in arguments)))} | arguments
    caller = turn.caller
    before = caller.current
    try:
        reply = await run(turn, tool, arguments, reports=False)
    except NotYet:
        if caller.current is before:
            raise
        reply = await run(turn, tool, arguments, reports=False)  # It was meant for a popup that came late.
    if before and caller.current and caller.current is not before:
        with suppress(TabwireError):
            await observe_tab(turn, caller.current, reports=False)
    return reply.text
