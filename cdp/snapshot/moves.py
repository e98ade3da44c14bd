"""What has changed its place between two readings of a document. No I/O.

A framework may move an element, build a like one elsewhere, or keep the elements and trade their texts. So nodes are
matched by identity where the page has moved them, and otherwise by content.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..injected.constants import BLOCK, GAP, TEXT
from ..injected.records import Node
from .nodes import has_gap
from .roles import role_of
from .tables import sort_of

type Path = tuple[Node, ...]  # From the top down to a node.
type Pair = tuple[Node, Node]  # Before and after.

_BY_CHANCE = 2  # So many counters may well trade their numbers.
_LONG_START = 50  # A shorter one is what the viewport showed, which scrolling replaces too.


class Change(NamedTuple):
    old: Path
    new: Path


class Move(NamedTuple):
    old: Path
    new: Path
    shared: int  # How many ancestors the two places have in common.


@dataclass
class Rearrangement:
    moved: list[Move] = field(default_factory=list)
    reordered: list[Change] = field(default_factory=list)  # Containers in which more than one child has moved.
    headers: list[Node] = field(default_factory=list)  # Those whose `aria-sort` has changed.


def rearrangement(old: Node, new: Node) -> Rearrangement:
    """Subtrees that the two share cost nothing."""
    finder = _Finder()
    finder.align((old,), (new,))
    finder.match_strays()
    return finder.found


def _elements(node: Node) -> list[Node]:
    return [child for child in node.children if child.tag not in (TEXT, GAP)]


def is_like(a: Node, b: Node) -> bool:
    return a.tag == b.tag and a.css_class == b.css_class


class _Finder:
    def __init__(self) -> None:
        self.found = Rearrangement()
        self._left: list[Path] = []
        self._came: list[Path] = []
        self._replaced: list[Change] = []  # As a placeholder is by the first card, and as one number is by the next.
        self._former: dict[int, Node] = {}  # By `id()` of a new node, as is the next.
        self._contents: dict[int, tuple[str, ...]] = {}

    def align(self, old_path: Path, new_path: Path) -> None:
        old, new = old_path[-1], new_path[-1]
        self._former[id(new)] = old
        if sort_of(old) != sort_of(new):
            self.found.headers.append(new)
        olds, news = _elements(old), _elements(new)
        by_id = {node.id: node for node in olds}
        kept = [(by_id[node.id], node) for node in news if node.id in by_id]
        changed = [(a, b) for a, b in kept if a is not b and a != b]
        if _out_of_order(kept, olds) or (len(kept) == len(olds) == len(news) and len(changed) < 2):
            same = kept
        else:
            same, changed = self._pair_by_content(olds, news, kept, changed)
        strays = [] if any(each.tag == "td" for each in news) else _out_of_order(same, olds)  # Headers tell of columns.
        if len(strays) > 1 or any(role_of(each) == "row" for _, each in strays) or self._starts_anew(old, new):
            self.found.reordered.append(Change(old_path, new_path))
            changed = [(a, b) for a, b in changed if self._content(a)[:1] == self._content(b)[:1]]
        elif strays:
            self._move((*old_path, strays[0][0]), (*new_path, strays[0][1]))
        left, came = _unpaired(olds, news, same + changed)
        self._left += [(*old_path, node) for node in left]
        self._came += [(*new_path, node) for node in came]
        for a, b in changed:
            change = Change((*old_path, a), (*new_path, b))
            if a.id != b.id or not _elements(a):
                self._note_replacement(change)
            self.align(*change)

    def match_strays(self) -> None:
        """What has left one container and come to another, by ever weaker signs."""

        def content(node: Node) -> Hashable:
            return node.flags & BLOCK and self._record(node) and (_core(node).tag, self._content(node))

        def start(node: Node) -> Hashable:
            return node.flags & BLOCK and node.css_class and (node.tag, node.css_class, self._content(node)[0])

        left, came = ([path for path in paths if self._content(path[-1])] for paths in (self._left, self._came))
        if not left and not came:
            return
        outgoing, incoming = [each.old for each in self._replaced], [each.new for each in self._replaced]
        for olds, news, sign in (
            (left, came, lambda node: _core(node).id),
            (left, came, content),
            (left, came, start),
            (left, incoming, content),
            (outgoing, came, content),
        ):
            for old, new in _unique_pairs(olds, news, lambda path: sign(path[-1])):  # noqa: B023
                olds.remove(old)
                news.remove(new)
                if self._former[id(new[-2])] is not old[-2]:  # Else it was built again where it was.
                    self._move(old, new)

    def _pair_by_content(
        self, olds: list[Node], news: list[Node], kept: list[Pair], different: list[Pair]
    ) -> tuple[list[Pair], list[Pair]]:
        """The children that are the same wherever they stand, and those that have changed in their place."""
        changed = {node.id for node, _ in different}
        same = [pair for pair in kept if pair[0].id not in changed]
        rest: list[Pair] = []
        if len(olds) == len(news):  # A lane that has given its one card to an empty one has not moved itself.
            facing = [(a, b) for a, b in zip(olds, news, strict=True) if a.id in changed or a.id != b.id]
            rest = [(a, b) for a, b in facing if is_like(a, b) and bool(self._content(a)) != bool(self._content(b))]
        left, came = _unpaired(olds, news, same + rest)
        if left and came:
            is_shuffled = len(left) > _BY_CHANCE and Counter(map(self._content, left)) == Counter(
                map(self._content, came)
            )
            matched = _unique_pairs(left, came, self._content if is_shuffled else self._record)
            if any(a.id != b.id for a, b in matched):  # Then one of several twins says nothing of the order.
                twins = Counter(map(self._content, olds))
                rest += [pair for pair in same if twins[self._content(pair[0])] > 1]
                same = [pair for pair in same if twins[self._content(pair[0])] == 1]
            same += matched
            rest += [(a, b) for a, b in matched if self._grouping(a) != self._grouping(b)]
            rest += _unique_pairs(*_unpaired(olds, news, same + rest), lambda node: node.id)
            left, came = _unpaired(olds, news, same + rest)
            if len(left) == len(came):
                rest += [(a, b) for a, b in zip(left, came, strict=True) if is_like(a, b)]
            else:
                rest += _unique_pairs(left, came, lambda node: self._content(node)[:1])
        places = {id(node): at for at, node in enumerate(news)}
        return sorted(same, key=lambda pair: places[id(pair[1])]), rest

    def _starts_anew(self, old: Node, new: Node) -> bool:
        """Of a long run only the start is read, and a sort may replace all of that."""
        if not (has_gap(old) and has_gap(new)):
            return False
        starts = ([*takewhile(lambda node: node.tag != GAP, each.children)] for each in (old, new))
        olds, news = ([node for node in start if node.tag != TEXT] for start in starts)
        if min(len(olds), len(news)) < _LONG_START:
            return False

        def lacks_start(nodes: list[Node], others: list[Node]) -> bool:
            ids, contents = {each.id for each in nodes}, {*map(self._content, nodes)}
            return sum(each.id not in ids and self._content(each) not in contents for each in others[:_LONG_START]) > 1

        firsts = ([self._content(each)[:1] for each in nodes[:_LONG_START]] for nodes in (olds, news))
        return lacks_start(olds, news) and lacks_start(news, olds) and next(firsts) != next(firsts)

    def _note_replacement(self, change: Change) -> None:
        before, after = self._content(change.old[-1]), self._content(change.new[-1])
        if before and after and set(before).isdisjoint(after):
            self._replaced.append(change)

    def _move(self, old: Path, new: Path) -> None:
        if self._content(new[-1]):
            shared = sum(self._former.get(id(b)) is a for a, b in zip(old[:-1], new[:-1], strict=False))
            self.found.moved.append(Move(old, new, shared))

    def _content(self, node: Node) -> tuple[str, ...]:
        if (content := self._contents.get(id(node))) is None:
            inner = (text for each in node.children for text in self._content(each))
            content = self._contents[id(node)] = tuple(filter(None, (node.text.strip(), *inner, sort_of(node))))
        return content

    def _grouping(self, node: Node) -> tuple[object, ...]:
        """The last card of one lane may become the first of the next, and leave all texts in their order."""
        return len(self._content(node)), *(self._grouping(each) for each in _elements(node) if each.flags & BLOCK)

    def _record(self, node: Node) -> tuple[str, ...]:
        """Its content, unless that is a lone number or sign, which may turn up next door by chance."""
        content = self._content(node)
        return content if len(content) > 1 or any(map(str.isalpha, "".join(content))) else ()


def _unique_pairs[T](olds: Sequence[T], news: Sequence[T], sign: Callable[[T], Hashable]) -> list[tuple[T, T]]:
    """Those that alone have their sign on both sides. An empty sign is none."""
    if not olds or not news:
        return []
    before, after = [*map(sign, olds)], [*map(sign, news)]
    counts, places = Counter(before + after), {each: at for at, each in enumerate(before)}
    return [
        (olds[places[each]], new)
        for each, new in zip(after, news, strict=True)
        if each and counts[each] == 2 and each in places
    ]


def _out_of_order(pairs: list[Pair], olds: list[Node]) -> list[Pair]:
    """The fewest that must have moved: those outside a longest increasing subsequence. `pairs` are in the new order."""
    if len(pairs) < 2:
        return []
    places = {id(node): at for at, node in enumerate(olds)}
    ranks = [places[id(old)] for old, _ in pairs]
    if all(a < b for a, b in pairwise(ranks)):
        return []
    ends: list[int] = []
    lengths = []
    for rank in ranks:
        lengths.append(at := bisect_left(ends, rank))
        ends[at : at + 1] = [rank]
    strays, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            strays.append(pair)
    return strays


def _unpaired(olds: list[Node], news: list[Node], pairs: list[Pair]) -> tuple[list[Node], list[Node]]:
    paired_olds, paired_news = {id(a) for a, _ in pairs}, {id(b) for _, b in pairs}
    return [a for a in olds if id(a) not in paired_olds], [b for b in news if id(b) not in paired_news]


def _core(node: Node) -> Node:
    """A lane's list may come with its first card, and go with its last."""
    while len(inner := [each for each in node.children if each.id]) == 1 and inner[0].tag not in (TEXT, GAP):
        node = inner[0]
    return node
