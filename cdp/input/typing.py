"""Putting text into inputs, editors and pickers."""

import re

from ..errors import ActionError
from ..page.document import Element
from .action import Action
from .fields import Field, State, find_field, settle_and_read, shown
from .keyboard import insert, send_keys
from .keys import SHORTCUT, chord, key_named, stroke
from .pickers import date_outcome, pick, type_date

_INSTEAD = {
    "select": "browser_select_option",
    "listbox": "browser_select_option",
    "file": "browser_upload_file",
    "slider": "browser_fill_form",
}
_BY_KEYS_LIMIT = 100


async def type_text(action: Action, target: str | None, text: str, *, append: bool, slowly: bool, submit: bool) -> None:
    field = await find_field(action, target, focus=not append and "\n" not in text)
    text = action.fill_in(field.element.document, field.state.secret, text)
    action.unconfirmed = f"Typed into {field.name}."
    await enter_text(action, field, text, append=append, slowly=slowly)
    after = await settle_and_read(action, field, submit=submit)
    action.submits = submit
    told = await outcome(action, field, text, after, append=append, slowly=slowly)
    action.confirm(f"Typed into {field.name}: {told}")
    if submit:
        action.did("Pressed Enter.")
        await send_keys(field.element.document.session, chord("Enter"))


async def enter_text(action: Action, field: Field, text: str, *, append: bool = False, slowly: bool = False) -> None:
    """Settle afterwards: the last keys may still be on their way."""
    state = field.state
    text = text.replace("\r\n", "\n")
    if state.kind not in ("text", "editor", "picked", "segments"):
        raise ActionError(f"{field.name} takes no text. Use {_INSTEAD.get(state.kind, 'browser_click')}.")
    if state.readonly and not await field.element.run("unlock"):
        raise ActionError(f"{field.name} is readonly. If it opens a picker, click it and choose there.")
    if state.kind == "picked":
        return await pick(action, field, text.strip())
    if state.kind == "segments":
        return await type_date(action, field, text.strip())
    if "\n" in text and state.kind == "text" and state.type != "textarea":
        raise ActionError(f"{field.name} holds one line, and the text has a line break. To press Enter, set submit.")
    if state.type == "number" and text and not append and not _is_number(text):
        raise ActionError(f"{field.name} takes a number, such as 12.5.")
    limit = int(state.maxlength) if state.maxlength.isdigit() else None
    if limit and limit > 1 and len(text) + state.length * append > limit:
        raise ActionError(f"{field.name} takes {limit} characters at most. Shorten the text.")
    await _replace(action, field, text, append=append, by_keys=slowly or _needs_keys(state, text))


def _fits_keys(state: State, text: str) -> bool:
    return state.kind == "text" and len(text) <= _BY_KEYS_LIMIT and text.isprintable()


def _needs_keys(state: State, text: str) -> bool:
    """A box for one character is part of a code, and passes the focus on after each key."""
    return state.maxlength == "1" or (state.keyed and _fits_keys(state, text))


