"""Going to a page, and knowing when it is there."""

from collections.abc import Awaitable, Callable
from typing import Literal

from ..errors import DeadlineError, NavigationError
from ..text import clip, one_line
from ..timing import Deadline, unwatched
from .loading import wait_for_load
from .pending import Pending
from .tab import Tab

Go = Literal["back", "forward", "reload", "hard_reload"]
WaitUntil = Literal["commit", "domcontentloaded", "load", "networkidle"]

_REMEDIES = {
    "PROXY": "Check the session's proxy.",
    "TUNNEL": "Check the session's proxy.",
    "INVALID_AUTH": "The server wants a login: put user:password@ before the host, or {{USER}}:{{PASSWORD}}@.",
    "CACHE_MISS": "It is the answer to a form, and was not stored. go=reload offers to send the form again.",
    "ERR_CERT": "The browser does not trust the server's certificate. Check the host's name.",
}


async def navigate(tab: Tab, url: str, wait_until: WaitUntil | None, deadline: Deadline) -> list[Pending] | None:
    """Gives what the page still lacks. None if the address was a download, which leaves the page as it is."""
    is_download, error = await _start(tab, lambda: tab.driver.navigate(url, deadline.left), deadline)
    if is_download:
        return None
    if error:
        await tab.until(lambda: not tab.activity.navigation, 1)
        raise _failure(url, error)
    return await _arrive(tab, wait_until, deadline)


async def go(tab: Tab, where: Go, wait_until: WaitUntil | None, deadline: Deadline) -> list[Pending]:
    async def send() -> None:
        before = tab.frames.main, tab.url, tab.activity.count
        if where in ("back", "forward"):
            if not await tab.driver.traverse(1 if where == "forward" else -1, deadline.left):
                raise NavigationError(f"There is no page to go {where} to. Give a url instead.")
        elif await _would_post(tab):
            return tab.ask_to_resubmit()
        else:
            await tab.driver.reload(where == "hard_reload", deadline.left)
        await tab.signal.until(lambda: before != (tab.frames.main, tab.url, tab.activity.count), 1)

    await _start(tab, send, deadline)
    return await _arrive(tab, wait_until, deadline)


async def _would_post(tab: Tab) -> bool:
    """Of a page that was there before we were, only the history tells that a form has led to it."""
    activity = tab.activity
    if activity.posted is not None:
        return activity.posted == tab.url.partition("#")[0] and not activity.rewrote_entry
    return await tab.driver.came_from_form()


def page_failure(tab: Tab) -> NavigationError | None:
    """The failing HTTP status or the network error of the page on show, if it has one."""
    response, main = tab.activity.response, tab.frames.main
    if response.status >= 400 and response.loader_id == main.loader_id:
        return NavigationError(f"HTTP {response.status} {clip(one_line(response.status_text), 60)}".rstrip())
    return _failure(main.failed_url, response.error or "the request failed") if main.failed_url else None


async def _start[T](tab: Tab, send: Callable[[], Awaitable[T]], deadline: Deadline) -> T:
    tab.guard_prompts()
    if tab.dialog:
        tab.notices.append(f"Dismissed a {await tab.answer_dialog(accept=False)}.")
    if tab.activity.navigation:
        tab.driver.stop_loading()
    if not tab.crashed and not await tab.responds(1):
        # A page in an endless loop never gets to unload.
        tab.driver.stop_script(tab.frames.main.process)
        tab.notices.append("Stopped a script that kept the previous page from responding.")
    try:
        answer = await send()
    except DeadlineError:
        raise _too_slow(tab, deadline) from None
    await tab.signal.until(lambda: not tab.crashed or tab.dialog, deadline.left)
    return answer


async def _arrive(tab: Tab, wait_until: WaitUntil | None, deadline: Deadline) -> list[Pending]:
    if not await tab.until(lambda: not tab.activity.navigation, deadline.left):
        raise _too_slow(tab, deadline)
    unwatched(tab.main.driver.install())
    pending = await wait_for_load(tab, deadline) if wait_until is None else []
    if wait_until not in (None, "commit") and not await tab.until(
        lambda: wait_until in tab.frames.main.stages, deadline.left
    ):
        raise DeadlineError(
            f"The page opened but did not reach {wait_until} within {deadline.seconds:g} s.", advice="look_anyway"
        )
    if tab.activity.response.status < 400 and (failure := page_failure(tab)):
        raise failure
    return pending


def _too_slow(tab: Tab, deadline: Deadline) -> DeadlineError:
    tab.driver.stop_loading()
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
