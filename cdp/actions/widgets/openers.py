"""A button or a readonly field that opens a dialog, a calendar or some other picker."""

from collections.abc import Sequence
from functools import partial

from ...errors import ActionError
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE
from ...text import quote
from ..outcomes import FieldValue, ReadBack
from ..pointer import press
from .listbox import Listbox
from .meaning import essence
from .menus import Menu, as_path
from .options import matching
from .popups import dismiss
from .text import TextField
from .widget import Check, Edit


class Opener(Listbox):
    _typed: str | None = None  # Into a picker that has a field for its value, and no options.

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "opener"

    @property
    def drops_down(self) -> bool:
        return True

    async def choose(self, values: Sequence[str]) -> Check:
        """What it opens may turn out to be a menu."""
        path = as_path(values, options := await self.open())
        if len(path) > 1 and any(options[at].branches for at in matching(options, path[0])):
            return await Menu(self.action, self.found, self.before).walk(path, options)
        return await super().choose(values)

    async def open(self) -> list[Option]:
        options = await self.offered(opening=True)
        if await self.element.scripts.popup_of():
            return options
        await self.action.persist(lambda: press(self.action, self.found))
        await self.action.settle(DEBOUNCE)
        if self.action.take_chooser():
            raise ActionError(f"{self.name} asks for a file. Give the path of one.", "bad_argument")
        if not await self.element.scripts.popup_of() and not await self.offered():
            state = "is readonly" if self.before.readonly else "takes no value"
            raise ActionError(f"{self.name} {state}, and a click on it opened no picker.", "not_editable")
        return await self.offered()

    async def look_for(self, value: str, seen: list[Option], is_tag: bool) -> str | None:
        is_bare = not seen
        if (label := await super().look_for(value, seen, is_tag)) is not None or seen:
            return label
        popup = await self.element.scripts.popup_of()
        self._typed = value if is_bare and popup and popup.input else None
        return self._typed

    async def close(self) -> bool:
        await dismiss(self.action, self.element)
        return False

    async def verify_choice(self, labels: list[str]) -> ReadBack:
        if self._typed is None:
            return await super().verify_choice(labels)
        self.element.scripts.watch_popups(True)
        await self.open()
        popup = await self.element.scripts.popup_of()
        held = popup and await Element(self.element.document, popup.input).scripts.field_state()
        await self.close()
        if not held or essence(held.value) != essence(self._typed):
            raise ActionError(f"{self.name} did not keep {quote(self._typed)}.", "not_kept")
        return ReadBack("kept", FieldValue.of(held))


class ReadonlyField(TextField):
    """Its value comes from a picker, unless it is readonly only until it gets the focus."""

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "text" and state.readonly and not state.chooses

    async def choose(self, values: Sequence[str]) -> Check:
        return await Opener(self.action, self.found, self.before).choose(values)

    async def fill(self, edit: Edit) -> Check:
        if self.before.value == edit.text:
            return partial(self._verify, edit)
        try:
            return await super().fill(edit)
        except ActionError as error:
            if error.code != "not_editable" or self.before.secret:
                raise
        return await self.choose([edit.text])
