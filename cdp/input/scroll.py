"""Scrolling the page or a scroller in it, and showing what came into view."""

from typing import Literal

from ..errors import UsageError
from ..page.document import Element, Record
from ..snapshot.diff import DIFF_TOKENS, keep_only
from ..snapshot.items import Item, Kind, unfolded
from ..snapshot.reader import Reading
from ..snapshot.refs import Sort
from ..snapshot.view import View
from .action import Action

To = Literal["top", "bottom", "view"]


class _Scrolled(Record):
    before: tuple[int, int]
    after: tuple[int, int]
    room: int
    inner: int


async def scroll(action: Action, target: str | None, to: To | None, dx: float | None, dy: float | None) -> None:
    view = action.view
    if to == "view" and target is None:
        raise UsageError("to=view needs a target.")
    element = Element(action.tab.main, 0)
    if target is not None:
        found = await action.persist(lambda: action.find(target))
        inner = await action.tab.content(found.element) if found.is_frame and to != "view" else None
        element = Element(inner, 0) if inner else found.element
        if to is None and dx is None and dy is None and not await element.run("scrolls"):
            to = "view"
    await action.enter(element.document, element.id)
    seen = {_key(item) for item in unfolded(await view.items(None, Reading())) if item.in_view}
    action.did()
    moved = await element.call(_Scrolled, "scroll", {"to": to, "dx": dx, "dy": dy})
    # Scroll events and observers, which load more, fire with the next frame.
    await action.ask(element.document.run("drawn"))
    await action.settle(debounce=True)
    what = "the frame" if element.document.frame.parent_id else "the page"
    if moved.inner:
        what = "".join(await view.names([Element(element.document, moved.inner)], Sort.GROUP)) or "the scroller"
    x, y = moved.after
    place = f"y={y} of {moved.room}" + f", x={x}" * bool(x)
    verb = "Scrolled" if moved.after != moved.before or to == "view" else "Could not scroll further:"
    action.lines.append(f"{verb} {what}{' to' if verb == 'Scrolled' else ' is at'} {place}.")
    if action.reports:
        action.lines += await action.ask(_came_into_view(view, seen)) or []
        action.reports = action.tab.main is not view.shown


def _key(item: Item) -> tuple[Element, str]:
    return item.element, item.text


async def _came_into_view(view: View, seen: set[tuple[Element, str]]) -> list[str]:
    items = await view.items(None, Reading(baseline=True))
    new = {item for item in unfolded(items) if item.in_view and item.kind is not Kind.LIST and _key(item) not in seen}
    return await view.fit(keep_only(items, new), 2 * DIFF_TOKENS) or ["Nothing new came into view."]
