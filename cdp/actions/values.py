"""Giving a field of a form its value: one text or several, which may be options, tags, paths or a range's ends."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..errors import ActionError, UsageError
from ..injected.records import State
from ..page.document import Element
from ..targets.resolver import Found
from .action import Action
from .fields import find_field
from .files import Permit, attach
from .outcomes import ReadBack
from .widgets.kinds import widget_for
from .widgets.listbox import Listbox
from .widgets.options import iso_date
from .widgets.tags import Tags
from .widgets.text import TextField
from .widgets.transfer import Transfer
from .widgets.widget import Check, Edit, Widget

type Value = str | Sequence[str]
_LISTS = ("select", "listbox", "radios", "menu", "opener", "transfer")
_PATH = re.compile(r"[/\\]|\.\w{1,8}$")


class _Parts(Widget):
    """Several fields under one name, which take a value each."""

    def __init__(self, action: Action, found: Found, parts: list[Widget]) -> None:
        super().__init__(action, found, parts[-1].before)
        self._parts = parts

    async def choose(self, values: Sequence[str]) -> Check:
        pairs = list(zip(self._parts, values, strict=True))
        try:
            checks = [await self._fill(*pair) for pair in pairs]
            await checks[0]()
        except ActionError:  # A range's start cannot pass its end.
            checks = [await self._fill(*pair) for pair in reversed(pairs)][::-1]

        async def check() -> ReadBack:
            held = [await each() for each in checks]
            return ReadBack(
                "chosen", options=[each.value.text if each.value else "".join(each.options) for each in held]
            )

        return check

    async def _fill(self, part: Widget, value: str) -> Check:
        if part.before.secret:
            raise ActionError(
                f"{part.name} is for a password. Give it a target and a value of its own.", "bad_argument"
            )
        part.before = await part.element.scripts.field_state()
        check = await part.fill(Edit(value, stays=False))
        await part.move_on(False)
        return check


@dataclass(frozen=True)
class Setter:
    action: Action
    permit: Permit
    submit: bool
    is_last: bool

    async def find(self, target: str, value: Value) -> Widget:
        if not isinstance(value, str) and len(value) > 1 and (parts := await self._parts(target, len(value))):
            return parts
        field = await find_field(self.action, target, reveal=True)
        if field.before.kind == "select" and field.before.multiple and await field.element.scripts.transfer_of():
            return Transfer(self.action, field.found, field.before)
        return field

    async def set(self, field: Widget, value: Value) -> Check:
        state = field.before
        is_list = state.kind in _LISTS or isinstance(field, Listbox | _Parts)
        if isinstance(value, str) and (is_list or state.kind == "file"):
            value = _listed(value) or value
        values = [value] if isinstance(value, str) else value
        if await self._are_files(state, values):
            return await attach(field, await self.permit(values))
        if not isinstance(value, str):
            if is_list and not (
                len(values) == 1 and state.kind == "text" and not await field.element.scripts.is_for_tags()
            ):
                return await field.choose(values)
            if (
                isinstance(field, TextField)
                and not state.secret
                and (len(values) != 1 or await field.element.scripts.is_for_tags())
            ):
                return await Tags(self.action, field.found, state).choose(values)
            if len(values) != 1:
                raise ActionError(f"{field.name} takes exactly one value.", "bad_argument")
        edit = await field.with_secrets(Edit(values[0], submit=self.submit, stays=self.is_last))
        try:
            return await field.fill(await _in_its_format(field, edit))
        except ActionError as error:
            if not (error.code == "not_found" and (state.multiple or state.kind == "transfer") and "," in edit.text):
                raise
        return await field.choose([each.strip() for each in edit.text.split(",")])

    async def _are_files(self, state: State, values: Sequence[str]) -> bool:
        """A button or a drop zone is given files only if the values can be nothing else."""
        if state.kind == "file":
            return True
        if state.kind not in ("other", "opener") or not values or not all(map(_PATH.search, values)):
            return False
        with suppress(UsageError):
            return bool(await self.permit(values))
        return state.kind == "other"

    async def _parts(self, target: str, count: int) -> Widget | None:
        """Not so where the target is a field that takes several values itself."""
        resolver = self.action.resolver
        matches = [each for each in await resolver.all(target) if each.match.visible]
        if any(each.match.field for each in matches) or len(matches) > 5:
            return None
        groups = {
            tuple(Element(each.element.document, part) for part in parts): each.element
            for each in matches
            if (parts := await each.element.scripts.parts_of(count))
        }
        if len(groups) != 1:
            return None
        ((elements, group),) = groups.items()
        await self.action.enter(group.document, group.id)
        states = [await each.scripts.field_state() for each in elements]
        if any(each.kind in ("toggle", "radio") or each.multiple or each.disabled for each in states):
            return None
        pairs = zip(elements, states, strict=True)
        widgets = [widget_for(state)(self.action, await resolver.found(each), state) for each, state in pairs]
        whole = Element(group.document, (await group.scripts.field_state()).id)  # A legend stands for its group.
        return _Parts(self.action, await resolver.found(whole), widgets)


def _listed(text: str) -> list[str] | None:
    """Some clients send a list as JSON text."""
    with suppress(ValueError, RecursionError):
        if isinstance(read := json.loads(text), list) and all(isinstance(each, str) for each in read):
            return read
    return None


async def _in_its_format(field: Widget, edit: Edit) -> Edit:
    """An ISO date, as a text field asks to have it written."""
    if field.before.kind != "text" or field.before.readonly or not (day := iso_date(edit.text)):
        return edit
    numbers = {"Y": day.year, "M": day.month, "D": day.day}
    pattern = await field.element.scripts.date_pattern()
    text = re.sub(r"Y+|M+|D+", lambda part: str(numbers[part[0][0]]).zfill(len(part[0])), pattern)
    return replace(edit, text=text or edit.text)
