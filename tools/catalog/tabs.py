"""Listing, opening, selecting and closing tabs."""

import re
from typing import Annotated, Literal

from ...cdp.errors import UsageError
from ...cdp.text import clip, one_line, quote
from ..render.advice import failure_text
from ..runtime.call import Call
from ..runtime.dispatch import run
from ..runtime.registry import LOAD_SECONDS, TOOLS, about, tool
from ..runtime.reply import Reply
from ..runtime.results import ListedTab, Tabs
from ..runtime.session import BrowserSession, OpenTab
from ..runtime.sessions import DEFAULT
from ..runtime.turns import check_not_taken


@tool("core", "destroys", LOAD_SECONDS, result=Tabs)
async def browser_tabs(
    call: Call,
    action: Literal["list", "new", "select", "close"] = "list",
    tab: Annotated[str | None, about("An id such as t2, or a name. Page tools take it too")] = None,
    url: str | None = None,
    name: Annotated[str | None, about("For a new tab", max_length=100)] = None,
    description: str | None = None,
) -> Reply:
    """Manage tabs. A popup becomes the current tab, and its opener does when it closes."""
    caller, engine = call.caller, call.engine
    if caller.session.attached:
        await caller.session.connected()  # Its tabs are there before we are.
    if action == "list":
        return await _listing(call)
    if action == "new":
        session = engine.tab_named(tab).session if tab else caller.session
        return Reply(await _new(call, session, url, name or "", description or ""))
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
        return Reply(await _showing(call, chosen, f"{chosen.id} is the current tab.", "browser_snapshot", {}))
    check_not_taken(chosen)
    await chosen.tab.close()
    if caller.current is chosen:
        caller.leave_tab()
        caller.current = chosen.session.latest_tab
    return await _listing(call, f"Closed {chosen.id}.")


async def select(call: Call, chosen: OpenTab) -> None:
    call.caller.current = await chosen.wake()
    chosen.may_raise = True
    if not chosen.session.attached:
        await chosen.session.raise_tab(chosen)


async def _new(call: Call, session: BrowserSession, url: str | None, name: str, description: str) -> str:
    if re.fullmatch(r"t[0-9]+", name) or any(name and each.name == name for each in call.engine.tabs):
        raise UsageError(f"The tab name {quote(name)} is taken, or looks like an id. Choose another.")
    address = url and await session.address(url)
    opened = call.caller.current = await session.new_tab()
    opened.name, opened.description = name, description
    news = f"Opened {opened.id}, which is now the current tab."
    return await _showing(call, opened, news, "browser_navigate", {"url": address}) if address else news


async def _showing(call: Call, tab: OpenTab, news: str, tool_name: str, arguments: dict[str, str]) -> str:
    """The tab is current whether or not its page can be shown, so a failure says both."""
    call.caller.notices.append(news)
    if tab.tab.dialog and (blocker := tab.tab.session.blocker):
        return f"{news}\n{failure_text(blocker)}"
    reply = await run(call.turn, TOOLS[tool_name], {**arguments, "tab": tab.id}, reports=call.reports)
    return f"{news}\n{reply.text}"


async def _listing(call: Call, *news: str) -> Reply:
    for browser in {session.browser for session in call.engine.sessions if session.running}:
        if browser:
            await browser.refresh_titles()
    masked = call.engine.policy.masks.text
    tabs = [
        ListedTab(
            id=each.id,
            name=masked(each.name),
            description=masked(each.description),
            session=each.session.name,
            title=masked(each.tab.info["title"]),
            url=masked(each.tab.url),
            current=each is call.caller.current,
            crashed=bool(each.tab.crashed),
            dialog_open=bool(each.tab.dialog),
        )
        for each in call.engine.tabs
    ]
    return Reply("\n".join([*news, *(map(_line, tabs) if tabs else ["No tab is open."])]), data=Tabs(tabs))


def _line(tab: ListedTab) -> str:
    marks = {"current": tab.current, "crashed": tab.crashed, "dialog open": tab.dialog_open}
    marks[f"session {tab.session}"] = tab.session != DEFAULT
    parts = [
        f"- {tab.id}",
        *[f"({one_line(tab.name)})"] * bool(tab.name),
        *(f"[{mark}]" for mark, holds in marks.items() if holds),
        quote(tab.title, 80),
        clip(one_line(tab.url), 200),
        *[f"- {clip(one_line(tab.description), 200)}"] * bool(tab.description),
    ]
    return " ".join(parts)
