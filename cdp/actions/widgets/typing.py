"""Typing into a field, and telling what the page made of it."""

import re

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ...targets.words import has_words
from ..action import Action
from ..fields import Field, find_field, read_back, settle_and_read, shown, text_for
from ..keys import chord
from .entry import enter_text, fits_keys, needs_keys, write
from .meaning import essence, same_meaning
from .pickers import date_outcome


async def type_text(action: Action, target: str | None, text: str, *, append: bool, slowly: bool, submit: bool) -> None:
    field = await find_field(action, target)
    text = await text_for(action, field, text)
    action.unconfirmed = f"Typed into {field.name}."
    await enter_text(action, field, text, append=append, slowly=slowly)
    after = await settle_and_read(action, field, submit=submit)
    action.submits = submit
    told = await outcome(action, field, text, after, append=append, slowly=slowly)
    action.confirm(f"Typed into {field.name}: {told}")
    if submit:
        await _press_enter(action, field, Element(field.element.document, (after or field.state).id), text, append)


async def _press_enter(action: Action, field: Field, element: Element, text: str, append: bool) -> None:
    """The key goes down behind a guard, since the field's `change` handler runs only now."""
    document, (down, up) = element.document, chord("Enter")
    await element.scripts.guard_enter()
    action.did("Pressed Enter.")
    try:
        await document.input.keys([down])
        verdict = await action.ask(document.scripts.enter_verdict())
        if verdict and (after := await read_back(action, field)):
            if not _keeps_meaning(field.state, text, after, append):
                fate = (
                    "which was not submitted. If it will do, press Enter"
                    if verdict == "held"
                    else "so check what the page took"
                )
                raise ActionError(f"{field.name} then changed the text to {shown(after)}, {fate}.", "not_kept")
            action.lines.append(f"The page rewrote it as {shown(after)}.")
            await document.scripts.release_enter()
    finally:
        await action.ask(document.input.keys([up]))
    if verdict == "held":
        await document.input.keys(chord("Enter"))


def _keeps_meaning(before: State, text: str, after: State, append: bool) -> bool:
    """Whether what the field holds may be submitted for what was typed. Of a secret we know only the length."""
    if after.secret:
        return after.length >= before.length * append + len(text.strip())
    wanted = before.value * append + text
    if before.kind == "editor":  # It turns marks into formatting, and numbers its lists.
        return len(essence(after.value)) >= len(essence(wanted))
    if before.kind == "picked" and before.type != "range":  # The browser drops seconds of zero, and names no color.
        digits = [re.sub(r"\D", "", each).rstrip("0") for each in (wanted, after.value)]
        return before.type == "color" or digits[0] == digits[1]
    is_completed = before.chooses and any(map(str.isalpha, wanted)) and has_words(after.value, wanted.strip())
    return is_completed or same_meaning(wanted, after.value, after.decimal_mark)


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
    by_keys = slowly or needs_keys(before, text)

    async def was_taken(part: str) -> bool:
        """Then typing it again would enter it twice."""
        if before.chooses and not await action.ask(field.element.scripts.has_tag(text.strip(" ,;"))):
            return False
        return bool(part and await action.ask(field.element.document.scripts.has_added(part)))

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
                f"{field.name} is empty: the focus moved to {action.name(focused)}. Check what that holds.", "not_kept"
            )
    if after and after.id == before.id and not append:  # It may need a second try.
        may_use_keys = not by_keys and not before.chooses and fits_keys(before, text)
        is_masked = may_use_keys and (is_short(after) or _has_key_first(after, text))  # By what only knows keys.
        if (is_masked and not await was_taken(text[-1])) or _kept_old_text(before, text, after):
            await write(action, field, text, append=False, by_keys=(by_keys := by_keys or is_masked))
            after = await settle_and_read(action, field, submit=action.submits)
    if not after:
        return "the field has since left the page"
    wanted = before.value * append + text
    if "".join(after.value.split()) == "".join(wanted.split()) or (
        after.secret and after.length == before.length * append + len(text)
    ):
        return shown(after)
    unchanged = (after.value, after.length) == (before.value, before.length)
    if (unchanged and essence(after.value) != essence(wanted)) or (text and not after.value):
        advice = "Check what it accepts" + ", or type slowly" * (not by_keys)
        advice = "Choose with browser_select_option" if before.chooses else advice
        raise ActionError(f"{field.name} did not keep the text: it holds {shown(after)}. {advice}.", "not_kept")
    if action.submits and not _keeps_meaning(before, text, after, append):
        verb = "kept only" if after.length < len(wanted) else "changed the text to"
        raise ActionError(
            f"{field.name} {verb} {shown(after)}, which was not submitted. If it will do, press Enter.", "not_kept"
        )
    return f"{shown(after)} (the page changed what was typed)"


def _has_key_first(state: State, text: str) -> bool:
    """The page entered the last key itself, and then the text arrived. Of a secret we know only the length."""
    if not text[-1:].isalnum():
        return False
    return state.length == len(text) + 1 if state.secret else essence(state.value) == essence(text[-1] + text)


def _kept_old_text(before: State, text: str, after: State) -> bool:
    """The page dropped the selection, some time after the field got the focus."""
    if after.secret:
        return bool(before.length and text) and after.length == before.length + len(text)
    old, new = essence(before.value), essence(text)
    return before.kind == "text" and bool(old and new) and sorted(essence(after.value)) == sorted(old + new)
