"""An ARIA slider, set with the arrow keys, as its pattern requires it to allow."""

import math
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.settle.model import DEBOUNCE
from ...text import quote
from ..keys import chord
from ..outcomes import FieldValue, ReadBack
from .widget import Check, Edit, Widget

# To increase and to decrease. Some sliders are upright, or run from right to left.
_ARROWS = (("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown"), ("ArrowLeft", "ArrowRight"))
_AT_ONCE = 100


class Slider(Widget):
    uses_mouse = False
    instead_of_typing = "fill"

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "slider"

    async def fill(self, edit: Edit) -> Check:
        goal, now = self.goal(edit.text), _number(self.before.now)
        await self.element.scripts.focus_on(False)
        self.action.before_input()
        for up, down in _ARROWS:
            times, seen = 1, set()
            while now != goal and now not in seen and not self.action.deadline.passed:
                seen.add(before := now)
                await self.element.document.input.keys(chord(up if now < goal else down) * times)
                if (now := await self._position()) == before:
                    await self.action.settle(DEBOUNCE)
                    now = await self._position()
                step = (now - before) / times
                if not step * (goal - before) > 0:
                    break
                times = max(1, min(_AT_ONCE, int(abs((goal - now) / step))))
            else:
                break
        if now != goal:
            raise ActionError(f"{self.name} stopped at {now:g}, and cannot be set to {goal:g}.", "not_kept")
        return partial(self._verify, goal)

    def goal(self, value: str) -> float:
        goal, low, high = map(_number, (value, self.before.min, self.before.max))
        if math.isnan(goal):
            raise ActionError(f"{self.name} takes a number, not {quote(value, 40)}.", "bad_argument")
        if math.isnan(_number(self.before.now)):
            raise ActionError(f"{self.name} does not tell its value.", "unsupported", "drag_or_press")
        if goal < low or goal > high:
            raise ActionError(f"{self.name} goes from {low:g} to {high:g}.", "bad_argument")
        return goal

    async def _position(self) -> float:
        await self.element.document.scripts.tick()
        return _number((await self.element.scripts.field_state()).now)

    async def _verify(self, goal: float) -> ReadBack:
        if not (after := await self.read_back()):
            return ReadBack("gone")
        if _number(after.now) != goal:
            raise ActionError(f"{self.name} did not keep {goal:g}: it holds {FieldValue.of(after)}.", "not_kept")
        return ReadBack("kept", FieldValue.of(after))


def _number(text: str) -> float:
    """Rounded, since steps of 0.1 do not add up exactly. NaN if it is none."""
    try:
        return round(float(text), 9)
    except ValueError:
        return math.nan
