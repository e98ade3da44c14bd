"""Whose turn it is: one call at a time works in a tab, and a client's calls on its current tab keep their order."""

from typing import Self

from ...cdp.errors import Refused
from .engine import Caller
from .session import OpenTab


class Turn:
    """One call's place in its client's queue, and the tabs that it holds until it ends.

    A call stays at the head of the queue for as long as it may still learn or change which tab is current.
    """

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.used: list[OpenTab] = []  # The tabs worked in, whose notices go with the reply.
        self.is_run = False  # It has further steps, so it lets go of nothing.
        self._held: list[OpenTab] = []
        self._is_head = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.is_run = False
        self.step_aside()
        for open_tab in self.used:
            if not open_tab.lock.locked():  # Else the call that holds it will.
                open_tab.tab.prompts.release()

    async def queue(self) -> None:
        await self.caller.queue.acquire()
        self._is_head = True

    def leave_queue(self) -> None:
        if self._is_head and not self.is_run:
            self._is_head = False
            self.caller.queue.release()

    def step_aside(self) -> None:
        """For a call that goes on without a tab."""
        self.leave_queue()
        if not self.is_run:
            self._release()

    async def catch_up(self) -> None:
        """Wait for the call that works in the current tab, which may make another tab current."""
        while self._is_head and (current := self.caller.current) and current not in self._held:
            await self._hold(current)

    async def enter(self, open_tab: OpenTab) -> None:
        """Call before working in a tab."""
        if open_tab not in self.used:
            self.used.append(open_tab)
        await self._hold(open_tab)
        await open_tab.wake()
        check_not_taken(open_tab)
        open_tab.session.emulation.renew(open_tab.tab)

    async def _hold(self, open_tab: OpenTab) -> None:
        if open_tab in self._held:
            return
        if open_tab.lock.locked() or not self.is_run:  # Two runs that each held what the other needs would hang.
            self._release()
        await open_tab.lock.acquire()
        self._held.append(open_tab)

    def _release(self) -> None:
        while self._held:
            self._held.pop().lock.release()


def check_not_taken(*tabs: OpenTab) -> None:
    """Call before using or closing tabs. A call that waited for a person would outlast its deadline."""
    if taken := next((each for each in tabs if each.taken and not each.tab.closed), None):
        raise Refused(
            f"A person has taken over {taken.id} in the live view. Try again once they have handed it back, "
            "or work in another tab."
        )
