"""Finding a form field, and reading it back."""

import asyncio
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import ActionError, NotYet
from ..page.document import Element, Record
from ..text import one_line, quote_value
from .action import Action
from .pointer import Spot, explain, locate
from .resolver import Found


class State(Record):
    id: int
    kind: Literal[
        "text",
        "editor",
        "picked",
        "segments",
        "select",
        "listbox",
        "toggle",
        "radio",
        "radios",
        "slider",
        "file",
        "other",
    ]
    type: str
    value: str
    length: int
    secret: bool
    checked: bool
    expanded: bool
    readonly: bool
    disabled: bool
    multiple: bool
    keyed: bool  # It has a listener of its own for keys.
    chooses: bool  # It offers a list of choices.
    complaint: str
    now: str
    min: str
    max: str
    step: str
    maxlength: str


@dataclass(frozen=True)
class Field:
    found: Found
    state: State  # Before the edit.
    name: str

    @property
    def element(self) -> Element:
        return self.found.element


async def find_field(action: Action, target: str | None, *, hidden: bool = False) -> Field:
    """The field that a target stands for, or the focused one, once it is enabled and within reach."""

    async def attempt() -> Field:
        if target is not None:
            found = await action.resolver.one(target, "field", hidden=hidden)
        elif focused := await action.resolver.focused():
            found = focused
        else:
            raise ActionError("No field has the focus. Give a target.")
        element = found.element
        while True:
            _, state = await asyncio.gather(action.enter(element.document, element.id), element.call(State, "field"))
            is_frame = state.type in ("iframe", "frame")  # Editors often fill one.
            if not (document := is_frame and await action.tab.content(Element(element.document, state.id))):
                break
            element = Element(document, 0)
        if (own := Element(element.document, state.id)) != found.element:
            inner = await action.resolver.found(own)
            found = replace(inner, replaces=found.replaces)
        field = Field(found, state, action.name(found))
        if state.disabled:
            raise NotYet(f"{field.name} is disabled. Do what the page asks for first.")
        if state.kind in ("text", "editor", "picked", "segments", "select", "slider") and not state.readonly:
            await _check_reach(action, field)
        return field

    return await action.persist(attempt)


async def _check_reach(action: Action, field: Field) -> None:
    """A floating label may lie over a field, and editors keep theirs tiny. An overlay may not."""
    located = await locate(action.view, field.element)
    if not isinstance(located, Spot) and (located[0].overlay or located[0].problem == "gone"):
        raise NotYet(f"{field.name} {await explain(action.view, *located)}")


async def read_back(action: Action, field: Field) -> State | None:
    """None if the field has left the page."""
    action.told.add(field.element)
    return await action.ask(field.element.call(State, "field"))


def shown(state: State) -> str:
    """A field's value for a reply."""
    if state.kind in ("toggle", "radio"):
        value = "checked" if state.checked else "unchecked"
    else:
        value = quote_value(state.value) + f" ({state.length:,} characters)" * (len(state.value) > 200)
    return value + (f" [invalid: {one_line(state.complaint)[:150]}]" if state.complaint and not state.secret else "")
