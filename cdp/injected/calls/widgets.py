"""Popups, tags, calendars, and fields that are made of several."""

from collections.abc import Sequence
from typing import Literal

from ..records import Handle, Option, Record
from .channel import Call, Calls


class Popup(Record):
    id: int
    modal: bool
    input: int  # Its only text field, if it has one.
    confirm: int  # Its OK button, if it has one.


class CalendarStep(Record):
    """The `day` itself, a button that `turn`s the page, or the select for the `year`."""

    kind: Literal["day", "turn", "year", "disabled"]
    id: int
    shown: int  # The month on show, counted from year 0.


class TransferParts(Record):
    offered: int
    chosen: int
    add: int
    remove: int


class WidgetCalls(Calls):
    __slots__ = ()

    def watch_popups(self, afresh: bool) -> None:
        """Call before working a field."""
        self._channel.call_nowait("watchPopups", afresh)

    def popup_of(self) -> Call[Popup | None]:
        """What the field has opened since, if that is still open."""
        return self._channel.call(Popup | None, "popupOf", self._id)

    def bare_ground(self) -> Call[tuple[float, float] | None]:
        """A point near the field where a click only closes popups."""
        return self._channel.call(tuple[float, float] | None, "bareGround", self._id)

    def is_inside(self, outer_id: int) -> Call[bool]:
        return self._channel.call(bool, "isInside", self._id, outer_id)

    def is_on_show(self) -> Call[bool]:
        return self._channel.call(bool, "isOnShow", self._id)

    def tags_of(self) -> Call[list[Option]]:
        """Each has the number of the button that removes it."""
        return self._channel.call(list[Option], "tagsOf", self._id)

    def is_for_tags(self) -> Call[bool]:
        return self._channel.call(bool, "isForTags", self._id)

    def hold_submits(self, held: bool) -> Call[bool]:
        """Keep Enter from submitting a form, at most until the action ends."""
        return self._channel.call(bool, "holdSubmits", held)

    def calendar_step(self, date: tuple[int, int, int]) -> Call[CalendarStep | None]:
        """None if the field shows no calendar."""
        return self._channel.call(CalendarStep | None, "calendarStep", self._id, date)

    def date_pattern(self) -> Call[str]:
        """Such as DD.MM.YYYY, if the field's label or placeholder has one."""
        return self._channel.call(str, "datePattern", self._id)

    def value_text(self) -> Call[str]:
        """What a slider calls its position."""
        return self._channel.call(str, "valueText", self._id)

    def transfer_of(self) -> Call[TransferParts | None]:
        return self._channel.call(TransferParts | None, "transferOf", self._id)

    def parts_of(self, count: int) -> Call[list[int]]:
        """The fields of a group or under a caption, if there are that many."""
        return self._channel.call(list[int], "partsOf", self._id, count)

    def node_parts(self) -> Call[tuple[int, int]]:
        """What to click to open a node of a tree, and to choose it. For any other element, itself."""
        return self._channel.call(tuple[int, int], "nodeParts", self._id)

    def revealer_of(self) -> Call[int]:
        """The tab or the heading of a closed section that would show a hidden field, or 0."""
        return self._channel.call(int, "revealerOf", self._id)

    def file_counts(self, inputs: Sequence[Handle]) -> Call[list[int]]:
        return self._channel.call_on_nodes("fileCounts", inputs)
