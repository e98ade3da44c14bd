"""Tabs, sessions and what they hold."""

from ...cdp.text import clip, one_line, quote
from ..results import DEFAULT_SESSION, ListedTab, Tabs
from .text import joined, render


@render.register
def _tabs(result: Tabs) -> str:
    if result.opened or result.selected:
        page = result.dialog or result.navigated or result.outline
        return joined(current_tab_line(result.opened, result.selected), render(page))
    return joined(
        result.closed and f"Closed {result.closed}.", joined(*map(_tab_line, result.tabs)) or "No tab is open."
    )


def current_tab_line(opened: str | None = None, selected: str | None = None) -> str:
    return f"Opened {opened}, which is now the current tab." if opened else f"{selected} is the current tab."


def _tab_line(tab: ListedTab) -> str:
    marks = {"current": tab.current, "crashed": tab.crashed, "dialog open": tab.dialog_open}
    marks[f"session {tab.session}"] = tab.session != DEFAULT_SESSION
    parts = [
        f"- {tab.id}",
        tab.name and f"({one_line(tab.name)})",
        *(f"[{mark}]" for mark, holds in marks.items() if holds),
        quote(tab.title, 80),
        clip(one_line(tab.url), 200),
        tab.description and f"- {clip(one_line(tab.description), 200)}",
    ]
    return " ".join(filter(None, parts))
