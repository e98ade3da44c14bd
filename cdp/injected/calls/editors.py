"""The whole text of fields and editors, and selections."""

from typing import Literal

from ..records import Offset, Record
from .channel import Call, Calls


class WholeText(Record):
    text: str
    # All of it, the part that an editor draws, a terminal's screen, or nothing of one that only paints its text.
    extent: Literal["all", "drawn", "screen", "nothing"] = "all"


class Phrase(Record):
    """Where a phrase was found. One that occurs once has the text around it."""

    id: int  # The field or the element that was searched.
    is_readable: bool
    count: int = 0
    lines: tuple[int, ...] = ()  # Of the first few.
    head: str = ""
    found: str = ""
    tail: str = ""
    is_selected: bool = False


class PhrasePoint(Record):
    count: int
    offset: Offset | None = None


class SelectedText(Record):
    text: str
    formats: tuple[str, ...] = ()  # Those that all of it has.


class EditorCalls(Calls):
    __slots__ = ()

    def whole_text(self) -> Call[WholeText]:
        """An editor that draws only a part is lent the focus for it."""
        return self._channel.call(WholeText, "wholeText", self._id)

    def select_code(self, part: Literal["all", "end"]) -> Call[bool]:
        """False if the editor takes no such keys from a script."""
        return self._channel.call(bool, "selectCode", self._id, part)

    def select_phrase(self, phrase: str, ms: int) -> Call[Phrase]:
        """If it occurs once. A code editor's caret is steered there for `ms` at most."""
        return self._channel.call(Phrase, "selectPhrase", self._id, phrase, ms)

    def selected_text(self, in_code: bool) -> Call[SelectedText]:
        """`in_code`: also ask a code editor, which gives the caret's line if nothing is selected."""
        return self._channel.call(SelectedText, "selectedText", in_code)

    def phrase_point(self, phrase: str) -> Call[PhrasePoint]:
        """On the first word of a phrase that an editor draws once."""
        return self._channel.call(PhrasePoint, "phrasePoint", self._id, phrase)

    def preload(self, text: str) -> Call[bool]:
        """Put text in place of a textarea's selection, with no event."""
        return self._channel.call(bool, "preload", self._id, text)
