"""Waiting for a page, and following an action."""

from ..records import Asking, Changes, Probe, Startup
from .channel import Call, Calls


class WaitingCalls(Calls):
    __slots__ = ()

    # Waiting

    def tick(self) -> Call[None]:
        """A turn of the page's event loop."""
        return self._channel.call(None, "tick")

    def drawn(self) -> Call[None]:
        """Two frames."""
        return self._channel.call(None, "drawn")

    def startup(self, ms: float) -> Call[Startup]:
        """How far a new page has come, after this long."""
        return self._channel.call(Startup, "startup", ms)

    def next_change(self, ms: float) -> Call[int]:
        """Until the next mutation. Gives the count of changes so far."""
        return self._channel.call(int, "nextChange", ms)

    # An action and its changes

    def begin_action(self, target_id: int) -> Call[int]:
        """Gives the subtree around the target."""
        return self._channel.call(int, "beginAction", target_id)

    def activity(self, asking: Asking) -> Call[Probe]:
        return self._channel.call(Probe, "activity", asking)

    def changes(self) -> Call[Changes]:
        return self._channel.call(Changes, "changes")

    def changes_shown(self) -> None:
        """Until this is told, `changes` repeats what it gave."""
        self._channel.call_nowait("changesShown")

    def has_added(self, words: str) -> Call[bool]:
        """Whether the action has put these words on the page."""
        return self._channel.call(bool, "hasAdded", words)

    def finish_action(self) -> None:
        self._channel.call_nowait("finishAction")
