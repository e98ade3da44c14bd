"""What a terminal has printed in answer to keys."""

from ..injected.constants import TERMINAL
from ..page.document import Element
from ..targets.resolver import Found
from .action import Action
from .outcomes import Displayed


def is_terminal(found: Found) -> bool:
    return TERMINAL in found.description.facts.states


async def screen_of(terminal: Element) -> list[str]:
    """Empty if it cannot be read."""
    return (await terminal.scripts.whole_text()).text.splitlines()


async def tell_screen(action: Action, terminal: Element, before: list[str]) -> None:
    action.leave_out(terminal)
    if (after := await action.ask(screen_of(terminal))) is not None:
        action.record(Displayed(new_lines(before, after) if after else None))


def new_lines(before: list[str], after: list[str]) -> list[str]:
    """Without the lines that have only stayed or scrolled up. The last one, with the prompt, may have grown."""
    if before == after:
        return []
    kept = (before[start:-1] for start in range(len(before)))
    return after[next((len(each) for each in kept if after[: len(each)] == each and len(after) > len(each)), 0) :]
