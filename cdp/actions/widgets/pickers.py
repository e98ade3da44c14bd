"""Dates, times, colors and ranges: fields whose value is not what a person types."""

from datetime import date

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ...page.settle.model import STEP
from ...text import quote
from ..action import Action
from ..fields import Field, shown
from ..keys import chord
from ..pointer import Spot, locate

_FORMATS = {
    "date": "a real date as YYYY-MM-DD",
    "time": "HH:MM in 24 hours",
    "month": "YYYY-MM",
    "week": "YYYY-Www, such as 2027-W05",
    "datetime-local": "YYYY-MM-DDTHH:MM",
    "color": "#rrggbb",
    "range": "a number",
}


async def pick(action: Action, field: Field, value: str) -> None:
    """What to type into these depends on the locale; their value does not."""
    state = field.state
    action.did()
    if await action.ask(field.element.scripts.pick(value)) is False:
        bounds = {"from": state.min, "to": state.max, "in steps of": state.step}
        limits = "".join(f" {word} {bound}" for word, bound in bounds.items() if bound)
        raise _refusal(field, value, _FORMATS[state.type] + limits)
    # A slider that the page draws over a hidden input commits its value only after a key or a drag.
    if state.type == "range" and not isinstance(await locate(action.view, field.element), Spot):
        keys = ("ArrowUp", "ArrowDown") if float(value) <= float(state.min or 0) else ("ArrowDown", "ArrowUp")
        for key in keys:
            await action.settle(STEP)
            await field.element.document.input.keys(chord(key))


async def type_date(action: Action, field: Field, value: str) -> None:
    """Into a field that the page builds from a year, a month and a day."""
    try:
        parts = date.fromisoformat(value).isoformat().split("-")
    except ValueError:
        raise _refusal(field, value, _FORMATS["date"]) from None
    document = field.element.document
    action.did()
    for segment, digits in zip(await field.element.scripts.segments(), parts, strict=True):
        if await Element(document, segment).scripts.focus_on(False):
            for digit in digits:
                await action.settle(STEP)
                await document.input.keys(chord(digit))


def date_outcome(field: Field, after: State, value: str) -> str:
    if after.value != date.fromisoformat(value).isoformat():
        raise ActionError(
            f"{field.name} did not keep the date: it holds {shown(after)}. Type into each of its parts.", "not_kept"
        )
    return shown(after)


def _refusal(field: Field, value: str, form: str) -> ActionError:
    return ActionError(f"{field.name} does not accept {quote(value, 60)}. It takes {form}.", "bad_argument")
