"""The header, menus and footer that a navigation left as they were. No I/O."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from urllib.parse import urlsplit

from ..injected.constants import MODAL
from . import roles
from .baseline import Baseline
from .build import build
from .items import Item, Kind, flatten
from .nodes import Tree
from .runs import Run

_MIN_LINES = 3
_MIN_UNMARKED_LINES = 6  # Of a header or footer that is no landmark.


@dataclass(frozen=True)
class LastPage:
    """A page as its outline showed it."""

    url: str
    items: list[Item]
    baseline: Baseline
    seen: set[int]  # The nodes of the items that got a line, or that were told to be as before.

    def unchanged(self, url: str, items: list[Item]) -> list[Run]:
        """Among the items of the next page. Whoever loads the same page again wants to see it."""
        old, new = urlsplit(self.url), urlsplit(url)
        if not self.items or old.netloc != new.netloc or (old.path, old.query) == (new.path, new.query):
            return []
        is_patched = self.baseline.is_patched  # Then later replies have told how it changed.
        known = build(Tree(self.items[0].document, self.baseline.nodes)) if is_patched else self.items
        return list(self._runs(known, items, in_landmark=False))

    def _runs(self, old: list[Item], new: list[Item], *, in_landmark: bool) -> Iterator[Run]:
        if in_landmark and not any(item.node.id in self.seen for item in old):
            return
        if in_landmark and _are_same(old, new):
            if _lines(new) > 1:
                yield Run(new, "same")
            return

        def matches(pair: tuple[Item, Item]) -> bool:
            before, now = pair
            if _is_frame_of_page(now):
                return before.role == now.role
            return (in_landmark or before.node.id in self.seen) and _are_same([before], [now])

        start = [*takewhile(matches, zip(old, new, strict=False))]
        end = [*takewhile(matches, zip(old[len(start) :][::-1], new[len(start) :][::-1], strict=False))]
        covered: set[Item] = set()
        for pairs in (start, end[::-1]) if len(start) < len(new) or any(map(_is_frame_of_page, new)) else ():
            for is_frame, group in groupby((now for _, now in pairs), _is_frame_of_page):
                if not is_frame and _is_worth_a_line(run := list(group), in_landmark):
                    covered.update(run)
                    yield Run(run, "partly same")
        groups = [item for item in old if item.kind is Kind.GROUP]
        for now in new:
            if now.kind is Kind.GROUP and now not in covered and not _needs_attention(now):
                twins = (
                    each for each in groups if each.role == now.role and (each.text == now.text or now.role == "main")
                )
                if before := next(twins, None):
                    groups.remove(before)
                    inside = in_landmark or now.role in roles.SURROUNDINGS
                    yield from self._runs(before.children, now.children, in_landmark=inside)


def _is_frame_of_page(item: Item) -> bool:
    return item.kind is Kind.GROUP and (item.role == "main" or item.role in roles.SURROUNDINGS)


def _needs_attention(item: Item) -> bool:
    return item.role == "alert" or bool(item.node.flags & MODAL)


def _lines(items: list[Item]) -> int:
    return sum(1 for _ in flatten(items))


def _is_worth_a_line(run: list[Item], in_landmark: bool) -> bool:
    """Outside a landmark, only what is mostly links is taken for a header or footer."""
    if in_landmark:
        return _lines(run) >= _MIN_LINES
    leaves = [item for item in flatten(run) if not item.children]
    links = sum(leaf.role == "link" for leaf in leaves)
    fields = sum(leaf.kind is Kind.FIELD for leaf in leaves)
    return len(leaves) >= _MIN_UNMARKED_LINES and 2 * links >= len(leaves) and fields < 2


def _are_same(old: list[Item], new: list[Item]) -> bool:
    """What was not read, and what a frame holds, may differ."""
    return len(old) == len(new) and all(
        now.kind not in (Kind.GAP, Kind.FRAME)
        and not _needs_attention(now)
        and _signature(before) == _signature(now)
        and _are_same(before.children, now.children)
        for before, now in zip(old, new, strict=True)
    )


def _signature(item: Item) -> tuple[object, ...]:
    return item.role, item.text, item.node.text, item.node.details, item.marks, item.columns, item.shared, item.lacks
