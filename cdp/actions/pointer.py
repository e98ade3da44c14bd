"""The mouse and the finger: finding a point that really hits an element, and pressing it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..driver.input import Button, Drag
from ..errors import ActionError, Code, NotYet, UsageError
from ..injected.records import Aim, AimOptions, Offset
from ..page.document import Document, Element
from ..page.geometry import Hop, Point, hops, to_top
from ..page.settle.model import HOVER
from ..snapshot.describe import ElementRef
from ..snapshot.refs import RefKind
from ..snapshot.view import View
from ..targets.resolver import Found
from ..text import quote
from .action import Action
from .keys import chord, modifier_mask
from .outcomes import Clicked, Hovered
from .selection import after_clicks, phrase_in, phrase_offset

_PROBLEMS = {
    "gone": "has left the page.",
    "disabled": "is disabled. Do what the page asks for first.",
    "hidden": "is hidden. Open what holds it first, or click it with method=dom.",
    "inert": "ignores the mouse: the page has switched it off. Do what the page asks for first.",
    "moving": "keeps moving. Try again, or click it with method=dom.",
    "keyboard": "is out of the mouse's reach. Press Enter on it.",
    "offscreen": "cannot be scrolled into view. Open what holds it first, or click it with method=dom.",
}
_CODES: dict[str, Code] = {"gone": "stale_ref", "disabled": "disabled", "inert": "disabled", "covered": "covered"}


@dataclass(frozen=True)
class Spot:
    """A point in a document's viewport, and the way from there to the top."""

    document: Document
    point: Point
    path: Sequence[Hop]
    touch: bool = False  # A person would use a finger.

    @property
    def top(self) -> Point:
        return to_top(self.path, self.point)

    @property
    def for_input(self) -> Point:
        """Input goes through the frame's own process: the browser's routing is stale after a scroll."""
        return to_top([hop for hop in self.path if hop.owner.document.input == self.document.input], self.point)


Located = Spot | tuple[Aim, Document]


async def locate(view: View, element: Element, offset: Offset | None = None, *, pressing: bool = False) -> Located:
    """Scroll to an element and find a clear point on it, or tell what is wrong and in which document."""
    document = element.document
    for reveal in (False, True, False):
        aim = await element.scripts.aim(AimOptions(offset, needs_enabled=pressing, guard=pressing, reveal=reveal))
        if aim.problem:
            return aim, document
        if (aim.scrolled or aim.over_frame) and len(view.tab.frames.processes) > 1:
            # Other processes learn of a scroll or a new layer with the next frame.
            await view.tab.main.scripts.drawn()
        spot = Spot(document, Point(aim.x, aim.y), await hops(view.tab, document), aim.touch)
        if not (obstacle := await _obstacle_above(spot)):
            return spot
    assert obstacle
    return obstacle


async def _obstacle_above(spot: Spot) -> tuple[Aim, Document] | None:
    """Input through a frame's session passes under its parents' overlays, so we look for them."""
    owners = [hop.owner for hop in spot.path]
    points = [to_top(spot.path[: at + 1], spot.point) for at in range(len(owners))]
    aims = await asyncio.gather(
        *(o.document.scripts.hit_test(p.x, p.y, o.id) for o, p in zip(owners, points, strict=True))
    )
    return next(((aim, owner.document) for aim, owner in zip(aims, owners, strict=True) if aim.problem), None)


async def obstruction(view: View, subject: str, aim: Aim, document: Document) -> NotYet:
    cause = f"{subject} {await explain(view, aim, document)}"
    return NotYet(cause, _CODES.get(aim.problem, "unreachable"), "look_again" if aim.problem == "gone" else None)


