"""What changed in a tab since it was last shown."""

import asyncio
import re
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise

import msgspec
from msgspec import Struct

from ..errors import DocumentGone
from ..injected.constants import TICKER
from ..injected.records import Changes, Node, Patch
from ..page.document import Document, Element
from ..page.unseen import Unseen
from ..text import clip
from ..timing import from_frame
from .bars import bars, is_long
from .baseline import Baseline, Built
from .build import build
from .condense import MIN_ITEMS
from .describe import title
from .items import ACTIONABLE, Item, Kind, unfolded
from .moves import Change, Move, Path, rearrangement
from .nodes import Tree, descend, has_gap
from .places import Moved, Reordered, SortedBy, caption_of, listing_of, moved, sorted_by
from .reader import Reading
from .runs import Run
from .view import OUTLINE_TOKENS, View

DIFF_TOKENS = 1500
_TICKER_TOKENS = 300
_FRAME_SECONDS = 0.5
_REMOVALS_NAMED = 4
_MOVES_NAMED = 10
_ISLAND = 3  # So few unchanged lines belong to the change around them.
_DIGITS = re.compile(r"\d+")


class PageChanges(Struct, frozen=True):
    """Outline lines for what is new or different, or for all of a new page."""

    url: str
    lines: list[str]
    new_page: bool = False
    removed: list[str] = []  # The first few.
    removed_count: int = 0
    passed: list[str] = []  # Messages that were shown, and are gone again.
    scrolled: bool = False
    restyled: bool = False  # Styles or attributes changed.
    omits_fields: bool = False  # Those whose values the result has elsewhere.
    unseen: list[Unseen] = []  # Frames that did not answer. Their changes come with a later reply.
    moved: list[Moved] = []  # The first few.
    moved_count: int = 0
    reordered: list[Reordered] = []
    sorted_by: list[SortedBy] = []

    @property
    def is_empty(self) -> bool:
        return not any((self.lines, self.removed, self.passed, self.moved, self.reordered, self.sorted_by, self.unseen))


@dataclass
class Diff:
    shown: list[Item] = field(default_factory=list)
    removed: list[Item] = field(default_factory=list)
    ticking: list[Item] = field(default_factory=list)  # What keeps changing by themselves.
    passed: list[str] = field(default_factory=list)
    restyled: bool = False
    scrolled: bool = False
    title: str = ""
    unseen: list[Unseen] = field(default_factory=list)
    moved: list[Moved] = field(default_factory=list)
    moved_count: int = 0
    reordered: list[tuple[str | None, list[Item]]] = field(default_factory=list)  # Each with its caption.
    sorted_by: list[SortedBy] = field(default_factory=list)


async def note_surroundings(view: View, document: Document, target_id: int) -> None:
    """Start an action in a document, and make sure that we know how things stood around its target."""
    if document not in view.reader.baselines:
        await view.reader.read(document, Reading(baseline=True))
    around = await document.scripts.begin_action(target_id)
    if around and around not in view.reader.baselines[document]:
        await _take_in(view, document, around)


async def note_as_told(view: View, fields: Set[Element]) -> None:
    """The caller has reported what these fields hold, so a later diff need not."""
    for each in fields:
        baseline = view.reader.baselines.get(each.document)
        if baseline and (node := baseline.get(each.id)) and node.tag in ("input", "textarea", "select"):
            await _take_in(view, each.document, each.id)


async def _take_in(view: View, document: Document, node_id: int) -> None:
    if nodes := (await view.reader.read(document, Reading(tier="ax"), node_id)).nodes:
        view.reader.baselines[document].apply(Patch(node_id, 0, nodes))


