"""What a tier reads from a frame: its drawn nodes, before roles, names and refs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec

from ..page.document import Document

# Node.flags, as injected/js/walk.js sets them.
BLOCK = 1
SPACED = 2  # Inline, but set apart from its neighbours.
IN_VIEW = 4
POINTER = 8
LISTENER = 16
SCROLLER = 32
MODAL = 64
FOCUSABLE = 128
EDITABLE = 256
TICKER = 512

TEXT = "#text"
GAP = "#gap"  # Siblings that were counted and not read.


class Details(msgspec.Struct, gc=False, frozen=True):
    role: str | None = None
    type: str = ""  # An input's; on a label, its hidden control's, or "for" if that one is drawn.
    value: str | None = None
    states: tuple[str, ...] = ()
    hint: str = ""
    url: str | None = None
    options: tuple[str, ...] = ()
    total: int = 0  # Options of a select, elements of a gap, or the rows that a grid says it has.
    last: int = 0  # The last node of a gap.
    size: tuple[int, int] = (0, 0)
    span: tuple[int, int] = (1, 1)
    scrolled: int = 0


class Node(msgspec.Struct, array_like=True, gc=False):
    id: int  # The page-side number; in the DOMSnapshot tier, minus the backend id.
    tag: str
    flags: int
    text: str  # A text node's content, an element's label.
    css_class: str = ""
    children: list[Node] = []
    details: Details = Details()

    @property
    def has_gap(self) -> bool:
        return any(child.tag == GAP for child in self.children)


def descend(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes and all below them, in document order."""
    stack = list(nodes)[::-1]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children[::-1]


@dataclass
class Tree:
    """The nodes of one document, and the trees of the frames among them, by their iframe's id."""

    document: Document
    nodes: list[Node]
    frames: dict[int, Tree] = field(default_factory=dict)
    title: str = ""
    note: str = ""  # Why it has no nodes yet, or the tier if it is not the usual one.
    scroll: tuple[int, int, int] = (0, 0, 0)  # Offset, viewport height, page height.
