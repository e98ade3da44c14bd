"""Choosing the lines that fit a budget, and accounting for the rest. No I/O."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from ..injected.constants import MODAL
from . import roles
from .bars import bars, is_long
from .brief import briefs
from .items import ACTIONABLE, Item, Kind, flatten
from .lines import Hints, left_out, line, ref_kind, run_line
from .runs import Run, runs_among
from .tokens import estimate, fit

_MARKER = 16  # The tokens of a line that stands for left-out content.
_SAMPLE_ROWS = 20
_NAVIGATION = 0.125  # The share of the budget that a header, menus and a footer get ahead of the content.
_FILL = 0.55  # Plain content beyond the viewport is shown only up to this share of the budget.


@dataclass(slots=True)
class Entry:
    """One line of an outline: an item, what is left out at this place, or both."""

    depth: int
    item: Item | None
    omitted: list[Item] = field(default_factory=list)
    parent: Item | None = None  # Of the omitted items.
    run: Run | None = None  # If they are one.


class Planner:
    """Picks items by priority. `in_order` starts from the top instead of the viewport.

    A run, such as one of those that are `given`, is picked as one line, for which its first item stands.
    """

    def __init__(
        self,
        items: list[Item],
        budget: int,
        sample_ref: str,
        hints: Hints,
        *,
        in_order: bool,
        given: Sequence[Run] = (),
    ) -> None:
        self._items = items
        self._budget = budget
        self._sample_ref = sample_ref
        self._hints = hints
        self._in_order = in_order
        self._runs = {item: run for run in (*self._alike(), *given) for item in run.items}
        if not in_order and is_long(items):
            self._runs |= {item: run for run in bars(items, items, self._runs) for item in run.items}
        self._all: list[Item] = []
        self._parents: dict[Item, Item | None] = {}
        self._before: dict[Item, Item] = {}
        self._index(items, None)
        self._around = _navigation(self._all)
        lists = [item for item in self._all if item.kind is Kind.LIST and item not in self._runs]
        self._lists = sorted(lists, key=lambda item: (item not in self._around, _weight(item)), reverse=True)
        self._briefs: dict[Item, Item] = {}
        self._chosen: set[Item] = set()
        self._costs: dict[Item, int] = {}
        self._room = 0

    def _alike(self) -> list[Run]:
        """Not so a run that is most of what was asked for."""
        everything = list(flatten(self._items))
        families = (self._items, *(item.children for item in everything if item.children))
        runs = [run for siblings in families for run in runs_among(siblings)]
        return [run for run in runs if not self._in_order or len(run.items) < 0.8 * len(everything)]

    def _index(self, siblings: list[Item], parent: Item | None) -> None:
        lines = [item for item in siblings if item not in self._runs or self._runs[item].items[0] is item]
        self._before.update((b, a) for a, b in pairwise(lines))
        for item in lines:
            self._all.append(item)
            self._parents[item] = parent
            if item.children and item not in self._runs:
                self._index(item.children, item)

    def _below(self, items: Iterable[Item]) -> list[Item]:
        """The items and the lines below them, as far as they can be picked."""
        return [item for item in flatten(items) if item in self._parents]

    def plan(self, allowance: int) -> list[Entry]:
        """The entries for about `allowance` tokens. The caller checks the exact count."""
        self._chosen, self._costs, self._room = set(), {}, allowance
        if len(self._all) * 3 > allowance or not self._take_all(self._all):
            self._choose(allowance)
            if self._abridge():
                return self.plan(allowance)
        modals = [item for item in self._all if item.node.flags & MODAL and item.kind is Kind.GROUP]
        hoisted = modals[-1:] if not self._in_order and len(self._chosen) < len(self._all) else []
        return [*self._entries(hoisted, None, 0, []), *self._entries(self._items, None, 0, hoisted)]

    def render(self, entry: Entry, ref: str, rest_ref: str) -> str:
        """`ref` names the item, `rest_ref` what is left out or cut."""
        text = self._line(entry.item, ref) if entry.item else ""
        rest = f" [ref={rest_ref}]" if rest_ref else ""
        if self._is_long(text) and (ref or rest_ref):
            kept, tag = text[: fit(text, self._budget // 3)], f" [ref={ref or rest_ref}]"
            cut = f"… (cut: {self._hints.cut})"
            text = kept + cut if tag in kept else kept.partition("[ref=")[0] + cut + tag
        elif entry.run and entry.run.reason == "listed":
            text = f"{text}: {run_line(entry.run)}" if text else run_line(entry.run)
        elif entry.omitted:
            summary = run_line(entry.run) if entry.run else left_out(entry.omitted, entry.parent)
            text = f"{text} … {summary}{rest}" if text else f"… {summary}{rest}"
        return f"{'  ' * entry.depth}- {text}"

    def needs_rest_ref(self, entry: Entry) -> bool:
        if not entry.item:
            return not entry.run or entry.run.reason != "listed"
        return not ref_kind(entry.item) and (bool(entry.omitted) or self._is_long(self._line(entry.item, "")))

    def _line(self, item: Item, ref: str) -> str:
        return line(self._briefs.get(item, item), ref, self._hints)

    def _abridge(self) -> bool:
        """If cards of the largest list were left out, cut each to its title and price. False if there is no need."""
        if self._in_order or self._briefs or not self._lists or self._lists[0].role != "list":
            return False
        cards = [item for item in self._lists[0].children if item.kind is Kind.ITEM and not item.role]
        if not self._chosen.issuperset(cards):
            pairs = zip(cards, briefs(cards), strict=True)
            self._briefs = {card: replace(card, text=brief) for card, brief in pairs if len(brief) < len(card.text)}
        return bool(self._briefs)

    def _is_long(self, text: str) -> bool:
        """No one line may take more than a third of the budget."""
        return len(text) * 4 > self._budget // 3 and estimate(text) > self._budget // 3

    def _choose(self, allowance: int) -> None:
        signposts = [item for item in self._all if _is_signpost(item)]
        self._take_each(self._below(item for item in signposts if item.role == "alert"), keep=allowance // 2)
        if self._in_order:
            reserve = min(allowance // 5, 3 * _MARKER * len(signposts))
            self._take(self._all[0], force=True)
            self._take_while(self._all, keep=reserve)
            self._take_each(signposts)
            return
        modals = [item for item in self._all if item.node.flags & MODAL]
        self._take_while(self._below(modals[-1:]))
        self._take_each([item for item in self._all if "h1" in item.marks and item not in self._around][:1])
        visible = [item for item in self._all if item.in_view and item.kind is not Kind.GAP]
        content = [item for item in visible if item not in self._around]
        navigation = [item for item in visible if item in self._around]
        if not self._take_all(content):
            self._take_each(item for item in content if item.kind in (*ACTIONABLE, Kind.ITEM))
            self._take_each(content)
        navigation.sort(key=lambda item: item.kind is not Kind.FIELD and item not in self._runs)
        self._take_each(navigation, keep=max(0, self._room - int(allowance * _NAVIGATION)))
        self._take_each([item for item in signposts if _rank(item) < 2][:25] + self._lists[:3])
        self._take_each(self._lists[0].children if self._briefs else ())
        for rank, listing in enumerate(self._lists[:3]):
            keep = int(allowance * (1 - _FILL)) if rank else 0
            rows = self._below(listing.children)
            if any(row.kind is Kind.GAP for row in rows) or not self._take_all(rows, keep):
                self._take_while(rows[:_SAMPLE_ROWS], keep=max(keep, allowance // 4))
        self._take_each(sorted(signposts, key=_rank), keep=int(allowance * 0.3))
        main = (item for item in self._main_content() if item not in self._around)
        self._take_while(main, keep=int(allowance * (1 - _FILL)))
        self._take_each(navigation, keep=int(allowance * (1 - _FILL)))
        self._take_each(self._cheaper_than_their_marker())

    def _cheaper_than_their_marker(self) -> Iterator[Item]:
        for entry in list(self._entries(self._items, None, 0, [])):
            if not entry.item and not entry.run and len(entry.omitted) == 1 and not entry.omitted[0].children:
                yield from (item for item in entry.omitted if len(item.text) < 50)

    def _main_content(self) -> list[Item]:
        """What follows the viewport, or the page's main heading if that comes later."""
        last_visible = max((at for at, item in enumerate(self._all) if item.in_view and not item.children), default=0)
        starts = (at for at, item in enumerate(self._all) if item.role == "main" or "h1" in item.marks)
        return self._all[max(last_visible, next(starts, 0)) :]

    def _cost(self, item: Item) -> int:
        if not (cost := self._costs.get(item)):
            run = self._runs.get(item)
            text = (
                run_line(run) + self._sample_ref * 2
                if run
                else self._line(item, self._sample_ref if ref_kind(item) else "")
            )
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
            elif (run := self._runs.get(item)) and run.items[0] in self._chosen:
                if item is run.items[0]:
                    yield Entry(depth, None, run.items, parent, run)
                open_entry = None
            elif item in self._chosen:
                entry = Entry(depth, item, parent=parent)
                yield entry
                open_entry = None
                run = self._runs.get(item.children[0]) if item.kind is Kind.GROUP and item.children else None
                if run and run.items == item.children:
                    entry.omitted, entry.parent, entry.run = run.items, item, run
                elif any(child in self._chosen for child in item.children):
                    yield from self._entries(item.children, item, depth + 1, skip)
                elif item.kind is not Kind.LIST:
                    entry.omitted, entry.parent = list(item.children), item
                    open_entry = entry if item.kind is Kind.HEADING else None
            else:
                if not open_entry:
                    yield (open_entry := Entry(depth, None, parent=parent))
                open_entry.omitted.append(item)


def _navigation(items: list[Item]) -> set[Item]:
    """What is not content: the landmarks around it, and the links outside the main one."""
    groups = [item for item in items if item.kind is Kind.GROUP]
    around = set(flatten(group for group in groups if group.role in roles.SURROUNDINGS))
    if any(group.role == "main" for group in groups):
        content = set(flatten(group for group in groups if group.role in ("main", "alert", "menu", *roles.DIALOGS)))
        around.update(item for item in items if item.role == "link" and item not in content)
    return around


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
