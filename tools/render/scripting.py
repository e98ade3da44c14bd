"""Scripts and the console."""

import msgspec

from ..results import Evaluated, Message
from .text import joined, render


@render.register
def _evaluated(result: Evaluated) -> str:
    if result.blocked:
        return with_console("The script is waiting for a dialog, so its result is lost.", result.console)
    return with_console(result.literal or msgspec.json.encode(result.value).decode(), result.console)


def with_console(text: str, messages: list[Message]) -> str:
    return joined(text, "Console:", *(f"[{each.level}] {each.text}" for each in messages)) if messages else text
