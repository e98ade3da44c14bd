"""Dragging, whether the page uses HTML drag and drop or follows the pointer itself."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from ..driver.input import Drag
from ..errors import ActionError, UsageError
from ..injected.records import Offset
from ..page.document import Document, Element
from ..page.geometry import Box, Hop, Point, hops, to_top
from ..page.settle.model import DEBOUNCE, EFFECT, Policy
from ..targets.resolver import Found
from ..timing import Deadline
from .action import Action
from .outcomes import Dragged
from .pointer import Spot, reach

Position = Literal["on", "before", "after"]
_STEPS = 6
_NUDGES = 9
_DWELL_FRAMES = 3  # Sortable lists look at the pointer on a timer of their own.
_LONG_PRESS = 0.3  # Seconds. A finger that moves any sooner scrolls.
_RESTING = Policy(300, cap=0.6)


@dataclass(frozen=True)
class Goal:
    """Where a drag ends. With neither a target nor a point, dx and dy count from its start."""

    target: str | None
    position: Position
    point: Offset | None  # In the target, or else in the viewport.
    dx: float
    dy: float


async def _dwell(drag: Drag, point: Point, zone: Document) -> None:
    for _ in range(_DWELL_FRAMES):
        await drag.move(point)
        await zone.scripts.drawn()
    await drag.move(point)


async def _seek_slot(drag: Drag, start: Point, goal: Element, after: bool) -> Point:
    """Move on until the slot that a sortable list has opened is on the wanted side of the goal."""
    point = start
    for _ in range(_NUDGES):
        if not (step := await goal.scripts.nudge(after)):
            return point
        await _dwell(drag, point := Point(point.x + step[0], point.y + step[1]), goal.document)
    await _dwell(drag, start, goal.document)
    return start


async def drag(action: Action, target: str, grip: Offset | None, to: Goal, hold_ms: int) -> None:
    position, dx, dy = to.position, to.dx, to.dy
    if to.target is None and not (dx or dy or to.point):
        raise UsageError("Give `to`, to_x and to_y, or dx and dy.")
    if to.point and position != "on":
        raise UsageError(f"Give either position={position} or to_x and to_y.")

    async def prepare() -> tuple[Found, Found | None, Spot]:
        goal = await action.find(to.target) if to.target is not None else None
        if goal:
            await reach(action, goal, "dragged")
        source = await action.find(target)
        return source, goal, await reach(action, source, "dragged", grip)

    source, goal, start = await action.persist(prepare)
    tab = action.tab
    zone = goal.element.document if goal else tab.main if to.point else start.document
    mouse = start.document.input if zone.input == start.document.input else tab.main.input
    await action.enter(zone)

    def for_input(path: Sequence[Hop], point: Point) -> Point:
        return to_top([hop for hop in path if mouse in (tab.main.input, hop.owner.document.input)], point)

    async def destination() -> Point:
        if not goal and not to.point:
            return for_input(start.path, Point(start.point.x + dx, start.point.y + dy))
        if not (point := await (goal.element if goal else zone).scripts.drop_point(position, to.point)):
            raise ActionError("The goal left the page during the drag.", "stale_ref", "look_again")
        return for_input(await hops(tab, zone), Point(point[0] + dx, point[1] + dy))

    before = await source.element.scripts.element_box()
    beside = goal.element if goal and position != "on" and not (dx or dy) else None
    if beside:
        await beside.scripts.start_drop(source.element.id * (start.document is beside.document))
    dragged = Dragged(action.name(source), action.name(goal) if goal else None, position, dx, dy, at=to.point)
    origin = for_input(start.path, start.point)
    by_touch = start.touch and not await source.element.scripts.is_draggable()
    action.before_input()
    with action.recording(dragged):
        gesture, dropped = mouse.touch(origin) if by_touch else mouse.drag(origin), False
        try:
            if by_touch and goal:
                await asyncio.sleep(_LONG_PRESS)
            await gesture.move(Point(origin.x + 5, origin.y + 5))  # Past the threshold that starts a drag.
            await start.document.scripts.drawn()
            end = await destination()
            await zone.scripts.drop_accepted()
            for step in range(1, _STEPS + 1):
                await gesture.move(Box(*origin, end.x - origin.x, end.y - origin.y).at(step / _STEPS, step / _STEPS))
            await _dwell(gesture, end, zone)
            if beside:
                end = await _seek_slot(gesture, end, beside, position == "after")
            elif goal or to.point:  # Editors of diagrams look at what is under the pointer once it has come to rest.
                await action.settle(_RESTING)
                action.before_input()
            held = Deadline(hold_ms / 1000)
            while not held.passed:  # A hand is never quite still, and the browser repeats `dragover`.
                await asyncio.sleep(min(held.left, 0.05))
                await gesture.move(end)
            dropped = not gesture.has_data or await zone.scripts.drop_accepted()
        finally:
            ending = gesture.end(drop=dropped)
        await ending
    landed = await _has_landed(action, beside, position == "after") if beside else None
    if landed is False or not (dropped or landed):  # A list may keep the order that it showed during a cancelled drag.
        action.amend(replace(dragged, end="misplaced" if dropped else "cancelled"))
        action.fail("not_kept")
    elif not goal:  # No text changes when something is moved or resized.
        await action.settle()
        if (after := await action.ask(source.element.scripts.element_box())) and before:
            action.amend(
                replace(dragged, shift=tuple(round(new - old) for old, new in zip(before, after, strict=True)))
            )


async def _has_landed(action: Action, goal: Element, after: bool) -> bool | None:
    """None if the page does not tell. Some lists take the new order only after a timer."""
    for policy in (EFFECT, DEBOUNCE):
        await action.settle(policy)
        if (landed := await action.ask(goal.scripts.has_landed(after))) is not False:
            break
    return landed
