"""Pressing a key."""

from msgspec.structs import replace

from ..errors import ActionError
from ..page.settle.model import DEBOUNCE, EFFECT
from .action import Action
from .keys import chord, typed_by
from .outcomes import Pressed
from .selection import tell_selection
from .terminal import tell_screen


async def press_key(action: Action, combination: str, target: str | None) -> None:
    events = chord(combination)
    if target is None:
        found = await action.resolver.focused()
        await action.enter(found.element.document if found else action.tab.main, found.element.id if found else 0)
    else:
        found = await action.persist(lambda: action.find(target))
        if not await found.element.scripts.focus_on(False) and found.description.facts.tag not in ("body", "html"):
            raise ActionError(
                f"{action.name(found)} cannot take the focus. Click it, then press without a target.", "not_editable"
            )
    element = action.name(found) if found else None
    pressed = Pressed(None if element and element.secret and typed_by(combination) else combination, element)
    action.record(pressed)
    action.before_input()
    await (found.element.document if found else action.tab.main).input.keys(events)
    edits = len(combination) == 1 or combination.lower() in ("backspace", "delete")
    await action.settle(DEBOUNCE if edits else EFFECT, last=True)
    now = await action.ask(action.resolver.focused())
    if now and not (found and found.element == now.element):
        action.amend(replace(pressed, focus=action.name(now)))
    elif found and found.description.is_terminal:
        await tell_screen(action, found.element, awaits_prompt=combination.lower() in ("enter", "return"))
    elif now and now.description.facts.value is not None and "+" in combination[:-1]:  # It may select or format.
        await tell_selection(action, now.element.document)
