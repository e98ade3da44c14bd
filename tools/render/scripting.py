"""Scripts, runs of steps and the console."""

import msgspec

from ...cdp.page.console import ConsoleMessage
from ...cdp.text import escaped
from ..results import Evaluated, Logged, Ran
from .text import joined, render


@render.register
def _evaluated(result: Evaluated) -> str:
    if result.blocked:
        return with_console("The script is waiting for a dialog, so its result is lost.", result.console)
    return with_console(escaped(result.literal or msgspec.json.encode(result.value).decode()), result.console)


def with_console(text: str, messages: list[ConsoleMessage]) -> str:
    return joined(text, "Console:", *(f"[{each.level}] {each.text}" for each in messages)) if messages else text


@render.register
def _logged(log: Logged) -> str:
    dropped = f"{log.dropped:,} older messages were dropped." if log.dropped else ""
    shown = len(log.messages)
    part = f"The last {shown} of {log.total:,}; narrow them by level or pattern." if shown < log.total else ""
    return joined(dropped, part, *map(str, log.messages)) or "No messages."


@render.register
def _ran(run: Ran) -> str:
    lines = [f"{number}. {'FAILED: ' if each.failed else ''}{each.text}" for number, each in enumerate(run.steps, 1)]
    if run.failed:
        lines.append(f"Stopped: {len(run.steps) - 1} of {run.total} steps were done.")
    return joined(*lines, render(run.after))
