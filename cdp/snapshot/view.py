"""What we have shown of one tab, and the way from items and elements to lines with refs."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass

from ..errors import DocumentGone
from ..page.document import Document, Element
from ..page.tab import Tab
from ..page.unseen import Unseen
from ..text import clip, one_line
from .baseline import Built
from .build import build
from .describe import Description, ElementRef, describe
from .items import Item, Kind, flatten
from .lines import Hints, line, ref_kind
from .nodes import Tree
from .outline import Entry, Planner
from .reader import Reader, Reading, Tier
from .refs import RefKind, Refs
from .runs import Run
from .tokens import estimate
from .unchanged import LastPage

OUTLINE_TOKENS = 4000
_BATCH = 200


@dataclass(frozen=True)
class Region:
    """A part of a page: a document, an element of it, or the stretch from one node to another."""

    document: Document
    root: int = 0
    last: int = 0


class View:
    def __init__(self, tab: Tab, refs: Refs, hints: Hints) -> None:
        self.tab = tab
        self.refs = refs
        self._hints = hints
        self.reader = Reader(tab)
        self.shown: Document | None = None  # The top document of the last outline.
        self.unseen: list[Unseen] = []  # By that outline.
        self.title = ""  # As last shown.
        self._heading: list[str] = []
        self._last: LastPage | None = None

    async def outline(self, budget: int = OUTLINE_TOKENS, tier: Tier = "auto", *, arrived: bool = False) -> str:
        """The whole tab. Later diffs start from here. If we have `arrived` there, what is as before is kept short."""
        while True:
            document = self.tab.main
            try:
                tree = await self.reader.read(document, Reading(tier=tier, baseline=True))
                head, items = self._head(tree), build(tree)
                if (baseline := self.reader.baselines.get(document)) and not tree.frames:
                    baseline.built = Built(tree.nodes, items)
                unchanged = self._last.unchanged(self.tab.url, items) if arrived and self._last else []
                lines, entries = await self.plan(items, budget - estimate(head), unchanged, in_order=False)
                is_whole = not any(entry.omitted and not entry.run for entry in entries)
                if is_whole and await self.reader.has_missed_roots(tree):
                    continue
            except DocumentGone:
                if not await self.tab.until(lambda: self.tab.main is not document, 1):  # noqa: B023
                    raise
                continue
            if document is not self.shown:
                self.refs.forget_closed_pages()
            self.shown, self.unseen = document, tree.unseen()
            self._last = LastPage(self.tab.url, items, baseline, _seen(entries)) if baseline else None
            return "\n".join([head, *(lines or ["(The page is empty.)"])])

    async def items(self, region: Region | None, how: Reading, fold: bool = True) -> list[Item]:
        return (await self.read(region, how, fold))[0]

    async def read(self, region: Region | None, how: Reading, fold: bool = True) -> tuple[list[Item], list[Unseen]]:
        region = region or Region(self.tab.main)
        tree = await self.reader.read(region.document, how, region.root, region.last)
        return build(tree, fold=fold, stretch=bool(region.last)), tree.unseen()

    async def fit(self, items: list[Item], budget: int, *, in_order: bool = True) -> list[str]:
        """Lines for as many of the items as the budget allows, with refs for the rest."""
        return (await self.plan(items, budget, (), in_order=in_order))[0]

    async def plan(
        self, items: list[Item], budget: int, runs: Sequence[Run], *, in_order: bool
    ) -> tuple[list[str], list[Entry]]:
        """The same with the entries that the lines were made from."""
        if not items:
            return [], []
        sample, allowance = self.refs.sample, budget
        planner = Planner(items, budget, sample, self._hints, in_order=in_order, given=runs)
        while True:
            entries = planner.plan(allowance)
            await self._describe_items(entry.item for entry in entries if entry.item)
            trial = [self._render(planner, entry, sample) for entry in entries]
            excess = estimate("\n".join(trial)) + 1 - budget
            if excess <= 0 or allowance <= 0:
                await self._adopt(each for entry in entries for each in (*entry.omitted[:1], *entry.omitted[-1:]))
                return [self._render(planner, entry) for entry in entries], entries
            allowance -= excess + budget // 50

    async def listing(self, lines: Sequence[tuple[int, Item]]) -> AsyncIterator[str]:
        """A line for each item at its depth. Items are described as the lines are consumed."""
        for start in range(0, len(lines), _BATCH):
            batch = lines[start : start + _BATCH]
            await self._describe_items(item for _, item in batch)
            for depth, item in batch:
                yield f"{'  ' * depth}- {line(item, self.ref(item), self._hints)}"

    async def describe(
        self, elements: Sequence[Element], kinds: Sequence[RefKind] | None = None, drawn: Sequence[str] = ()
    ) -> list[Description | None]:
        """`drawn` are their texts, if a walk has just read them."""
        kinds = kinds or [RefKind.ELEMENT] * len(elements)
        places: defaultdict[Document, list[int]] = defaultdict(list)
        for at, element in enumerate(elements):
            places[element.document].append(at)
        found: list[Description | None] = [None] * len(elements)

        async def fill(document: Document, own: list[int]) -> None:
            questions = [self.refs.question(elements[at], kinds[at], drawn[at] if drawn else None) for at in own]
            try:
                answers = await describe(document, questions)
            except DocumentGone:
                if not document.frame.parent_id:
                    raise
                return
            for at, answer in zip(own, answers, strict=True):
                found[at] = answer

        await asyncio.gather(*(fill(document, own) for document, own in places.items()))
        return found

    def name(self, element: Element, about: Description, kind: RefKind = RefKind.ELEMENT) -> ElementRef:
        ref = self.refs.issue(self.tab.id, element, kind, about)
        return ElementRef(ref, about.role, about.name, about.title(), about.facts.tag, about.facts.secret)

    async def names(self, elements: Sequence[Element], kind: RefKind = RefKind.ELEMENT) -> list[str]:
        described = zip(elements, await self.describe(elements, [kind] * len(elements)), strict=True)
        return [str(self.name(element, description, kind)) for element, description in described if description]

    async def elements(self, items: Sequence[Item]) -> list[Element]:
        await self._adopt(items)
        return [item.element for item in items]

    def new_heading(self, title: str) -> list[str]:
        """The URL and title lines, as far as they differ from those last shown."""
        old, self.title = self._heading, title
        self._heading = [f"URL: {clip(one_line(self.tab.url), 200)}", f"Title: {clip(one_line(title), 100)}"]
        return [each for each in self._heading if each not in old]

    def _head(self, tree: Tree) -> str:
        offset, height, total = tree.scroll
        self._heading = []
        head = self.new_heading(tree.title)
        if total > height + 4:
            head.append(f"Viewport: {offset}-{offset + height} of {total} px")
        if tree.note:
            head.append(f"[{tree.note}]")
        return "\n".join(head)

    async def _describe_items(self, items: Iterable[Item]) -> None:
        lines = [item for item in items if not item.description]
        await self._adopt(lines)
        new = [item for item in lines if item.kind not in (Kind.TEXT, Kind.GAP)]
        kinds = [ref_kind(item) or RefKind.GROUP for item in new]
        found = await self.describe([item.element for item in new], kinds, [item.text for item in new])
        for item, description in zip(new, found, strict=True):
            item.description = description

    async def _adopt(self, items: Iterable[Item]) -> None:
        """Give the DOMSnapshot tier's nodes the numbers that refs and actions go by."""
        foreign: defaultdict[Document, list[Item]] = defaultdict(list)
        for item in dict.fromkeys(items):
            if item.node.id < 0:
                foreign[item.document].append(item)
        for document, own in foreign.items():
            ids = await document.scripts.adopt(
                [-node_id for item in own for node_id in (item.node.id, item.last_id or item.node.id)]
            )
            for item, first, last in zip(own, ids[::2], ids[1::2], strict=True):
                item.node.id, item.last_id = first, last

    def ref(self, item: Item) -> str:
        """Empty for an item that gets none, or is not described yet."""
        kind = ref_kind(item)
        if not kind or not item.description:
            return ""
        return self.refs.issue(self.tab.id, item.element, kind, item.description)

    def _render(self, planner: Planner, entry: Entry, sample: str = "") -> str:
        """With `sample`, that stands in for each ref, and none is issued."""
        ref = rest_ref = ""
        if entry.item and ref_kind(entry.item):
            ref = sample or self.ref(entry.item)
        if planner.needs_rest_ref(entry):
            stretch = [entry.item, *entry.omitted] if entry.item else entry.omitted
            last = stretch[-1]
            if last.kind is Kind.LIST and last.role == "list":  # Its node is the parent of its items.
                last = last.children[-1]
            first = stretch[0].children[0] if stretch[0].role == "list" else stretch[0]
            rest_ref = sample or self.refs.issue(
                self.tab.id, first.element, RefKind.STRETCH, None, last.last_id or last.node.id
            )
        return planner.render(entry, ref, rest_ref)


def _seen(entries: list[Entry]) -> set[int]:
    runs = (item for entry in entries if entry.run for item in entry.omitted)
    return {item.node.id for item in flatten(runs)} | {entry.item.node.id for entry in entries if entry.item}
