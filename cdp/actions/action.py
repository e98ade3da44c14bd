"""One action on a tab: find the target, act, settle, and report what happened."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from types import TracebackType
from typing import Self

from ..driver.input import FileChooser
from ..errors import ActionError, Code, DialogOpen, Disconnected, DocumentGone, NotYet
from ..injected.records import Answers, Changes, Questions
from ..page.document import Document, Element
from ..page.navigation import page_failure
from ..page.retry import persist
from ..page.settle.model import EFFECT, STEP, Policy
from ..page.settle.runner import Settler
from ..snapshot.diff import note_surroundings, report_changes
from ..snapshot.view import View
from ..targets.resolver import Found, Prefer, Resolver
from ..targets.waiting import Condition, wait_until
from ..text import clip, one_line, quote
from ..timing import Deadline


class Action:
    """Use with `async with`. On leaving, it settles and adds what changed to `lines`."""

    def __init__(
        self,
        view: View,
        deadline: Deadline,
        *,
        patient: bool = False,
        report: bool = True,
        wait_for: Condition | None = None,
    ) -> None:
        self.view = view
        self.tab = view.tab
        self.deadline = deadline
        self.resolver = Resolver(view)
        self.lines: list[str] = []
        self.unconfirmed = ""  # What to say if a dialog or the page's end keeps us from reading the result.
        self.told: set[Element] = set()  # Fields whose new state `lines` give already.
        self.failure: Code | None = None  # Some of it did not work; `lines` say what.
        self.submits = False  # It has failed if the browser finds the form invalid.
        self.fill_in: Callable[[Document, bool, str], str] = lambda document, is_password, text: text  # Secrets.
        self.into_password: list[bool] = []  # For each text or key, in order.
        self._patient = patient
        self.reports = report
        self._wait_for = wait_for
        self._acted = self._unsettled = False
        self._read: Changes | None = None  # What changed, if the last settling has told us.

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    async def __aenter__(self) -> Self:
        self._top = self.tab.main
        self._settler = Settler(self.tab)
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        try:
            if error and not self._is_effect(error):
                if isinstance(error, ActionError) and self.lines:
                    raise ActionError(f"{self.text}\n{error}", error.code, error.advice) from error
                return False
            if error and self.unconfirmed:
                self.lines.append(self.unconfirmed)
            await self._finish()
        except (DialogOpen, Disconnected) as late:
            if not self._is_effect(late):
                raise
        finally:
            self._settler.close()
        if self.failure:
            raise ActionError(self.text, self.failure)
        return True

    async def persist[T](self, attempt: Callable[[], Awaitable[T]]) -> T:
        return await persist(self.tab, attempt, self.deadline, patient=self._patient)

    async def find(self, target: str, prefer: Prefer = "control", *, hidden: bool = False) -> Found:
        """One attempt to resolve a target and start watching its document."""

        def look(element: Element) -> Awaitable[None]:
            return self.enter(element.document, element.id)

        return (await self.resolver.examine(target, look, prefer, hidden))[0]

    async def enter(self, document: Document, target_id: int = 0) -> None:
        """Call before acting in a document."""
        await asyncio.gather(note_surroundings(self.view, document, target_id), self._settler.watch(document))

    def name(self, found: Found) -> str:
        name = self.view.name(found.element, found.description, found.sort)
        if found.row:
            name += f" of {quote(found.row, 60)}"
        return f"{name} (it has replaced {found.replaces})" if found.replaces else name

    def did(self, line: str = "") -> None:
        """Call just before sending input: a dialog or a closing tab may keep the answer from us."""
        self._acted = self._unsettled = True
        self.tab.activity.input_sent()
        self._read = None
        if line:
            self.lines.append(line)

    def confirm(self, line: str) -> None:
        self.lines.append(line)
        self.unconfirmed = ""

    async def settle(self, policy: Policy = EFFECT, *, last: bool = False, field: Element | None = None) -> Answers:
        """`last`: no more input is expected. The state of `field` is read too, if that is free."""
        wants_changes = last and self.reports and not self._wait_for
        self._read = None
        answers = await self._settler.settle(policy, Questions(field.id if field else None, wants_changes))
        self._read, self._unsettled = answers.changes, policy is STEP
        return answers

    def end_edit(self, disabled: Element) -> None:
        """Leave the field that was last typed into, which may be all that a disabled element waits for."""
        for document in self.tab.documents():
            document.scripts.end_edit(disabled.id if document is disabled.document else 0)

    def take_chooser(self) -> FileChooser | None:
        return self._settler.take_chooser()

    async def ask[T](self, question: Awaitable[T]) -> T | None:
        """Ask the page something after acting. None if it is leaving, which holds back every answer."""
        navigations = self.tab.activity.navigations
        frames = {self.tab.id, *(document.frame.id for document in self._settler.documents)}
        with suppress(DocumentGone):
            return await self.tab.race(question, lambda: not frames.isdisjoint(navigations), 30)
        return None

    def _is_effect(self, error: BaseException) -> bool:
        """A dialog, or the end of the document or tab, that came after our input is its result."""
        alive = not self.tab.crashed and self.tab.driver.connected
        return self._acted and alive and isinstance(error, DialogOpen | Disconnected)

    async def _finish(self) -> None:
        if self._unsettled:
            await self.settle(last=True)
        if self._wait_for:
            try:
                await wait_until(self.view, self._wait_for, self.deadline)
            except NotYet as error:
                self.lines.append(str(error))
                self.failure = error.code
        if self.tab.main is not self._top and (failure := page_failure(self.tab)):
            self.lines.append(str(failure))
        if self.take_chooser():
            self.lines.append("That asks for a file: use browser_upload_file on the same target.")
        if self._settler.invalid and self._settler.can_read:
            await self._tell_invalid()
        if self.reports and self._settler.can_read:
            self.lines += await self._changes()
        words = {
            "navigation": "loading {0.url}",
            "request": "a request to {0.url}",
            "timer": "a timer due in {0.due_ms} ms",
            "script": "a script that keeps the page from responding",
        }
        if pending := [clip(one_line(words[each.kind].format(each)), 120) for each in self._settler.pending()]:
            more = f" and {len(pending) - 3} more" if len(pending) > 3 else ""
            self.lines.append(f"Still pending: {', '.join(pending[:3])}{more}.")

    async def _tell_invalid(self) -> None:
        """The browser's own complaint is a bubble that no snapshot shows."""
        invalid = dict(list(self._settler.invalid.items())[:5])
        for name, message in zip(await self.view.names(list(invalid)), invalid.values(), strict=False):
            self.lines.append(f"The form is invalid at {name}. {clip(one_line(message), 150)}".rstrip())
        self.told.update(invalid)
        if self.submits:
            self.failure = self.failure or "check_failed"

    async def _changes(self) -> list[str]:
        """The page may start to leave at any moment, even now."""
        activity = self.tab.activity
        for _ in range(2):
            with suppress(DocumentGone):
                submitted = self.submits and not self.failure
                report = report_changes(self.view, self.told, submitted=submitted, read=self._read)
                lines = await self.tab.race(report, lambda: activity.navigation, 30)
                if lines is not None:
                    return lines
            await self.settle()
        return []
