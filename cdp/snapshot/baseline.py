"""A document as it was last shown, kept current by patches. No I/O."""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from ..injected.constants import GAP
from ..injected.records import Node, Patch
from .items import Item
from .nodes import descend, has_gap


class Built(NamedTuple):
    nodes: list[Node]
    items: list[Item]


class Baseline:
    def __init__(self, nodes: list[Node]) -> None:
        self._top = Node(0, "html", 0, "", "", list(nodes))
        self.built: Built | None = None  # Often the next action's "before". A patch outdates it.

    @cached_property
    def _index(self) -> dict[int, tuple[Node, Node]]:
        """Each node with its parent. Built on first use: many pages are only looked at."""
        return _entries(self._top)

    def __contains__(self, node_id: int) -> bool:
        return self.get(node_id) is not None

    def get(self, node_id: int) -> Node | None:
        if root := self._root(node_id):
            return root
        return self._index[node_id][0] if node_id in self._index else None

    def apply(self, patch: Patch) -> tuple[list[Node], list[Node]]:
        """Take a patch in. Gives the subtree before and after, as far as both were read."""
        self.built = None
        if old := self._root(patch.id):
            self._top.children = list(patch.nodes)
            vars(self).pop("_index", None)
        else:
            old = self._graft(patch)
        if old and patch.nodes and not patch.rebuilt:
            return [_read_in_both(old, patch.nodes[0])], [_read_in_both(patch.nodes[0], old)]
        return [old] if old else [], patch.nodes

    def _root(self, node_id: int) -> Node | None:
        """A small page is always read whole, and so needs no index."""
        nodes = self._top.children
        return nodes[0] if len(nodes) == 1 and nodes[0].id == node_id else None

    def _graft(self, patch: Patch) -> Node | None:
        old, parent = self._index.get(patch.id) or (None, self.get(patch.parent) or self._top)
        for node in descend([old] if old else []):
            self._index.pop(node.id, None)
        at = next((at for at, child in enumerate(parent.children) if child is old), len(parent.children))
        parent.children[at : at + 1] = patch.nodes
        for node in patch.nodes:
            self._index.update({node.id: (node, parent)} | _entries(node))
        return old


def _entries(top: Node) -> dict[int, tuple[Node, Node]]:
    """Generated text has the number of its element."""
    return {
        child.id: (child, node)
        for node in descend([top])
        for child in node.children
        if child.id not in (0, node.id) and child.tag != GAP
    }


def _read_in_both(node: Node, other: Node) -> Node:
    """`node` without the children that may only be missing from `other` because they fell in a gap."""
    if not node.children or node == other:
        return node
    theirs = {child.id: child for child in other.children if child.id and child.tag != GAP}
    keep_unknown = not has_gap(other)
    children = [
        _read_in_both(child, theirs[child.id]) if child.id in theirs else child
        for child in node.children
        if child.id in theirs or keep_unknown or not child.id
    ]
    return replace(node, children=children)
