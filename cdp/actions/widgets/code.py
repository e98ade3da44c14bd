"""Code editors. They indent and close brackets for keys, but not for a paste, and draw only part of their text."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from ...errors import ActionError
from ...injected.records import State
from ...page.settle.model import DEBOUNCE, STEP, SUBMIT
from ...text import quote_value
from ..keys import chord, composing, to_end, typing
from ..outcomes import FieldValue, ReadBack
from .meaning import essence
from .text import Editor
from .widget import Check, Edit


class CodeEditor(Editor):
    _gives_text = True  # Not just what it draws.

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "code"

    async def type(self, edit: Edit) -> Check:
        await self.require_editable()
        edit = replace(edit, text=edit.text.replace("\r\n", "\n"))
        if edit.append:
            self.before = await self._with_whole_text(self.before)
        edit = await self.narrowed(edit)
        await self.write(edit)
        return partial(self._check, edit)

    async def read(self) -> State | None:
        state = await super().read()
        return state and await self.action.ask(self._with_whole_text(state))

    def keeps_meaning(self, edit: Edit, after: State) -> bool:
        return True  # It was checked letter by letter.

    async def write(self, edit: Edit) -> None:
        self.action.before_input()
        element = await self.focus(select=False)
        keys = element.document.input.keys
        if edit.append and not await element.scripts.select_code("end"):
            await keys(to_end())
        elif edit.is_whole and not await element.scripts.select_code("all"):
            await self.select_all()
        if not edit.text:
            if not edit.append:
                await keys(chord("Backspace"))
        elif edit.slowly:
            for character in edit.text:
                await keys(chord("Enter") if character == "\n" else typing(character))
                await self.action.ask(element.document.scripts.tick())
        elif not await element.scripts.paste(edit.text, False):
            await keys(composing(edit.text))

    async def _with_whole_text(self, state: State) -> State:
        whole = await self.latest.scripts.whole_text()
        self._gives_text &= whole.extent == "all"
        return structs.replace(state, value=whole.text, length=len(whole.text))

    async def _check(self, edit: Edit) -> ReadBack:
        after, wanted = await self.read_back(), self.wanted(edit)
        if after and self._was_helped(edit, after.value):
            after = await self._start_over(edit)
        if not after:
            return ReadBack("gone")
        value = FieldValue.of(after, edit.line_in(self.before.value))
        if not self._gives_text:
            return ReadBack("drawn", FieldValue.of(after))
        if _is_same(after.value, wanted):
            return ReadBack("kept", value)
        if edit.slowly and after.value != self.before.value:  # Its help with keys is what was asked for.
            return ReadBack("rewritten", value)
        raise ActionError(f"{self.name} did not keep the text: {_difference(after.value, wanted)}", "not_kept")

    def _was_helped(self, edit: Edit, held: str) -> bool:
        """Whether the editor has added to the text. Other words, beside a part, may be those of another author."""
        wanted = self.wanted(edit)
        if not self._gives_text or edit.slowly or _is_same(held, wanted) or held == self.before.value:
            return False
        return edit.is_whole or essence(held) == essence(wanted)

    async def _start_over(self, edit: Edit) -> State | None:
        """Some editors combine a paste with what is selected, or take one of a single character for a key."""
        wanted = self.wanted(edit)
        await self.write(Edit(""))
        if len(wanted) == 1:
            await self.write(Edit(wanted + "x"))
            await self.action.settle(STEP)
            await self.element.document.input.keys(chord("Backspace"))
        else:
            await self.write(Edit(wanted))
        await self.settle(SUBMIT if edit.submit else DEBOUNCE, last=not edit.submit)
        return await self.read_back()


def _is_same(held: str, wanted: str) -> bool:
    """A copy cannot tell an empty editor from one with a single line break."""
    return held == wanted or (held, wanted) == ("", "\n")


def _difference(held: str, wanted: str) -> str:
    lines, wanted_lines = held.split("\n"), wanted.split("\n")
    at = next((at for at, (one, other) in enumerate(zip(lines, wanted_lines, strict=False)) if one != other), None)
    size = f"has {len(lines):,} lines, not {len(wanted_lines):,}"
    return (
        f"it {size if at is None else f'has {quote_value(lines[at])} in line {at + 1:,}'}. "
        "It may be read-only, or rewrite what it gets."
    )
