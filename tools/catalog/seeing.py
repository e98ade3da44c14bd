"""The tools that read a page as text."""

from copy import replace
from typing import Annotated, Literal

from pydantic import Field

from ...cdp.content import editors, find, read
from ...cdp.injected.constants import SCROLLER
from ...cdp.page.document import Element
from ...cdp.page.unseen import Unseen
from ...cdp.snapshot import listing
from ...cdp.snapshot.items import flatten
from ...cdp.snapshot.reader import Reading, Tier
from ...cdp.snapshot.refs import RefKind
from ...cdp.snapshot.view import OUTLINE_TOKENS, Region, View
from ...cdp.targets.resolver import Resolver
from ...cdp.text import Pattern
from ..results import Content, Excerpt, Found
from ..runtime.call import PageCall
from ..runtime.cursors import MAX_TOKENS
from ..runtime.registry import WAIT_SECONDS, about, tool

MaxTokens = Annotated[int | None, Field(ge=200)]
Mode = Literal["outline", "full", "interactive", "inputs", "dialogs"]
_INPUTS = "css=input, select, textarea, [contenteditable]:not([contenteditable=false])"


def _budget(max_tokens: int | None) -> int:
    return min(max_tokens or OUTLINE_TOKENS, MAX_TOKENS - 1000)


@tool("core", "reads", WAIT_SECONDS)
async def browser_snapshot(
    call: PageCall,
    target: Annotated[str | None, about("Expand a part, by the ref of a line with …")] = None,
    mode: Mode = "outline",
    tier: Tier = "auto",
    max_tokens: MaxTokens = None,
    cursor: str | None = None,
) -> Excerpt:
    """Outline the page with all its frames. Repeats are folded; `e41 >> Add` reaches inside an item."""
    cursors, budget = call.engine.cursors, _budget(max_tokens)
    if cursor is not None:
        return await cursors.resume(cursor, max_tokens and budget)
    excerpt, unseen = await _snapshot(call, target, mode, tier, budget)
    return replace(excerpt, unseen=call.masks.facts(unseen))


async def _snapshot(
    call: PageCall, target: str | None, mode: Mode, tier: Tier, budget: int
) -> tuple[Excerpt, list[Unseen]]:
    view, cursors = call.view, call.engine.cursors
    if mode == "dialogs":
        texts, unseen = await _dialogs(view, budget)
        return Excerpt(call.masks.facts(texts)), unseen
    if mode == "inputs":
        texts = await _inputs(view, target)
        return await cursors.first(texts, budget, "browser_snapshot"), await call.resolver.unseen()
    region = await call.resolver.region(target)
    if mode != "outline":
        items, unseen = await view.read(
            region, Reading(whole=True, urls=mode == "full", options=mode == "full", tier=tier), fold=False
        )
        lines = list(listing.every_line(items)) if mode == "full" else listing.controls(items)
        return await cursors.first(view.listing(lines), budget, "browser_snapshot"), unseen
    if not region:
        return Excerpt(call.masks.text(await view.outline(budget, tier)).split("\n")), view.unseen
    items, unseen = await view.read(region, Reading(every_root=True, tier=tier))
    return Excerpt(call.masks.facts(await view.fit(items, budget))), unseen


async def _inputs(view: View, target: str | None) -> list[str]:
    matches = await Resolver(view).all(_INPUTS if target is None else f"{target} >> {_INPUTS}")
    lines = []
    for candidate, described in zip(matches, await view.describe([each.element for each in matches]), strict=True):
        if described:
            marks = [] if candidate.match.visible else ["hidden"]
            lines.append(f"- {view.name(candidate.element, described)}{described.condition(marks)}")
    return lines or ["There are no inputs."]


async def _dialogs(view: View, budget: int) -> tuple[list[str], list[Unseen]]:
    if view.tab.dialog:
        return [f"A {view.tab.dialog} is open. Answer it with browser_handle_dialog."], []
    items, scope = [], "the whole page"
    resolver = Resolver(view)
    await resolver.all("dialog")  # It finds out which frames answer.
    for document in view.tab.documents():
        if document.is_stalled or (document.frame.parent_id and view.reader.unreadable(document)):
            continue
        dialogs = await document.scripts.dialogs()
        for dialog in dialogs.open:
            items += await view.items(Region(document, dialog), Reading())
        if dialogs.blocking and scope == "the whole page":
            scope = "".join(await view.names([Element(document, dialogs.open[-1])], RefKind.GROUP))
    focused = await resolver.focused()
    focus = view.name(focused.element, focused.description) if focused else "nothing"
    return [
        *(await view.fit(items, budget - 100) or ["No dialog is open."]),
        f"Active scope: {scope}",
        f"Focus: {focus}",
    ], await resolver.unseen()


@tool("core", "reads", WAIT_SECONDS)
async def browser_find(
    call: PageCall,
    pattern: Annotated[str, Field(min_length=1, max_length=2000)],
    ignore_case: bool = False,
    target: str | None = None,
    limit: Annotated[int, Field(ge=1, le=1000)] = 20,
) -> Found:
    """Search the whole page by regex. Each hit comes with its row or card and refs."""
    regex = Pattern(pattern, ignore_case)
    items, unseen = await call.view.read(await call.resolver.region(target), Reading(whole=True, options=True))
    items = await editors.with_field_lines(call.view, items, unseen)
    hits = list(find.hits(items, regex))
    others = 0 if hits or ignore_case else sum(1 for _ in find.hits(items, Pattern(pattern, True)))
    scrollers = [] if hits or others else [each for each in flatten(items) if each.node.flags & SCROLLER]
    names = await call.view.names(await call.view.elements(scrollers[:1]), RefKind.GROUP)
    entries = [line for hit, beside in hits[:limit] for line in find.hit_lines(hit, beside, regex)]
    lines = [line async for line in call.view.listing(entries)]
    return Found(pattern, len(hits), min(len(hits), limit), lines, others, next(iter(names), None), unseen)


@tool("core", "reads", WAIT_SECONDS)
async def browser_read(
    call: PageCall,
    target: str | None = None,
    format: Annotated[read.Format, about("readable: the main article")] = "markdown",
    max_tokens: MaxTokens = None,
    cursor: str | None = None,
) -> Content:
    """Read the page's content, or an element's."""
    cursors, budget = call.engine.cursors, _budget(max_tokens)
    unseen: list[Unseen] = []
    if cursor is not None:
        part = await cursors.resume(cursor, max_tokens and budget)
    else:
        text, unseen = await read.read_content(call.view, await call.resolver.region(target), format, call.masks.text)
        part = await cursors.first(text.split("\n"), budget, "browser_read", str)
    return Content("\n".join(part.lines), part.cursor, part.tool, call.masks.facts(unseen))
