"""A person's hold on tabs, and their mouse and keyboard."""

import asyncio
from typing import Literal

from msgspec.structs import asdict, replace

from ....cdp.errors import Refused
from ....cdp.input.keys import chord
from ....cdp.page import navigation
from ....cdp.timing import Deadline
from ...policy import Policy
from ...session import OpenTab
from .messages import Answer, Go, Input, Mouse, Open, Press, Text

_LOAD_SECONDS = 10


class _Taken(asyncio.Lock):
    """Stands in for a tab's lock. A call that waited for a person would outlast its deadline, so it fails."""

    def __init__(self, tab_id: str, original: asyncio.Lock) -> None:
        super().__init__()
        self.original = original
        self._tab_id = tab_id

    async def acquire(self) -> Literal[True]:
        raise Refused(
            f"A person has taken over {self._tab_id} in the live view. Try again once they have handed it back, "
            "or work in another tab."
        )


def is_taken(open_tab: OpenTab) -> bool:
    return isinstance(open_tab.lock, _Taken)


class Takeover:
    """Holds every tab that the person has been in, such as a page and its login popup, until they hand back."""

    def __init__(self, policy: Policy) -> None:
        self.tabs: dict[OpenTab, _Taken] = {}
        self._policy = policy
        self._pressed: dict[OpenTab, Mouse] = {}

    async def take(self, open_tab: OpenTab) -> None:
        """Returns once the calls that are under way in the tab have ended."""
        if open_tab in self.tabs:
            return
        if is_taken(open_tab):
            raise Refused(f"Someone else has taken over {open_tab.id}.")
        open_tab.lock = self.tabs[open_tab] = taken = _Taken(open_tab.id, open_tab.lock)
        async with taken.original:
            open_tab.tab.session.post("Page.bringToFront")

    def hand_back(self) -> None:
        for open_tab, press in self._pressed.items():
            self._mouse(open_tab, replace(press, type="mouseReleased", buttons=0))
        for open_tab, taken in self.tabs.items():
            open_tab.lock = taken.original
            open_tab.tab.notices.append(f"A person used {open_tab.id} in the live view, and has handed it back.")
        self._pressed.clear()
        self.tabs.clear()

    async def apply(self, open_tab: OpenTab, given: Input) -> None:
        """Input is queued and not awaited: a click that opens a dialog is answered only when that closes."""
        tab = open_tab.tab
        match given:
            case Mouse():
                if given.type == "mousePressed":
                    self._pressed[open_tab] = given
                elif given.type == "mouseReleased":
                    self._pressed.pop(open_tab, None)
                self._mouse(open_tab, given)
            case Press(key):
                for event in chord(key):
                    tab.session.post("Input.dispatchKeyEvent", event)
            case Text(text):
                tab.session.post("Input.insertText", {"text": text})
            case Open(url):
                await navigation.navigate(tab, self._policy.url(url), "commit", Deadline(_LOAD_SECONDS))
            case Go(where):
                await navigation.go(tab, where, "commit", Deadline(_LOAD_SECONDS))
            case Answer(accept, text):
                await tab.answer_dialog(accept, text)

    def _mouse(self, open_tab: OpenTab, event: Mouse) -> None:
        open_tab.tab.session.post("Input.dispatchMouseEvent", asdict(event))
