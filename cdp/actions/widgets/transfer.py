"""Two lists, with buttons that move options between what is offered and what is chosen."""

from collections.abc import Sequence
from functools import partial

from ...errors import ActionError
from ...injected.calls.widgets import TransferParts
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import STEP
from ...text import quote
from ..outcomes import ReadBack
from .options import index_of
from .popups import click_part
from .widget import Check, Edit, Widget


class Transfer(Widget):
    instead_of_typing = "select"

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "transfer"

    async def choose(self, values: Sequence[str]) -> Check:
        """Given to the list of what is offered, values add to the choice."""
        if not (parts := await self.element.scripts.transfer_of()):
            raise ActionError(f"{self.name} has changed.", "stale_ref", "look_again")
        offered, chosen = await self._options(parts.offered), await self._options(parts.chosen)
        everything = chosen + offered
        given = [everything[index_of(self.name, everything, value)] for value in values]
        dropped = [each for each in chosen if each not in given and self.element.id != parts.offered]
        await self._move(dropped, parts.chosen, parts.remove)
        await self._move([each for each in given if each not in chosen], parts.offered, parts.add)
        return partial(self._verify, parts, given, dropped)

    async def fill(self, edit: Edit) -> Check:
        return await self.choose([edit.text])

    async def _move(self, options: list[Option], source: int, button: int) -> None:
        if options:
            indexes = [at for at, each in enumerate(await self._options(source)) if each in options]
            self.action.before_input()
            await self._part(source).scripts.select_options(indexes)
            await self.action.settle(STEP)
            await click_part(self.action, self._part(button))

    async def _verify(self, parts: TransferParts, given: list[Option], dropped: list[Option]) -> ReadBack:
        if (chosen := await self.action.ask(self._options(parts.chosen))) is None:
            return ReadBack("gone")
        if stuck := [each for each in (*given, *dropped) if (each in given) != (each in chosen)]:
            raise ActionError(f"{self.name} did not move {quote(stuck[0].label)} to its other list.", "not_kept")
        self.action.leave_out(self._part(parts.offered))
        return ReadBack("chosen", options=[each.label for each in given], dropped=[each.label for each in dropped])

    async def _options(self, list_id: int) -> list[Option]:
        return await self._part(list_id).scripts.options_of()

    def _part(self, node_id: int) -> Element:
        return Element(self.element.document, node_id)
