"""Setting an ARIA slider with the arrow keys, as its pattern requires it to allow."""

import math

from ...errors import ActionError
from ...page.settle.model import DEBOUNCE
from ...text import quote
from ..action import Action
from ..fields import Field
from ..keys import chord

# To increase and to decrease. Some sliders are upright, or run from right to left.
_ARROWS = (("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown"), ("ArrowLeft", "ArrowRight"))
_AT_ONCE = 100


async def slide(action: Action, field: Field, value: str) -> None:
    state, element = field.state, field.element
    goal, now = _number(value), _number(state.now)
    if math.isnan(goal):
        raise ActionError(f"{field.name} takes a number, not {quote(value, 40)}.", "bad_argument")
    if math.isnan(now):
        raise ActionError(
            f"{field.name} does not tell its value. Move it with browser_drag or browser_press_key.", "unsupported"
        )
    if goal < _number(state.min) or goal > _number(state.max):
        raise ActionError(f"{field.name} goes from {_number(state.min):g} to {_number(state.max):g}.", "bad_argument")

    async def read() -> float:
        await element.document.scripts.tick()
        return _number((await element.scripts.field_state()).now)

    await element.scripts.focus_on(False)
    action.did()
    for up, down in _ARROWS:
        times, seen = 1, set()
        while now != goal and now not in seen and not action.deadline.passed:
            seen.add(before := now)
            await element.document.input.keys(chord(up if now < goal else down) * times)
            if (now := await read()) == before:
                await action.settle(DEBOUNCE)
                now = await read()
            step = (now - before) / times
            if not step * (goal - before) > 0:
                break
            times = max(1, min(_AT_ONCE, int(abs((goal - now) / step))))
        else:
            break
    if now != goal:
        raise ActionError(f"{field.name} stopped at {now:g}, and cannot be set to {goal:g}.", "not_kept")


def _number(text: str) -> float:
    """Rounded, since steps of 0.1 do not add up exactly. NaN if it is none."""
    try:
        return round(float(text), 9)
    except ValueError:
        return math.nan
