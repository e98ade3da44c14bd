"""The actions of the keyboard."""

from typing import Annotated

from pydantic import Field

from ...cdp.actions import keyboard, selection
from ...cdp.actions.fields import type_text
from ...cdp.actions.outcomes import ActionResult, Displayed, Highlighted, Pressed, Typed
from ...cdp.actions.widgets.widget import Edit
from ...cdp.errors import UsageError
from ..runtime.call import PageCall
from ..runtime.registry import TimeoutMs, about, tool


@tool("core", "destroys")
async def browser_type(
    call: PageCall,
    text: str,
    target: Annotated[str | None, about("Default: the focused field")] = None,
    append: bool = False,
    replace: Annotated[str | None, about("Only this part")] = None,
    slowly: Annotated[bool, about("Key by key")] = False,
    submit: Annotated[bool, about("Then press Enter")] = False,
    wait_for: str | None = None,
    timeout_ms: TimeoutMs = None,
) -> ActionResult[Typed | Pressed | Displayed]:
    """Replace the text of a field or editor."""
    if replace == "" or (replace and append):
        raise UsageError("replace is the part of the field's text to change. It cannot be empty, or go with append.")
    return await call.action(wait_for).run(type_text, target, Edit(text, append, slowly, submit, replace=replace))


@tool("default", "changes")
async def browser_select_text(call: PageCall, text: str, target: str | None = None) -> ActionResult[Highlighted]:
    """Select a phrase, as for formatting it."""
    if not text:
        raise UsageError("text is the phrase to select. It cannot be empty.")
    return await call.action().run(selection.select_text, target, text)


@tool("core", "destroys")
async def browser_press_key(
    call: PageCall, key: Annotated[str, Field(max_length=100)], target: str | None = None
) -> ActionResult[Pressed | Highlighted | Displayed]:
    """Press a key, such as Enter or Control+A."""
    return await call.action().run(keyboard.press_key, key, target)
