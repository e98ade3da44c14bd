"""The documents that a reading could not see whole."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct

from ..pdf import Pdf
from ..text import count, quote
from .document import Document

Reason = Literal["loading", "not responding", "failed to load", "partly drawn", "scrollback", "painted", "PDF"]

_NAMED = 3
_STATES: dict[Reason, str] = {
    "loading": "is still loading",
    "not responding": "is not responding",
    "failed to load": "failed to load",
}
_OF_FIELDS: dict[Reason, str] = {
    "partly drawn": "an editor gave only the lines that it draws",
    "scrollback": "a terminal gave only its screen, and may scroll back to more",
    "painted": "a terminal gave no text, so it shows only in a screenshot",
}


class Unseen(Struct, frozen=True):
    """A document or an editor that was read in part or not at all. `frame` is the address of a frame."""

    reason: Reason
    frame: str | None = None
    detail: str = ""

    @classmethod
    def of(cls, document: Document, reason: Reason, url: str = "") -> Self:
        frame = document.frame
        return cls(reason, (url or frame.failed_url or frame.url) if frame.parent_id else None)

    @classmethod
    def of_pdf(cls, document: Document, pdf: Pdf) -> Self | None:
        return None if pdf.is_whole else cls("PDF", cls.of(document, "PDF").frame, pdf.summary)

    def __str__(self) -> str:
        if self.reason in _OF_FIELDS:
            return _OF_FIELDS[self.reason]
        what = "the page" if self.frame is None else f"the frame {quote(self.frame, 60)}" if self.frame else "a frame"
        if self.reason == "PDF":
            return f"{what} is a {self.detail}"
        return f"{what} {_STATES[self.reason]}"


def not_seen(unseen: Sequence[Unseen]) -> str:
    """A sentence, which failures need too. Empty if all was seen."""
    named = [*map(str, unseen[:_NAMED])]
    if rest := len(unseen) - len(named):
        named.append(f"and {count(rest, 'more frame')}")
    return f"Not all was seen: {'; '.join(named)}." if named else ""
