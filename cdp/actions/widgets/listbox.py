"""A list of options that the page draws itself: a listbox, a radio group, or the button that opens one."""

from collections.abc import Sequence
from functools import partial

from ...errors import ActionError, NotYet
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE, STEP
from ...text import quote
from ..keys import chord
from ..outcomes import FieldValue, ReadBack
from ..pointer import Spot, locate, press
from .options import index_of, is_same, matching, no_option, require_one
from .widget import Check, Edit, Widget

_STEPS_BEFORE_SEARCHING = 30


class Listbox(Widget):
    instead_of_typing = "select"

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind in ("listbox", "radios") or state.chooses

    async def choose(self, values: Sequence[str]) -> Check:
        """The list ends closed: left open for more, it would cover the next field."""
        # A combobox seldom says that it takes several. What it shows afterwards tells.
        if not self.before.multiple and not (self.before.chooses and values):
            require_one(self.name, values)
        try:
            labels = [await self._take(value) for value in values]
            state = await self.action.ask(self._state())
            for option in await self.offered() if state and state.multiple else ():
                if option.chosen and not option.disabled and option.label not in labels:
                    await self._click(option)
        except ActionError:
            await self._close()
            raise
        if await self._close() and await self._not_shown(labels) == labels and not (state and state.multiple):
            raise ActionError(f"{self.name} did not take {quote(labels[0])}: its list stayed open.", "not_kept")
        return partial(self._verify_choice, labels)

    async def fill(self, edit: Edit) -> Check:
        return await self.choose([edit.text])

    async def offered(self, *, opening: bool = False) -> list[Option]:
        return await self.element.scripts.choices(opening)

    async def look_for(self, value: str, seen: list[Option], is_tag: bool) -> str | None:
        """Take the option, and give its label. `seen` are those of the open list, and grows."""
        return await self.take_offered(value, seen, is_tag)

    async def _take(self, value: str) -> str:
        is_tag = await self.element.scripts.has_tag(value)
        if (label := await self.look_for(value, seen := await self.open(), is_tag)) is None:
            raise no_option(self.name, seen, value)
        return label or value

    async def _verify_choice(self, labels: list[str]) -> ReadBack:
        """What the widget made of the click shows in the changes."""
        after = await self.read()
        if after and not after.chooses:  # In a combobox's list, "selected" often means highlighted.
            options = await self.action.ask(self.offered()) or []
            for label in labels:
                if {option.chosen for option in options if option.label == label} == {False}:
                    raise ActionError(
                        f"{self.name} did not keep the choice: {quote(label)} is not selected.", "not_kept"
                    )
        elif after and (missing := await self._not_shown(labels)):
            if len(missing) == len(labels):
                return ReadBack("not_shown", FieldValue.of(after), labels)
            lost, chosen = ", ".join(map(quote, missing)), ", ".join(map(quote, labels))
            raise ActionError(f"{self.name} does not show {lost} of {chosen}. It may take only one value.", "not_kept")
        return ReadBack("chosen", options=labels)

    async def _not_shown(self, labels: list[str]) -> list[str]:
        """Those that a combobox has neither as its value, nor beside it as tags."""
        return await self.action.ask(self.element.scripts.not_shown(labels)) or []

    async def take_offered(
        self, value: str, options: list[Option], is_tag: bool, *, may_search: bool = False
    ) -> str | None:
        """Adds to `options` those that scrolling and stepping come across."""
        if options and not may_search:
            await self._scroll_to(value, options)
        if matching(options, value):
            option = options[index_of(self.name, options, value)]
            if not (option.chosen and (is_tag or (await self._state()).multiple)):  # There a click toggles.
                await self._click(option)
            return option.label
        unseen = await self.count_undrawn(options)
        if not unseen or (may_search and unseen > _STEPS_BEFORE_SEARCHING):
            return None
        return await self._step_to(value, options, is_tag)

    async def count_undrawn(self, drawn: list[Option]) -> int:
        """How many options only the arrow keys reach."""
        return max([0, *(option.total - len(drawn) for option in await self._active())])

    async def _scroll_to(self, value: str, options: list[Option]) -> None:
        """Scroll down, then up, for as long as the list draws other options."""
        for end, block in ((-1, "start"), (0, "end")):
            drawn = [] if matching(options, value) else await self.offered()
            while drawn and not matching(options, value) and not self.action.deadline.passed:
                before = [each.label for each in drawn]
                if not await self.element.document.scripts.scroll_to_choice(drawn[end].id, block):
                    break
                await self.action.settle(STEP)
                drawn = await self.offered()
                if before == [each.label for each in drawn]:
                    break
                options += drawn

    async def _step_to(self, value: str, options: list[Option], is_tag: bool) -> str | None:
        """Go by the arrow key through a list that draws only some of its options."""
        passed: set[tuple[str, str]] = set()
        while (active := await self._active()) and ((option := active[0]).label, option.value) not in passed:
            if is_same(option.label, value) and not option.disabled:
                if not (option.chosen and is_tag):
                    await self._press("Enter")
                return option.label
            if self.action.deadline.passed:
                raise ActionError(
                    f"{quote(value)} is not among the first {len(passed)} options of {self.name}.", "timeout"
                )
            passed.add((option.label, option.value))
            options.append(option)
            await self._press("ArrowDown")
        return None

    async def _click(self, option: Option) -> None:
        async def attempt() -> None:
            current = [
                each for each in await self.offered() if (each.label, each.value) == (option.label, option.value)
            ]
            if not current:
                raise NotYet(
                    f"The option {quote(option.label)} of {self.name} has disappeared. Try again.", "not_found"
                )
            found = await self.action.resolver.found(Element(self.element.document, current[0].id))
            await press(self.action, found)

        await self.action.persist(attempt)
        await self.action.settle(STEP)

    async def open(self) -> list[Option]:
        state, options = await self._state(), await self.offered(opening=True)
        stays_open = not state.chooses or state.kind == "radios"
        if (options and (state.expanded or stays_open)) or (state.expanded and await self._active()):
            return options
        if state.kind != "text" or await self._is_for_the_mouse():
            await self.action.persist(lambda: press(self.action, self.found))
            await self.action.settle(DEBOUNCE)
        # An input may be tiny, or lie under what shows the choice.
        if state.kind == "text" and not (await self._state()).expanded and await self.element.scripts.focus_on(False):
            await self._press("ArrowDown")
            await self.action.settle(DEBOUNCE)
        return await self.offered()

    async def _is_for_the_mouse(self) -> bool:
        """Under an overlay too: there the press fails and names it, where keys would pass beneath."""
        located = await locate(self.action.view, self.element)
        return isinstance(located, Spot) or located[0].overlay

    async def _close(self) -> bool:
        """True if it was open. Otherwise Escape would go to the dialog around it."""
        if is_open := bool(self.before.chooses and await self.action.ask(self._is_open())):
            await self._press("Escape")
        return is_open

    async def _is_open(self) -> bool:
        return (await self._state()).expanded and bool(await self.offered() or await self._active())

    async def _press(self, key: str) -> None:
        self.action.before_input()
        await self.element.document.input.keys(chord(key))
        await self.action.settle(STEP)

    async def _state(self) -> State:
        return await self.element.scripts.field_state()

    async def _active(self) -> list[Option]:
        """The option that Enter would take, if there is one."""
        return await self.element.scripts.active_choice()
