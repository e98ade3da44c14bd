"""The native select."""

from collections.abc import Sequence
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ..outcomes import FieldValue, ReadBack
from .options import index_of, require_one
from .widget import Check, Edit, Widget


class Select(Widget):
    uses_mouse = False
    instead_of_typing = "select"

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "select"

    async def choose(self, values: Sequence[str]) -> Check:
        if not self.before.multiple:
            require_one(self.name, values)
        options = await self.element.scripts.options_of()
        indexes = [index_of(self.name, options, value) for value in values]
        self.action.before_input()
        await self.action.ask(self.element.scripts.select_options(indexes))
        return partial(self._verify, [options[index].label for index in sorted(set(indexes))])

    async def fill(self, edit: Edit) -> Check:
        return await self.choose([edit.text])

    async def move_on(self, is_last: bool) -> None:
        """It often decides which fields follow."""
        await self.action.settle()

    async def _verify(self, labels: list[str]) -> ReadBack:
        if not (after := await self.read_back()):
            return ReadBack("chosen", options=labels)
        if after.value != ", ".join(labels):
            if after.value == self.before.value and len(labels) == 1 and await self._was_used_up(labels[0]):
                return ReadBack("used", FieldValue.of(after), labels)
            raise ActionError(f"{self.name} did not keep the choice: it holds {FieldValue.of(after)}.", "not_kept")
        return ReadBack("kept", FieldValue.of(after), labels)

    async def _was_used_up(self, label: str) -> bool:
        """As by "Add a filter": the page has withdrawn the option, and shows it elsewhere."""
        offered = await self.action.ask(self.latest.scripts.options_of()) or []
        if any(each.label == label and not each.disabled for each in offered):
            return False
        return bool(await self.action.ask(self.element.document.scripts.has_added(label)))
