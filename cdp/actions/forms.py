"""Filling several fields of any kind in one action."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from ..errors import ActionError, TabwireError, UsageError
from ..page.document import Element
from ..page.settle.model import DEBOUNCE, EFFECT, STEP, SUBMIT
from ..text import quote
from .action import Action
from .fields import Field, find_field, read_back, shown, text_for
from .keys import chord
from .pointer import Click, press
from .widgets.choices import choice_outcome, choose
from .widgets.entry import enter_text
from .widgets.listbox import Listbox
from .widgets.sliders import slide
from .widgets.toggles import is_set, toggle, wanted_state
from .widgets.typing import outcome

Check = Callable[[], Awaitable[str]]


async def fill_form(action: Action, entries: Sequence[tuple[str, str]], submit: bool) -> None:
    """A field that fails does not stop the others, but it does stop the submission."""
    filled: list[tuple[int, Field, Check]] = []
    lines = action.lines
    lines += [f"- {quote(target, 60)}: not reached" for target, _ in entries]

    failed: set[int] = set()

    def fail(at: int, error: TabwireError) -> None:
        failed.add(at)
        action.failure = action.failure or error.code
        lines[at] = f"- {quote(entries[at][0], 60)} FAILED: {error}"

    for at, (target, value) in enumerate(entries):
        try:
            field = await find_field(action, target)
            lines[at] = f"- {field.name}: filled"
            filled.append((at, field, await _fill(action, field, value, at == len(entries) - 1)))
            await action.settle(
                EFFECT if field.state.kind == "select" else STEP
            )  # The next field may depend on this one.
            if at < len(entries) - 1 and field.state.kind in ("text", "editor"):
                await action.ask(field.element.scripts.leave())  # Only then does it tell the page of a change.
                await action.settle(STEP)
        except (ActionError, UsageError) as error:
            fail(at, error)
        except (
            TabwireError
        ) as error:  # A dialog or the page's end. It is the last field's effect, or it cuts the form short.
            if at < len(entries) - 1:
                action.failure = action.failure or error.code
            raise
    if submit and filled:  # Leaving the last field may change its value, and submitting would leave it.
        action.submits = True
        await action.ask(filled[-1][1].element.scripts.leave())
    await action.settle(
        SUBMIT if submit else DEBOUNCE
    )  # A page may take the values into its own model only after a pause.
    # Read back last: a later field may have reset an earlier one.
    latest = {field.element: (at, field, check) for at, field, check in filled}
    for at, field, check in latest.values():
        try:
            lines[at] = f"- {field.name}: {await check()}"
        except ActionError as error:
            fail(at, error)
    failures = len(failed)
    summary = f"Filled {len(entries) - failures} of {len(entries)} fields"
    lines.insert(0, summary + (", so the form was not submitted:" if submit and failures else ":"))
    if submit and filled and not failures:
        await _submit(action, filled[-1][1])


async def _fill(action: Action, field: Field, value: str, is_last: bool) -> Check:
    value = await text_for(action, field, value)
    match field.state.kind:
        case "toggle" | "radio":
            await toggle(action, field, wanted := wanted_state(field, value))
            return partial(_state_outcome, action, field, wanted)
        case "slider":
            await slide(action, field, value)
            return partial(_state_outcome, action, field, False)
    only_chooses = field.state.kind in ("select", "listbox", "radios") or (field.state.chooses and field.state.readonly)
    if only_chooses or await _typing_falls_short(action, field, value, is_last):
        return partial(choice_outcome, action, field, await choose(action, field, [value]))
    return partial(_text_outcome, action, field, value, is_last)


async def _typing_falls_short(action: Action, field: Field, value: str, is_last: bool) -> bool | None:
    """Type the value. True if the field wants it chosen as well."""
    await enter_text(action, field, value)
    if not (field.state.chooses and value):
        return False
    return await action.ask(Listbox(action, field).insists(value, may_stay=is_last))


async def _text_outcome(action: Action, field: Field, value: str, is_last: bool) -> str:
    return await outcome(action, field, value, await read_back(action, field), has_focus=is_last)


async def _state_outcome(action: Action, field: Field, checked: bool) -> str:
    after = await read_back(action, field)
    if after and not is_set(after, checked):  # A switch may flip only after a moment.
        await action.settle(DEBOUNCE)
        after = await read_back(action, field)
    if not after:
        return "the field has since left the page"
    if not is_set(after, checked):
        raise ActionError(f"{field.name} is still {shown(after)} after a click.", "not_kept")
    return shown(after)


async def _submit(action: Action, last: Field) -> None:
    document = last.element.document

    async def attempt() -> None:
        buttons = [Element(document, each) for each in await last.element.scripts.submitters()]
        if len(buttons) > 1:
            lines = await action.resolver.listing(buttons)
            raise ActionError(
                "\n".join(["Not submitted: the form has several submit buttons. Click one:", *lines]), "ambiguous"
            )
        if buttons:
            found = await action.resolver.found(buttons[0])
            await press(action, found, Click(), line=f"Clicked {action.name(found)}.")
        elif last.state.kind == "text" and last.state.type != "textarea" and await last.element.scripts.focus_on(False):
            action.did("Pressed Enter.")
            await document.input.keys(chord("Enter"))
        else:
            raise ActionError(
                "Not submitted: these fields have no submit button of their own. Click the page's.", "not_found"
            )

    await action.persist(attempt)
