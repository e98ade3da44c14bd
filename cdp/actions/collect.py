"""Going through all of a list: scrolling it, and clicking its pager and nothing else."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ..content.extract import Source
from ..content.lists.merge import Merger
from ..content.lists.pager import Pager
from ..content.lists.placeholders import Placeholders
from ..errors import DeadlineError, NavigationError, NotYet, TabwireError
from ..page.document import Document, Element
from ..page.navigation import page_failure
from ..page.retry import persist
from ..page.settle.model import EFFECT, SCROLL
from ..problem import Problem
from ..snapshot.view import View
from ..targets.resolver import Found, Resolver
from ..text import quote
from ..timing import Deadline
from . import pointer
from .action import Action, Options

# `stuck`: the pager had no effect. `cycle`: it led to a page that was read already.
Stop = Literal["end", "max_rows", "max_pages", "limit", "timeout", "failed", "stuck", "cycle"]

PAGE_SECONDS = 30  # For one page or batch to come.
_PATIENCE = 4  # For rows that nothing is fetching, on a page that never comes to rest.
_CLICK_SECONDS = 5
_QUIETLY = Options(reports=False)


@dataclass(frozen=True)
class Limits:
    rows: int
    pages: int
    deadline: Deadline


class _Stopped(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Collector:
    """`on_rows` is called whenever there are more, and says whether they are enough."""

    def __init__(
        self, view: View, source: Source, limits: Limits, target: str | None, on_rows: Callable[[], Awaitable[bool]]
    ) -> None:
        self.merger = Merger()
        self.pages = 1
        self.skipped = source.content.skipped
        self.first_page: int | None = None  # By the pager's numbers.
        self.problem: Problem | None = None
        self.doubtful: str | None = None  # A button that may or may not load more.
        self._view, self._tab = view, view.tab
        self._source, self._limits, self._target, self._on_rows = source, limits, target, on_rows
        self._frame_id = source.document.frame.id
        self._began = view.tab.activity.fetches.count
        self._scrolled = view.tab.activity.count  # As it was before the latest step.
        self._visited: set[int] = set()
        self._placeholders = Placeholders()
        self._is_virtual = False
        self._has_clicked = False

    async def run(self) -> Stop:
        try:
            async with asyncio.timeout(self._limits.deadline.left):
                await self._start()
                while await self._step():
                    pass
        except _Stopped as stopped:
            return stopped.stop
        except TimeoutError:
            return "timeout"
        except TabwireError as error:
            self.problem = Problem.of(error)
            return "failed"
        finally:
            if not self.merger.rows:
                self.merger.add_page(self._source.window)
        return "end"

    async def _start(self) -> None:
        async def loaded() -> None:
            if self._source.content.loading and (not await self._read() or self._source.content.loading):
                raise NotYet("The page did not finish loading.", "timeout")

        await persist(self._tab, loaded, Deadline(PAGE_SECONDS), patient=True)
        await self._begin_page()
        self.first_page = (await self._source.pager()).page

    async def _begin_page(self) -> None:
        source = self._source
        self._is_virtual = bool(source.total)
        if self._is_virtual and await source.document.scripts.scroll_list("start"):
            await self._settle_scroll()
            await self._read()
        await self._await_data()
        self.merger.add_page(source.window)
        await self._report()

    async def _step(self) -> bool:
        """False at the list's end."""
        try:
            async with asyncio.timeout(2 * PAGE_SECONDS):
                return await self._advance()
        except TimeoutError:
            raise DeadlineError(f"The page did not answer for {2 * PAGE_SECONDS} s.") from None

    async def _advance(self) -> bool:
        since = self._scrolled = self._tab.activity.count
        has_moved = await self._source.document.scripts.scroll_list("on")
        if has_moved and await self._has_more_rows():
            return True
        if has_moved and self._is_virtual and await self._await_rows(since):
            return True
        if has_moved and not self._is_virtual and await self._source.document.scripts.scroll_list("on"):
            return await self._has_more_rows() or await self._after_scrolling(since)
        return await self._after_scrolling(since)

    async def _after_scrolling(self, since: int) -> bool:
        pager = await self._source.pager()
        if control := await self._control(pager):
            return await self._has_more_rows() or await self._turn(control)
        declared = self._source.content.declared
        if pager.is_last or (declared and len(self.merger.rows) >= declared):
            return False
        if await self._await_rows(since) or await self._control(await self._source.pager()):
            return True
        if await self._source.document.scripts.scroll_list("end") and await self._await_rows(since):
            return True
        self._check_requests()
        if pager.doubtful and not self._target:
            self.doubtful = next(
                iter(await self._view.names([Element(self._source.document, pager.doubtful.id)])), None
            )
        return False

    # Reading

    def _document(self) -> Document:
        """The one that has taken the place of the list's."""
        return next((each for each in self._tab.documents() if each.frame.id == self._frame_id), self._tab.main)

    async def _read(self) -> bool:
        return await self._source.read_again(self._view, self._document())

    async def _has_more_rows(self) -> bool:
        """Read the list where it is."""
        before = len(self.merger.rows)
        if not await self._read():
            return False
        await self._await_data()
        source = self._source
        is_batch = not self._is_virtual and not source.total
        if (
            is_batch
            and self.pages >= self._limits.pages
            and not self.merger.shows_same(source.window)
            and source.window
        ):
            raise _Stopped("max_pages")
        self._merge()
        if len(self.merger.rows) == before:
            return False
        self._is_virtual = not is_batch
        self.pages += is_batch
        await self._report()
        return True

    def _merge(self) -> None:
        source = self._source
        (self.merger.add_tail if source.content.after else self.merger.add_window)(source.window)

    async def _report(self) -> None:
        if len(self.merger.rows) > self._limits.rows:
            raise _Stopped("max_rows")
        if await self._on_rows():
            raise _Stopped("limit")

    async def _settle_scroll(self) -> None:
        async def wait(action: Action) -> None:
            await action.enter(self._source.document)
            action.before_input()
            await action.settle(SCROLL)

        await Action(self._view, Deadline(PAGE_SECONDS), _QUIETLY).run(wait)

    async def _await_rows(self, since: int) -> bool:
        return await self._await(self._has_more_rows, since)

    async def _await_data(self) -> None:
        """A virtual list may draw its rows before it has their values."""
        source, placeholders = self._source, self._placeholders

        async def is_filled() -> bool:
            return await self._read() and not placeholders.are_among(source.rows)

        is_waiting = (self._is_virtual or source.total) and placeholders.are_among(source.rows)
        if is_waiting and not await self._await(is_filled, self._scrolled):
            if placeholders.words(source.rows):
                self._check_requests()
            placeholders.accept(source.rows)

    async def _await(self, check: Callable[[], Awaitable[bool]], since: int) -> bool:
        """Until the page has been quiet for a while."""

        async def attempt() -> bool:
            if not await check():
                raise NotYet("", "not_found")
            return True

        deadline = Deadline(PAGE_SECONDS)
        while not deadline.passed:
            with suppress(NotYet):
                return await persist(self._tab, attempt, Deadline(_PATIENCE), patient=False)
            if not self._is_fetching(since):
                return False
        raise DeadlineError(f"More rows were asked for, and did not come within {PAGE_SECONDS} s.")

    def _is_fetching(self, since: int) -> bool:
        activity = self._tab.activity
        return activity.awaits_request(since) or bool(activity.fetches.awaited(self._began))

    def _check_requests(self) -> None:
        if fetch := self._tab.activity.fetches.failed(self._began, self._source.document.frame.url):
            raise NavigationError(f"The page's request for {quote(fetch.url, 100)} got {fetch.failure}.")

    # Turning pages

    async def _control(self, pager: Pager) -> Found | None:
        resolver = Resolver(self._view)
        if not self._target:
            return await resolver.found(Element(self._source.document, pager.next.id)) if pager.next else None
        try:
            found = await resolver.one(self._target)
        except NotYet:
            if not self._has_clicked:
                raise
            return None
        return None if "disabled" in found.description.states else found

    async def _turn(self, control: Found) -> bool:
        if self.pages >= self._limits.pages:
            raise _Stopped("max_pages")
        if len(self.merger.rows) >= self._limits.rows:
            raise _Stopped("max_rows")
        source, tab = self._source, self._tab
        document, page, since = source.document, (await self._source.pager()).page, tab.activity.count
        url = document.frame.url
        self._visited.add(self._signature(page))

        async def click(action: Action) -> None:
            async def attempt() -> None:
                await action.enter(document, control.element.id)
                await pointer.press(action, control)

            await action.persist(attempt)
            await action.settle(EFFECT)

        async def arrive() -> None:
            if not await tab.until(lambda: self._frame_id not in tab.activity.navigations, deadline.left):
                tab.driver.stop_loading()
                tab.activity.stopped(tab.id)
                raise DeadlineError(f"The server did not answer within {PAGE_SECONDS} s.")
            if self._document() is not document and (failure := page_failure(tab)):
                raise failure
            if not await self._read():
                raise NotYet(f"{quote(self._document().frame.url, 100)} has no such list.", "not_found")
            if source.content.loading:
                raise NotYet(f"{quote(source.document.frame.url, 100)} did not finish loading.", "timeout")
            is_same = source.document is document and (not source.window or self.merger.shows_same(source.window))
            if is_same or (tab.activity.awaits_request(since) and not deadline.passed):
                raise _Unchanged("", "not_found")

        deadline, self._has_clicked = Deadline(PAGE_SECONDS), True
        await Action(self._view, Deadline(_CLICK_SECONDS), _QUIETLY).run(click)
        try:
            await persist(tab, arrive, deadline, patient=False)
        except _Unchanged:
            self._check_requests()
            pager = await self._source.pager()
            if pager.page == page and source.document.frame.url == url:
                if await self._control(pager):
                    raise _Stopped("stuck") from None
                return False
        except NotYet:
            self._check_requests()
            raise
        return await self._take_page(document)

    async def _take_page(self, before: Document) -> bool:
        source, merger = self._source, self.merger
        if source.document is before and (source.content.after or merger.continues(source.window)):
            self.pages += 1
            self.skipped = source.content.skipped + self.skipped * bool(source.content.after)
            self._merge()
            await self._report()
            return True
        if self._signature((await self._source.pager()).page) in self._visited:
            raise _Stopped("cycle")
        self.pages += 1
        self.skipped += source.content.skipped
        await self._begin_page()
        return True

    def _signature(self, page: int | None) -> int:
        source = self._source
        return hash((page, *(each.content for each in source.window)))


class _Unchanged(NotYet):
    """The list is as it was before the click."""
