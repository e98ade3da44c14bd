"""`tabwire replay`: runs a recording with no model."""

import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from ..cdp.errors import NotYet, TabwireError, UsageError
from ..cdp.protocol.codec import Json
from ..cdp.text import printable
from .dispatch import dispatch, run, show_changes
from .engine import Caller, Engine
from .recording import read_steps
from .registry import Tool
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

    try:
        for number, (tool, arguments) in enumerate(steps, 1):
            try:
                text = await _perform(caller, tool, arguments)
            except TabwireError as error:
                step = shown(f"{tool.name} {arguments.get('target') or arguments.get('url') or ''}".rstrip())
                print(f"Step {number} of {len(steps)} failed: {step}\n{shown(str(error))}", file=sys.stderr)
                if caller.current and not caller.current.tab.closed:
                    picture = await dispatch(caller, "screenshot", {"save_as": f"replay-step-{number}.png"})
                    print(
                        next((line for line in picture.text.splitlines() if "Saved" in line), picture.text),
                        file=sys.stderr,
                    )
                return 1
            print(f"[{number}/{len(steps)}] {shown(text)}", flush=True)
        print(f"Done in {time.monotonic() - began:.2f} s.")
        return 0
    finally:
        await engine.close()


async def _perform(caller: Caller, tool: Tool, arguments: Json) -> str:
    # A person or a model took time between the steps, so here a quiet page is no reason to give up.
    if "timeout_ms" in tool.arguments.model_fields:
        arguments = {"timeout_ms": int(1000 * max(tool.seconds, 10 * ("wait_for" in arguments)))} | arguments
    before = caller.current
    try:
        reply = await run(caller, tool, arguments, [], reports=False)
    except NotYet:
        if caller.current is before:
            raise
        reply = await run(caller, tool, arguments, [], reports=False)  # It was meant for a popup that came late.
    if before and caller.current and caller.current is not before:
        with suppress(TabwireError):
            await show_changes(caller.current, reports=False)
    return reply.text
