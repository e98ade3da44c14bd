"""Dragging, whether the page uses HTML drag and drop or follows the pointer itself."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from ..errors import ActionError, UsageError
from ..page.geometry import Box, Hop, Point, hops, to_top
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from .action import Action
from .pointer import Offset, Spot, mouse, reach
from .resolver import Found

Position = Literal["on", "before", "after"]
_STEPS = 6
_DWELL_FRAMES = 3  # Sortable lists look at the pointer on a timer of their own.


class _Gesture:
    """The held mouse. Once Chrome starts an HTML drag, moves become drag events."""

    def __init__(self, session: CDPSession, start: Point) -> None:
        self.session = session
        self.point = start
        self.data: Json | None = None
        self._entered = False

    async def move(self, point: Point) -> None:
        self.point = point
        if not self.data:
            await mouse(self.session, "mouseMoved", point, "left")
            return
        if not self._entered:
            self._entered = True
            await self.drag("dragEnter")
        await self.drag("dragOver")

    def drag(self, kind: str) -> asyncio.Future[Json]:
        params = {"type": kind, "x": self.point.x, "y": self.point.y, "data": self.data}
        return self.session.post("Input.dispatchDragEvent", params)


async def drag(
    action: Action, target: str, grip: Offset | None, to: str | None, position: Position, dx: float, dy: float
) -> None:
    if to is None and not (dx or dy):
        raise UsageError("Give `to`, or dx and dy.")

    async def prepare() -> tuple[Found, Found | None, Spot]:
        goal = await action.find(to) if to is not None else None
        if goal:
            await reach(action, goal, "dragged")
        source = await action.find(target)
        return source, goal, await reach(action, source, "dragged", grip)

    source, goal, start = await action.persist(prepare)
    tab = action.tab
    session = start.document.session
    if goal and goal.element.document.session is not session:
        session = tab.session

    def in_session(path: Sequence[Hop], point: Point) -> Point:
        return to_top([hop for hop in path if session is tab.session or hop.owner.document.session is session], point)

    async def destination() -> Point:
        if not goal:
            return in_session(start.path, Point(start.point.x + dx, start.point.y + dy))
        document = goal.element.document
        if not (area := await goal.element.run("dropBox", position != "on")):
            action.lines.pop()
            raise ActionError(f"{action.name(goal)} left the page during the drag. Take a new browser_snapshot.")
        box, sideways = Box(*area[0]), area[1]
        share = {"on": 0.5, "before": 0.1, "after": 0.9}[position]
        point = box.at(share, 0.5) if sideways else box.at(0.5, share)
        return in_session(await hops(tab, document), Point(point.x + dx, point.y + dy))

    before = await source.element.run("box")
    gesture = _Gesture(session, in_session(start.path, start.point))
    way = f"{'onto' if position == 'on' else position} {action.name(goal)}" if goal else f"by dx={dx:g}, dy={dy:g}"
    action.did(f"Dragged {action.name(source)} {way}.")
    stop_listening = session.on("Input.dragIntercepted", lambda event: setattr(gesture, "data", event["data"]))
    session.post("Input.setInterceptDrags", {"enabled": True})
    zone = (goal or source).element.document
    dropped = False
    try:
        origin = gesture.point
        mouse(session, "mouseMoved", origin)
        await mouse(session, "mousePressed", origin, "left", clickCount=1)
        await gesture.move(Point(origin.x + 5, origin.y + 5))  # Past the threshold that starts a drag.
        await start.document.run("drawn")
        end = await destination()
        await zone.run("dropAccepted")
        for step in range(1, _STEPS + 1):
            await gesture.move(Box(*origin, end.x - origin.x, end.y - origin.y).at(step / _STEPS, step / _STEPS))
        for _ in range(_DWELL_FRAMES):
            await zone.run("drawn")
            await gesture.move(end)
        if gesture.data and not await zone.run("dropAccepted"):
            action.lines.pop()
            raise ActionError(f"Nothing takes {action.name(source)} there, so the drag was cancelled.")
        dropped = True
    finally:
        stop_listening()
        sent = [gesture.drag("drop" if dropped else "dragCancel")] if gesture.data else []
        sent.append(mouse(session, "mouseReleased", gesture.point, "left", clickCount=1))
        session.post("Input.setInterceptDrags", {"enabled": False})
    await asyncio.gather(*sent)
    if not goal:  # No text changes when something is moved or resized.
        await action.settle()
        if (after := await action.ask(source.element.run("box"))) and before:
            x, y, width, height = (round(new - old) for old, new in zip(before, after, strict=True))
            effects = [f"moved by {x}, {y}"] * bool(x or y) + [f"grew by {width}, {height}"] * bool(width or height)
            action.lines.append(f"It {' and '.join(effects) or 'has the same place and size'}.")
