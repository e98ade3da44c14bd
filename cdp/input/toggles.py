"""Checkboxes, switches and sliders."""

from ..errors import ActionError
from ..text import quote
from .action import Action
from .fields import Field, State
from .keyboard import send_keys
from .keys import chord
from .pointer import Click, press

_YES, _NO = ("true", "on", "yes", "checked", "1"), ("false", "off", "no", "unchecked", "0", "")
_SLIDER_STEPS = 1000


def wanted_state(field: Field, value: str) -> bool:
    word = value.strip().lower()
    if word not in _YES + _NO:
        raise ActionError(f"{field.name} takes true or false, not {quote(value, 40)}.")
    if field.state.kind == "radio" and word in _NO and field.state.checked:
        raise ActionError(f"{field.name} cannot be unchecked. Check another of its group.")
    return word in _YES


async def toggle(action: Action, field: Field, wanted: bool) -> None:
    if field.state.checked != wanted:
        await action.persist(lambda: press(action, field.found, Click()))


async def slide(action: Action, field: Field, value: str) -> None:
    """Step an ARIA slider with the arrow keys, as its pattern requires it to allow."""
    element = field.element
    try:
        goal = float(value)
    except ValueError:
        raise ActionError(f"{field.name} takes a number, not {quote(value, 40)}.") from None
    await element.run("focus", False)
    action.did()
    now = float((await element.call(State, "field")).now or 0)
    seen: set[float] = set()
    while now != goal and now not in seen and len(seen) < _SLIDER_STEPS:
        seen.add(now)
        await send_keys(element.document.session, chord("ArrowRight" if now < goal else "ArrowLeft"))
        await element.document.run("tick")
        now = float((await element.call(State, "field")).now or 0)
    if now != goal:
        raise ActionError(f"{field.name} stopped at {now:g}, and cannot be set to {goal:g}.")
