"""Choosing in native selects, ARIA listboxes, comboboxes and radio groups."""

from collections.abc import Sequence

from ...errors import ActionError
from ...page.document import Element
from ...text import quote
from ..action import Action
from ..fields import Field, find_field, read_back, shown
from .listbox import Listbox
from .options import index_of


async def select_option(action: Action, target: str, values: Sequence[str]) -> None:
    field = await find_field(action, target, hidden=True)
    action.unconfirmed = f"Selected in {field.name}."
    chosen = await choose(action, field, values)
    await action.settle(last=True)
    action.confirm(f"Selected in {field.name}: {await choice_outcome(action, field, chosen)}")


async def choose(action: Action, field: Field, values: Sequence[str]) -> list[str]:
    """Gives the labels of what was chosen."""
    state = field.state
    if state.kind not in ("select", "listbox", "radios") and not state.chooses:
        raise ActionError(f"{field.name} is not a list of options. Click it, or use browser_type.", "not_editable")
    # A combobox seldom says that it takes several. What it shows afterwards tells.
    if len(values) != 1 and not state.multiple and (state.kind == "select" or not (state.chooses and values)):
        raise ActionError(f"{field.name} takes exactly one value.", "bad_argument")
    if state.kind != "select":
        return await Listbox(action, field).choose(values)
    options = await field.element.scripts.options_of()
    indexes = [index_of(field.name, options, value) for value in values]
    action.did()
    await action.ask(field.element.scripts.select_options(indexes))
    return [options[index].label for index in sorted(set(indexes))]


async def choice_outcome(action: Action, field: Field, labels: list[str]) -> str:
    after, listbox = await read_back(action, field), Listbox(action, field)
    if after and after.kind == "select":
        if after.value != ", ".join(labels):
            raise ActionError(f"{field.name} did not keep the choice: it holds {shown(after)}.", "not_kept")
        return shown(after)
    # What a widget made of the click shows in the diff.
    action.told -= {field.element, Element(field.element.document, after.id if after else 0)}
    chosen = ", ".join(map(quote, labels))
    if after and not after.chooses:  # In a combobox's list, "selected" often means highlighted.
        options = await action.ask(listbox.offered()) or []
        for label in labels:
            if {option.chosen for option in options if option.label == label} == {False}:
                raise ActionError(f"{field.name} did not keep the choice: {quote(label)} is not selected.", "not_kept")
    elif after and (missing := await listbox.not_shown(labels)):
        if len(missing) < len(labels):
            lost = ", ".join(map(quote, missing))
            raise ActionError(f"{field.name} does not show {lost} of {chosen}. It may take only one value.", "not_kept")
        return f"{chosen} was clicked, but the field shows {shown(after)}"
    return chosen
