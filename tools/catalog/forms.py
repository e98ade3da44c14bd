"""The actions that set fields of any kind."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from ...cdp.actions import files, forms
from ...cdp.actions.fields import select_option
from ...cdp.actions.outcomes import ActionResult, Clicked, Filled, Pressed, Selected, Uploaded
from ...cdp.browser.uploads import check_visible
from ..runtime.call import PageCall
from ..runtime.registry import WAIT_SECONDS, Arguments, tool


class FormField(Arguments):
    target: str
    value: Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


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


@tool("default", "destroys")
async def browser_upload_file(
    call: PageCall, target: str, paths: Annotated[list[str], Field(min_length=1, max_length=200)]
) -> ActionResult[Uploaded]:
    """Give files to a file input, an upload button or a drop zone."""
    allowed = [call.engine.policy.files.uploadable(path) for path in paths]
    if call.open_tab.session.attached:
        await check_visible(call.tab.main, allowed)
    return await call.action().run(files.upload, target, allowed)
