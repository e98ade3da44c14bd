"""One action on a tab: find the target, act, settle, and gather what happened."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Concatenate, Final

from msgspec.structs import replace

from ..driver.input import FileChooser
from ..errors import ActionError, Code, DialogOpen, Disconnected, DocumentGone, NotYet, UsageError
from ..injected.records import Changes, Questions, State
from ..page.document import Document, Element
from ..page.navigation import page_failure
from ..page.pending import Pending
from ..page.retry import persist
from ..page.settle.model import DEBOUNCE, EFFECT, STEP, Policy
from ..page.settle.runner import Settler
from ..problem import Problem
from ..snapshot.describe import ElementRef
from ..snapshot.diff import PageChanges, note_as_told, note_surroundings, report_changes
from ..snapshot.view import View
from ..targets.resolver import Found, Resolver
from ..targets.waiting import Condition, wait_until
from ..text import clip, one_line
from ..timing import Deadline
from .outcomes import ActionResult, InvalidField, Outcome, Scrolled

_INVALID_LISTED = 5


@dataclass(frozen=True)
class Options:
    patient: bool = False  # A quiet page is no reason to give up on a target.
    reports: bool = True  # Whether to read what changed.
    wait_for: Condition | None = None
    # Gives a text with its secrets, for a document and whether it goes into a password field.
    fill_in: Callable[[Document, bool, str], str] = lambda document, is_password, text: text
    budget: int | None = None  # Tokens for what changed, if not the usual ones.


class Action:
    """Runs once. The function that it runs sends the input, and records each outcome."""

    def __init__(self, view: View, deadline: Deadline, options: Options) -> None:
        self.view: Final = view
        self.tab: Final = view.tab
        self.deadline: Final = deadline
        self.options: Final = options
        self.resolver: Final = Resolver(view)
        self._top = self.tab.main
        self._settler = Settler(self.tab)
        self._result = ActionResult([])
        self._read_back: set[Element] = set()
        self._changes: Changes | None = None  # If the last settling has brought them along.
        self._has_acted = self._is_unsettled = False

    async def run[**P](
        self, perform: Callable[Concatenate[Action, P], Awaitable[None]], *args: P.args, **kwargs: P.kwargs
    ) -> ActionResult:
        """A failure is raised if nothing was done before it. Otherwise it is part of the result."""
        self.tab.guard_prompts()
        with self._settler, self._ending_as_effect():
            try:
                with self._ending_as_effect():
                    await perform(self, *args, **kwargs)
            except ActionError as error:
                if not self._result.outcomes and not (self._has_acted and self.options.reports):
                    raise
                self._result = replace(self._result, failed=error.code, problem=Problem.of(error))
            await self._finish()
        return self._result

    def cut_short(self) -> ActionResult | None:
        """What is known of an action that was ended because its new page does not answer."""
        if not self._result.outcomes or self.tab.main is self._top or self.options.wait_for:
            return None
        changes = PageChanges(self.tab.url, [f"URL: {clip(one_line(self.tab.url), 200)}"], new_page=True)
        problem = Problem.of(page_failure(self.tab))
        return replace(self._result, page_problem=problem, changes=changes, pending=[Pending("script")])

    # Finding

    async def persist[T](self, attempt: Callable[[], Awaitable[T]]) -> T:
        return await persist(self.tab, attempt, self.deadline, patient=self.options.patient)

    async def find(self, target: str, *, hidden: bool = False) -> Found:
        """One attempt to resolve a target and start watching its document."""

        def look(element: Element) -> Awaitable[None]:
            return self.enter(element.document, element.id)

        return (await self.resolver.examine(target, look, "control", hidden))[0]

    async def enter(self, document: Document, target_id: int = 0) -> None:
        """Call before acting in a document."""
        await asyncio.gather(note_surroundings(self.view, document, target_id), self._settler.watch(document))

    def name(self, found: Found) -> ElementRef:
        named = self.view.name(found.element, found.description, found.kind)
        return replace(named, row=found.row or None, replaces=found.replaces or None)

    # Acting

    def before_input(self) -> None:
        """From here on, a dialog or the end of the page is an effect and no failure."""
        self._has_acted = self._is_unsettled = True
        self._changes = None
        self.tab.activity.input_sent()

    async def settle(
        self, policy: Policy = EFFECT, *, last: bool = False, field: Element | None = None
    ) -> State | None:
        """`last`: no more input is expected. Gives the state of `field`, if reading it was free."""
        wants_changes = last and self.options.reports and not self.options.wait_for
        self._changes = None
        answers = await self._settler.settle(policy, Questions(field.id if field else None, wants_changes))
        self._changes, self._is_unsettled = answers.changes, policy is STEP
        return answers.field

    def outwaited(self) -> None:
        """The answer to the input has come, so the page's timers are no longer worth naming."""
        self._settler.outwaited()

    async def ask[T](self, question: Awaitable[T]) -> T | None:
        """Ask the page something after acting. None if it is leaving, which holds back every answer."""
        navigations = self.tab.activity.navigations
        frames = {self.tab.id, *(document.frame.id for document in self._settler.documents)}
        with suppress(DocumentGone):
            return await self.tab.race(question, lambda: not frames.isdisjoint(navigations), 30)
        return None

    def end_edit(self, disabled: Element) -> None:
        """Leave the field that was last typed into, which may be all that a disabled element waits for."""
        for document in self.tab.documents():
            document.scripts.end_edit(disabled.id if document is disabled.document else 0)

    def take_chooser(self) -> FileChooser | None:
        return self._settler.take_chooser()

    # Recording

    def record(self, outcome: Outcome) -> None:
        self._result.outcomes.append(outcome)

    @contextmanager
    def recording(self, outcome: Outcome | None) -> Iterator[None]:
        """Around its input, whose answer a dialog may keep from us. It stands unless the block finds it untrue."""
        recorded = self._result.outcomes[:]
        if outcome:
            self.record(outcome)
        try:
            yield
        except ActionError, UsageError:
            self._result.outcomes[:] = recorded
            raise

    def amend(self, outcome: Outcome) -> None:
        """The last outcome, now that more is known."""
        self._result.outcomes[-1] = outcome

    def fail(self, code: Code) -> None:
        """An outcome tells why. The page is still settled and read."""
        self._result = replace(self._result, failed=self._result.failed or code)

    def expect_submission(self) -> None:
        """The action has failed if the browser finds the form invalid."""
        self._result = replace(self._result, submitted=True)

    def leave_out(self, field: Element) -> None:
        """Of the changes, since an outcome has its value."""
        self._read_back.add(field)

    # Finishing

    @contextmanager
    def _ending_as_effect(self) -> Iterator[None]:
        try:
            yield
        except DialogOpen, Disconnected:
            if not self._has_acted or self.tab.crashed or not self.tab.driver.connected:
                raise

    async def _finish(self) -> None:
        """The result grows step by step, since a dialog may cut any step short."""
        settler = self._settler
        if self._is_unsettled:
            await self.settle(last=True)
        if self.options.wait_for and not self._result.problem:
            try:
                await wait_until(self.view, self.options.wait_for, self.deadline)
            except NotYet as error:
                self._result = replace(self._result, failed=error.code, problem=Problem.of(error))
            settler.outwaited()
        failure = page_failure(self.tab) if self.tab.main is not self._top else None
        self._result = replace(self._result, page_problem=Problem.of(failure))
        if chooser := self.take_chooser():
            self._result = replace(self._result, chooser="input" if chooser.handle else "picker")
        if settler.invalid and settler.can_read:
            await self._name_invalid()
        if self._read_back and not self.options.reports and settler.can_read:
            await self.ask(note_as_told(self.view, self._read_back))
        changes = await self._read_changes() if self._owes_changes() and settler.can_read else None
        if changes and changes.is_empty and not self._read_back and settler.has_short_timer:
            await self.settle(DEBOUNCE, last=True)  # What looked like the effect has shown nothing.
            changes = await self._read_changes() if settler.can_read else None
        submitted = self._result.submitted and not self._result.failed
        self._result = replace(self._result, submitted=submitted, changes=changes, pending=settler.pending())

    async def _name_invalid(self) -> None:
        """The browser's own complaint is a bubble that no snapshot shows."""
        fields = list(self._settler.invalid.items())[:_INVALID_LISTED]
        self._read_back.update(field for field, _ in fields)
        described = zip(fields, await self.view.describe([field for field, _ in fields]), strict=True)
        invalid = [InvalidField(self.view.name(field, about), text) for (field, text), about in described if about]
        self._result = replace(self._result, invalid=invalid)
        if self._result.submitted:
            self.fail("check_failed")

    def _owes_changes(self) -> bool:
        has_shown = any(isinstance(each, Scrolled) and each.in_view is not None for each in self._result.outcomes)
        return self.options.reports and not (has_shown and self.tab.main is self.view.shown)

    async def _read_changes(self) -> PageChanges | None:
        """The page may start to leave at any moment, even now."""
        for _ in range(2):
            with suppress(DocumentGone):
                reading = report_changes(self.view, self._read_back, self._changes, self.options.budget)
                if changes := await self.tab.race(reading, lambda: self.tab.activity.navigation, 30):
                    return changes
            await self.settle()
        return None


async def observe(action: Action) -> None:
    """No input. Something else, such as a closing popup's last message, may have started work in the page."""
    await action.enter(action.tab.main)
    action.before_input()
