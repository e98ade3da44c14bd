"""Working a list of options that the page draws itself, and the combobox that opens it."""

from collections.abc import Sequence

from ...errors import ActionError, NotYet
from ...injected.records import Option, State
from ...page.document import Element
from ...page.settle.model import DEBOUNCE, STEP
from ...text import quote
from ..action import Action
from ..fields import Field
from ..keys import chord
from ..pointer import Click, Spot, locate, press
from .entry import enter_text
from .options import index_of, is_same, matching, no_option

_STEPS_BEFORE_SEARCHING = 30


class Listbox:
    def __init__(self, action: Action, field: Field) -> None:
        self._action = action
        self._field = field
        self._element = field.element
        self._is_editable = field.state.kind == "text" and not field.state.readonly

    async def choose(self, values: Sequence[str]) -> list[str]:
        """Gives the labels. The list ends closed: left open for more, it would cover the next field."""
        try:
            labels = [await self._take(value) for value in values]
            state = await self._action.ask(self._state())
            for option in await self.offered() if state and state.multiple else ():
                if option.chosen and not option.disabled and option.label not in labels:
                    await self._click(option)
        except ActionError:
            await self._close()
            raise
        if await self._close() and await self.not_shown(labels) == labels and not (state and state.multiple):
            raise ActionError(f"{self._field.name} did not take {quote(labels[0])}: its list stayed open.", "not_kept")
        return labels

    async def insists(self, typed: str, *, may_stay: bool) -> bool:
        """Whether the text must be chosen too. A search box keeps it when the focus leaves, and a select does not."""
        await self._action.settle(DEBOUNCE)
        if (
            may_stay
            and (await self._state()).value
            and not matching(await self.offered() or await self._active(), typed)
        ):
            return False  # The reply shows what it suggests.
        await self._element.scripts.leave()
        await self._action.settle(DEBOUNCE)
        held = (await self._state()).value
        is_dropped = held != typed and held in ("", self._field.state.value)
        return is_dropped and not await self._element.scripts.has_tag(typed)

    async def offered(self, *, opening: bool = False) -> list[Option]:
        return await self._element.scripts.choices(opening)

    async def not_shown(self, labels: list[str]) -> list[str]:
        """Those that a combobox has neither as its value, nor beside it as tags."""
        return await self._action.ask(self._element.scripts.not_shown(labels)) or []

    async def _take(self, value: str) -> str:
        is_tag = await self._element.scripts.has_tag(value)
        seen = await self._open()
        label = await self._take_offered(value, seen, is_tag, may_search=self._is_editable)
        if label is None and self._is_editable:
            unseen = await self._undrawn(seen)
            await enter_text(self._action, self._field, value)
            await self._action.settle(DEBOUNCE)
            found = await self.offered()
            label = await self._take_offered(value, found, is_tag)
            seen += found
            if label is None and unseen and not found:  # The search may go by something other than the labels.
                await enter_text(self._action, self._field, "")
                label = await self._take_offered(value, seen := await self._open(), is_tag)
        if label is None and not (is_tag and self._is_editable):  # Some lists leave out what has been chosen.
            raise no_option(self._field.name, seen, value)
        return label or value

    async def _take_offered(
        self, value: str, options: list[Option], is_tag: bool, *, may_search: bool = False
    ) -> str | None:
        """Adds to `options` those that scrolling and stepping come across."""
        if options and not may_search:
            await self._scroll_to(value, options)
        if matching(options, value):
            option = options[index_of(self._field.name, options, value)]
            if not (option.chosen and (is_tag or (await self._state()).multiple)):  # There a click toggles.
                await self._click(option)
            return option.label
        unseen = await self._undrawn(options)
        if not unseen or (may_search and unseen > _STEPS_BEFORE_SEARCHING):
            return None
        return await self._step_to(value, options, is_tag)

    async def _undrawn(self, drawn: list[Option]) -> int:
        """How many options only the arrow keys reach."""
        return max([0, *(option.total - len(drawn) for option in await self._active())])

    async def _scroll_to(self, value: str, options: list[Option]) -> None:
        """Scroll down, then up, for as long as the list draws other options."""
        for end, block in ((-1, "start"), (0, "end")):
            drawn = [] if matching(options, value) else await self.offered()
            while drawn and not matching(options, value) and not self._action.deadline.passed:
                before = [each.label for each in drawn]
                if not await self._element.document.scripts.scroll_to_choice(drawn[end].id, block):
                    break
                await self._action.settle(STEP)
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
            if self._action.deadline.passed:
                raise ActionError(
                    f"{quote(value)} is not among the first {len(passed)} options of {self._field.name}.", "timeout"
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
                    f"The option {quote(option.label)} of {self._field.name} has disappeared. Try again.", "not_found"
                )
            found = await self._action.resolver.found(Element(self._element.document, current[0].id))
            await press(self._action, found, Click())

        await self._action.persist(attempt)
        await self._action.settle(STEP)

    async def _open(self) -> list[Option]:
        state, options = await self._state(), await self.offered(opening=True)
        stays_open = not state.chooses or state.kind == "radios"
        if (options and (state.expanded or stays_open)) or (state.expanded and await self._active()):
            return options
        if state.kind != "text" or await self._is_for_the_mouse():
            await self._action.persist(lambda: press(self._action, self._field.found, Click()))
            await self._action.settle(DEBOUNCE)
        # An input may be tiny, or lie under what shows the choice.
        if state.kind == "text" and not (await self._state()).expanded and await self._element.scripts.focus_on(False):
            await self._press("ArrowDown")
            await self._action.settle(DEBOUNCE)
        return await self.offered()

    async def _is_for_the_mouse(self) -> bool:
        """Under an overlay too: there the press fails and names it, where keys would pass beneath."""
        located = await locate(self._action.view, self._element)
        return isinstance(located, Spot) or located[0].overlay

    async def _close(self) -> bool:
        """True if it was open. Otherwise Escape would go to the dialog around it."""
        if is_open := bool(self._field.state.chooses and await self._action.ask(self._is_open())):
            await self._press("Escape")
        return is_open

    async def _is_open(self) -> bool:
        return (await self._state()).expanded and bool(await self.offered() or await self._active())

    async def _press(self, key: str) -> None:
        self._action.did()
        await self._element.document.input.keys(chord(key))
        await self._action.settle(STEP)

    async def _state(self) -> State:
        return await self._element.scripts.field_state()

    async def _active(self) -> list[Option]:
        """The option that Enter would take, if there is one."""
        return await self._element.scripts.active_choice()
