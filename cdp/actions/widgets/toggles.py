"""Checkboxes, radio buttons and switches."""

from ...errors import ActionError
from ...injected.records import State
from ...text import quote
from ..action import Action
from ..fields import Field
from ..pointer import Click, press

_YES, _NO = ("true", "on", "yes", "checked", "1"), ("false", "off", "no", "unchecked", "0", "")


def wanted_state(field: Field, value: str) -> bool:
    word = value.strip().lower()
    if word not in _YES + _NO:
        raise ActionError(f"{field.name} takes true or false, not {quote(value, 40)}.", "bad_argument")
    if field.state.kind == "radio" and word in _NO and field.state.checked:
        raise ActionError(f"{field.name} cannot be unchecked. Check another of its group.", "bad_argument")
    return word in _YES


def is_set(state: State, wanted: bool) -> bool:
    return state.checked == wanted and not state.mixed


async def toggle(action: Action, field: Field, wanted: bool) -> None:
    async def click() -> None:
        await action.persist(lambda: press(action, field.found, Click()))

    if not is_set(field.state, wanted):
        await click()
    if field.state.mixed:  # Pages differ on where a click takes it from there.
        await action.settle()
        if (now := await action.ask(field.element.scripts.field_state())) and not is_set(now, wanted):
            await click()
