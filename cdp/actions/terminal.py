"""What a terminal has printed in answer to keys."""

import re
from contextlib import suppress
from weakref import WeakKeyDictionary

from ..errors import NotYet
from ..page.document import Document, Element
from ..targets.waiting import wait_until
from ..timing import Deadline
from .action import Action
from .outcomes import Displayed

_PROMPT = re.compile(r"[$#%>:\u276f\u279c]$")
_PROMPT_SECONDS = 2
_LOOK_MS = 60
_COMMAND_START = 20  # Characters. The rest may wrap.
_told: WeakKeyDictionary[Document, dict[int, list[str]]] = WeakKeyDictionary()  # Each screen as it was last told.


async def tell_screen(action: Action, terminal: Element, *, awaits_prompt: bool, typed: str = "") -> None:
    """A command is waited for until what the caller waits for is there, or else something like a prompt."""
    told = _told.setdefault(terminal.document, {})
    before, patience = told.get(terminal.id, []), Deadline(_PROMPT_SECONDS)
    action.leave_out(terminal)
    if condition := action.options.wait_for:
        awaits_prompt = False
        with suppress(NotYet):  # The action's end reports that.
            await wait_until(action.view, condition, action.deadline)
    while whole := await action.ask(terminal.scripts.whole_text()):
        screen = whole.text.splitlines()
        lacks_prompt = bool(awaits_prompt and screen and (screen == before or not _PROMPT.search(screen[-1])))
        if not lacks_prompt or patience.passed:
            told[terminal.id] = screen
            if awaits_prompt and screen and not lacks_prompt:
                action.outwaited()
            lines = new_lines(before, screen) if screen else None
            return action.record(Displayed(lines, lacks_prompt, lines == screen and lacks_start(before, screen, typed)))
        await action.ask(terminal.document.scripts.next_change(_LOOK_MS))


def lacks_start(before: list[str], after: list[str], typed: str) -> bool:
    """Whether the line on which the keys went in has left the screen."""
    if command := typed.strip().partition("\n")[0][:_COMMAND_START]:
        return not any(command in line for line in after)
    return bool(before) and not after[0].startswith(before[-1])


def new_lines(before: list[str], after: list[str]) -> list[str]:
    """Without the lines that have only stayed or scrolled up. The last one, with the prompt, may have grown."""
    if before == after:
        return []
    kept = (before[start:-1] for start in range(len(before)))
    return after[next((len(each) for each in kept if after[: len(each)] == each and len(after) > len(each)), 0) :]
