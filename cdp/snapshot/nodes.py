"""What a tier reads from a frame: its drawn nodes, before roles, names and refs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..injected.constants import GAP
from ..injected.records import Node
from ..page.document import Document
from ..page.unseen import Unseen
from ..pdf import Pdf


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
    other_hosts: list[int] = field(default_factory=list)  # Elements that were not asked for a closed shadow root.
    title: str = ""
    missing: Unseen | None = None  # Why it lacks nodes.
    is_dom_snapshot: bool = False
    scroll: tuple[int, int, int] = (0, 0, 0)  # Offset, viewport height, page height.
    pdf: Pdf | None = None  # Its text stands for the nodes, if it has any.
    part: tuple[int, int] = (0, 0)  # The ends of what is wanted of that.

    @property
    def note(self) -> str:
        if self.pdf:
            return self.pdf.summary
        return self.missing.reason if self.missing else "DOMSnapshot tier" if self.is_dom_snapshot else ""

    def unseen(self) -> list[Unseen]:
        """Of this document and its frames."""
        inner = [each for frame in self.frames.values() for each in frame.unseen()]
        return [self.missing, *inner] if self.missing else inner
