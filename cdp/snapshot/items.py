"""The page model: one item for each line that a reply could show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from ..injected.constants import IN_VIEW
from ..injected.records import Node
from ..page.document import Document, Element
from .describe import Description, guess


class Kind(Enum):
    TEXT = 1
    CONTROL = 2
    FIELD = 3
    HEADING = 4
    IMAGE = 5
    GROUP = 6  # A landmark, dialog, menu or scroller.
    FRAME = 7
    LIST = 8  # A table, or a run of like cards.
    ITEM = 9  # A row or card. Its line holds its text.
    GAP = 10  # Not read yet.


ACTIONABLE = (Kind.CONTROL, Kind.FIELD)


@dataclass(slots=True, eq=False)
class Item:
    kind: Kind
    document: Document
    node: Node
    role: str = ""
    text: str = ""  # From the DOM. Once `description` is set, its name takes over.
    children: list[Item] = field(default_factory=list)  # The lines below this one.
    drawn: str = ""  # The words on or beside a field that has no value.
    last_id: int = 0  # The last node of a text or gap.
    marks: tuple[str, ...] = ()
    slot: str = ""  # The nearest class name, which tells the parts of a card apart.
    parts: Sequence[Item] = ()  # The leaves of a row, card or table header, folded or not.
    cells: Sequence[list[Item]] = ()  # The same, cell by cell.
    size: int = 0  # The rows or cards of a list, read or not.
    columns: str = ""  # A table's header.
    shared: tuple[str, ...] = ()  # What every item of a list has.
    sentence: Sequence[Node] = ()  # The pieces of text that it is drawn among, up to the next block.
    lacks: tuple[str, ...] = ()  # Which of that a folded item has not.
    description: Description | None = None

    @property
    def element(self) -> Element:
        return Element(self.document, self.node.id)

    @property
    def in_view(self) -> bool:
        return bool(self.node.flags & IN_VIEW)

    @property
    def label(self) -> str:
        """What stands for a leaf inside a folded line."""
        if self.text or self.kind not in ACTIONABLE:
            return self.text
        guessed = guess(self.node.details.hint)
        return f"{guessed} (guess)" if guessed else self.role


def flatten(items: Iterable[Item]) -> Iterator[Item]:
    """The items and the lines below them, in order."""
    for item in items:
        yield item
        if item.children:
            yield from flatten(item.children)


def unfolded(items: Iterable[Item]) -> Iterator[Item]:
    """Everything, with each row and card replaced by its leaves."""
    for item in items:
        if item.kind is Kind.ITEM:
            yield from item.parts
        else:
            yield item
            if item.children:
                yield from unfolded(item.children)
