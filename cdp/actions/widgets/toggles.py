"""Checkboxes, radio buttons and switches."""

from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.settle.model import DEBOUNCE
from ...text import quote
from ..outcomes import FieldValue, ReadBack
from ..pointer import press
from .widget import Check, Edit, Widget

_YES, _NO = ("true", "on", "yes", "checked", "1"), ("false", "off", "no", "unchecked", "0", "")


class Toggle(Widget):
    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind in ("toggle", "radio")

    async def fill(self, edit: Edit) -> Check:
        action, wanted = self.action, self.wanted_state(edit.text)
        if not _is_set(self.before, wanted):
            await action.persist(lambda: press(action, self.found))
        if self.before.mixed:  # Pages differ on where a click takes it from there.
            await action.settle()
            if (now := await action.ask(self.element.scripts.field_state())) and not _is_set(now, wanted):
                await action.persist(lambda: press(action, self.found))
        return partial(self._verify, wanted)

    def wanted_state(self, value: str) -> bool:
        word = value.strip().lower()
        if word not in _YES + _NO:
            raise ActionError(f"{self.name} takes true or false, not {quote(value, 40)}.", "bad_argument")
        if self.before.kind == "radio" and word in _NO and self.before.checked:
            raise ActionError(f"{self.name} cannot be unchecked. Check another of its group.", "bad_argument")
        return word in _YES

    async def _verify(self, wanted: bool) -> ReadBack:
        after = await self.read_back()
        if after and not _is_set(after, wanted):  # A switch may flip only after a moment.
            await self.action.settle(DEBOUNCE)
            after = await self.read_back()
        if after and not _is_set(after, wanted):
            raise ActionError(f"{self.name} is still {FieldValue.of(after)} after a click.", "not_kept")
        return ReadBack("kept", FieldValue.of(after)) if after else ReadBack("gone")


def _is_set(state: State, wanted: bool) -> bool:
    return state.checked == wanted and not state.mixed
