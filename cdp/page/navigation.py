"""Going to a page, and knowing when it is there."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from ..errors import DeadlineError, DocumentGone, NavigationError, ProtocolError, UsageError
from ..protocol.codec import Json
from ..text import clip, one_line
from ..timing import Deadline
from .tab import Tab
lazy from ..protocol.names import Command

Go = Literal["back", "forward", "reload", "hard_reload"]
WaitUntil = Literal["commit", "domcontentloaded", "load", "networkidle"]

PATIENCE = 2.0  # How long slow subresources may delay a reply.
_STAGES = {"domcontentloaded": "DOMContentLoaded", "load": "load", "networkidle": "networkIdle"}
_REMEDIES = {
    "PROXY": "Check the session's proxy.",
    "TUNNEL": "Check the session's proxy.",
    "INVALID_AUTH": "The server wants a login: put user:password@ before the host, or {{USER}}:{{PASSWORD}}@.",
    "CACHE_MISS": "It is the answer to a form, and was not stored. go=reload offers to send the form again.",
    "ERR_CERT": "The browser does not trust the server's certificate. Check the host's name.",
}


async def navigate(tab: Tab, url: str, wait_until: WaitUntil | None, deadline: Deadline) -> bool:
    """False if the address was a download, which leaves the page as it is."""
    answer = await _start(tab, lambda: _send(tab, "Page.navigate", {"url": url}, deadline), deadline)
    if answer.get("isDownload"):
        return False
    # An error status with no body gets Chrome's own page, and is reported like any other status.
    if (error := answer.get("errorText")) and error != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
        await tab.until(lambda: not tab.activity.navigation, 1)
        raise _failure(url, error)
    await _arrive(tab, wait_until, deadline)
    return True


async def go(tab: Tab, where: Go, wait_until: WaitUntil | None, deadline: Deadline) -> None:
    async def send() -> Json:
        before = tab.frames.main, tab.url, tab.activity.count
        if where in ("reload", "hard_reload") and await _would_post(tab):
            tab.ask_to_resubmit()
            return {}
        if where in ("reload", "hard_reload"):
            answer = await _send(tab, "Page.reload", {"ignoreCache": where == "hard_reload"}, deadline)
        else:
            history = await tab.session.post("Page.getNavigationHistory")
            index = history["currentIndex"] + (1 if where == "forward" else -1)
            if not 0 <= index < len(history["entries"]):
                raise NavigationError(f"There is no page to go {where} to. Give a url instead.")
            entry = {"entryId": history["entries"][index]["id"]}
            answer = await _send(tab, "Page.navigateToHistoryEntry", entry, deadline)
        await tab.signal.until(lambda: before != (tab.frames.main, tab.url, tab.activity.count), 1)
        return answer

    await _start(tab, send, deadline)
    await _arrive(tab, wait_until, deadline)


async def _would_post(tab: Tab) -> bool:
    """Of a page that was there before we were, only the history tells that a form has led to it."""
    activity = tab.activity
    if activity.posted is not None:
        return activity.posted == tab.url.partition("#")[0] and not activity.rewrote_entry
    history = await tab.session.post("Page.getNavigationHistory")
    return bool(history["entries"][history["currentIndex"]]["transitionType"] == "form_submit")


async def wait_for_load(tab: Tab, deadline: Deadline) -> None:
    """The default wait for a committed page: until it has loaded and fetched its data, within patience."""
    activity = tab.activity
    frame = tab.frames.main

    def replaced() -> bool:
        return frame.gone or bool(activity.navigation)

    # The document itself gets longer than its subresources, but may be a stream that never ends.
    await tab.until(
        lambda: replaced() or activity.response.finished or "DOMContentLoaded" in frame.stages,
        min(deadline.left, 2 * PATIENCE),
    )
    patience = Deadline(min(deadline.left, PATIENCE))
    await tab.until(lambda: replaced() or "load" in frame.stages, patience.left)
    while not replaced() and not patience.passed:
        seen = activity.count
        while not (replaced() or patience.passed or all(each.is_stream for each in activity.requests_since(0))):
            await tab.until(lambda: replaced() or not activity.requests_since(0), min(patience.left, 0.1))
        if not activity.fetched:
            break
        with suppress(DocumentGone):  # Let the page use what it fetched; it may fetch more.
            await tab.race(tab.main.scripts.tick(), replaced, patience.left)
        if seen == activity.count:
            break
    with suppress(DocumentGone):
        if not replaced() and not patience.passed:
            await tab.race(tab.main.scripts.app_started(1000 * patience.left), replaced, patience.left)
    if replaced() and not deadline.passed and await tab.until(lambda: not activity.navigation, deadline.left):
        await wait_for_load(tab, deadline)  # The page sent us on.


async def wait_for_popup(tab: Tab) -> None:
    """A popup starts out blank, and its first navigation may have begun before we listened."""
    deadline = Deadline(PATIENCE)
    blank = ("", "about:blank")
    if tab.first_url not in blank and await tab.until(lambda: tab.frames.main.url not in blank, deadline.left):
        await wait_for_load(tab, deadline)


def page_failure(tab: Tab) -> NavigationError | None:
    """The failing HTTP status or the network error of the page on show, if it has one."""
    response, main = tab.activity.response, tab.frames.main
    if response.status >= 400 and response.loader_id == main.loader_id:
        return NavigationError(f"HTTP {response.status} {clip(one_line(response.status_text), 60)}".rstrip())
    return _failure(main.failed_url, response.error or "the request failed") if main.failed_url else None


async def _start(tab: Tab, send: Callable[[], Awaitable[Json]], deadline: Deadline) -> Json:
    if tab.dialog:
        tab.notices.append(f"Dismissed a {await tab.answer_dialog(accept=False)}.")
    if tab.activity.navigation:
        tab.session.post("Page.stopLoading")
    if not tab.crashed and not await tab.responds(1):
        # A page in an endless loop never gets to unload.
        tab.session.post("Runtime.terminateExecution")
        tab.notices.append("Stopped a script that kept the previous page from responding.")
    answer = await send()
    await tab.signal.until(lambda: not tab.crashed or tab.dialog, deadline.left)
    return answer


async def _send(tab: Tab, method: Command, params: Json, deadline: Deadline) -> Json:
    try:
        return await tab.session.post(method, params, timeout=deadline.left)
    except DeadlineError:
        raise _too_slow(tab, deadline) from None
    except ProtocolError as error:
        if "invalid URL" in error.reason:
            raise UsageError(f"{clip(params['url'], 200)} is not a valid URL. Check its spelling.") from None
        raise


async def _arrive(tab: Tab, wait_until: WaitUntil | None, deadline: Deadline) -> None:
    if not await tab.until(lambda: not tab.activity.navigation, deadline.left):
        raise _too_slow(tab, deadline)
    tab.main.prepare()
    if wait_until is None:
        await wait_for_load(tab, deadline)
    elif (stage := _STAGES.get(wait_until)) and not await tab.until(
        lambda: stage in tab.frames.main.stages, deadline.left
    ):
        raise DeadlineError(
            f"The page opened but did not reach {wait_until} within {deadline.seconds:g} s.", advice="look_anyway"
        )
    if tab.activity.response.status < 400 and (failure := page_failure(tab)):
        raise failure


def _too_slow(tab: Tab, deadline: Deadline) -> DeadlineError:
    tab.session.post("Page.stopLoading")
    tab.activity.stopped(tab.id)
    return DeadlineError(
        f"The server did not answer within {deadline.seconds:g} s, so the navigation was stopped. "
        "Try again with a longer timeout_ms."
    )


def _failure(url: str, error: str) -> NavigationError:
    cause = f"Could not open {clip(url, 200)}: {error}."
    if "INTERNET_DISCONNECTED" in error:
        return NavigationError(cause, advice="go_online")
    remedy = next((each for sign, each in _REMEDIES.items() if sign in error), "Check the address and the server.")
    return NavigationError(cause, fix=remedy)