async def report_changes(
    view: View, reported: Set[Element] = frozenset(), read: Changes | None = None, budget: int | None = None
) -> PageChanges:
    """`reported` are fields whose values the caller reports. `read` are the top document's changes, if it has them."""
    tab, baselines = view.tab, view.reader.baselines
    if tab.main is not view.shown:
        outline = await view.outline(budget or OUTLINE_TOKENS, arrived=True)
        return PageChanges(tab.url, outline.split("\n"), new_page=True)
    documents, diffs = _staying(view), await _diffs(view, reported, read)
    shown = [item for diff in diffs for item in diff.shown]
    unseen = [each for diff in diffs for each in diff.unseen]
    for document in documents:
        if document not in baselines and (frame := await _new_frame(view, document, unseen)):
            shown = [item for item in shown if item.element != frame.element] + [frame]
    lines, _ = await view.plan(shown, budget := budget or DIFF_TOKENS, _bars_among(shown, view), in_order=True)
    ticking = await view.fit([item for diff in diffs for item in diff.ticking], _TICKER_TOKENS)
    lines += [line for line in ticking if line not in lines]
    listings = [each for diff in diffs for each in diff.reordered]
    return msgspec.structs.replace(
        _removals(view, diffs),
        lines=view.new_heading(diffs[0].title) + lines,
        scrolled=any(diff.scrolled for diff in diffs),
        restyled=any(diff.restyled for diff in diffs),
        omits_fields=bool(reported),
        unseen=unseen,
        moved=[each for diff in diffs for each in diff.moved],
        moved_count=sum(diff.moved_count for diff in diffs),
        reordered=[Reordered(name, await view.fit(items, budget // len(listings))) for name, items in listings],
        sorted_by=[each for diff in diffs for each in diff.sorted_by],
    )


async def report_removals(view: View) -> PageChanges:
    """For a caller that shows what is new by itself."""
    return _removals(view, await _diffs(view, frozenset(), None))


def _staying(view: View) -> list[Document]:
    viewers, navigations = view.reader.pdfs.viewers(), view.tab.activity.navigations
    return [each for each in view.tab.documents() if each.frame.id not in navigations and each not in viewers]


async def _diffs(view: View, reported: Set[Element], read: Changes | None) -> list[Diff]:
    known = [each for each in _staying(view) if each in view.reader.baselines]
    return await asyncio.gather(*(_guarded_diff(view, each, reported, read) for each in known))


def _removals(view: View, diffs: list[Diff]) -> PageChanges:
    removed = _outermost([item for diff in diffs for item in diff.removed])
    return PageChanges(
        view.tab.url,
        [],
        removed=[title(each.role, clip(each.text, 40), each.node.details.hint) for each in removed[:_REMOVALS_NAMED]],
        removed_count=len(removed),
        passed=[text for diff in diffs for text in diff.passed],
    )


def _bars_among(shown: list[Item], view: View) -> list[Run]:
    """Whether a name is a sure target depends on the whole page, which is only built if there is a bar."""

    def among(page: list[Item]) -> list[Run]:
        return [run for run in bars(shown, page) if run.items[0].kind is Kind.CONTROL]

    if not among(shown):
        return []
    known = [(each, view.reader.baselines.get(each)) for each in view.tab.documents()]
    page = [item for document, baseline in known if baseline for item in build(Tree(document, baseline.nodes))]
    return among(page) if is_long(page) else []


async def _guarded_diff(view: View, document: Document, reported: Set[Element], top: Changes | None) -> Diff:
    if not document.frame.parent_id:
        return await _diff(view, document, reported, top)
    diff = await from_frame(_diff(view, document, reported), _FRAME_SECONDS)
    return diff or Diff(unseen=[] if document.frame.gone else [Unseen.of(document, "not responding")])


async def _diff(view: View, document: Document, reported: Set[Element], read: Changes | None = None) -> Diff:
    reader = view.reader
    changes = read or await document.scripts.changes()
    if changes.grew or changes.hosts:
        learned = await asyncio.gather(
            reader.find_listeners(document), reader.open_closed_roots(document, changes.hosts)
        )
        for patch in changes.patches if any(learned) else ():
            if patch.nodes:
                patch.nodes = (await reader.read(document, Reading(tier="ax"), patch.id)).nodes
    diff = compare(document, reader.baselines[document], changes.patches, changes.removed, reported)
    document.scripts.changes_shown()
    passed = [text for text in changes.passed if all(text != each.text for each in diff.removed)]
    return replace(diff, passed=passed, restyled=changes.restyled, scrolled=changes.scrolled, title=changes.title)


def compare(
    document: Document, baseline: Baseline, patches: list[Patch], removed: list[int], reported: Set[Element]
) -> Diff:
    """Apply the patches, and compare by content, so that a part that was rebuilt alike is no change."""
    before: list[Node] = []
    after: list[Node] = []
    built = baseline.built
    patches = [*(Patch(node_id, 0, []) for node_id in removed), *patches]
    former = baseline.copy_before(patches)
    for patch in patches:
        old_nodes, new_nodes = baseline.apply(patch)
        if old_nodes != new_nodes:
            before += old_nodes
            after += new_nodes
    old_items = built.items if built and built.nodes == before else build(Tree(document, before))
    new_items = build(Tree(document, after))
    baseline.built = Built(after, new_items)
    found = rearrangement(former, baseline.top)
    moves, listings = found.moved[:_MOVES_NAMED], [listing_of(each.new) for each in found.reordered]
    # What has moved is compared apart from the rest, of which it would otherwise seem to have displaced some.
    told: list[Move | Change] = [*moves, *found.reordered]
    old, old_moved = _apart(_leaves(old_items), [each.old for each in told])
    new, new_moved = _apart(_leaves(new_items), [each.new for each in told])
    known = {item.node.id: item for item in old}  # One that has only moved up has replaced nothing.
    changed: set[Item] = set()
    gone: list[Item] = []
    differences, renewed = _differences(old, new)
    changed.update(item for item in renewed if item.element not in reported)
    for olds, news in differences:
        if len(olds) == len(news):  # Each was replaced in its place.
            pairs = zip(olds, news, strict=True)
            olds = [a for a, b in pairs if not _stands_in(b, a) or known.get(b.node.id, a) is not a]
        changed.update(item for item in news if item.element not in reported)
        gone += olds
    if old_moved or new_moved:
        as_shown, still_there = {(each.node.id, _signature(each)) for each in old_moved}, {*map(_signature, new_moved)}
        changed.update(item for item in new_moved if (item.node.id, _signature(item)) not in as_shown)
        changed = set(_apart([*changed], listings)[0])
        unread = [each.old for each in found.reordered if has_gap(each.new[-1])]  # What it lacks may lie in its gap.
        gone += [item for item in _apart(old_moved, unread)[0] if _signature(item) not in still_there]
    for last, item in pairwise(unfolded(new_items)) if changed else ():
        if item.kind is Kind.GAP and last in changed and last.node.id not in known:  # The unread rest of new content.
            changed.add(item)
    remaining = (
        {item.node.id for item in changed} | {_signature(item) for item in changed} | {each.id for each in reported}
    )
    gone = [item for item in gone if item.node.id not in remaining and _signature(item) not in remaining]
    ticking = {item for item in changed if item.node.flags & TICKER}
    if counters := {_DIGITS.sub("", item.text) for item in ticking}:
        gone = [item for item in gone if _DIGITS.sub("", item.text) not in counters]
    return Diff(
        keep_only(new_items, changed - ticking),
        gone,
        keep_only(new_items, ticking) if ticking else [],
        moved=[*map(moved, moves)],
        moved_count=len(found.moved),
        reordered=[
            (caption_of(path), build(Tree(document, [path[-1]])))
            for path in {id(each[-1]): each for each in listings}.values()
        ],
        sorted_by=sorted_by(found.headers),
    )


def _stands_in(new: Item, old: Item) -> bool:
    """Whether the new line tells that the old one is gone. An empty field does not tell of another's text."""
    is_lost = old.node.details.value and not new.node.details.value and old.node.id != new.node.id and not old.text
    return (old.kind, old.slot) == (new.kind, new.slot) and not is_lost


def _apart(leaves: list[Item], paths: list[Path]) -> tuple[list[Item], list[Item]]:
    """Those outside the nodes that the paths lead to, and those inside."""
    if not paths:
        return leaves, []
    inside = {node.id for node in descend(path[-1] for path in paths)}
    return [each for each in leaves if each.node.id not in inside], [each for each in leaves if each.node.id in inside]


def _leaves(items: list[Item]) -> list[Item]:
    """What is compared. Lists are left out: whether a run is one depends on its length."""
    leaves: list[Item] = []
    for item in unfolded(items):
        if item.kind is Kind.LIST:
            leaves += [leaf for leaf in item.parts if leaf.kind is Kind.TEXT]
        elif item.kind is not Kind.GAP and item.role not in ("form", "group"):
            leaves.append(item)
    return leaves


def _signature(item: Item) -> tuple[object, ...]:
    details = item.node.details
    return (
        item.role,
        item.label,
        item.node.text,
        item.drawn,
        details.value,
        details.states,
        details.options,
        details.total,
    )


def _differences(old: list[Item], new: list[Item]) -> tuple[list[tuple[list[Item], list[Item]]], list[Item]]:
    """What replaced what, and the controls amid those changes that were only built anew, and so need new refs."""
    matcher = SequenceMatcher(None, [*map(_signature, old)], [*map(_signature, new)], autojunk=len(new) > 1000)
    blocks = [(tag == "equal", old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes()]
    differences = [(olds, news) for is_equal, olds, news in blocks if not is_equal]
    islands = [news for is_equal, _, news in blocks if is_equal and differences and len(news) <= _ISLAND]
    known = {item.node.id for item in old}
    return differences, [
        item for news in islands for item in news if item.kind in ACTIONABLE and item.node.id not in known
    ]


def keep_only(items: list[Item], changed: set[Item]) -> list[Item]:
    """The changed items, under those of their ancestors that changed too or that explain them."""
    kept: list[Item] = []
    for item in items:
        if item.kind is Kind.ITEM:
            parts = [leaf for leaf in item.parts if leaf in changed]
            if item.role and parts and all(leaf in item.children for leaf in parts):
                kept.append(replace(item, children=parts))
            elif parts:
                kept.append(item)
            continue
        inner = keep_only(item.children, changed)
        if item.kind is Kind.LIST and (len(inner) >= MIN_ITEMS or not changed.isdisjoint(item.parts)):
            gaps = [
                child for child in item.children[-1:] if child.kind is Kind.GAP and len(inner) + 1 == len(item.children)
            ]
            kept.append(replace(item, children=inner + gaps))
        elif item in changed or (inner and item.role == "alert"):
            kept.append(replace(item, children=inner))
        else:
            kept += inner
    return kept


async def _new_frame(view: View, document: Document, unseen: list[Unseen]) -> Item | None:
    """A drawn frame that has a document we have not shown. One that does not answer is added to `unseen`."""
    with suppress(DocumentGone):
        owner = await view.tab.owner(document)
        baseline = view.reader.baselines.get(owner.document) if owner else None
        if owner and baseline and (node := baseline.get(owner.id)):
            tree = await view.reader.read_frame(document, Reading(baseline=True))
            unseen += [each for each in tree.unseen() if each.reason == "not responding"]
            items = build(Tree(owner.document, [node], {node.id: tree}))
            return items[0] if items and (items[0].children or document.frame.failed_url) else None
    return None


def _outermost(items: list[Item]) -> list[Item]:
    inside = {leaf for item in items if item.kind is Kind.GROUP for leaf in unfolded(item.children)}
    return [item for item in items if item not in inside]