async def explain(view: View, aim: Aim, document: Document) -> str:
    """The end of a sentence about an element that cannot be reached."""
    if aim.problem != "covered":
        return _PROBLEMS[aim.problem]
    cover = Element(document, aim.cover)
    (about,) = await view.describe([cover], [RefKind.GROUP])
    if not about:
        return "is covered. Try again."
    inner = await view.tab.content(cover)
    controls = [
        Element(inner or document, each) for each in await (Element(inner, 0) if inner else cover).scripts.controls_in()
    ]
    says = f" {quote(about.facts.text, 80)}" if about.facts.text and not about.name else ""
    sentence = f"is covered by {view.name(cover, about, RefKind.GROUP)}{says}."
    if names := await view.names(controls[:8]):
        return f"{sentence}\nIt has: {', '.join(names)}"
    return f"{sentence} Close that first (Escape often does), or click it with method=dom."


async def reach(action: Action, found: Found, verb: str, offset: Offset | None = None) -> Spot:
    return await _spot(action, found, verb, await locate(action.view, found.element, offset))


async def _spot(action: Action, found: Found, verb: str, located: Located) -> Spot:
    if isinstance(located, Spot):
        return located
    aim, document = located
    error = await obstruction(action.view, f"Not {verb}: {action.name(found)}", aim, document)
    if aim.problem == "covered":  # Perhaps by a tooltip or a menu that our own resting mouse holds open.
        width, height = await document.scripts.viewport_size()
        document.input.move((width - 1, height - 1))
    if aim.problem == "disabled":
        action.end_edit(found.element)
    raise error


async def descend(view: View, spot: Spot) -> tuple[Spot, Element]:
    """Follow a point into the frames under it, to the element that a click there would hit."""
    while True:
        aim = await spot.document.scripts.hit_test(*spot.point, 0)
        if aim.problem:
            raise ActionError(
                f"Nothing is at x={spot.top.x:.0f}, y={spot.top.y:.0f}: it lies outside the page.", "not_found"
            )
        element = Element(spot.document, aim.hit)
        if not aim.is_frame or not (inner := await view.tab.content(element)):
            return replace(spot, touch=aim.touch), element
        path = await hops(view.tab, inner)
        spot = Spot(inner, path[0].down(spot.point), path)


async def viewport_spot(view: View, offset: Offset) -> Spot:
    """A point beyond the viewport, as read from a full-page image, is scrolled to."""
    x, y, scrolled = await view.tab.main.scripts.bring_into_view(offset)
    if scrolled:
        await view.tab.main.scripts.drawn()
    return Spot(view.tab.main, Point(x, y), [])


@dataclass(frozen=True)
class Click:
    button: Button = "left"
    count: int = 1
    modifiers: Sequence[str] = ()
    hold_ms: int = 0

    def outcome(self, element: ElementRef, at: Offset | None, located: Located) -> Clicked:
        is_tap = isinstance(located, Spot) and self._is_tap(located)
        return Clicked(element, self.button, self.count, at, "touch" if is_tap else "mouse", self.hold_ms)

    async def send(self, action: Action, spot: Spot) -> None:
        device, at, modifiers = spot.document.input, spot.for_input, modifier_mask(self.modifiers)
        if self._is_tap(spot):
            for _ in range(self.count):
                await self._release(device.touch(at))
            await action.ask(spot.document.scripts.drawn())  # A tap's click comes after the answer to its touches.
        elif self.hold_ms:
            await self._release(device.drag(at, self.button, modifiers))
        else:
            await device.click(at, self.button, self.count, modifiers)

    def _is_tap(self, spot: Spot) -> bool:
        return spot.touch and self.button == "left" and not self.modifiers

    async def _release(self, held: Drag) -> None:
        try:
            await asyncio.sleep(self.hold_ms / 1000)
        finally:
            ending = held.end(drop=True)
        await ending


PLAIN = Click()


