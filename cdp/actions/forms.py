"""Filling several fields of any kind in one action."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from ..errors import ActionError, Refused, TabwireError, UsageError
from ..page.document import Element
from ..page.settle.model import DEBOUNCE, STEP, SUBMIT
from ..problem import Problem
from .action import Action
from .files import Permit
from .keys import chord
from .outcomes import Clicked, Filled, FormEntry, Pressed
from .pointer import press
from .values import Setter, Value
from .widgets.popups import dismiss
from .widgets.text import TextField
from .widgets.widget import Check, Widget


class _Form:
    def __init__(self, action: Action, values: Sequence[tuple[str, Value]], submit: bool, permit: Permit) -> None:
        self._action, self._values, self._submit, self._permit = action, values, submit, permit
        self.entries = [FormEntry(target) for target, _ in values]
        self.filled: list[tuple[int, Widget, Check]] = []

    async def fill(self, at: int) -> None:
        action, (target, value) = self._action, self._values[at]
        is_last = at == len(self._values) - 1
        setter = Setter(action, self._permit, submit=self._submit, is_last=is_last)
        try:
            if self.filled:
                await self.clear_the_way(target)
            field = await setter.find(target, value)
            self.entries[at] = FormEntry(target, field.name)
            if len(self._values) > 1 or self._submit:
                field.element.scripts.watch_popups(True)
            self.filled.append((at, field, await setter.set(field, value)))
            await field.move_on(is_last)
            action.deadline.renew()
        except (ActionError, UsageError, Refused) as error:
            self.fail(at, error)
        except TabwireError as error:
            if not is_last:  # A dialog or the page's end cuts the form short. After the last field it is an effect.
                action.fail(error.code)
            raise

    async def fill_again(self) -> None:
        """A later field may have brought up an earlier one, enabled it, or widened its range."""
        last = max((at for at, *_ in self.filled), default=0)
        for at, entry in enumerate(self.entries[:last]):
            if entry.problem and not entry.element and entry.problem.code in ("not_found", "disabled"):
                with suppress(ActionError):
                    if "disabled" not in (await self._action.resolver.one(entry.target, "field")).description.states:
                        await self.fill(at)
            elif (
                entry.problem
                and entry.problem.code == "bad_argument"
                and entry.element
                and entry.element.role == "slider"
            ):
                await self.fill(at)

    async def clear_the_way(self, target: str | None) -> None:
        """Close the list or calendar of the previous field, unless the next one is in it. A dialog is not ours."""
        action, previous = self._action, self.filled[-1][1].element
        if not (popup := await action.ask(previous.scripts.popup_of())) or popup.modal:
            return
        with suppress(ActionError, UsageError):
            following = (await action.resolver.one(target, "field")).element if target else None
            if following and following.document is previous.document and await following.scripts.is_inside(popup.id):
                return
        await dismiss(action, previous)

    async def commit(self) -> None:
        """Many apps take a value only when its field is left. The focus then comes back, for a key that follows."""
        action, last = self._action, self.filled[-1][1]
        if type(last) is TextField and not await action.ask(last.element.scripts.popup_of()):
            await action.ask(last.element.scripts.leave())
            await action.settle(STEP)
            if not await action.ask(action.resolver.focused()):
                await action.ask(last.element.scripts.focus_on(False))

    async def read_back(self) -> None:
        """Last of all: a later field may have reset an earlier one."""
        for at, check in {field.element: (at, check) for at, field, check in self.filled}.values():
            try:
                self.entries[at] = replace(self.entries[at], read_back=await check())
            except ActionError as error:
                self.fail(at, error)

    def fail(self, at: int, error: TabwireError) -> None:
        self.entries[at] = replace(self.entries[at], problem=Problem.of(error))


async def fill_form(action: Action, values: Sequence[tuple[str, Value]], submit: bool, permit: Permit) -> None:
    """A field that fails does not stop the others, but it does stop the submission."""
    form = _Form(action, values, submit, permit)
    action.record(Filled(form.entries, verified=False))
    try:
        for at in range(len(values)):
            await form.fill(at)
        await form.fill_again()
        if submit and form.filled:  # Leaving the last field may change its value, and submitting would leave it.
            action.expect_submission()
            await action.ask(form.filled[-1][1].element.scripts.leave())
            await form.clear_the_way(None)
        elif len(form.filled) > 1:  # A lone field may be an editor in place, which leaving would close.
            await form.commit()
        await action.settle(SUBMIT if submit else DEBOUNCE)
        await form.read_back()
    finally:
        for problem in (problems := [each.problem for each in form.entries if each.problem]):
            action.fail(problem.code)
    action.amend(Filled(form.entries, verified=True, withheld=submit and bool(problems)))
    if submit and not problems:
        await action.persist(lambda: _submit(action, form.filled[-1][1]))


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
