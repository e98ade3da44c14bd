"""Tabs, sessions and what they hold."""

from msgspec import structs

from ...cdp.text import clip, count, one_line, quote
from ..results import DEFAULT_SESSION, Emulated, Entered, ListedSession, ListedTab, Sessions, SignedIn, StateFile, Tabs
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


@render.register
def _sessions(result: Sessions) -> str:
    return joined(
        result.closed and f"Closed the session {result.closed}.",
        *map(render, [*result.downloads, *result.cancelled]),
        *map(_session_line, result.sessions),
        *(f"- {name}: not running, has a stored profile" for name in result.stored),
    )


def _session_line(session: ListedSession) -> str:
    tabs = clip(", ".join(session.tabs), 200) or "none"
    state = f"{_marks(session)}; tabs {tabs}" if session.running else "not running"
    return f"- {session.name}{' [current]' if session.current else ''}: {state}"


def _marks(session: ListedSession) -> str:
    proxy = f", proxy {session.proxy}" if session.proxy else ""
    return f"{session.kind}, {'headless' if session.headless else 'headed'}{proxy}"


@render.register
def _entered(result: Entered) -> str:
    name, marks = result.session.name, _marks(result.session)
    head = {
        "started": f"Started the session {name} ({marks}).",
        "was_running": f"The session {name} was running ({marks}).",
        "selected": f"Selected the session {name}.",
    }[result.how]
    return f"{head} Its tab {result.tab} is current: {clip(one_line(result.url), 200)}"


@render.register
def _signed_in(result: SignedIn) -> str:
    if not result.origin:
        return "Signed in: unsure\n- no site is open. Open it with browser_navigate, then ask again."
    return joined(f"Signed in: {result.verdict} ({result.origin})", *(f"- {each}" for each in result.evidence))


@render.register
def _state_file(state: StateFile) -> str:
    cookies, local = count(state.cookies, "cookie"), f"the local storage of {count(state.origins, 'origin')}"
    databases = count(state.databases, "IndexedDB database")
    contents = f"{cookies}, {local} and {databases}" if state.databases else f"{cookies} and {local}"
    left_out = ", ".join(clip(one_line(part), 300) for part in state.left_out)
    if state.action == "loaded":
        except_for = left_out and f", except for {left_out}"
        return f"Loaded {contents} into {state.session}{except_for}. Open pages need a reload."
    former = state.former and f"The former file is kept as {state.former}"
    return joined(f"Saved {contents} to {state.path}", former, left_out and f"Not saved: {left_out}.")


@render.register
def _emulated(result: Emulated) -> str:
    facts = structs.asdict(result) | {
        "session": None,
        "viewport": result.viewport and "{}x{}".format(*result.viewport),
        "geolocation": result.geolocation and "{},{}".format(*result.geolocation),
    }
    shown = [name if value is True else f"{name} {value}" for name, value in facts.items() if value]
    return f"Emulating in {result.session}: {', '.join(shown) or 'nothing'}."
