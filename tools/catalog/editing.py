"""The actions of the keyboard."""

from typing import Annotated

from pydantic import Field

from ...cdp.actions import keyboard
from ...cdp.actions.fields import type_text
from ...cdp.actions.outcomes import ActionResult, Pressed, Typed
from ...cdp.actions.widgets.widget import Edit
from ..runtime.call import PageCall
from ..runtime.registry import TimeoutMs, about, tool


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


@tool("core", "destroys")
async def browser_press_key(
    call: PageCall, key: Annotated[str, Field(max_length=100)], target: str | None = None
) -> ActionResult[Pressed]:
    """Press a key, such as Enter or Control+A."""
    return await call.action().run(keyboard.press_key, key, target)