async def click(action: Action, target: str | None, offset: Offset | None, how: Click) -> None:
    modifier_mask(how.modifiers)

    async def look(element: Element) -> Located | None:
        if offset:
            await action.enter(element.document, element.id)
            return None
        aiming = locate(action.view, element, pressing=True)
        return (await asyncio.gather(action.enter(element.document, element.id), aiming))[1]

    async def attempt() -> None:
        if target is None:
            if not offset:
                raise UsageError("Give a target, or x and y.")
            return await _click_point(action, await viewport_spot(action.view, offset), offset, how)
        found, located = await action.resolver.examine(target, look, "control", False)
        if offset and found.is_frame:
            return await _click_point(action, await reach(action, found, "clicked", offset), offset, how)
        if found.kind is RefKind.ITEM and not offset and how.button != "right":  # A link has the browser's menu.
            link = Element(found.element.document, await found.element.scripts.main_link())
            if link != found.element:
                found, located = await action.resolver.found(link), None
        if found.description.facts.tag == "option":
            raise ActionError(f"{action.name(found)} is in a native list.", "bad_argument", "select")
        phrase = None if offset else phrase_in(found, target)
        if on_phrase := phrase and await phrase_offset(action, found, phrase):
            located = await locate(action.view, found.element, on_phrase, pressing=True)
        located = located or await locate(action.view, found.element, offset, pressing=True)
        if how == PLAIN and not isinstance(located, Spot) and located[0].problem == "keyboard":
            action.record(Clicked(action.name(found), method="keyboard"))
            action.before_input()
            await found.element.document.input.keys(chord("Enter"))
        else:
            await press(action, found, how.outcome(action.name(found), offset, located), how, located)
            await after_clicks(action, found, phrase if on_phrase else None, how.count)

    await action.persist(attempt)


async def press(
    action: Action, found: Found, outcome: Clicked | None = None, how: Click = PLAIN, located: Located | None = None
) -> None:
    """One attempt at a click that is known to have reached its element."""
    spot = await _spot(action, found, "clicked", located or await locate(action.view, found.element, pressing=True))
    action.before_input()
    with action.recording(outcome):
        await how.send(action, spot)
        verdict = await action.ask(found.element.document.scripts.press_verdict())
        if verdict in (None, "hit") or found.is_frame:
            return
        name = action.name(found)
        if verdict == "missed":
            raise NotYet(f"Not clicked: something else came over {name} as the mouse arrived.", "covered")
        if verdict == "slipped":
            raise NotYet(f"Not clicked: {name} moved away while the mouse was down.", "unreachable")
        raise ActionError(f"The page did not pass the click on to {name}. Look, then try method=dom.", "not_kept")


async def _click_point(action: Action, spot: Spot, offset: Offset, how: Click) -> None:
    spot, element = await descend(action.view, spot)
    found = await _under_point(action, element)
    if "disabled" in found.description.states:
        raise NotYet(f"Not clicked: {action.name(found)} {_PROBLEMS['disabled']}", "disabled")
    action.record(how.outcome(action.name(found), offset, spot))
    action.before_input()
    await how.send(action, spot)


async def _under_point(action: Action, element: Element) -> Found:
    await action.enter(element.document, element.id)
    found = await action.resolver.found(element)
    if found.description.facts.clickable:
        return found
    return replace(found, description=replace(found.description, container=True), kind=RefKind.GROUP)


async def click_in_dom(action: Action, target: str) -> None:
    """An untrusted click, for what the mouse cannot reach."""

    async def attempt() -> None:
        found = await action.find(target, hidden=True)
        action.before_input()
        with action.recording(Clicked(action.name(found), method="dom")):
            if await action.ask(found.element.scripts.dom_click()) is False:
                raise NotYet(f"Not clicked: {action.name(found)} {_PROBLEMS['disabled']}", "disabled")

    await action.persist(attempt)


async def hover(action: Action, target: str | None, offset: Offset | None) -> None:
    async def aim() -> tuple[Found, Spot]:
        if target is not None:
            found = await action.find(target)
            spot = await reach(action, found, "hovered", offset)
            if not (offset and found.is_frame):
                return found, spot
        elif offset:
            spot = await viewport_spot(action.view, offset)
        else:
            raise UsageError("Give a target, or x and y.")
        spot, element = await descend(action.view, spot)
        return await _under_point(action, element), spot

    found, spot = await action.persist(aim)
    action.record(Hovered(name := action.name(found), at=offset))
    action.before_input()
    await spot.document.input.move(spot.for_input)
    await action.settle(HOVER, last=True)
    action.amend(Hovered(name, await action.ask(found.element.scripts.tooltip()) or None, offset))
