"""The actions. Each replies with what it hit and what changed."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ...cdp.actions import drag, files, forms, keyboard, pointer, scroll
from ...cdp.actions.widgets import choices, typing
from ...cdp.browser.uploads import check_visible
from ...cdp.driver.input import Button
from ...cdp.errors import ActionError, UsageError
from ...cdp.injected.records import Offset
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
) -> str:
    """Click an element in any frame, or a point. Like every action, it waits and returns what changed."""
    offset, how = offset_of(x, y, relative), pointer.Click(button, count, modifiers or ())
    if save_as is not None:
        call.engine.policy.files.destination(save_as)
    async with call.action(wait_for) as action:
        if method == "mouse":
            await pointer.click(action, target, offset, how)
        elif target is None or offset or how != pointer.Click():
            raise UsageError("method=dom is a plain click on a target, with no point, button, count or modifiers.")
        else:
            await pointer.click_in_dom(action, target)
    if save_as is not None:
        try:
            action.lines.append(await call.save_download(save_as))
        except ActionError as error:
            raise ActionError(f"{action.text}\n{error}", error.code) from None
    return action.text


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
) -> str:
    """Replace the text of a field or editor."""
    async with call.action(wait_for) as action:
        await typing.type_text(action, target, text, append=append, slowly=slowly, submit=submit)
    return action.text


@tool("core", "destroys", WAIT_SECONDS)
async def browser_fill_form(
    call: PageCall, fields: Annotated[list[FormField], Field(min_length=1, max_length=200)], submit: bool = False
) -> str:
    """Fill fields of any kind. A value is text, an option, true or false, or an ISO date."""
    async with call.action() as action:
        await forms.fill_form(action, [(field.target, field.value) for field in fields], submit)
    return action.text


@tool("default", "changes")
async def browser_select_option(
    call: PageCall, target: str, values: Annotated[list[str], Field(max_length=200)]
) -> str:
    """Choose by label or value in a select or listbox."""
    async with call.action() as action:
        await choices.select_option(action, target, values)
    return action.text


@tool("core", "destroys")
async def browser_press_key(
    call: PageCall, key: Annotated[str, Field(max_length=100)], target: str | None = None
) -> str:
    """Press a key, such as Enter or Control+A."""
    async with call.action() as action:
        await keyboard.press_key(action, key, target)
    return action.text


@tool("default", "changes")
async def browser_hover(call: PageCall, target: str) -> str:
    """Move the pointer over an element."""
    async with call.action() as action:
        await pointer.hover(action, target)
    return action.text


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
) -> str:
    """Drag an element to another target, or by dx and dy."""
    async with call.action() as action:
        await drag.drag(action, target, offset_of(x, y, relative), to, position, dx or 0, dy or 0)
    return action.text


@tool("default", "changes")
async def browser_scroll(
    call: PageCall, target: str | None = None, to: scroll.To | None = None, dx: Pixels = None, dy: Pixels = None
) -> str:
    """Scroll the page or a scroller; by default one screen down. Returns what came into view."""
    async with call.action() as action:
        await scroll.scroll(action, target, to, dx, dy)
    return action.text


@tool("default", "destroys")
async def browser_upload_file(
    call: PageCall, target: str, paths: Annotated[list[str], Field(min_length=1, max_length=200)]
) -> str:
    """Give files to a file input, an upload button or a drop zone."""
    allowed = [call.engine.policy.readable(path) for path in paths]
    if call.open_tab.session.attached:
        await check_visible(call.tab.main, allowed)
    async with call.action() as action:
        await files.upload(action, target, allowed)
    return action.text