async def outcome(
    action: Action,
    field: Field,
    text: str,
    after: State | None,
    *,
    append: bool = False,
    slowly: bool = False,
    has_focus: bool = True,
) -> str:
    """What the field holds now. Raises if the page would not have the edit, or not all of one to be submitted."""
    before = field.state
    if after and before.kind == "segments":
        return date_outcome(field, after, text.strip())
    by_keys = slowly or _needs_keys(before, text)

    async def was_taken(part: str) -> bool:
        """Then typing it again would enter it twice."""
        if before.chooses and not await action.ask(field.element.run("hasTag", text.strip(" ,;"))):
            return False
        return bool(part and await action.ask(field.element.document.run("hasAdded", part)))

    def is_short(state: State | None) -> bool:
        return bool(state and before.maxlength != "1" and state.length < sum(map(str.isalnum, text)))

    if after and text and (is_short(after) or (not after.length and before.maxlength != "1")):
        word = "".join(re.findall(r"\w+", text)[:1])
        if word not in after.value and not after.secret and await was_taken(word):
            if before.kind == "editor" and not after.length:
                return "the editor took the text, and draws it beside its input"
            rest = f"left {shown(after)} in" if after.length else "emptied"
            return f"the page took the text and {rest} the field"
        focused = None if after.length or not has_focus else await action.ask(action.resolver.focused())
        if focused and focused.element != Element(field.element.document, after.id):
            raise ActionError(
                f"{field.name} is empty: the focus moved to {action.name(focused)}. Check what that holds."
            )
    if after and after.id == before.id and not append:  # It may need a second try.
        may_use_keys = not by_keys and not before.chooses and _fits_keys(before, text)
        is_masked = may_use_keys and (is_short(after) or _has_key_first(after, text))  # By what only knows keys.
        if (is_masked and not await was_taken(text[-1])) or _kept_old_text(before, text, after):
            await _replace(action, field, text, append=False, by_keys=(by_keys := by_keys or is_masked))
            after = await settle_and_read(action, field)
    if not after:
        return "the field has since left the page"
    wanted = before.value * append + text
    if "".join(after.value.split()) == "".join(wanted.split()) or (
        after.secret and after.length == before.length * append + len(text)
    ):
        return shown(after)
    unchanged = (after.value, after.length) == (before.value, before.length)
    if (unchanged and _essence(after.value) != _essence(wanted)) or (text and not after.value):
        advice = "Check what it accepts" + ", or type slowly" * (not by_keys)
        advice = "Choose with browser_select_option" if before.chooses else advice
        raise ActionError(f"{field.name} did not keep the text: it holds {shown(after)}. {advice}.")
    if action.submits and (is_short(after) if after.secret else len(_essence(after.value)) < len(_essence(wanted))):
        raise ActionError(
            f"{field.name} kept only {shown(after)}, which was not submitted. If it will do, press Enter."
        )
    return f"{shown(after)} (the page changed what was typed)"


def _has_key_first(state: State, text: str) -> bool:
    """The page entered the last key itself, and then the text arrived. Of a secret we know only the length."""
    if not text[-1:].isalnum():
        return False
    return state.length == len(text) + 1 if state.secret else _essence(state.value) == _essence(text[-1] + text)


def _kept_old_text(before: State, text: str, after: State) -> bool:
    """The page dropped the selection, some time after the field got the focus."""
    if after.secret:
        return bool(before.length and text) and after.length == before.length + len(text)
    old, new = _essence(before.value), _essence(text)
    return before.kind == "text" and bool(old and new) and sorted(_essence(after.value)) == sorted(old + new)


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _is_number(text: str) -> bool:
    try:
        return "_" not in text and abs(float(text)) < float("inf")
    except ValueError:
        return False


async def _focus(action: Action, field: Field, *, select: bool) -> Element:
    """The page may rebuild the field as the focus moves. Gives the element that has it."""
    if await field.element.run("focus", select):
        return field.element
    if (heir := await action.resolver.heir(field.found)) and await heir.element.run("focus", select):
        return heir.element
    holder = await action.resolver.focused()
    where = f", which is on {action.name(holder)}. Type there, or open" if holder else ". Open"
    raise ActionError(f"{field.name} cannot take the focus{where} what holds it first.")


async def _replace(action: Action, field: Field, text: str, *, append: bool, by_keys: bool) -> None:
    element, is_editor = field.element, field.state.kind == "editor"
    session = element.document.session
    is_selected = action.selected == element
    action.did()
    if not is_selected:
        element = await _focus(action, field, select=not append)
    if append:
        await send_keys(session, stroke(key_named("End"), 2, ["moveToEndOfDocument"]))
    elif is_editor:  # An editor keeps its own selection, and may draw only part of its text.
        select_all = [
            event | {"commands": ["selectAll"]} if event["key"] == "a" else event for event in chord(f"{SHORTCUT}+a")
        ]
        await send_keys(session, select_all)
    if not text:
        if not append:
            await send_keys(session, chord("Backspace"))
    elif by_keys:
        for character in text:
            await insert(session, character)
            await action.ask(element.document.run("tick"))
    elif not is_editor and not append:
        # One edit spares the page a search for the text without its end. A separator's key may take what it follows.
        is_one_edit = len(text) > 1 and text[-1].isalnum() and not field.state.keyed
        action.keys = insert(session, text, "held" if is_one_edit else "pressed")
    elif not (is_editor and "\n" in text and await element.run("paste", text)):
        # Enter would send a chat message or indent code, and a last key would close a bracket.
        await insert(session, text, "released" if is_editor else "pressed")
