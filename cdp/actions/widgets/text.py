"""Inputs, text areas and rich editors."""

import math
import re
from dataclasses import replace
from functools import partial

from ...errors import ActionError
from ...injected.records import State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE, STEP, SUBMIT
from ..keys import SHORTCUT, chord, composing, one_edit, to_end, typing
from ..outcomes import FieldValue, ReadBack
from ..selection import select_once
from .meaning import essence
from .widget import Check, Edit, Widget

_BY_KEYS_LIMIT = 100
_MANY_LINES = 20
_STEERING_MS = 700  # Then it is quicker to replace all of the text.


class TextField(Widget):
    uses_mouse = False
    edits_in_place = True

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "text"

    async def type(self, edit: Edit) -> Check:
        await self.require_editable()
        edit = self.planned(await self.narrowed(edit))
        await self.write(edit)
        return partial(self._verify, edit)

    async def move_on(self, is_last: bool) -> None:
        await self.action.settle(STEP)
        if not is_last:
            await self.action.ask(self.element.scripts.leave())  # Only then does it tell the page of a change.
            await self.action.settle(STEP)

    @property
    def submits_on_enter(self) -> bool:
        return self.before.kind == "text" and self.before.type != "textarea"

    async def narrowed(self, edit: Edit) -> Edit:
        """Selects the part that is to be replaced. Where that cannot be done, all of the text is."""
        if edit.replace is None:
            return edit
        phrase = await select_once(self.element, self.name, edit.replace, _STEERING_MS)
        edit = replace(edit, line=phrase.lines[0])
        if phrase.is_selected:
            return replace(edit, around=(phrase.head, phrase.tail))
        if self.before.kind == "editor":  # It would lose its formatting.
            raise ActionError(f"{self.name} did not keep that part selected. Type all of its text.", "not_kept")
        return replace(edit, text=phrase.head + edit.text + phrase.tail)

    def planned(self, edit: Edit) -> Edit:
        """The edit as this field needs it. Raises if it cannot hold the text."""
        state, text = self.before, edit.text.replace("\r\n", "\n")
        if "\n" in text and self.submits_on_enter:
            raise ActionError(
                f"{self.name} holds one line, and the text has a line break. To press Enter, set submit.",
                "bad_argument",
            )
        if state.type == "number" and text and edit.is_whole and not _is_number(text):
            raise ActionError(f"{self.name} takes a number, such as 12.5.", "bad_argument")
        limit = int(state.maxlength) if state.maxlength.isdigit() else 0
        if limit > 1 and len(text) + state.length * edit.append + len("".join(edit.around or ())) > limit:
            raise ActionError(f"{self.name} takes {limit} characters at most. Shorten the text.", "bad_argument")
        # A box for one character is part of a code, and passes the focus on after each key.
        return replace(edit, text=text, slowly=edit.slowly or limit == 1 or (state.keyed and self._fits_keys(text)))

    def is_masked(self, edit: Edit, after: State) -> bool:
        """Whether an input mask that only knows keys has dropped the text, or entered the last key before it."""
        text = edit.text
        if edit.slowly or not self._fits_keys(text):
            return False
        has_key_first = (
            after.length == len(text) + 1 if after.secret else essence(after.value) == essence(text[-1:] + text)
        )
        return self._is_short(text, after) or (text[-1:].isalnum() and has_key_first)

    def kept_old_text(self, edit: Edit, after: State) -> bool:
        """Whether the page dropped the selection, some time after the field got the focus."""
        if after.secret:
            return bool(self.before.length and edit.text) and after.length == self.before.length + len(edit.text)
        old, new = essence(self.before.value), essence(edit.text)
        return self.before.kind == "text" and bool(old and new) and sorted(essence(after.value)) == sorted(old + new)

    async def was_taken(self, edit: Edit, part: str) -> bool:
        """Whether the page shows it elsewhere. Then typing it again would enter it twice."""
        return bool(part and await self.action.ask(self.element.document.scripts.has_added(part)))

    def taken(self, after: State) -> ReadBack:
        return ReadBack("taken", FieldValue.of(after))

    async def select_all(self) -> None:
        """The focus has done that."""

    async def insert(self, element: Element, edit: Edit) -> None:
        if edit.text.count("\n") >= _MANY_LINES:  # The last character makes it an edit that the page hears of.
            await element.scripts.preload(edit.text[:-1])
            await element.document.input.keys([edit.text[-1], *composing(edit.text)[-1:]])
            return
        # A separator's key may take what it follows.
        is_one_edit = len(edit.text) > 1 and edit.text[-1].isalnum() and not self.before.keyed and edit.is_whole
        await element.document.input.keys(one_edit(edit.text) if is_one_edit else typing(edit.text))

    async def write(self, edit: Edit) -> None:
        document = self.element.document
        self.action.before_input()
        element = await self.focus(select=edit.is_whole)
        if edit.append:
            await document.input.keys(to_end())
        elif edit.is_whole:
            await self.select_all()
        if not edit.text:
            if not edit.append:
                await document.input.keys(chord("Backspace"))
        elif edit.slowly:
            for character in edit.text:
                await document.input.keys(typing(character))
                await self.action.ask(document.scripts.tick())
        else:
            await self.insert(element, edit)

    async def focus(self, *, select: bool) -> Element:
        """The page may rebuild the field as the focus moves. Gives the element that has it."""
        resolver = self.action.resolver
        if await self.element.scripts.focus_on(select):
            return self.element
        if (rebuilt := await resolver.replacement(self.found)) and await rebuilt.element.scripts.focus_on(select):
            return rebuilt.element
        holder = await resolver.focused()
        where = f", which is on {self.action.name(holder)}. Type there, or open" if holder else ". Open"
        raise ActionError(f"{self.name} cannot take the focus{where} what holds it first.", "not_editable")

    async def _verify(self, edit: Edit) -> ReadBack:
        after, text = await self.read_back(), edit.text
        if after and text and (self._is_short(text, after) or (not after.length and self.before.maxlength != "1")):
            word = "".join(re.findall(r"\w+", text)[:1])
            if word not in after.value and not after.secret and await self.was_taken(edit, word):
                return self.taken(after)
            focused = await self.action.ask(self.action.resolver.focused()) if edit.stays and not after.length else None
            if focused and focused.element != self.latest:
                raise ActionError(
                    f"{self.name} is empty: the focus moved to {self.action.name(focused)}. Check what that holds.",
                    "not_kept",
                )
        if after and after.id == self.before.id and edit.is_whole:  # It may need a second try.
            is_masked = self.is_masked(edit, after)
            if (is_masked and not await self.was_taken(edit, text[-1])) or self.kept_old_text(edit, after):
                await self.write(edit := replace(edit, slowly=edit.slowly or is_masked))
                await self.settle(SUBMIT if edit.submit else DEBOUNCE, last=not edit.submit)
                after = await self.read_back()
        return self.judge(edit, after)

    def _fits_keys(self, text: str) -> bool:
        return self.before.kind == "text" and len(text) <= _BY_KEYS_LIMIT and text.isprintable()

    def _is_short(self, text: str, after: State) -> bool:
        return self.before.maxlength != "1" and after.length < sum(map(str.isalnum, text))


class Editor(TextField):
    """A rich text editor. It keeps its own selection."""

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "editor"

    def keeps_meaning(self, edit: Edit, after: State) -> bool:
        """It turns marks into formatting, and numbers its lists."""
        if after.secret:
            return super().keeps_meaning(edit, after)
        return len(essence(after.value)) >= len(essence(self.wanted(edit)))

    def taken(self, after: State) -> ReadBack:
        return super().taken(after) if after.length else ReadBack("drawn")

    async def select_all(self) -> None:
        modifier, down, *ups = chord(f"{SHORTCUT}+a")
        await self.element.document.input.keys([modifier, down._replace(commands=["selectAll"]), *ups])

    async def insert(self, element: Element, edit: Edit) -> None:
        if not ("\n" in edit.text and await element.scripts.paste(edit.text, True)):
            await element.document.input.keys(composing(edit.text))


def _is_number(text: str) -> bool:
    try:
        return "_" not in text and math.isfinite(float(text))
    except ValueError:
        return False
