"""Scrolling the page or a scroller in it, and showing what came into view."""

from typing import Literal

from ..errors import UsageError
from ..injected.records import Position, Scrolled
from ..page.document import Element
from ..page.settle.model import SCROLL
from ..snapshot.diff import DIFF_TOKENS, keep_only, report_changes
from ..snapshot.items import ACTIONABLE, Item, Kind, unfolded
from ..snapshot.reader import Reading
from ..snapshot.refs import Sort
from ..snapshot.view import View
from .action import Action

To = Literal["top", "bottom", "view"]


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
    shows = action.reports and action.tab.main is view.shown
    late = await report_changes(view, set(), quiet=True) if shows else []
    before = await view.items(None, Reading()) if shows else []
    action.did()
    scrolled = await element.scripts.scroll_from(to, dx, dy)
    # Scroll events and observers, which load more, fire with the next frame. Their timers show no cause.
    await action.ask(element.document.scripts.drawn())
    await action.settle(SCROLL)
    if scrolled.out_of_view:
        action.failure = "unreachable"
        action.lines.append(f"{action.name(found)} cannot be scrolled into view. Open what holds it first.")
    else:
        action.lines.append(await _outcome(action, Element(element.document, scrolled.inner), scrolled, to))
    action.lines += late
    if shows and action.tab.main is view.shown:
        action.lines += await action.ask(_came_into_view(view, before)) or []
        action.reports = action.tab.main is not view.shown


async def _outcome(action: Action, scroller: Element, scrolled: Scrolled, to: To | None) -> str:
    """From where the scroller has come to rest: the page may have moved it back, or added to it."""
    what = "the frame" if scroller.document.frame.parent_id else "the page"
    if not (now := await action.ask(scroller.scripts.scroll_position())):
        return "Scrolled, and what scrolled has since left the page."
    if scroller.id:
        what = "".join(await action.view.names([scroller], Sort.GROUP)) or "the scroller"
    if to == "view" or (now.x, now.y) != (scrolled.before.x, scrolled.before.y):
        return f"Scrolled {what} to {_where(now)}."
    if scrolled.wheeled:
        return "There is no scrollbar, so the mouse wheel was turned instead."
    return f"Could not scroll further: {what} is at {_where(now)}."


def _where(at: Position) -> str:
    across = [f"x={at.x} of {at.room_x}"] * bool(at.x or (at.room_x and not at.room_y))
    return ", ".join([f"y={at.y} of {at.room_y}"] * bool(at.room_y or not across) + across)


def _looks(item: Item) -> tuple[object, ...]:
    return item.text, item.node.details.states, item.node.details.value


async def _came_into_view(view: View, before: list[Item]) -> list[str]:
    """And the controls that the scroll has changed, such as a button that waits for the end of a text."""
    earlier = {(item.element, item.role): item for item in unfolded(before)}

    def is_new(item: Item) -> bool:
        old = earlier.get((item.element, item.role))
        if old and _looks(old) != _looks(item):
            return item.in_view or item.kind in ACTIONABLE
        return item.in_view and not (old and old.in_view)

    items = await view.items(None, Reading(baseline=True))
    new = {item for item in unfolded(items) if item.kind is not Kind.LIST and is_new(item)}
    return await view.fit(keep_only(items, new), 2 * DIFF_TOKENS) or ["Nothing new came into view."]
