"""Knowing when a new page is there."""

import time
from collections.abc import Callable
from contextlib import suppress

from ..errors import DocumentGone
from ..injected.records import Startup
from ..timing import Deadline
from .pending import Pending, pending_traffic
from .tab import Tab

PATIENCE = 2.0  # How long slow subresources may delay a reply.
APP_PATIENCE = 10.0  # How long an app may, as long as it gets on.
_STILL = {"blank": PATIENCE, "busy": PATIENCE, "bare": 0.5, "drawn": 0.25}  # Without progress, by what an app shows.
_NEXT_ANSWER = 1.0  # Of a server that is sending an app its data or its page.
_STEP_MS = 50


async def wait_for_load(tab: Tab, deadline: Deadline) -> list[Pending]:
    """The default wait for a committed page: until it has loaded and fetched its data. Gives what is missing."""
    activity, frame = tab.activity, tab.frames.main

    def replaced() -> bool:
        return frame.gone or bool(activity.navigation)

    # The document itself gets longer than its subresources, but may be a stream that never ends.
    await tab.until(
        lambda: replaced() or activity.response.finished or "domcontentloaded" in frame.stages,
        min(deadline.left, 2 * PATIENCE),
    )
    patience, unfinished = Deadline(min(deadline.left, PATIENCE)), []
    await tab.until(lambda: replaced() or "load" in frame.stages, patience.left)
    with suppress(DocumentGone):
        first = await tab.race(tab.main.scripts.startup(0), replaced, deadline.left)
        if first and (first.stage != "drawn" or (first.is_sparse and activity.is_fetching)):
            unfinished = await _follow_app(tab, first, replaced, Deadline(min(deadline.left, APP_PATIENCE)))
        else:
            await _follow_requests(tab, replaced, patience, Deadline(min(deadline.left, APP_PATIENCE)))
    if replaced() and not deadline.passed and await tab.until(lambda: not activity.navigation, deadline.left):
        return await wait_for_load(tab, deadline)  # The page sent us on.
    return pending_traffic(activity, 0) or unfinished


async def wait_for_popup(tab: Tab) -> list[Pending]:
    """A popup starts out blank, and its first navigation may have begun before we listened."""
    deadline = Deadline(PATIENCE)
    blank = ("", "about:blank")
    if tab.first_url not in blank and await tab.until(lambda: tab.frames.main.url not in blank, deadline.left):
        return await wait_for_load(tab, deadline)
    return []


async def _follow_requests(tab: Tab, replaced: Callable[[], bool], patience: Deadline, limit: Deadline) -> None:
    """Patience grows while the page's own server keeps answering. Other sites' requests may go on for ever."""
    activity, answers = tab.activity, tab.activity.own_answers
    while not replaced() and not patience.passed:
        seen = activity.count
        while activity.awaits_request(0) and not replaced() and not patience.passed:
            await tab.until(lambda: replaced() or not activity.awaits_request(0), min(patience.left, 0.1))
            if answers != activity.own_answers:
                answers, patience = activity.own_answers, Deadline(min(limit.left, max(patience.left, _NEXT_ANSWER)))
        if not activity.is_fetching:
            return
        # Let the page use what it fetched; it may fetch more.
        await tab.race(tab.main.scripts.tick(), replaced, patience.left)
        if seen == activity.count:
            return


async def _follow_app(tab: Tab, page: Startup, replaced: Callable[[], bool], limit: Deadline) -> list[Pending]:
    """Of a page that had little to show when it had loaded. Its scripts will draw the rest."""
    activity = tab.activity
    active_at = progressed_at = time.monotonic()  # Any sign of life, and any but the changes of a drawn page.
    while not replaced():
        earlier, messages, requests = page, activity.messages_received, (activity.count, activity.awaits_request(0))
        if not (latest := await tab.race(tab.main.scripts.startup(_STEP_MS), replaced, limit.left)):
            return [] if replaced() else [Pending("changes")]
        page, now, is_awaiting = latest, time.monotonic(), activity.awaits_request(0)
        has_changed = page.changes != earlier.changes
        if requests != (activity.count, is_awaiting) or (has_changed and page.stage != "drawn"):
            active_at = progressed_at = now
        elif has_changed or messages != activity.messages_received:
            active_at = now
        if is_awaiting and page.stage in ("blank", "busy"):
            continue
        if page.stage == "drawn" and not activity.is_fetching and not has_changed:
            return []
        still = max(_STILL[page.stage], _NEXT_ANSWER if page.is_sparse and activity.has_socket else 0)
        if now - active_at >= (PATIENCE if is_awaiting else still):
            return [Pending("busy")] if page.stage == "busy" else []
        if now - progressed_at >= PATIENCE:  # Changes alone may go on for ever.
            return [Pending("changes")]
    return []
