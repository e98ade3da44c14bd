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
        self.is_patched = False

    @property
    def nodes(self) -> list[Node]:
        return self._top.children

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

    @property
    def top(self) -> Node:
        return self._top

    def copy_before(self, patches: list[Patch]) -> Node:
        """The top as it is now, whatever these patches do. Only their ancestors are copied."""
        ancestors: set[int] = set()
        for patch in patches:
            node = self._top if self._root(patch.id) else self._locate(patch)[1]
            while node is not self._top and id(node) not in ancestors:
                ancestors.add(id(node))
                node = self._index.get(node.id, (node, self._top))[1]

        def copy(node: Node) -> Node:
            return replace(node, children=[copy(each) if id(each) in ancestors else each for each in node.children])

        return copy(self._top)

    def apply(self, patch: Patch) -> tuple[list[Node], list[Node]]:
        """Take a patch in. Gives the subtree before and after, as far as both were read."""
        self.built, self.is_patched = None, True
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

    def _locate(self, patch: Patch) -> tuple[Node | None, Node]:
        """The node that a patch replaces, and its parent. One that has moved is left for its old parent's patch."""
        parent = self.get(patch.parent)
        old, holder = self._index.get(patch.id) or (None, parent or self._top)
        return (old, holder) if not parent or holder is parent or holder is self._top else (None, parent)

    def _graft(self, patch: Patch) -> Node | None:
        old, parent = self._locate(patch)
        for node in descend([old] if old else []):
            if self._index.get(node.id, (None,))[0] is node:  # Else it has moved to a part that was read already.
                del self._index[node.id]
        at = next(at for at, child in enumerate(parent.children) if child is old) if old else _place(parent, patch)
        parent.children[at : at + bool(old)] = patch.nodes
        for node in patch.nodes:
            self._index.update({node.id: (node, parent)} | _entries(node))
        return old


def _place(parent: Node, patch: Patch) -> int:
    """For a new child. One whose neighbours were never read lies in a gap."""
    ends = {0: 0} | {child.id: at for at, child in enumerate(parent.children, 1) if child.id}
    gaps = [at for at, child in enumerate(parent.children, 1) if child.tag == GAP]
    return next((ends[each] for each in patch.follows if each in ends), gaps[-1] if gaps else len(parent.children))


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
