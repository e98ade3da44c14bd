"""Choosing: native selects, ARIA listboxes, radio groups, checkboxes and sliders."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import msgspec

from ..errors import ActionError, NotYet
from ..page.document import Element
from ..text import one_line, quote
from .action import Action
from .fields import Field, State, find_field, read_back, shown
from .keyboard import send_keys
from .keys import chord
from .pointer import Click, press
from .typing import enter_text

_YES, _NO = ("true", "on", "yes", "checked", "1"), ("false", "off", "no", "unchecked", "0", "")
_SLIDER_STEPS = 1000
_PARTS = re.compile(r" [-\u2013\u2014|] |: |[()]")  # As in "CA - California" and "Norway (+47)".


class _Option(msgspec.Struct, array_like=True):
    label: str
    value: str
    disabled: bool
    id: int = 0
    chosen: bool | None = None  # None: the page does not say.


async def select_option(action: Action, target: str, values: Sequence[str]) -> None:
    field = await find_field(action, target, hidden=True)
    line = len(action.lines)
    chosen = await choose(action, field, values, f"Selected in {field.name}.")
    await action.settle()
    del action.lines[line:]
    action.lines.append(f"Selected in {field.name}: {await choice_outcome(action, field, chosen)}")


async def choose(action: Action, field: Field, values: Sequence[str], line: str = "") -> list[str]:
    """Gives the labels of what was chosen."""
    state = field.state
    if state.kind not in ("select", "listbox", "radios") and not state.chooses:
        raise ActionError(f"{field.name} is not a list of options. Click it, or use browser_type.")
    if len(values) != 1 and not state.multiple:
        raise ActionError(f"{field.name} takes exactly one value.")
    if state.kind == "select":
        options = await field.element.call(list[_Option], "options")
        indexes = [_index(field, options, value) for value in values]
        action.did(line)
        await action.ask(field.element.run("select", indexes))
        return [options[index].label for index in sorted(set(indexes))]
    labels = [await _click_option(action, field, value, line) for value in values]
    for option in await _offered(field) if state.multiple else ():
        if option.chosen and not option.disabled and option.label not in labels:
            await _set_option(action, field, option, False, line)
    return labels


async def choice_outcome(action: Action, field: Field, labels: list[str]) -> str:
    after = await read_back(action, field)
    if after and after.kind == "select":
        if after.value != ", ".join(labels):
            raise ActionError(f"{field.name} did not keep the choice: it holds {shown(after)}.")
        return shown(after)
    if after and not after.chooses:  # In a combobox's list, "selected" often means highlighted.
        options = await action.ask(_offered(field)) or []
        for label in labels:
            if {option.chosen for option in options if option.label == label} == {False}:
                raise ActionError(f"{field.name} did not keep the choice: {quote(label)} is not selected.")
    action.told.discard(field.element)  # What a widget made of the click shows in the diff.
    chosen = ", ".join(map(quote, labels))
    if after and after.chooses and await action.ask(field.element.run("displays", labels)) is False:
        if after.expanded and not after.multiple:
            raise ActionError(f"{field.name} did not take {chosen}: its list is still open. Take a browser_snapshot.")
        return f"{chosen} was clicked, but the field shows {shown(after)}"
    return chosen


async def _offered(field: Field, *, opening: bool = False) -> list[_Option]:
    return await field.element.call(list[_Option], "choices", opening)


async def _click_option(action: Action, field: Field, value: str, line: str) -> str:
    options = await _offered(field, opening=True)
    if not options or (field.state.chooses and not field.state.expanded and field.state.kind != "radios"):
        await action.persist(lambda: press(action, field.found, Click()))
        await action.settle(debounce=True)
        options = await _offered(field)
    if field.state.kind == "text" and not field.state.readonly and not _matching(options, value):
        await enter_text(action, field, value)
        await action.settle(debounce=True)
        options = await _offered(field)
    option = options[_index(field, options, value)]
    await _set_option(action, field, option, True, line)
    return option.label


async def _set_option(action: Action, field: Field, option: _Option, wanted: bool, line: str) -> None:
    async def attempt() -> None:
        current = [each for each in await _offered(field) if (each.label, each.value) == (option.label, option.value)]
        if not current:
            raise NotYet(f"The option {quote(option.label)} of {field.name} has disappeared. Try again.")
        if not (field.state.multiple and current[0].chosen == wanted):  # There a click toggles.
            found = await action.resolver.found(Element(field.element.document, current[0].id))
            await press(action, found, Click(), line=line)

    await action.persist(attempt)


def _matching(options: list[_Option], value: str) -> list[int]:
    wanted = one_line(value).lower()
    tests = (
        lambda option: one_line(option.label) == one_line(value),
        lambda option: option.value == value,
        lambda option: wanted in (one_line(option.label).lower(), option.value.lower()),
        lambda option: wanted in map(str.strip, _PARTS.split(option.label.lower())) and bool(wanted),
    )
    return next(filter(None, ([at for at, option in enumerate(options) if test(option)] for test in tests)), [])


def _index(field: Field, options: list[_Option], value: str) -> int:
    matching = _matching(options, value)
    enabled = [at for at in matching if not options[at].disabled]
    if len({options[at].value for at in enabled}) > 1:
        values = ", ".join(quote(options[at].value, 40) for at in enabled[:8])
        raise ActionError(f"{field.name} has several options {quote(value)}. Give one's value: {values}")
    if enabled:
        return enabled[0]
    if matching:
        raise ActionError(f"The option {quote(value)} of {field.name} is disabled. Choose another.")
    labels = [option.label for option in options if not option.disabled]
    close = [label for label in labels if value.lower() in label.lower()] + get_close_matches(
        value[:200], labels, n=5, cutoff=0.5
    )
    offer = list(dict.fromkeys(close + labels if len(labels) <= 10 else close or labels))[:10]
    advice = (
        f"Closest of {len(labels)}: {', '.join(quote(label, 60) for label in offer)}" if offer else "It shows none."
    )
    raise ActionError(f"{field.name} has no option {quote(value)}. {advice}")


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
