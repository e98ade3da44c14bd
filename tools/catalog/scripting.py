"""Scripts and the console."""

from typing import Annotated, Literal

import msgspec

from ...cdp.errors import DialogOpen, ScriptError
from ...cdp.page.console import LEVELS
from ...cdp.page.evaluate import evaluate
from ...cdp.protocol.codec import decode
from ...cdp.text import Pattern
from ..render.advice import failure_text
from ..runtime.call import PageCall
from ..runtime.registry import WAIT_SECONDS, TimeoutMs, about, tool
from ..runtime.reply import Masked, Reply
from ..runtime.results import Evaluated

_MESSAGES_SHOWN = 100


@tool("core", "destroys", WAIT_SECONDS, result=Evaluated)
async def browser_evaluate(
    call: PageCall,
    script: str,
    target: Annotated[str | None, about("A frame to run in, or an element to pass to the function")] = None,
    world: Literal["main", "isolated"] = "main",
    timeout_ms: TimeoutMs = None,
) -> Reply:
    """Run JavaScript: an expression, statements or a function. Returns JSON and console output."""
    tab, document, element = call.tab, call.tab.main, None
    if target is not None:
        found = await call.resolver.one(target, hidden=True)
        inner = await tab.content(found.element) if found.is_frame else None
        document, element = (inner, None) if inner else (found.element.document, found.element)
    logged, was_blocked = tab.console.total, bool(tab.dialog)

    def with_console(result: str) -> str:
        messages = tab.console.since(logged)[-_MESSAGES_SHOWN:]
        lines = [f"[{each.level}] {call.masks.text(each.text)}" for each in messages]
        return Masked("\n".join([result, *(["Console:", *lines] if lines else [])]))

    try:
        result = call.masks.secrets(await evaluate(tab, document, script, element, world == "isolated", call.deadline))
    except ScriptError as error:
        raise ScriptError(with_console(failure_text(error))) from None
    except DialogOpen:
        if was_blocked:
            raise
        return Reply(with_console("The script is waiting for a dialog, so its result is lost."), data=Evaluated(None))
    return Reply(with_console(result), data=Evaluated(_value_of(result)))


def _value_of(result: str) -> object:
    try:
        return decode(result.encode(), object)
    except msgspec.DecodeError:
        return None if result == "undefined" else result


@tool("default", "writes")
async def browser_console(
    call: PageCall,
    level: Annotated[Literal["debug", "info", "warning", "error"], about("At least")] = "debug",
    pattern: str | None = None,
    clear: bool = False,
) -> str:
    """List console messages and uncaught errors of all frames and workers."""
    console, regex = call.tab.console, Pattern(pattern or "")
    wanted = LEVELS[LEVELS.index(level) :]
    lines = [str(each) for each in console.messages if each.level in wanted and regex.matches(str(each))]
    notes = [f"{console.dropped:,} older messages were dropped."] * bool(console.dropped)
    if len(lines) > _MESSAGES_SHOWN:
        notes.append(f"The last {_MESSAGES_SHOWN} of {len(lines):,}; narrow them by level or pattern.")
    console.take_error_count()
    if clear:
        console.clear()
    return "\n".join([*notes, *lines[-_MESSAGES_SHOWN:]]) or "No messages."
