"""Listing, opening, selecting and closing tabs."""

import re
from typing import Annotated, Literal

from ...cdp.errors import UsageError
from ...cdp.problem import Problem
from ...cdp.text import quote
from ..render.sessions import current_tab_line
from ..results import ListedTab, Tabs
from ..runtime.call import Call
from ..runtime.dispatch import run
from ..runtime.registry import LOAD_SECONDS, TOOLS, about, tool
from ..runtime.session import BrowserSession, OpenTab
from ..runtime.turns import check_not_taken


@tool("core", "destroys", LOAD_SECONDS)
async def browser_tabs(
    call: Call,
    action: Literal["list", "new", "select", "close"] = "list",
    tab: Annotated[str | None, about("An id such as t2, or a name. Page tools take it too")] = None,
    url: str | None = None,
    name: Annotated[str | None, about("For a new tab", max_length=100)] = None,
    description: str | None = None,
) -> Tabs:
    """Manage tabs. A popup becomes the current tab, and its opener does when it closes."""
    caller, engine = call.caller, call.engine
    if caller.session.attached:
        await caller.session.connected()  # Its tabs are there before we are.
    if action == "list":
        return Tabs(await _listing(call))
    if action == "new":
        session = engine.tab_named(tab).session if tab else caller.session
        return await _new(call, session, url, name or "", description or "")
    if (wanted := name or tab) is None and action == "select":
        raise UsageError("Say which tab to select with `tab`.")
    if action == "close" and (
        url or description or (name and tab and engine.tab_named(name) is not engine.tab_named(tab))
    ):
        raise UsageError("Nothing was closed. Say which tab to close with `tab` alone.")
    if action == "close" and (not wanted or engine.tab_named(wanted) is caller.current):
        await call.turn.catch_up()
    if not (chosen := engine.tab_named(wanted) if wanted else caller.current) or chosen.tab.closed:
        raise UsageError("There is no current tab to close. Name one with `tab`.")
    if action == "select":
        await select(call, chosen)
        caller.notices.append(current_tab_line(selected=chosen.id))  # It is, even if its page cannot be shown.
        if chosen.tab.dialog and (dialog := Problem.of(chosen.tab.blocker)):
            return Tabs(await _listing(call, chosen.session), selected=chosen.id, dialog=dialog)
        shown = await run(call.turn, TOOLS["browser_snapshot"], {"tab": chosen.id}, reports=call.reports)
        return Tabs(await _listing(call, chosen.session), selected=chosen.id, outline=shown.data)
    check_not_taken(chosen)
    await chosen.tab.close()
    if caller.current is chosen:
        caller.leave_tab()
        caller.current = chosen.session.latest_tab
    return Tabs(await _listing(call), closed=chosen.id)


async def select(call: Call, chosen: OpenTab) -> None:
    call.caller.current = await chosen.wake()
    chosen.may_raise = True
    if not chosen.session.attached:
        await chosen.session.raise_tab(chosen)


async def _new(call: Call, session: BrowserSession, url: str | None, name: str, description: str) -> Tabs:
    if re.fullmatch(r"t[0-9]+", name) or any(name and each.name == name for each in call.engine.tabs):
        raise UsageError(f"The tab name {quote(name)} is taken, or looks like an id. Choose another.")
    address = url and await session.address(url)
    opened = call.caller.current = await session.new_tab()
    opened.name, opened.description = name, description
    navigated = None
    if address:
        call.caller.notices.append(current_tab_line(opened.id))
        arguments = {"url": address, "tab": opened.id}
        navigated = (await run(call.turn, TOOLS["browser_navigate"], arguments, reports=call.reports)).data
    return Tabs(await _listing(call, session), opened=opened.id, navigated=navigated)


async def _listing(call: Call, only: BrowserSession | None = None) -> list[ListedTab]:
    """With `only`, no other session's browser is asked for its titles, and so none can hold the call up."""
    for browser in {session.browser for session in call.engine.sessions if session.running and only in (None, session)}:
        if browser:
            await browser.refresh_titles()
    return [
        ListedTab(
            id=each.id,
            name=each.name,
            description=each.description,
            session=each.session.name,
            title=each.tab.title,
            url=each.tab.url,
            current=each is call.caller.current,
            crashed=bool(each.tab.crashed),
            dialog_open=bool(each.tab.dialog),
        )
        for each in call.engine.tabs
    ]
