"""Fields and their choices."""

from collections.abc import Sequence
from typing import Literal

from ..records import Option, State
from .channel import Call, Calls


class FieldCalls(Calls):
    __slots__ = ()

    # Fields

    def field_state(self) -> Call[State]:
        """Of the field that the element stands for."""
        return self._channel.call(State, "fieldState", self._id)

    def segments(self) -> Call[dict[str, int]]:
        """The parts of a date or a time that is typed in parts, from `year` to `second`, and `period` for AM or PM."""
        return self._channel.call(dict[str, int], "segments", self._id)

    def submitters(self) -> Call[list[int]]:
        """The submit buttons of the field's form that differ."""
        return self._channel.call(list[int], "submitters", self._id)

    def focus_on(self, select_all: bool) -> Call[bool]:
        """False if the focus went elsewhere."""
        return self._channel.call(bool, "focusOn", self._id, select_all)

    def unlock(self) -> Call[bool]:
        """True if the field was readonly only until it got the focus."""
        return self._channel.call(bool, "unlock", self._id)

    def typing_secret(self, password: str, shown_as: str) -> Call[None]:
        return self._channel.call(None, "typingSecret", self._id, {"password": password, "shownAs": shown_as})

    def pick(self, value: str) -> Call[bool]:
        """Set a date, time, range or color input. False if it would not keep the value."""
        return self._channel.call(bool, "pick", self._id, value)

    def paste(self, text: str, is_rich: bool) -> Call[bool]:
        """False if the editor leaves pasting to the browser."""
        return self._channel.call(bool, "paste", self._id, text, is_rich)

    def leave(self) -> Call[None]:
        return self._channel.call(None, "leave", self._id)

    def end_edit(self, next_id: int) -> None:
        """Leave the field that we typed into, unless that would close the list that `next_id` is in."""
        self._channel.call_nowait("endEdit", next_id)

    def guard_enter(self) -> Call[None]:
        """Keep from the page what Enter sets off once a `change` handler has rewritten the field."""
        return self._channel.call(None, "guardEnter", self._id)

    def enter_verdict(self) -> Call[Literal["", "rewritten", "held"]]:
        return self._channel.call(Literal["", "rewritten", "held"], "enterVerdict")

    def release_enter(self) -> Call[None]:
        return self._channel.call(None, "releaseEnter")

    # Choices

    def options_of(self) -> Call[list[Option]]:
        """Of a select."""
        return self._channel.call(list[Option], "optionsOf", self._id)

    def select_options(self, indexes: Sequence[int]) -> Call[bool]:
        return self._channel.call(bool, "selectOptions", self._id, indexes)

    def choices(self, opening: bool) -> Call[list[Option]]:
        """Of an ARIA listbox, combobox or radio group. `opening`: this is the first look."""
        return self._channel.call(list[Option], "choices", self._id, opening)

    def active_choice(self) -> Call[list[Option]]:
        return self._channel.call(list[Option], "activeChoice", self._id)

    def scroll_to_choice(self, choice_id: int, block: str) -> Call[bool]:
        """False if that moved nothing."""
        return self._channel.call(bool, "scrollToChoice", choice_id, block)

    def has_tag(self, label: str) -> Call[bool]:
        """Whether a combobox shows this label as a text of its own."""
        return self._channel.call(bool, "hasTag", self._id, label)

    def not_shown(self, labels: Sequence[str]) -> Call[list[str]]:
        """The labels that a combobox does not show."""
        return self._channel.call(list[str], "notShown", self._id, labels)
