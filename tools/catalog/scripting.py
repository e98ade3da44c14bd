"""Scripts and the console."""

from typing import Annotated, Literal

import msgspec

from ...cdp.errors import DialogOpen, ScriptError
from ...cdp.page.console import LEVELS, ConsoleMessage
from ...cdp.page.evaluate import evaluate
from ...cdp.protocol.codec import decode
from ...cdp.text import Pattern
from ..render.advice import failure_text
from ..render.scripting import with_console
from ..results import Evaluated, Logged
from ..runtime.call import PageCall
from ..runtime.registry import WAIT_SECONDS, TimeoutMs, about, tool

_MESSAGES_SHOWN = 100


@tool("core", "destroys", WAIT_SECONDS)
async def browser_evaluate(
    call: PageCall,
    script: str,
    target: Annotated[str | None, about("A frame to run in, or an element to pass to the function")] = None,
    world: Literal["main", "isolated"] = "main",
    timeout_ms: TimeoutMs = None,
) -> Evaluated:
    """Run JavaScript: an expression, statements or a function. Returns JSON and console output."""
    tab, document, element = call.tab, call.tab.main, None
    if target is not None:
        found = await call.resolver.one(target, hidden=True)
        inner = await tab.content(found.element) if found.is_frame else None
        document, element = (inner, None) if inner else (found.element.document, found.element)
    logged, was_blocked = tab.console.total, bool(tab.dialog)

    def messages() -> list[ConsoleMessage]:
        return call.masks.facts(tab.console.since(logged)[-_MESSAGES_SHOWN:])

    try:
        result = call.masks.secrets(await evaluate(tab, document, script, element, world == "isolated", call.deadline))
    except ScriptError as error:
        raise ScriptError(with_console(failure_text(error), messages())) from None
    except DialogOpen:
        if was_blocked:
            raise
        return Evaluated(None, console=messages(), blocked=True)
    value = _value_of(result)
    return Evaluated(value, None if msgspec.json.encode(value) == result.encode() else result, messages())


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
) -> Logged:
    """List console messages and uncaught errors of all frames and workers."""
    console, regex = call.tab.console, Pattern(pattern or "")
    wanted = LEVELS[LEVELS.index(level) :]
    found = [each for each in console.messages if each.level in wanted and regex.matches(str(each))]
    logged = Logged(found[-_MESSAGES_SHOWN:], len(found), console.dropped)
    console.take_error_count()
    if clear:
        console.clear()
    return logged
