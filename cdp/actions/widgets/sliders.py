"""An ARIA slider or spin button, set with the arrow keys, as its pattern requires it to allow."""

import math
from collections.abc import Sequence
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.settle.model import DEBOUNCE
from ...text import quote
from ..keys import chord
from ..outcomes import FieldValue, ReadBack
from .options import is_same, require_one
from .popups import press_key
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

    async def choose(self, values: Sequence[str]) -> Check:
        require_one(self.name, values)
        return await self.fill(Edit(values[0]))

    async def fill(self, edit: Edit) -> Check:
        if not is_number(edit.text) and await self.element.scripts.value_text():
            return await step_to_text(self, edit.text)
        await self.element.scripts.focus_on(False)
        self.action.before_input()
        if not self.before.now and self.found.description.role == "spinbutton":  # It is empty until its first step.
            await press_key(self.action, self.element, "ArrowUp")
            self.before = await self.element.scripts.field_state()
        goal, now = self.goal(edit.text), _number(self.before.now)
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


async def step_to_text(slider: Widget, wanted: str) -> Check:
    """For a slider whose positions have names. It goes up to its end, then down, and back if none is that."""
    scripts = slider.element.scripts
    await scripts.focus_on(False)
    passed = [await scripts.value_text()]

    async def go_to(goal: str, key: str) -> bool:
        while not is_same(now := await scripts.value_text(), goal) and not slider.action.deadline.passed:
            await press_key(slider.action, slider.element, key)
            if (after := await scripts.value_text()) == now:
                break
            passed.append(after)
        return is_same(await scripts.value_text(), goal)

    async def check() -> ReadBack:
        if (now := await slider.action.ask(scripts.value_text())) and not is_same(now, wanted):
            raise ActionError(f"{slider.name} did not keep {quote(wanted)}: it is at {quote(now)}.", "not_kept")
        return ReadBack("chosen", options=[now]) if now else ReadBack("gone")

    if await go_to(wanted, "ArrowRight") or await go_to(wanted, "ArrowLeft"):
        return check
    await go_to(passed[0], "ArrowRight")
    names = ", ".join(quote(each, 30) for each in list(dict.fromkeys(passed))[:10])
    raise ActionError(
        f"{slider.name} has no position {quote(wanted, 40)}. It takes a number, or: {names}", "bad_argument"
    )


def is_number(text: str) -> bool:
    return not math.isnan(_number(text))


def _number(text: str) -> float:
    """Rounded, since steps of 0.1 do not add up exactly. NaN if it is none."""
    try:
        return round(float(text), 9)
    except ValueError:
        return math.nan
