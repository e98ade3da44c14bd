"""Filling several fields of any kind in one action."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import ActionError, TabwireError, UsageError
from ..page.document import Element
from ..page.settle.model import DEBOUNCE, SUBMIT
from ..problem import Problem
from .action import Action
from .fields import find_field
from .keys import chord
from .outcomes import Clicked, Filled, FormEntry, Pressed
from .pointer import press
from .widgets.widget import Check, Edit, Widget


async def fill_form(action: Action, values: Sequence[tuple[str, str]], submit: bool) -> None:
    """A field that fails does not stop the others, but it does stop the submission."""
    entries = [FormEntry(target) for target, _ in values]
    filled: list[tuple[int, Widget, Check]] = []
    action.record(Filled(entries, verified=False))

    def fail(at: int, error: TabwireError) -> None:
        action.fail(error.code)
        entries[at] = replace(entries[at], problem=Problem.of(error))

    for at, (target, value) in enumerate(values):
        is_last = at == len(values) - 1
        try:
            field = await find_field(action, target)
            entries[at] = FormEntry(target, field.name)
            edit = await field.with_secrets(Edit(value, submit=submit, stays=is_last))
            filled.append((at, field, await field.fill(edit)))
            await field.move_on(is_last)
        except (ActionError, UsageError) as error:
            fail(at, error)
        except TabwireError as error:
            if not is_last:  # A dialog or the page's end cuts the form short. After the last field it is an effect.
                action.fail(error.code)
            raise
    if submit and filled:  # Leaving the last field may change its value, and submitting would leave it.
        action.expect_submission()
        await action.ask(filled[-1][1].element.scripts.leave())
    await action.settle(SUBMIT if submit else DEBOUNCE)
    # Read back last: a later field may have reset an earlier one.
    for at, check in {field.element: (at, check) for at, field, check in filled}.values():
        try:
            entries[at] = replace(entries[at], read_back=await check())
        except ActionError as error:
            fail(at, error)
    withheld = submit and any(each.problem for each in entries)
    action.amend(Filled(entries, verified=True, withheld=withheld))
    if submit and not withheld:
        await action.persist(lambda: _submit(action, filled[-1][1]))


async def _submit(action: Action, last: Widget) -> None:
    document = last.element.document
    buttons = [Element(document, each) for each in await last.element.scripts.submitters()]
    if len(buttons) > 1:
        lines = await action.resolver.listing(buttons)
        raise ActionError(
            "\n".join(["Not submitted: the form has several submit buttons. Click one:", *lines]), "ambiguous"
        )
    if buttons:
        found = await action.resolver.found(buttons[0])
        await press(action, found, Clicked(action.name(found)))
    elif last.submits_on_enter and await last.element.scripts.focus_on(False):
        action.record(Pressed("Enter"))
        action.before_input()
        await document.input.keys(chord("Enter"))
    else:
        raise ActionError(
            "Not submitted: these fields have no submit button of their own. Click the page's.", "not_found"
        )
