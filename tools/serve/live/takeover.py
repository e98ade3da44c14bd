"""A person's hold on tabs, and their mouse and keyboard."""

from contextlib import suppress

from msgspec.structs import replace

from ....cdp.actions.keys import chord
from ....cdp.driver.input import MouseEvent
from ....cdp.errors import DialogOpen, Refused
from ....cdp.page import navigation
from ....cdp.timing import Deadline, unwatched
from ...runtime.session import OpenTab
from .messages import Answer, Go, Input, Mouse, Open, Press, Text

_LOAD_SECONDS = 10


class Takeover:
    """Holds every tab that the person has been in, such as a page and its login popup, until they hand back."""

    def __init__(self) -> None:
        self._tabs: set[OpenTab] = set()
        self._pressed: dict[OpenTab, MouseEvent] = {}

    async def take(self, open_tab: OpenTab) -> None:
        """Returns once the call that is under way in the tab has ended."""
        if open_tab in self._tabs:
            return
        if open_tab.taken:
            raise Refused(f"Someone else has taken over {open_tab.id}.")
        open_tab.taken = True
        self._tabs.add(open_tab)
        async with open_tab.lock:
            open_tab.tab.driver.bring_to_front()

    def hand_back(self) -> None:
        for open_tab, press in self._pressed.items():
            open_tab.tab.main.input.mouse(replace(press, kind="up", buttons=0))
        for open_tab in self._tabs:
            open_tab.taken = False
            open_tab.tab.notices.append(f"A person used {open_tab.id} in the live view, and has handed it back.")
        self._pressed.clear()
        self._tabs.clear()

    async def apply(self, open_tab: OpenTab, given: Input) -> None:
        """Input is queued and not awaited: a click that opens a dialog is answered only when that closes."""
        tab = open_tab.tab
        match given:
            case Mouse(event):
                if event.kind == "down":
                    self._pressed[open_tab] = event
                elif event.kind == "up":
                    self._pressed.pop(open_tab, None)
                tab.main.input.mouse(event)
            case Press(key):
                unwatched(tab.main.input.keys(chord(key)))
            case Text(text):
                unwatched(tab.main.input.keys([text]))
            case Open(url):
                await navigation.navigate(tab, await open_tab.session.address(url), "commit", Deadline(_LOAD_SECONDS))
            case Go(where):
                with suppress(DialogOpen):  # The view shows it.
                    await navigation.go(tab, where, "commit", Deadline(_LOAD_SECONDS))
            case Answer(accept, text):
                await tab.answer_dialog(accept, text)
