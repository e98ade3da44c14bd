"""The actions that set fields of any kind."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...cdp.actions import files, forms
from ...cdp.actions.fields import select_option
from ...cdp.actions.outcomes import ActionResult, Clicked, Filled, Pressed, Selected, Uploaded
from ...cdp.browser.uploads import check_visible
from ..runtime.call import PageCall
from ..runtime.registry import WAIT_SECONDS, Arguments, tool

Text = Annotated[str, BeforeValidator(lambda value: str(value).lower() if isinstance(value, bool) else value)]


class FormField(Arguments):
    target: str
    value: Text | None = None
    values: Annotated[list[Text] | None, Field(max_length=200)] = None

    @model_validator(mode="before")
    @classmethod
    def _list_as_values(cls, given: Any) -> Any:
        is_list = isinstance(given, dict) and isinstance(given.get("value"), list) and given.get("values") is None
        return given | {"value": None, "values": given["value"]} if is_list else given

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.value is None) == (self.values is None):
            raise ValueError("give either `value` or `values`")
        return self


async def _permitted(call: PageCall, paths: Sequence[str]) -> list[Path]:
    allowed = [call.engine.policy.files.files_in(path) for path in paths]
    if call.open_tab.session.attached:
        await check_visible(call.tab.main, [contents[0] for _, contents in allowed])
    return [path for path, _ in allowed]


@tool("core", "destroys", WAIT_SECONDS)
async def browser_fill_form(
    call: PageCall, fields: Annotated[list[FormField], Field(min_length=1, max_length=200)], submit: bool = False
) -> ActionResult[Filled | Clicked | Pressed]:
    """Fill any fields, closed pickers too. A value is text, an option, true or false, an ISO date or a file's path.
    `values` sets several: tags, options, a range."""
    values = [(field.target, field.values or [] if field.value is None else field.value) for field in fields]
    return await call.action().run(forms.fill_form, values, submit, partial(_permitted, call))


@tool("default", "changes", WAIT_SECONDS)
async def browser_select_option(
    call: PageCall, target: str, values: Annotated[list[str], Field(max_length=200)]
) -> ActionResult[Selected]:
    """Choose by label or value in any list. In a menu or tree, values are a path."""
    return await call.action().run(select_option, target, values)


@tool("default", "destroys")
async def browser_upload_file(
    call: PageCall, target: str, paths: Annotated[list[str], Field(min_length=1, max_length=200)]
) -> ActionResult[Uploaded]:
    """Give files or a folder to a file input, an upload button or a drop zone."""
    return await call.action().run(files.upload, target, await _permitted(call, paths))
