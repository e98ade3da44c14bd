"""Putting text into inputs, editors and pickers."""

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ..action import Action
from ..fields import Field
from ..keys import SHORTCUT, chord, composing, key_named, one_edit, stroke, typing
from .pickers import pick, type_date

_INSTEAD = {
    "select": "browser_select_option",
    "listbox": "browser_select_option",
    "file": "browser_upload_file",
    "slider": "browser_fill_form",
}
_BY_KEYS_LIMIT = 100


async def enter_text(action: Action, field: Field, text: str, *, append: bool = False, slowly: bool = False) -> None:
    """Settle afterwards: the last keys may still be on their way."""
    state = field.state
    text = text.replace("\r\n", "\n")
    if state.kind not in ("text", "editor", "picked", "segments"):
        raise ActionError(
            f"{field.name} takes no text. Use {_INSTEAD.get(state.kind, 'browser_click')}.", "not_editable"
        )
    if state.readonly and not await field.element.scripts.unlock():
        raise ActionError(f"{field.name} is readonly. If it opens a picker, click it and choose there.", "not_editable")
    if state.kind == "picked":
        return await pick(action, field, text.strip())
    if state.kind == "segments":
        return await type_date(action, field, text.strip())
    if "\n" in text and state.kind == "text" and state.type != "textarea":
        raise ActionError(
            f"{field.name} holds one line, and the text has a line break. To press Enter, set submit.", "bad_argument"
        )
    if state.type == "number" and text and not append and not _is_number(text):
        raise ActionError(f"{field.name} takes a number, such as 12.5.", "bad_argument")
    limit = int(state.maxlength) if state.maxlength.isdigit() else None
    if limit and limit > 1 and len(text) + state.length * append > limit:
        raise ActionError(f"{field.name} takes {limit} characters at most. Shorten the text.", "bad_argument")
    await write(action, field, text, append=append, by_keys=slowly or needs_keys(state, text))


def fits_keys(state: State, text: str) -> bool:
    return state.kind == "text" and len(text) <= _BY_KEYS_LIMIT and text.isprintable()


def needs_keys(state: State, text: str) -> bool:
    """A box for one character is part of a code, and passes the focus on after each key."""
    return state.maxlength == "1" or (state.keyed and fits_keys(state, text))


def _is_number(text: str) -> bool:
    try:
        return "_" not in text and abs(float(text)) < float("inf")
    except ValueError:
        return False


async def _focus(action: Action, field: Field, *, select: bool) -> Element:
    """The page may rebuild the field as the focus moves. Gives the element that has it."""
    if await field.element.scripts.focus_on(select):
        return field.element
    if (heir := await action.resolver.heir(field.found)) and await heir.element.scripts.focus_on(select):
        return heir.element
    holder = await action.resolver.focused()
    where = f", which is on {action.name(holder)}. Type there, or open" if holder else ". Open"
    raise ActionError(f"{field.name} cannot take the focus{where} what holds it first.", "not_editable")


async def write(action: Action, field: Field, text: str, *, append: bool, by_keys: bool) -> None:
    keys, is_editor = field.element.document.input.keys, field.state.kind == "editor"
    action.did()
    element = await _focus(action, field, select=not append)
    if append:
        await keys(stroke(key_named("End"), 2, ["moveToEndOfDocument"]))
    elif is_editor:  # An editor keeps its own selection, and may draw only part of its text.
        await keys(
            [
                each._replace(commands=["selectAll"]) if each.down and each.key.key == "a" else each
                for each in chord(f"{SHORTCUT}+a")
            ]
        )
    if not text:
        if not append:
            await keys(chord("Backspace"))
    elif by_keys:
        for character in text:
            await keys(typing(character))
            await action.ask(element.document.scripts.tick())
    elif not is_editor and not append:
        # A separator's key may take what it follows.
        is_one_edit = len(text) > 1 and text[-1].isalnum() and not field.state.keyed
        await keys(one_edit(text) if is_one_edit else typing(text))
    elif not (is_editor and "\n" in text and await element.scripts.paste(text)):
        await keys(composing(text) if is_editor else typing(text))
