"""Dates, times, colors and ranges: fields whose value is not what a person types."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ...page.settle.model import STEP
from ...text import quote
from ..keys import chord
from ..outcomes import FieldValue, ReadBack
from ..pointer import Spot, locate
from .popups import dismiss
from .sliders import is_number, step_to_text
from .widget import Check, Edit, Widget

_FORMATS = {
    "date": "a real date as YYYY-MM-DD",
    "time": "HH:MM in 24 hours",
    "month": "YYYY-MM",
    "week": "YYYY-Www, such as 2027-W05",
    "datetime-local": "YYYY-MM-DDTHH:MM",
    "color": "#rrggbb",
    "range": "a number",
}


class Picker(Widget):
    """A native one. What to type into it depends on the locale; its value does not."""

    uses_mouse = False

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "picked"

    async def type(self, edit: Edit) -> Check:
        action, state, value = self.action, self.before, edit.text.strip()
        await self.require_editable()
        if state.type == "range" and not is_number(value) and await self.element.scripts.value_text():
            return await step_to_text(self, value)
        action.before_input()
        if await action.ask(self.element.scripts.pick(value)) is False:
            bounds = {"from": state.min, "to": state.max, "in steps of": state.step}
            limits = "".join(f" {word} {bound}" for word, bound in bounds.items() if bound)
            raise _bad_value(self, value, _FORMATS[state.type] + limits)
        # A slider that the page draws over a hidden input commits its value only after a key or a drag.
        if state.type == "range" and not isinstance(await locate(action.view, self.element), Spot):
            for key in ("ArrowUp", "ArrowDown") if float(value) <= float(state.min or 0) else ("ArrowDown", "ArrowUp"):
                await action.settle(STEP)
                await self.element.document.input.keys(chord(key))
        return partial(self._verify, edit)

    def keeps_meaning(self, edit: Edit, after: State) -> bool:
        """The browser drops seconds of zero, and names no color."""
        if self.before.type == "range" or after.secret:
            return super().keeps_meaning(edit, after)
        wanted, held = (re.sub(r"\D", "", each).rstrip("0") for each in (self.wanted(edit), after.value))
        return self.before.type == "color" or wanted == held

    async def _verify(self, edit: Edit) -> ReadBack:
        return self.judge(edit, await self.read_back())


class DateSegments(Widget):
    """A field that the page builds from a year, a month and a day, or an hour and a minute, or both."""

    uses_mouse = False

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "segments"

    async def type(self, edit: Edit) -> Check:
        await self.require_editable()
        document, parts = self.element.document, await self.element.scripts.segments()
        form = "time" if "year" not in parts else "datetime-local" if "hour" in parts else "date"
        try:
            keys, wanted = keys_for(edit.text.strip(), list(parts))
        except ValueError:
            raise _bad_value(self, edit.text.strip(), _FORMATS[form]) from None
        self.action.before_input()
        document.scripts.watch_popups(False)
        for name, text in keys.items():
            self.action.leave_out(Element(document, parts[name]))
            if await Element(document, parts[name]).scripts.focus_on(False):
                for key in text:
                    await document.scripts.tick()
                    await document.input.keys(chord(key))
                await self.action.settle(STEP)
        return partial(self._verify, wanted)

    async def move_on(self, is_last: bool) -> None:
        """Some hand their value over only when the focus leaves them."""
        if focused := await self.action.ask(self.action.resolver.focused()):
            await focused.element.scripts.leave()
        await self.action.settle(STEP)
        await dismiss(self.action, self.element)

    async def _verify(self, wanted: str) -> ReadBack:
        if not (after := await self.read_back()):
            return ReadBack("gone")
        if after.value != wanted:
            raise ActionError(
                f"{self.name} did not keep the date: it holds {FieldValue.of(after)}. Type into each of its parts.",
                "not_kept",
            )
        return ReadBack("kept", FieldValue.of(after))


def _bad_value(field: Widget, value: str, form: str) -> ActionError:
    return ActionError(f"{field.name} does not accept {quote(value, 60)}. It takes {form}.", "bad_argument")


def keys_for(value: str, parts: Sequence[str]) -> tuple[dict[str, str], str]:
    """What to type into each of these parts, and the ISO value that they then make."""
    if "year" not in parts:
        value = f"2000-01-01T{value.zfill(5)}"
    if (":" in value) != ("hour" in parts):
        raise ValueError(value)
    when = datetime.fromisoformat(value)
    formats = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S"}
    keys = {name: when.strftime(code) for name, code in formats.items() if name in parts}
    day, time = ([keys[name] for name in list(formats)[at : at + 3] if name in keys] for at in (0, 3))
    if "period" in parts:
        keys |= {"hour": f"{when:%I}", "period": "a" if when.hour < 12 else "p"}
    return keys, "T".join(filter(None, ["-".join(day), ":".join(time)]))
