"""What a tier reads from a frame: its drawn nodes, before roles, names and refs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..injected.constants import GAP
from ..injected.records import Node
from ..page.document import Document


def has_gap(node: Node) -> bool:
    return any(child.tag == GAP for child in node.children)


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
