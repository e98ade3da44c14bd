"""Going to pages, waiting on them, and answering their dialogs."""

import asyncio
from typing import Annotated

from pydantic import Field

from ...cdp.actions import dialogs
from ...cdp.actions.outcomes import ActionResult, Answered
from ...cdp.errors import DialogOpen, UsageError
from ...cdp.page import navigation
from ...cdp.problem import Problem
from ...cdp.snapshot.diff import report_changes
from ...cdp.targets.waiting import Condition, State, wait_until
from ..results import Navigated, Waited
from ..runtime.call import PageCall
from ..runtime.registry import LOAD_SECONDS, WAIT_SECONDS, TimeoutMs, about, tool


@tool("core", "changes", LOAD_SECONDS, opens_tab=True)
async def browser_navigate(
    call: PageCall,
    url: str | None = None,
    go: navigation.Go | None = None,
    wait_until: navigation.WaitUntil | None = None,
    timeout_ms: TimeoutMs = None,
) -> Navigated:
    """Open a URL, or go through history. Returns the page's outline with refs."""
    tab = call.tab
    try:
        if go is not None and url is None:
            pending = await navigation.go(tab, go, wait_until, call.deadline)
        elif url is None or go is not None:
            raise UsageError("Give either url or go.")
        else:
            address = await call.open_tab.session.address(url)
            if (lacking := await navigation.navigate(tab, address, wait_until, call.deadline)) is None:
                return Navigated(tab.url, download=True)
            pending = lacking
        title, lines = None, []
        if call.reports:
            lines, title = (await call.view.outline(arrived=True)).split("\n"), call.view.title
    except DialogOpen as dialog:
        return Navigated(tab.url, problem=Problem.of(dialog))
    response = tab.activity.response
    status = response.status if response.loader_id == tab.frames.main.loader_id else None
    return Navigated(tab.url, title, status or None, Problem.of(navigation.page_failure(tab)), lines, pending)


@tool("core", "reads", WAIT_SECONDS)
async def browser_wait_for(
    call: PageCall,
    target: str | None = None,
    state: Annotated[State, about("Of target or text")] = "visible",
    text: str | None = None,
    url: Annotated[str | None, about("A part, or a glob")] = None,
    title: str | None = None,
    seconds: Annotated[float | None, Field(ge=0, le=300)] = None,
    timeout_ms: TimeoutMs = None,
) -> Waited:
    """Wait until all the given conditions hold. Returns what changed."""
    condition = Condition(target, text, url, title, state)
    if condition == Condition(state=state) and seconds is None:
        raise UsageError("Give a target, text, url, title or seconds to wait for.")
    if seconds:
        await asyncio.sleep(seconds)
    await wait_until(call.view, condition, call.deadline)
    return Waited(await report_changes(call.view) if call.reports else None)


@tool("core", "destroys")
async def browser_handle_dialog(
    call: PageCall, accept: bool, text: Annotated[str | None, about("A prompt's answer")] = None
) -> ActionResult[Answered]:
    """Answer a confirm, prompt, beforeunload or resubmit dialog. Alerts are accepted for you."""
    return await call.action().run(dialogs.answer, accept, text)
