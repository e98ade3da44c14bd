"""Working in what a field has opened, and closing it."""

from datetime import date

from ...errors import ActionError, NotYet
from ...page.document import Element
from ...page.geometry import Point, hops
from ...page.settle.model import DEBOUNCE, STEP
from ..action import Action
from ..keys import chord
from ..pointer import PLAIN, Spot, press
from .select import Select
from .widget import Widget

_MAX_TURNS = 1500  # Over a century, month by month.


async def click_part(action: Action, part: Element) -> None:
    async def attempt() -> None:
        await press(action, await action.resolver.found(part))

    await action.persist(attempt)
    await action.settle(STEP)


async def press_key(action: Action, element: Element, key: str) -> None:
    action.before_input()
    await element.document.input.keys(chord(key))
    await action.settle(STEP)


async def dismiss(action: Action, field: Element) -> None:
    """Close what a field has left open. A click beside it comes first: Escape may undo the choice."""
    popup = await action.ask(field.scripts.popup_of())
    if popup and not popup.modal and (point := await field.scripts.bare_ground()):
        action.before_input()
        await PLAIN.send(action, Spot(field.document, Point(*point), await hops(action.tab, field.document)))
        await action.settle(STEP)
        popup = await action.ask(field.scripts.popup_of())
    # Without a popup of its own to take it, Escape would close the dialog around the field.
    if popup and (popup.modal or (await field.scripts.field_state()).expanded):
        await press_key(action, field, "Escape")


async def pick_day(field: Widget, day: date) -> bool:
    """Turn the open calendar to a day, and click it. False if there is no calendar."""
    action, scripts = field.action, field.element.scripts
    months: set[int] = set()

    async def take_step() -> str | None:
        if not (step := await scripts.calendar_step((day.year, day.month, day.day))):
            return None
        if step.kind == "disabled" or len(months) > _MAX_TURNS:
            raise ActionError(f"The calendar of {field.name} does not offer {day}. Choose another day.", "disabled")
        if step.shown in months:
            raise NotYet(f"The calendar of {field.name} does not turn to {day}. Click it, and look.", "not_kept")
        found = await action.resolver.found(Element(field.element.document, step.id))
        if step.kind == "year":
            await Select(action, found, await found.element.scripts.field_state()).choose([str(day.year)])
        else:
            await press(action, found)
        months.add(step.shown)
        return step.kind

    while kind := await action.persist(take_step):
        action.deadline.renew()
        await action.settle(DEBOUNCE if kind == "day" else STEP)
        if kind == "day":
            return True
    return False
