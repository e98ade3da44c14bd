"""A field for text that also offers a list."""

from ...errors import ActionError
from ...injected.records import Option, State
from ...page.settle.model import DEBOUNCE
from ...targets.words import has_words
from .listbox import Listbox
from .options import matching
from .tags import end_tag
from .text import Editor, TextField
from .widget import Check, Edit


class Combobox(TextField, Listbox):
    @staticmethod
    def recognizes(state: State) -> bool:
        return state.chooses and state.kind == "text"

    async def fill(self, edit: Edit) -> Check:
        scripts = self.element.scripts
        if not self.before.readonly and not (await scripts.has_tag(edit.text) and await scripts.is_for_tags()):
            check = await self.type(edit)
            if not edit.text or not await self.action.ask(self._needs_choice(edit)):
                return check
        return await Listbox.fill(self, edit)

    def keeps_meaning(self, edit: Edit, after: State) -> bool:
        wanted = self.wanted(edit)
        is_completed = any(map(str.isalpha, wanted)) and has_words(after.value, wanted.strip())
        return is_completed or super().keeps_meaning(edit, after)

    def refusal(self, cause: str, edit: Edit) -> ActionError:
        return ActionError(cause, "not_kept", "choose")

    def is_masked(self, edit: Edit, after: State) -> bool:
        return False

    async def was_taken(self, edit: Edit, part: str) -> bool:
        is_tag = await self.action.ask(self.element.scripts.has_tag(edit.text.strip(" ,;")))
        return bool(is_tag) and await super().was_taken(edit, part)

    async def look_for(self, value: str, seen: list[Option], is_tag: bool) -> str | None:
        """Search, if the open list does not have it near."""
        if self.before.readonly or self.before.kind != "text":
            return await super().look_for(value, seen, is_tag)
        if (label := await self.take_offered(value, seen, is_tag, may_search=True)) is not None:
            return label
        if is_tag:  # Some lists leave out what has been chosen.
            return value
        undrawn = await self.count_undrawn(seen)
        await self.type(Edit(value))
        await self.action.settle(DEBOUNCE)
        found = await self.offered()
        label = await self.take_offered(value, found, is_tag)
        seen += found
        if label is not None or found:
            return label
        if undrawn:  # The search may go by something other than the labels.
            await self.type(Edit(""))
            seen[:] = await self.open()
            return await self.take_offered(value, seen, is_tag)
        if matching(await self._active(), value):  # Its only options are those for screen readers.
            return await self._step_to(value, seen, is_tag)
        if await self.element.scripts.is_for_tags() and await end_tag(self, value):
            return value  # It takes new ones too.
        return None

    async def _needs_choice(self, edit: Edit) -> bool:
        """A search box keeps its text when the focus leaves, and a select does not."""
        scripts = self.element.scripts
        await self.action.settle(DEBOUNCE)
        may_stay = edit.stays and (await scripts.field_state()).value
        if may_stay and not matching(await self.offered() or await scripts.active_choice(), edit.text):
            return False  # The reply shows what it suggests.
        await scripts.leave()
        await self.action.settle(DEBOUNCE)
        held = (await scripts.field_state()).value
        return held != edit.text and held in ("", self.before.value) and not await scripts.has_tag(edit.text)


class EditorCombobox(Combobox, Editor):
    @staticmethod
    def recognizes(state: State) -> bool:
        return state.chooses and state.kind == "editor"
