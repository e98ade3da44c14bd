"""Choosing the lines that fit a budget, and accounting for the rest. No I/O."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ..injected.constants import MODAL
from . import roles
from .items import ACTIONABLE, Item, Kind, flatten
from .lines import Hints, left_out, line, ref_kind
from .tokens import estimate, fit

_MARKER = 16  # The tokens of a line that stands for left-out content.
_SAMPLE_ROWS = 20
_FILL = 0.55  # Plain content beyond the viewport is shown only up to this share of the budget.


@dataclass(slots=True)
class Entry:
    """One line of an outline: an item, what is left out at this place, or both."""

    depth: int
    item: Item | None
    omitted: list[Item] = field(default_factory=list)
    parent: Item | None = None  # Of the omitted items.


class Planner:
    """Picks items by priority. `in_order` starts from the top instead of the viewport."""

    def __init__(self, items: list[Item], budget: int, sample_ref: str, hints: Hints, *, in_order: bool) -> None:
        self._items = items
        self._budget = budget
        self._sample_ref = sample_ref
        self._hints = hints
        self._in_order = in_order
        self._all = list(flatten(items))
        self._parents = {child: item for item in self._all for child in item.children}
        self._before = {b: a for each in (items, *(i.children for i in self._all)) for a, b in pairwise(each)}
        self._chosen: set[Item] = set()
        self._costs: dict[Item, int] = {}
        self._room = 0

    def plan(self, allowance: int) -> list[Entry]:
        """The entries for about `allowance` tokens. The caller checks the exact count."""
        self._chosen, self._costs, self._room = set(), {}, allowance
        if len(self._all) * 3 > allowance or not self._take_all(self._all):
            self._choose(allowance)
        modals = [item for item in self._all if item.node.flags & MODAL and item.kind is Kind.GROUP]
        hoisted = modals[-1:] if not self._in_order and len(self._chosen) < len(self._all) else []
        return [*self._entries(hoisted, None, 0, []), *self._entries(self._items, None, 0, hoisted)]

    def render(self, entry: Entry, ref: str, rest_ref: str) -> str:
        """`ref` names the item, `rest_ref` what is left out or cut."""
        text = line(entry.item, ref, self._hints) if entry.item else ""
        rest = f" [ref={rest_ref}]" if rest_ref else ""
        if self._is_long(text) and (ref or rest_ref):
            kept = fit(text, self._budget // 3)
            text = f"{text[:kept].partition('[ref=')[0]}… (cut: {self._hints.cut}) [ref={ref or rest_ref}]"
        elif entry.omitted:
            text = f"{text} … {left_out(entry.omitted, entry.parent)}{rest}".lstrip()
        return f"{'  ' * entry.depth}- {text}"

    def needs_rest_ref(self, entry: Entry) -> bool:
        if not entry.item:
            return True
        return not ref_kind(entry.item) and (bool(entry.omitted) or self._is_long(line(entry.item, "", self._hints)))

    def _is_long(self, text: str) -> bool:
        """No one line may take more than a third of the budget."""
        return len(text) * 4 > self._budget // 3 and estimate(text) > self._budget // 3

    def _choose(self, allowance: int) -> None:
        signposts = [item for item in self._all if _is_signpost(item)]
        if self._in_order:
            reserve = min(allowance // 5, 3 * _MARKER * len(signposts))
            self._take(self._all[0], force=True)
            self._take_while(self._all, keep=reserve)
            self._take_each(signposts)
            return
        modals = [item for item in self._all if item.node.flags & MODAL]
        self._take_while(flatten(modals[-1:]))
        visible = [item for item in self._all if item.in_view and item.kind is not Kind.GAP]
        if not self._take_all(visible):
            self._take_each(item for item in visible if item.kind in (*ACTIONABLE, Kind.ITEM))
            self._take_each(visible)
        lists = sorted((item for item in self._all if item.kind is Kind.LIST), key=_weight, reverse=True)
        self._take_each([item for item in signposts if _rank(item) < 2][:25] + lists[:3])
        for rank, listing in enumerate(lists[:3]):
            keep = int(allowance * (1 - _FILL)) if rank else 0
            rows = list(flatten(listing.children))
            if any(row.kind is Kind.GAP for row in rows) or not self._take_all(rows, keep):
                self._take_while(rows[:_SAMPLE_ROWS], keep=max(keep, allowance // 4))
        self._take_each(sorted(signposts, key=_rank), keep=int(allowance * 0.3))
        self._take_while(self._main_content(), keep=int(allowance * (1 - _FILL)))
        self._take_each(self._cheaper_than_their_marker())

    def _cheaper_than_their_marker(self) -> Iterator[Item]:
        for entry in list(self._entries(self._items, None, 0, [])):
            if not entry.item and len(entry.omitted) == 1 and not entry.omitted[0].children:
                yield from (item for item in entry.omitted if len(item.text) < 50)

    def _main_content(self) -> list[Item]:
        """What follows the viewport, or the page's main heading if that comes later."""
        last_visible = max((at for at, item in enumerate(self._all) if item.in_view and not item.children), default=0)
        starts = (at for at, item in enumerate(self._all) if item.role == "main" or "h1" in item.marks)
        return self._all[max(last_visible, next(starts, 0)) :]

    def _cost(self, item: Item) -> int:
        if not (cost := self._costs.get(item)):
            text = line(item, self._sample_ref if ref_kind(item) else "", self._hints)
            cost = self._costs[item] = min(estimate(text[: self._budget * 3]), self._budget // 3 + _MARKER) + 3
        before = self._before.get(item)
        # A line that does not follow a chosen one splits what is left out in two.
        return cost + _MARKER * (before is not None and before not in self._chosen)

    def _take(self, item: Item, keep: int = 0, force: bool = False) -> bool:
        """Choose an item and the lines above it, if `keep` tokens would remain."""
        needed: list[Item] = []
        step: Item | None = item
        while step and step not in self._chosen:
            needed.append(step)
            step = self._parents.get(step)
        cost = sum(self._cost(each) for each in needed if each.kind is not Kind.GAP)
        if needed and cost > self._room - keep and not force:
            return False
        self._room -= cost
        self._chosen.update(each for each in needed if each.kind is not Kind.GAP)
        return True

    def _take_while(self, items: Iterable[Item], keep: int = 0) -> None:
        for _ in takewhile(lambda item: item.kind is not Kind.GAP and self._take(item, keep), items):
            pass

    def _take_each(self, items: Iterable[Item], keep: int = 0) -> None:
        for item in items:
            if self._room - keep < _MARKER:
                break
            self._take(item, keep)

    def _take_all(self, items: list[Item], keep: int = 0) -> bool:
        """All of them or none."""
        chosen, room = set(self._chosen), self._room
        if all(self._take(item, keep) for item in items):
            return True
        self._chosen, self._room = chosen, room
        return False

    def _entries(self, items: list[Item], parent: Item | None, depth: int, skip: list[Item]) -> Iterator[Entry]:
        open_entry: Entry | None = None  # The line that counts what is left out next.
        for item in items:
            if item in skip:
                open_entry = None
            elif item in self._chosen:
                entry = Entry(depth, item, parent=parent)
                yield entry
                open_entry = None
                if any(child in self._chosen for child in item.children):
                    yield from self._entries(item.children, item, depth + 1, skip)
                elif item.kind is not Kind.LIST:
                    entry.omitted, entry.parent = list(item.children), item
                    open_entry = entry if item.kind is Kind.HEADING else None
            else:
                if not open_entry:
                    yield (open_entry := Entry(depth, None, parent=parent))
                open_entry.omitted.append(item)


def _is_signpost(item: Item) -> bool:
    is_landmark = item.kind is Kind.GROUP and (item.role in roles.LANDMARKS or item.role in roles.DIALOGS)
    return is_landmark or item.kind in (Kind.HEADING, Kind.FRAME) or item.role == "alert" or item.size >= 10


def _rank(signpost: Item) -> int:
    """Landmarks and top headings come before lesser headings."""
    if signpost.kind is Kind.HEADING:
        return int(signpost.marks[0][1]) - 1 if signpost.marks and signpost.marks[0][1:].isdigit() else 2
    return 2 if signpost.kind is Kind.LIST else 1


def _weight(listing: Item) -> int:
    return sum(min(len(row.text), 300) + 50 * row.node.details.total for row in listing.children)
