"""The actions. Each replies with what it hit and what changed."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import BeforeValidator, Field

from ...cdp.actions import drag, files, forms, keyboard, pointer, scroll
from ...cdp.actions.fields import select_option, type_text
from ...cdp.actions.outcomes import (
    ActionResult,
    Clicked,
    Dragged,
    Filled,
    Hovered,
    Pressed,
    Scrolled,
    Selected,
    Typed,
    Uploaded,
)
from ...cdp.actions.widgets.widget import Edit
from ...cdp.browser.uploads import check_visible
from ...cdp.driver.input import Button
from ...cdp.errors import ActionError, UsageError
from ...cdp.injected.records import Offset
from ...cdp.problem import Problem
from ..runtime.call import PageCall
from ..runtime.registry import WAIT_SECONDS, Arguments, TimeoutMs, about, tool

Pixels = Annotated[float | None, Field(ge=-1e7, le=1e7)]
WaitFor = Annotated[str | None, about("Then wait for a target, url=… or title=…")]


class FormField(Arguments):
    target: str
    value: Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


def offset_of(x: float | None, y: float | None, relative: bool) -> Offset | None:
    if x is None and y is None:
        return None
    if x is None or y is None:
        raise UsageError("Give both x and y.")
    if relative and not (0 <= x <= 1 and 0 <= y <= 1):
        raise UsageError("With relative, x and y are fractions from 0 to 1.")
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
    method: Literal["mouse", "dom"] = "mouse",
    wait_for: WaitFor = None,
    save_as: Annotated[str | None, about("For a download")] = None,
    timeout_ms: TimeoutMs = None,
) -> ActionResult[Clicked]:
    """Click an element in any frame, or a point. Like every action, it waits and returns what changed."""
    offset, how = offset_of(x, y, relative), pointer.Click(button, count, modifiers or ())
    if save_as is not None:
        call.engine.policy.files.destination(save_as)
    if method == "mouse":
        result = await call.action(wait_for).run(pointer.click, target, offset, how)
    elif target is None or offset or how != pointer.PLAIN:
        raise UsageError("method=dom is a plain click on a target, with no point, button, count or modifiers.")
    else:
        result = await call.action(wait_for).run(pointer.click_in_dom, target)
    if save_as is None or result.failed:
        return result
    try:
        return replace(result, download=await call.save_download(save_as))
    except ActionError as error:
        return replace(result, failed=error.code, download_problem=Problem.of(error))


@tool("core", "destroys")
async def browser_type(
    call: PageCall,
    text: str,
    target: Annotated[str | None, about("Default: the focused field")] = None,
    append: bool = False,
    slowly: Annotated[bool, about("Key by key")] = False,
    submit: Annotated[bool, about("Then press Enter")] = False,
    wait_for: str | None = None,
    timeout_ms: TimeoutMs = None,
) -> ActionResult[Typed | Pressed]:
    """Replace the text of a field or editor."""
    return await call.action(wait_for).run(type_text, target, Edit(text, append, slowly, submit))


@tool("core", "destroys", WAIT_SECONDS)
async def browser_fill_form(
    call: PageCall, fields: Annotated[list[FormField], Field(min_length=1, max_length=200)], submit: bool = False
) -> ActionResult[Filled | Clicked | Pressed]:
    """Fill fields of any kind. A value is text, an option, true or false, or an ISO date."""
    return await call.action().run(forms.fill_form, [(field.target, field.value) for field in fields], submit)


@tool("default", "changes")
async def browser_select_option(
    call: PageCall, target: str, values: Annotated[list[str], Field(max_length=200)]
) -> ActionResult[Selected]:
    """Choose by label or value in a select or listbox."""
    return await call.action().run(select_option, target, values)


@tool("core", "destroys")
async def browser_press_key(
    call: PageCall, key: Annotated[str, Field(max_length=100)], target: str | None = None
) -> ActionResult[Pressed]:
    """Press a key, such as Enter or Control+A."""
    return await call.action().run(keyboard.press_key, key, target)


@tool("default", "changes")
async def browser_hover(call: PageCall, target: str) -> ActionResult[Hovered]:
    """Move the pointer over an element."""
    return await call.action().run(pointer.hover, target)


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
) -> ActionResult[Dragged]:
    """Drag an element to another target, or by dx and dy."""
    return await call.action().run(drag.drag, target, offset_of(x, y, relative), to, position, dx or 0, dy or 0)


@tool("default", "changes")
async def browser_scroll(
    call: PageCall, target: str | None = None, to: scroll.To | None = None, dx: Pixels = None, dy: Pixels = None
) -> ActionResult[Scrolled]:
    """Scroll the page or a scroller; by default one screen down. Returns what came into view."""
    return await call.action().run(scroll.scroll, target, to, dx, dy)


@tool("default", "destroys")
async def browser_upload_file(
    call: PageCall, target: str, paths: Annotated[list[str], Field(min_length=1, max_length=200)]
) -> ActionResult[Uploaded]:
    """Give files to a file input, an upload button or a drop zone."""
    allowed = [call.engine.policy.files.uploadable(path) for path in paths]
    if call.open_tab.session.attached:
        await check_visible(call.tab.main, allowed)
    return await call.action().run(files.upload, target, allowed)
