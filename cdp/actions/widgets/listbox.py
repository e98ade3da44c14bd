"""A list of options that the page draws itself: a listbox, a radio group, or the button that opens one."""

import re
from collections.abc import Sequence
from datetime import date
from functools import partial

from ...errors import ActionError, NotYet
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE, STEP
from ...text import quote
from ..outcomes import FieldValue, ReadBack
from ..pointer import Spot, locate, press
from .options import index_of, is_same, iso_date, label_for, matching, no_option, require_one
from .popups import click_part, dismiss, pick_day, press_key
from .tags import remove_tags
from .text import TextField
from .widget import Check, Edit, Widget

_STEPS_BEFORE_SEARCHING = 30


class Listbox(Widget):
    instead_of_typing = "select"
    _day: date | None = None  # What was picked, if its list is a calendar.
    _is_checkable = False

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind in ("listbox", "radios") or state.chooses

    @property
    def drops_down(self) -> bool:
        """Its list is closed most of the time, and it shows the choice itself."""
        return self.before.chooses

    async def choose(self, values: Sequence[str]) -> Check:
        return await self._choose(values, replaces_tags=True)

    async def fill(self, edit: Edit) -> Check:
        """A single value is one more tag."""
        return await self._choose([edit.text], replaces_tags=False)

    async def _choose(self, values: Sequence[str], *, replaces_tags: bool) -> Check:
        """The list ends closed: left open for more, it would cover the next field."""
        # A combobox seldom says that it takes several. What it shows afterwards tells.
        if not self.before.multiple and not self.drops_down:
            require_one(self.name, values)
        seen: list[Option] = []
        try:
            labels = [await self._take(value, seen) for value in values]
            state = await self.action.ask(self._state())
            if state and (replaces_tags or not self.drops_down):
                await self._uncheck_others(labels, seen, state)
            if self.drops_down and (popup := await self.action.ask(self.element.scripts.popup_of())) and popup.confirm:
                await click_part(self.action, Element(self.element.document, popup.confirm))
        except ActionError:
            await self.close()
            raise
        was_open = await self.close()
        is_ignored = was_open and labels and not (state and state.multiple) and await self._not_shown(labels) == labels
        if is_ignored and not self._day and not await self._are_checked(labels):
            raise ActionError(f"{self.name} did not take {quote(labels[0])}: its list stayed open.", "not_kept")
        if replaces_tags and self.drops_down:
            await remove_tags(self, labels)
            await self.close()
        return partial(self._verify_day, self._day) if self._day else partial(self.verify_choice, labels)

    async def _uncheck_others(self, labels: list[str], seen: list[Option], state: State) -> None:
        """Where a click toggles. A list that takes one value has closed, and shows only that."""

        async def is_extra(option: Option, *, is_open: bool) -> bool:
            if option.disabled or {option.label, option.lead} & set(labels):
                return False
            if option.chosen is not None:
                is_picker = self.drops_down and not self.before.chooses and (self._is_checkable or not labels)
                has_several = sum(bool(each.chosen) for each in options) > 1  # So it is no highlight.
                return option.chosen and (
                    state.multiple or (is_open and (is_picker or (has_several and self.before.chooses)))
                )
            return is_open and self.drops_down and await self.element.scripts.has_tag(option.lead or option.label)

        options = await self.offered() if labels else await self.open()
        if not options and state.multiple and any([await is_extra(each, is_open=False) for each in seen]):
            options = await self.open()
        for option in options:
            if await is_extra(option, is_open=True):
                if not await self.offered():
                    await self.open()
                await self._click(option)

    async def offered(self, *, opening: bool = False) -> list[Option]:
        return await self.element.scripts.choices(opening)

    async def look_for(self, value: str, seen: list[Option], is_tag: bool) -> str | None:
        """Take the option, and give its label. `seen` are those of the open list, and grows."""
        if (label := await self.take_offered(value, seen, is_tag)) is not None:
            return label
        if not (popup := await self.element.scripts.popup_of()) or not popup.input:
            return None
        search = await self.action.resolver.found(Element(self.element.document, popup.input))
        await TextField(self.action, search, await search.element.scripts.field_state()).type(Edit(value))
        await self.action.settle(DEBOUNCE)
        label = await self.take_offered(value, found := await self.offered(), is_tag)
        seen += found
        return label

    async def _take(self, value: str, all_seen: list[Option]) -> str:
        is_tag = await self.element.scripts.has_tag(value)
        seen = await self.open()
        if (day := iso_date(value)) and not matching(seen, value) and await pick_day(self, day):
            self._day = day
            return value
        if (label := await self.look_for(value, seen, is_tag)) is None:
            raise no_option(self.name, seen, value)
        all_seen += seen
        self._is_checkable = any(each.checkable and label in (each.label, each.lead) for each in seen)
        self.action.deadline.renew()
        return label or value

    async def verify_choice(self, labels: list[str]) -> ReadBack:
        """What the widget made of the click shows in the changes."""
        after = await self.read()
        if after and not self.drops_down:  # In a combobox's list, "selected" often means highlighted.
            options = await self.action.ask(self.offered()) or []
            for label in labels:
                if {option.chosen for option in options if label in (option.label, option.lead)} == {False}:
                    raise ActionError(
                        f"{self.name} did not keep the choice: {quote(label)} is not selected.", "not_kept"
                    )
        elif after and (missing := await self._not_shown(labels)) and not await self._are_checked(labels):
            if len(missing) == len(labels):
                return ReadBack("not_shown", FieldValue.of(after), labels)
            lost, chosen = ", ".join(map(quote, missing)), ", ".join(map(quote, labels))
            raise ActionError(f"{self.name} does not show {lost} of {chosen}. It may take only one value.", "not_kept")
        return ReadBack("chosen", options=labels)

    async def _are_checked(self, labels: list[str]) -> bool:
        """A menu's button need not show the choice, so the menu is opened for a look."""
        if not self._is_checkable or self.before.kind not in ("menu", "opener"):
            return False
        self.element.scripts.watch_popups(True)
        checked = {text for each in await self.open() if each.chosen for text in (each.label, each.lead)}
        await self.close()
        if unchecked := [label for label in labels if label not in checked]:
            raise ActionError(f"{self.name} did not keep the choice: {quote(unchecked[0])} is not checked.", "not_kept")
        return True

    async def _verify_day(self, day: date) -> ReadBack:
        if not (after := await self.read_back()):
            return ReadBack("gone")
        if after.kind != "text":
            shows = not await self._not_shown([str(day.day)])
            return ReadBack("chosen" if shows else "not_shown", FieldValue.of(after), [day.isoformat()])
        if day.day not in map(int, re.findall(r"\d{1,4}", after.value)):
            raise ActionError(f"{self.name} did not keep the date: it holds {FieldValue.of(after)}.", "not_kept")
        return ReadBack("kept", FieldValue.of(after))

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
            if not await self._is_taken(option, is_tag):
                await self._click(option)
            return label_for(option, value)
        unseen = await self.count_undrawn(options)
        if not unseen or (may_search and unseen > _STEPS_BEFORE_SEARCHING):
            return None
        return await self._step_to(value, options, is_tag)

    async def _is_taken(self, option: Option, is_tag: bool) -> bool:
        """Then a click would toggle it."""
        if option.chosen is None:
            return is_tag and self.drops_down
        return option.chosen and (is_tag or option.checkable or (await self._state()).multiple)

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
            current.sort(key=lambda each: each.id != option.id)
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
        if (options and (state.expanded or stays_open or await self.element.scripts.popup_of())) or (
            state.expanded and await self._active()
        ):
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

    async def close(self) -> bool:
        """True if it was open. Otherwise Escape would go to the dialog around it."""
        if is_open := bool(self.drops_down and await self.action.ask(self._is_open())):
            await self._press("Escape")
        if self.drops_down:
            await dismiss(self.action, self.element)
        return is_open

    async def _is_open(self) -> bool:
        return (await self._state()).expanded and bool(await self.offered() or await self._active())

    async def _press(self, key: str) -> None:
        await press_key(self.action, self.element, key)

    async def _state(self) -> State:
        return await self.element.scripts.field_state()

    async def _active(self) -> list[Option]:
        """The option that Enter would take, if there is one."""
        return await self.element.scripts.active_choice()
