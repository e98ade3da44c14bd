"""Reading documents into trees, choosing the tier for each frame."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

from ..driver.interface import Capability
from ..errors import DocumentGone, ProtocolError
from ..injected.records import WalkOptions
from ..injected.scripts import Scripts
from ..page.document import Document, Element
from ..page.tab import Tab
from ..page.unseen import Unseen
from ..timing import from_frame
from .baseline import Baseline
from .build import build
from .nodes import Tree, descend
from .pdfs import Pdfs, is_part
from .sheets import share_foreign_sheets

Tier = Literal["auto", "ax", "dom"]

FRAME_SECONDS = 2.0
_EVENTS = {  # By the entry point that notes their listeners.
    Scripts.adopt_listening: {"click", "mousedown", "mouseup", "pointerdown", "pointerup", "dblclick", "contextmenu"},
    Scripts.adopt_keyed: {"keydown", "keypress"},
}
_BLANK = ("", "about:blank")
_LISTENERS_AT_ONCE = 500
_HOSTS_AT_ONCE = 100  # For more, it pays to ask first whether the document has any closed root.
_DELEGATING = 80  # With this many listeners, an element is a root of React, which hears every event for its content.


@dataclass(frozen=True)
class Reading:
    """How to read. Unless `whole`, long runs outside the viewport are counted and left as gaps."""

    whole: bool = False
    urls: bool = False
    options: bool = False  # All those of a select, and not a sample.
    every_root: bool = False  # Look for closed shadow roots also where they are unlikely, as `whole` does.
    tier: Tier = "auto"
    baseline: bool = False  # Later diffs start from this reading.


class Reader:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.pdfs = Pdfs(tab)
        self.baselines: WeakKeyDictionary[Document, Baseline] = WeakKeyDictionary()
        self._listening: WeakKeyDictionary[Document, set[tuple[object, int]]] = WeakKeyDictionary()

    async def read(self, document: Document, how: Reading, root: int = 0, last: int = 0) -> Tree:
        """A document, the subtree at `root`, or the stretch from `root` to `last`, with its frames."""
        if how.tier == "dom":
            self.tab.require(Capability.DOM_SNAPSHOT)
        pdf, part = await self.pdfs.of(document), (root, last)
        if is_part(Element(document, root)):
            root = last = 0
        options = WalkOptions(how.whole, how.urls, how.options, how.baseline, first=last and root, last=last)
        await asyncio.gather(share_foreign_sheets(document), self.find_listeners(document))
        walked = await document.scripts.walk(root, options)
        while await self.open_closed_roots(document, walked.hosts) or (
            (how.whole or how.every_root) and await self._open_unlikely_roots(document, walked.other_hosts)
        ):
            walked = await document.scripts.walk(root, options)
        if how.baseline:
            if document not in self.baselines:  # The browser works on them while we build the page model.
                await document.driver.prepare_accessibles()
            for gone in [each for each in self.baselines if each.frame.gone]:
                del self.baselines[gone]
            self.baselines[document] = Baseline(walked.nodes)
        tree = Tree(document, walked.nodes, other_hosts=walked.other_hosts, title=walked.title, scroll=walked.scroll)
        tree.missing = Unseen.of(document, "loading") if walked.loading else None
        if pdf:
            tree.pdf, tree.part, tree.title, tree.missing = pdf, part, pdf.title, Unseen.of_pdf(document, pdf)
            if pdf.has_text:
                return tree
        is_hidden = walked.ax_hidden and Capability.DOM_SNAPSHOT in self.tab.driver.capabilities
        if not last and (how.tier == "dom" or (how.tier == "auto" and is_hidden)):
            handle = await Element(document, root).handle() if root else None
            tree.nodes = await document.driver.dom_snapshot(handle, await document.scripts.viewport_size())
            tree.is_dom_snapshot = True
        await self._read_frames(tree, how)
        return tree

    async def learn_shadow_roots(self, document: Document) -> None:
        """For those who search a document that no outline has shown."""
        await self.read(document, Reading(tier="ax"))

    async def learn_all_shadow_roots(self, document: Document) -> None:
        if await document.driver.may_have_closed_roots():
            await self.read(document, Reading(whole=True, tier="ax"))

    async def has_missed_roots(self, tree: Tree) -> bool:
        """Whether a tree or its frames lack the content of a closed shadow root. The next reading has it."""
        own = self._open_unlikely_roots(tree.document, tree.other_hosts)
        frames = (from_frame(self.has_missed_roots(frame), FRAME_SECONDS) for frame in tree.frames.values())
        return any(await asyncio.gather(own, *frames))

    async def _open_unlikely_roots(self, document: Document, hosts: list[int]) -> bool:
        if not hosts:
            return False
        await document.scripts.note_probed(hosts)
        is_worth_asking = len(hosts) <= _HOSTS_AT_ONCE or await document.driver.may_have_closed_roots()
        return is_worth_asking and await self.open_closed_roots(document, hosts)

    async def find_listeners(self, document: Document) -> bool:
        """Tell the page-side scripts which elements listen for presses or keys. True if there are new ones."""
        if Capability.LISTENERS not in self.tab.driver.capabilities:
            return False
        found = await document.driver.listeners()
        known = self._listening.setdefault(document, set())
        count = len(known)
        totals = Counter(node for node, _ in found)
        for entry, events in _EVENTS.items():
            nodes = dict.fromkeys(node for node, event in found if event in events and totals[node] < _DELEGATING)
            if new := [node for node in nodes if (entry, node) not in known][:_LISTENERS_AT_ONCE]:
                await entry(document.scripts, new)
                known.update((entry, node) for node in new)
        return len(known) > count

    async def open_closed_roots(self, document: Document, hosts: list[int]) -> bool:
        """Hand the page-side scripts the closed shadow roots of these elements. True if there were any."""
        nodes = await document.scripts.nodes_of(hosts) if hosts else []
        closed = [node.closed_root for node in nodes if node.closed_root]
        return bool(closed and await document.scripts.adopt(closed))

    async def _read_frames(self, tree: Tree, how: Reading) -> None:
        children = [self.tab.document(frame) for frame in self.tab.frames.children(tree.document.frame)]
        iframes = [node for node in descend(tree.nodes) if node.tag in ("iframe", "frame")] if children else []
        if not iframes:
            return
        # The DOMSnapshot tier knows its nodes by their handles.
        adopted = await tree.document.scripts.adopt([-node.id for node in iframes]) if iframes[0].id < 0 else None
        drawn = dict(zip(adopted or [node.id for node in iframes], iframes, strict=True))

        async def read_child(child: Document) -> None:
            with suppress(DocumentGone):
                if (owner := await self.tab.owner(child)) and (node := drawn.get(owner.id)):
                    frame = tree.frames[node.id] = await self.read_frame(child, how)
                    is_lazy = child.frame.url in _BLANK and node.details.url not in (None, *_BLANK)
                    if is_lazy and not frame.missing and not build(frame):
                        frame.missing = Unseen.of(child, "loading", node.details.url or "")

        await asyncio.gather(*map(read_child, children))

    async def read_frame(self, document: Document, how: Reading) -> Tree:
        if missing := self.unreadable(document):
            if how.baseline and missing.reason == "failed to load":
                self.baselines[document] = Baseline([])
            return Tree(document, [], missing=missing)
        try:
            async with asyncio.timeout(FRAME_SECONDS * (3 if how.whole else 1)):
                return await self.read(document, how)
        except TimeoutError, ProtocolError:
            return Tree(
                document, [], missing=Unseen.of(document, "loading" if document.frame.is_pdf else "not responding")
            )

    def unreadable(self, document: Document) -> Unseen | None:
        """Why a frame is not worth asking."""
        if navigation := self.tab.activity.navigations.get(document.frame.id):
            return Unseen.of(document, "loading", navigation.url)
        # Chrome's error page shows its words only on hover.
        return Unseen.of(document, "failed to load") if document.frame.failed_url else None
