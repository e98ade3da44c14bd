"""The actions of the pointer. Each replies with what it hit and what changed."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from ...cdp.actions import drag, pointer, scroll
from ...cdp.actions.outcomes import ActionResult, Clicked, Dragged, Highlighted, Hovered, Scrolled
from ...cdp.driver.input import Button
from ...cdp.errors import ActionError, UsageError
from ...cdp.injected.records import Offset
from ...cdp.problem import Problem
from ..runtime.call import PageCall
from ..runtime.registry import TimeoutMs, about, tool

Pixels = Annotated[float | None, Field(ge=-1e7, le=1e7)]
HoldMs = Annotated[int, Field(ge=0, le=60_000)]
WaitFor = Annotated[str | None, about("Then wait for a target, url=… or title=…")]


def offset_of(x: float | None, y: float | None, relative: bool, names: str = "x and y") -> Offset | None:
    if x is None and y is None:
        return None
    if x is None or y is None:
        raise UsageError(f"Give both {names}.")
    if relative and not (0 <= x <= 1 and 0 <= y <= 1):
        raise UsageError(f"With relative, {names} are fractions from 0 to 1.")
    return Offset(x, y, relative)


@tool("core", "destroys")
async def browser_click(
    call: PageCall,
    target: Annotated[
        str | None,
        about('A ref (e12), text, css=…, role=button[name="OK"], or `A >> B` for B inside A. Same in all tools'),
    ] = None,
    x: Annotated[Pixels, about("From the target's corner, else the viewport's")] = None,
    y: Pixels = None,
    relative: Annotated[bool, about("x and y are fractions")] = False,
    button: Button = "left",
    count: Annotated[int, Field(ge=1, le=3)] = 1,
    modifiers: list[str] | None = None,
    hold_ms: HoldMs = 0,
    method: Literal["mouse", "dom"] = "mouse",
    wait_for: WaitFor = None,
    save_as: Annotated[str | None, about("For a download")] = None,
    timeout_ms: TimeoutMs = None,
) -> ActionResult[Clicked | Highlighted]:
    """Click an element in any frame, or a point. Like every action, it waits and returns what changed."""
    offset, how = offset_of(x, y, relative), pointer.Click(button, count, modifiers or (), hold_ms)
    if hold_ms and count > 1:
        raise UsageError("hold_ms is for a single click. Leave out count.")
    if save_as is not None:
        call.engine.policy.files.destination(save_as)
    if method == "mouse":
        result = await call.action(wait_for).run(pointer.click, target, offset, how)
    elif target is None or offset or how != pointer.PLAIN:
        raise UsageError("method=dom is a plain click on a target, with no point, button, count, modifiers or hold_ms.")
    else:
        result = await call.action(wait_for).run(pointer.click_in_dom, target)
    if save_as is None or result.failed:
        return result
    try:
        return replace(result, download=await call.save_download(save_as))
    except ActionError as error:
        return replace(result, failed=error.code, download_problem=Problem.of(error))


@tool("default", "changes")
async def browser_hover(
    call: PageCall, target: str | None = None, x: Pixels = None, y: Pixels = None, relative: bool = False
) -> ActionResult[Hovered]:
    """Move the pointer over an element, or a point as for a click."""
    return await call.action().run(pointer.hover, target, offset_of(x, y, relative))


@tool("default", "destroys")
async def browser_drag(
    call: PageCall,
    target: str,
    to: str | None = None,
    position: drag.Position = "on",
    dx: Pixels = None,
    dy: Pixels = None,
    x: Annotated[Pixels, about("Where to grip the target, as for a click")] = None,
    y: Pixels = None,
    relative: bool = False,
    to_x: Annotated[Pixels, about("Where to drop in `to`")] = None,
    to_y: Pixels = None,
    hold_ms: Annotated[HoldMs, about("Pause before the drop")] = 0,
) -> ActionResult[Dragged]:
    """Drag an element to another target, or by dx and dy."""
    goal = drag.Goal(to, position, offset_of(to_x, to_y, relative, "to_x and to_y"), dx or 0, dy or 0)
    return await call.action().run(drag.drag, target, offset_of(x, y, relative), goal, hold_ms)


@tool("default", "changes")
async def browser_scroll(
    call: PageCall, target: str | None = None, to: scroll.To | None = None, dx: Pixels = None, dy: Pixels = None
) -> ActionResult[Scrolled]:
    """Scroll the page or a scroller; by default one screen down. Returns what came into view."""
    return await call.action().run(scroll.scroll, target, to, dx, dy)
