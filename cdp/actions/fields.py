"""Finding a form field, and reading it back."""

import asyncio
from dataclasses import dataclass, replace

from ..errors import ActionError, NotYet
from ..injected.records import State
from ..page.document import Element
from ..page.settle.model import DEBOUNCE, SUBMIT
from ..targets.resolver import Found
from ..text import clip, one_line, quote_value
from .action import Action
from .pointer import Located, Spot, code_of, explain, locate

_SET_WITHOUT_MOUSE = ("text", "editor", "picked", "segments", "select", "slider")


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

    async def look(element: Element) -> tuple[Element, State, Located]:
        document = element.document
        _, state, located = await asyncio.gather(
            action.enter(document, element.id), element.scripts.field_state(), locate(action.view, element)
        )
        own = Element(document, state.id)
        if state.type in ("iframe", "frame") and (inner := await action.tab.content(own)):  # Editors often fill one.
            return await look(Element(inner, 0))
        return own, state, located if own == element else await locate(action.view, own)

    async def attempt() -> Field:
        if target is not None:
            found, (own, state, located) = await action.resolver.examine(target, look, "field", hidden)
        elif focused := await action.resolver.focused():
            found, (own, state, located) = focused, await look(focused.element)
        else:
            raise ActionError("No field has the focus. Give a target.", "not_found")
        if own != found.element:
            found = replace(await action.resolver.found(own), replaces=found.replaces, row=found.row)
        field = Field(found, state, action.name(found))
        if state.disabled:
            action.end_edit(own)
            raise NotYet(f"{field.name} is disabled. Do what the page asks for first.", "disabled")
        # A floating label may lie over a field, and editors keep theirs tiny. An overlay may not.
        matters = state.kind in _SET_WITHOUT_MOUSE and not state.readonly
        if matters and not isinstance(located, Spot) and (located[0].overlay or located[0].problem == "gone"):
            raise NotYet(f"{field.name} {await explain(action.view, *located)}", code_of(located[0]))
        return field

    return await action.persist(attempt)


async def text_for(action: Action, field: Field, given: str) -> str:
    """The text with its secrets filled in. What the page's fields then make of it is secret too."""
    action.into_password.append(field.state.secret)
    text = action.fill_in(field.element.document, field.state.secret, given)
    if text != given:
        action.tab.has_secret_fields = True
        await field.element.scripts.typing_secret(text, given)
    return text


async def read_back(action: Action, field: Field) -> State | None:
    """Of the field, or of the one that the page has rebuilt it as. None if it has left the page."""

    async def read(element: Element) -> State:
        action.told.add(element)
        return await element.scripts.field_state()

    async def read_heir() -> State | None:
        heir = await action.resolver.heir(field.found)
        return await read(heir.element) if heir else None

    return await action.ask(read(field.element)) or await action.ask(read_heir())


async def settle_and_read(action: Action, field: Field, *, submit: bool = False) -> State | None:
    """Wait for what typing caused, then read the field back. A page may take the value in only after a pause."""
    answers = await action.settle(SUBMIT if submit else DEBOUNCE, last=not submit, field=field.element)
    action.told.add(field.element)
    return answers.field or await read_back(action, field)


def shown(state: State) -> str:
    """A field's value for a reply."""
    if state.kind in ("toggle", "radio"):
        value = "mixed" if state.mixed else "checked" if state.checked else "unchecked"
    else:
        value = quote_value(state.value) + f" ({state.length:,} characters)" * (len(state.value) > 200)
    return value + (
        f" [invalid: {clip(one_line(state.complaint), 150)}]" if state.complaint and not state.secret else ""
    )
