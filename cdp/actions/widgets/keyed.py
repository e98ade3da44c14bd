"""What takes keys and has no value: a canvas, an application, a terminal."""

from itertools import batched

from ...errors import ActionError
from ...injected.records import State
from ..keys import one_by_one
from ..outcomes import ReadBack
from ..terminal import tell_screen
from .widget import Check, Edit, Widget

_AT_ONCE = 50  # Characters. A call that runs out of time sends no more.


class KeyTarget(Widget):
    uses_mouse = False

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "keys"

    async def type(self, edit: Edit) -> Check:
        document = self.element.document
        if not await self.element.scripts.focus_on(False):
            raise ActionError(f"{self.name} cannot take the focus, so it takes no text.", "not_editable", "click")
        self.action.before_input()
        for characters in batched(edit.text.replace("\r\n", "\n"), 1 if edit.slowly else _AT_ONCE, strict=False):
            await document.input.keys(one_by_one("".join(characters)))
            await self.action.ask(document.scripts.tick())
        return self._check

    async def _check(self) -> ReadBack:
        return ReadBack("sent")


class Terminal(KeyTarget):
    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "terminal"

    async def tell_effect(self, edit: Edit) -> None:
        await self.action.settle(last=True)
        is_entered = edit.submit or edit.text.endswith("\n")
        await tell_screen(self.action, self.element, awaits_prompt=is_entered, typed=edit.text)

    async def _check(self) -> ReadBack:
        return ReadBack("passed_on")
