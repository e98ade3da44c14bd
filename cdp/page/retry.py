"""Trying again while a page is still changing."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..errors import DocumentGone, NotYet, TabwireError
from ..timing import Deadline
from .document import Document
from .tab import Tab

QUIET = 1.5  # A page that has been still for this long is taken to be done.
_RECHECK_MS = 200  # CSS and property changes send no event.


async def persist[T](tab: Tab, attempt: Callable[[], Awaitable[T]], deadline: Deadline, *, patient: bool) -> T:
    """Repeat `attempt` after each change until it stops raising NotYet.

    Gives up at the deadline, or earlier on a quiet page unless `patient`.
    """
    quiet = Deadline(QUIET)
    counts: dict[Document, int] = {}
    since = tab.activity.count
    while True:
        try:
            return await attempt()
        except NotYet, DocumentGone:
            if deadline.passed or (quiet.passed and not patient):
                raise
        if await _stirs(tab, counts, deadline) or tab.activity.count > since or tab.activity.is_waiting(0):
            quiet, since = Deadline(QUIET), tab.activity.count


async def _stirs(tab: Tab, counts: dict[Document, int], deadline: Deadline) -> bool:
    """Wait for a mutation in any frame, or a new URL. True if more than a ticker has changed."""
    before, url = dict(counts), tab.url

    async def watch(document: Document) -> None:
        with suppress(TabwireError):  # The next attempt meets it again.
            counts[document] = await document.scripts.next_change(_RECHECK_MS)

    watchers = [asyncio.create_task(watch(document)) for document in tab.documents()]
    for watcher in watchers:
        watcher.add_done_callback(tab.signal.wake)
    try:
        await asyncio.sleep(0.01)  # Mutations come in bursts.
        limit = min(deadline.left, 1.5 * _RECHECK_MS / 1000)
        await tab.until(lambda: tab.url != url or any(watcher.done() for watcher in watchers), limit)
    finally:
        for watcher in watchers:
            watcher.cancel()
    return any(before.get(document, count) != count for document, count in counts.items())
