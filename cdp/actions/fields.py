"""Finding a field's widget, and typing or choosing in it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import ActionError, NotYet
from ..injected.records import State
from ..page.document import Element
from ..page.settle.model import DEBOUNCE, SUBMIT
from ..targets.resolver import Found
from .action import Action
from .keys import chord
from .outcomes import FieldValue, Pressed, Selected, Typed
from .pointer import Located, Spot, locate, obstruction
from .widgets.kinds import widget_for
from .widgets.popups import click_part
from .widgets.widget import Edit, Widget


async def find_field(action: Action, target: str | None, *, hidden: bool = False, reveal: bool = False) -> Widget:
    """The field that a target stands for, or the focused one, once it is enabled and within reach.

    With `reveal`, the tab or the closed section that holds it is opened.
    """
    opened: set[Element] = set()

    async def look(element: Element) -> tuple[Element, State, Located]:
        document = element.document
        _, state, located = await asyncio.gather(
            action.enter(document, element.id), element.scripts.field_state(), locate(action.view, element)
        )
        own = Element(document, state.id)
        if state.type in ("iframe", "frame") and (inner := await action.tab.content(own)):  # Editors often fill one.
            return await look(Element(inner, 0))
        return own, state, located if own == element else await locate(action.view, own)

    async def examine(target: str) -> tuple[Found, tuple[Element, State, Located]]:
        try:
            return await action.resolver.examine(target, look, "field", hidden)
        except NotYet:
            if not reveal or not (revealer := await _revealer(action, target)) or revealer in opened:
                raise
        opened.add(revealer)
        await action.enter(revealer.document, revealer.id)
        await click_part(action, revealer)
        return await examine(target)

    async def attempt() -> Widget:
        if target is not None:
            found, (own, state, located) = await examine(target)
        elif focused := await action.resolver.focused():
            found, (own, state, located) = focused, await look(focused.element)
        else:
            raise ActionError("No field has the focus. Give a target.", "not_found")
        if own != found.element:
            found = replace(await action.resolver.found(own), replaces=found.replaces, row=found.row)
        field = widget_for(state)(action, found, state)
        if state.disabled:
            action.end_edit(own)
            raise NotYet(f"{field.name} is disabled. Do what the page asks for first.", "disabled")
        # A floating label may lie over a field, and editors keep theirs tiny. An overlay may not.
        matters = not field.uses_mouse and not state.readonly
        if matters and not isinstance(located, Spot) and (located[0].overlay or located[0].problem == "gone"):
            raise await obstruction(action.view, str(field.name), *located)
        return field

    return await action.persist(attempt)


async def _revealer(action: Action, target: str) -> Element | None:
    with suppress(ActionError):
        field = (await action.resolver.one(target, "field", hidden=True)).element
        if revealer := await field.scripts.revealer_of():
            return Element(field.document, revealer)
    return None


async def select_option(action: Action, target: str, values: Sequence[str]) -> None:
    field = await find_field(action, target, hidden=True)
    with action.recording(Selected(field.name)):
        check = await field.choose(values)
        await action.settle(last=True)
        action.amend(Selected(field.name, await check()))


async def type_text(action: Action, target: str | None, edit: Edit) -> None:
    field = await find_field(action, target)
    if edit.replace is not None and not field.edits_in_place:
        raise ActionError(f"{field.name} has no text of which a part could be replaced.", "not_editable")
    edit = await field.with_secrets(edit)
    with action.recording(Typed(field.name)):
        check = await field.type(edit)
        await field.settle(SUBMIT if edit.submit else DEBOUNCE, last=not edit.submit)
        action.amend(Typed(field.name, await check()))
    if edit.submit:
        action.expect_submission()
        await _press_enter(action, field, edit)
    await field.tell_effect(edit)


async def _press_enter(action: Action, field: Widget, edit: Edit) -> None:
    """The key goes down behind a guard, since the field's `change` handler runs only now."""
    document, (down, up) = field.element.document, chord("Enter")
    await field.latest.scripts.guard_enter()
    action.record(Pressed("Enter"))
    action.before_input()
    try:
        await document.input.keys([down])
        verdict = await action.ask(document.scripts.enter_verdict())
        if verdict and (after := await field.read_back()):
            if not field.keeps_meaning(edit, after):
                is_held = verdict == "held"
                fate = (
                    "which was not submitted. If it will do, press Enter" if is_held else "so check what the page took"
                )
                raise ActionError(f"{field.name} then changed the text to {FieldValue.of(after)}, {fate}.", "not_kept")
            action.amend(Pressed("Enter", rewritten=FieldValue.of(after)))
            await document.scripts.release_enter()
    finally:
        await action.ask(document.input.keys([up]))
    if verdict == "held":
        await document.input.keys(chord("Enter"))
