"""What every kind of field can be asked to do."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from ...errors import ActionError, Advice
from ...injected.records import State
from ...page.document import Element
from ...page.settle.model import STEP, Policy
from ...snapshot.describe import ElementRef
from ...targets.resolver import Found
from ..action import Action
from ..outcomes import FieldValue, ReadBack
from .meaning import essence, same_meaning

type Check = Callable[[], Awaitable[ReadBack]]


@dataclass(frozen=True)
class Edit:
    text: str
    append: bool = False
    slowly: bool = False
    submit: bool = False  # Then the page must not change its meaning.
    stays: bool = True  # The focus stays in the field afterwards.
    replace: str | None = None  # Only this part of the field's text.
    around: tuple[str, str] | None = None  # The text before and after that part, once it is selected.
    line: int = 1  # Of that part.

    @property
    def is_whole(self) -> bool:
        return not self.append and self.around is None

    def line_in(self, old: str) -> int:
        """Where it starts, in a field that held `old`."""
        return old.count("\n") + 1 if self.append else self.line


class Widget:
    """One field, for the length of an action. This base stands for an element that takes no value.

    `type`, `choose` and `fill` send the input, and give the check to run once the page has settled.
    That reads the field back, and raises if the page did not keep the value.
    """

    uses_mouse: ClassVar[bool] = True  # Then the press finds out whether something covers it.
    instead_of_typing: ClassVar[Advice] = "click"
    edits_in_place: ClassVar[bool] = False  # It knows `Edit.replace`.

    def __init__(self, action: Action, found: Found, before: State) -> None:
        self.action = action
        self.found = found
        self.before = before
        self._after: State | None = None  # Read along with the last settling.
        self._latest_id = before.id

    @staticmethod
    def recognizes(state: State) -> bool:
        return True

    async def type(self, edit: Edit) -> Check:
        raise ActionError(f"{self.name} takes no text.", "not_editable", self.instead_of_typing)

    async def choose(self, values: Sequence[str]) -> Check:
        raise ActionError(f"{self.name} is not a list of options.", "not_editable", "click_or_type")

    async def fill(self, edit: Edit) -> Check:
        """As one field of a form, where the value of any kind comes as text."""
        return await self.type(edit)

    async def move_on(self, is_last: bool) -> None:
        """After `fill`. The next field may depend on this one."""
        await self.action.settle(STEP)

    async def tell_effect(self, edit: Edit) -> None:
        """After typing, and any Enter: record what the changes of the page would not show."""

    @property
    def submits_on_enter(self) -> bool:
        return False

    def keeps_meaning(self, edit: Edit, after: State) -> bool:
        """Whether what the field holds may be submitted for what was typed. Of a secret we know only the length."""
        if after.secret:
            return after.length >= self.before.length * edit.append + len(edit.text.strip())
        return same_meaning(self.wanted(edit), after.value, after.decimal_mark)

    # What all widgets share

    @cached_property
    def name(self) -> ElementRef:
        return self.action.name(self.found)

    @property
    def element(self) -> Element:
        return self.found.element

    @property
    def latest(self) -> Element:
        """The element as last read back, which the page may have rebuilt."""
        return Element(self.element.document, self._latest_id)

    def wanted(self, edit: Edit) -> str:
        if edit.around:
            return edit.text.join(edit.around)
        return self.before.value + edit.text if edit.append else edit.text

    async def with_secrets(self, edit: Edit) -> Edit:
        """What the page's fields then make of a secret is secret too."""
        text = self.action.options.fill_in(self.element.document, self.before.secret, edit.text)
        if text != edit.text:
            self.action.tab.has_secret_fields = True
            await self.element.scripts.typing_secret(text, edit.text)
        return replace(edit, text=text)

    async def settle(self, policy: Policy, *, last: bool) -> None:
        """Call right before `read_back`, which may then need no round trip."""
        self._after = await self.action.settle(policy, last=last, field=self.element)

    async def read(self) -> State | None:
        """Of the field, or of the one that the page has rebuilt it as. None if it has left the page."""

        async def read_replacement() -> State | None:
            found = await self.action.resolver.replacement(self.found)
            return await found.element.scripts.field_state() if found else None

        state, self._after = self._after, None
        state = state or await self.action.ask(self.element.scripts.field_state())
        if state := state or await self.action.ask(read_replacement()):
            self._latest_id = state.id
        return state

    async def read_back(self) -> State | None:
        """Like `read`, for an outcome that gives the value, so the changes need not."""
        state = await self.read()
        self.action.leave_out(self.element)
        self.action.leave_out(self.latest)
        return state

    async def require_editable(self) -> None:
        if self.before.readonly and not await self.element.scripts.unlock():
            raise ActionError(
                f"{self.name} is readonly. If it opens a picker, click it and choose there.", "not_editable"
            )

    def judge(self, edit: Edit, after: State | None) -> ReadBack:
        """What the page made of typed text. Raises if it would not have it, or not all of one to be submitted."""
        if not after:
            return ReadBack("gone")
        before, wanted = self.before, self.wanted(edit)
        value = FieldValue.of(after, edit.line_in(before.value))
        is_same = "".join(after.value.split()) == "".join(wanted.split())
        if is_same or (after.secret and after.length == before.length * edit.append + len(edit.text)):
            return ReadBack("kept", value)
        is_unchanged = (after.value, after.length) == (before.value, before.length)
        was_to_change = edit.replace is not None or essence(after.value) != essence(wanted)
        if (is_unchanged and was_to_change) or (edit.text and not after.value):
            raise self.refusal(f"{self.name} did not keep the text: it holds {value}.", edit)
        if edit.submit and not self.keeps_meaning(edit, after):
            verb = "kept only" if after.length < len(wanted) else "changed the text to"
            raise ActionError(
                f"{self.name} {verb} {value}, which was not submitted. If it will do, press Enter.", "not_kept"
            )
        return ReadBack("rewritten", value)

    def refusal(self, cause: str, edit: Edit) -> ActionError:
        return ActionError(f"{cause} Check what it accepts{'' if edit.slowly else ', or type slowly'}.", "not_kept")
