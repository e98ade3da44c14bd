"""Dates, times, colors and ranges: fields whose value is not what a person types."""

import re
from datetime import date
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ...page.settle.model import STEP
from ...text import quote
from ..keys import chord
from ..outcomes import FieldValue, ReadBack
from ..pointer import Spot, locate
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
    """A field that the page builds from a year, a month and a day."""

    uses_mouse = False

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "segments"

    async def type(self, edit: Edit) -> Check:
        await self.require_editable()
        try:
            wanted = date.fromisoformat(edit.text.strip()).isoformat()
        except ValueError:
            raise _bad_value(self, edit.text.strip(), _FORMATS["date"]) from None
        document = self.element.document
        self.action.before_input()
        for segment, digits in zip(await self.element.scripts.segments(), wanted.split("-"), strict=True):
            if await Element(document, segment).scripts.focus_on(False):
                for digit in digits:
                    await self.action.settle(STEP)
                    await document.input.keys(chord(digit))
        return partial(self._verify, wanted)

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
