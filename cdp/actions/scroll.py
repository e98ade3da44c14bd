"""Scrolling the page or a scroller in it, and showing what came into view."""

from typing import Literal

from msgspec.structs import replace

from ..errors import UsageError
from ..injected.records import ScrollStart
from ..page.document import Element
from ..page.settle.model import SCROLL
from ..snapshot.diff import DIFF_TOKENS, keep_only, report_changes, report_removals
from ..snapshot.items import Item, Kind, unfolded
from ..snapshot.reader import Reading
from ..snapshot.refs import RefKind
from ..snapshot.view import View
from .action import Action
from .outcomes import Scrolled

To = Literal["top", "bottom", "view"]
_FEW = 5  # More new lines out of view are the rest of a list, which further scrolling shows.


async def scroll(action: Action, target: str | None, to: To | None, dx: float | None, dy: float | None) -> None:
    view = action.view
    if to == "view" and target is None:
        raise UsageError("to=view needs a target.")
    element = Element(action.tab.main, 0)
    if target is not None:
        found = await action.persist(lambda: action.find(target))
        inner = await action.tab.content(found.element) if found.is_frame and to != "view" else None
        element = Element(inner, 0) if inner else found.element
        if to is None and dx is None and dy is None and not await element.scripts.is_scroller():
            to = "view"
    while not element.id and (frame := await element.document.scripts.frame_to_scroll()):
        if not (inner := await action.tab.content(Element(element.document, frame))):
            break
        element = Element(inner, 0)
    await action.enter(element.document, element.id)
    shows = action.options.reports and action.tab.main is view.shown
    earlier = await report_changes(view) if shows else None
    before = await view.items(None, Reading()) if shows else []
    action.before_input()
    start = await element.scripts.scroll_from(to, dx, dy)
    # Scroll events and observers, which load more, fire with the next frame.
    await action.ask(element.document.scripts.drawn())
    await action.settle(SCROLL)
    if start.out_of_view:
        action.fail("unreachable")
        outcome = Scrolled("unreachable", action.name(found))
    else:
        outcome = await _outcome(action, Element(element.document, start.inner), start, to)
    action.record(outcome := replace(outcome, earlier=earlier))
    if shows and action.tab.main is view.shown:
        gone = await action.ask(report_removals(view))
        action.amend(replace(outcome, gone=gone, in_view=await action.ask(_came_into_view(view, before))))


async def _outcome(action: Action, scroller: Element, start: ScrollStart, to: To | None) -> Scrolled:
    """From where the scroller has come to rest: the page may have moved it back, or added to it."""
    now = await action.ask(scroller.scripts.scroll_position())
    (about,) = await action.view.describe([scroller], [RefKind.GROUP]) if now and scroller.id else [None]
    if not now or (scroller.id and not about):
        return Scrolled("gone")
    has_moved = to == "view" or (now.x, now.y) != (start.before.x, start.before.y)
    return Scrolled(
        "moved" if has_moved else "wheeled" if start.wheeled else "at_limit",
        action.view.name(scroller, about, RefKind.GROUP) if about else None,
        bool(scroller.document.frame.parent_id),
        now,
    )


def _looks(item: Item) -> tuple[object, ...]:
    return item.text, item.node.details.states, item.node.details.value


async def _came_into_view(view: View, before: list[Item]) -> list[str]:
    """And what the scroll has changed, such as a button that waits for the end of a text."""
    earlier = {(item.element, item.role): item for item in unfolded(before)}

    def is_new(item: Item) -> bool:
        old = earlier.get((item.element, item.role))
        if old and _looks(old) != _looks(item):
            return True
        return item.in_view and not (old and old.in_view)

    items = await view.items(None, Reading(baseline=True))
    lines = [item for item in unfolded(items) if item.kind not in (Kind.LIST, Kind.GAP)]
    new = set(filter(is_new, lines))
    added = {item for item in lines if (item.element, item.role) not in earlier} - new
    new |= added if len(added) <= _FEW else set()
    return await view.fit(keep_only(items, new), 2 * DIFF_TOKENS)
