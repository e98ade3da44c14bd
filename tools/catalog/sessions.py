"""Sessions, their logins, and what their pages are told about the device."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ...cdp.browser import logins, storage
from ...cdp.browser.signed_in import signed_in
from ...cdp.errors import ScriptError, UsageError
from ...cdp.network import state as state_file
from ...cdp.network.addresses import origin_of
from ...cdp.network.proxy import Proxy
from ...cdp.text import clip, count, one_line, quote
from ...cdp.timing import Deadline
from ..config.settings import parse_size
from ..results import DEFAULT_SESSION
from ..runtime.call import Call, PageCall
from ..runtime.dispatch import by_deadline
from ..runtime.registry import LOAD_SECONDS, about, tool
from ..runtime.session import BrowserSession
from ..runtime.turns import check_not_taken
from .tabs import select

_STALL_SECONDS = 3  # A download that is silent for this long does not hold up the end of its session.
_STATE_SECONDS = 45  # Then the rest is named. Many clients give up on a call after a minute.


@tool("default", "destroys", LOAD_SECONDS)
async def browser_session(
    call: Call,
    action: Literal["list", "start", "select", "close", "signed_in", "save_state", "load_state"] = "list",
    name: str | None = None,
    persistent: bool | None = None,
    headless: bool | None = None,
    proxy: str | None = None,
    profile_dir: str | None = None,
    download_dir: str | None = None,
    path: Annotated[str | None, about("Of a state file")] = None,
) -> str:
    """Each session has its own cookies, tabs and downloads. start selects it; logins last unless persistent=false."""
    if action == "list":
        return _listing(call)
    if action == "start":
        isolated = None if persistent is None else not persistent
        wishes = {"isolated": isolated, "headless": headless, "proxy": proxy, "profile_dir": profile_dir}
        return await _start(
            call, name or DEFAULT_SESSION, download_dir, {k: v for k, v in wishes.items() if v is not None}
        )
    if action == "select" and name is None:
        raise UsageError("Say which session to select with `name`.")
    session = call.engine.sessions.named(name) if name else call.caller.session
    if action != "select" and session is call.caller.session:
        await call.turn.catch_up()
    elif action != "select":
        call.turn.leave_queue()
    match action:
        case "select":
            return f"Selected the session {session.name}. {await _enter(call, session)}"
        case "close":
            check_not_taken(*session.tabs.values())
            finished = [] if session.borrowed else await session.downloads.finish(_STALL_SECONDS, call.deadline.left)
            if session is call.caller.session:
                call.caller.leave_tab()
            cancelled = await call.engine.sessions.close(session)
            downloads = [*(f"Download {each}" for each in finished), *cancelled]
            return "\n".join([f"Closed the session {session.name}.", *downloads, _listing(call)])
        case "signed_in":
            return await _signed_in(call, session)
        case "save_state":
            return await _save_state(call, session, path or f"{session.name}-state.json")
    if path is None:
        raise UsageError("Give the `path` of a storage-state file.")
    return await _load_state(call, session, path)


async def _start(call: Call, name: str, download_dir: str | None, changes: dict[str, Any]) -> str:
    sessions = call.engine.sessions
    if "proxy" in changes:
        try:
            call.engine.policy.check_proxy(Proxy.parse(changes["proxy"]))
        except ValueError as error:
            raise UsageError(f"Bad proxy: {error}.") from None
    if "profile_dir" in changes:
        if changes.setdefault("isolated", False):
            raise UsageError("A profile_dir is for a persistent session. Leave out one of the two.")
        changes["profile_dir"] = call.engine.policy.files.profile_folder(changes["profile_dir"])
    folder = call.engine.policy.files.folder(download_dir) if download_dir else None
    if (session := sessions.get(name)) and session.in_use:
        differs = [key for key, wish in changes.items() if getattr(session.settings, key) != wish]
        if differs or folder not in (None, session.downloads.folder):
            raise UsageError(f"The session {session.name} is running with other options. Close it first, or select it.")
        return f"The session {session.name} was running ({_kind(session)}). {await _enter(call, session)}"
    if session and session in session.host.users:  # Its browser has gone, and it still holds the profile.
        await sessions.close(session)
    session = sessions.create(name, folder, **changes)
    try:
        entered = await _enter(call, session)
    except BaseException:
        if not session.host.pending:
            await sessions.close(session)
        raise
    return f"Started the session {session.name} ({_kind(session)}). {entered}"


async def _enter(call: Call, session: BrowserSession) -> str:
    current = call.caller.current
    if not current or current.session is not session or current.tab.closed:
        await select(call, current := session.latest_tab or await session.new_tab())
    return f"Its tab {current.id} is current: {clip(one_line(current.tab.url), 200)}"


def _kind(session: BrowserSession) -> str:
    profile = session.host.profile
    lasts = not session.guest and profile and profile.persistent
    marks = ["attached" if session.borrowed else "persistent" if lasts else "throwaway"]
    marks += ["headless" if session.host.headless else "headed"]
    return ", ".join(marks + ([f"proxy {session.proxy.server}"] if session.proxy else []))


def _listing(call: Call) -> str:
    lines = []
    for each in call.engine.sessions:
        tabs = clip(", ".join(tab.id for tab in each.tabs.values()), 200) or "none"
        state = f"{_kind(each)}; tabs {tabs}" if each.running else "not running"
        lines.append(f"- {each.name}{' [current]' * (each is call.caller.session)}: {state}")
    return "\n".join(lines + [f"- {name}: not running, has a stored profile" for name in call.engine.sessions.stored()])


async def _signed_in(call: Call, session: BrowserSession) -> str:
    open_tab = call.caller.current if session is call.caller.session else session.latest_tab
    if not open_tab or open_tab.tab.closed or not origin_of(open_tab.tab.url):
        return "Signed in: unsure\n- no site is open. Open it with browser_navigate, then ask again."

    async def judge() -> str:
        verdict, evidence = await signed_in(await session.ready(), open_tab.tab)
        return "\n".join([f"Signed in: {verdict} ({origin_of(open_tab.tab.url)})", *(f"- {e}" for e in evidence)])

    return await by_deadline(judge(), open_tab, call.deadline)


async def _save_state(call: Call, session: BrowserSession, path: str) -> str:
    call.engine.policy.files.destination(path)
    saved = await logins.save(await session.ready(), session.traffic.origins, Deadline(_STATE_SECONDS))
    if session.borrowed:
        saved.left_out.append("the storage of sites that tabwire has not worked in")
    written, former = call.engine.policy.files.save_state(path, state_file.encode(saved.state))
    lines = [f"Saved {_contents(saved.state)} to {written}"]
    if former:
        lines.append(f"The former file is kept as {former}")
    if saved.left_out:
        lines.append(f"Not saved: {_named(saved.left_out)}.")
    return "\n".join(lines)


async def _load_state(call: Call, session: BrowserSession, path: str) -> str:
    source = call.engine.policy.files.existing(path)
    try:
        state, unknown = state_file.read(source)
    except (ValueError, OSError) as error:
        cause = clip(str(error), 200)
        raise UsageError(f"{source} is not a storage-state file: {cause}. save_state writes one.") from None
    loaded = await logins.load(await session.ready(), state, session.traffic.origins, Deadline(_STATE_SECONDS))
    left_out = [*(f"the unknown key {quote(key, 80)}" for key in unknown), *loaded.left_out]
    except_for = f", except for {_named(left_out)}" if left_out else ""
    return f"Loaded {_contents(loaded.state)} into {session.name}{except_for}. Open pages need a reload."


def _named(parts: list[str]) -> str:
    """A name from a page or a file may hold half of a surrogate pair."""
    return ", ".join(clip(one_line(part), 300) for part in parts).encode(errors="replace").decode()


def _contents(state: state_file.State) -> str:
    cookies = count(len(state.cookies), "cookie")
    local = f"the local storage of {count(sum(bool(each.local_storage) for each in state.origins), 'origin')}"
    if databases := sum(len(each.indexed_db or []) for each in state.origins):
        return f"{cookies}, {local} and {count(databases, 'IndexedDB database')}"
    return f"{cookies} and {local}"


@tool("default", "changes")
async def browser_emulate(
    call: PageCall,
    viewport: Annotated[str | None, about("WxH")] = None,
    scale: Annotated[float | None, Field(ge=0.25, le=4)] = None,
    mobile: bool | None = None,
    user_agent: Annotated[str | None, Field(pattern=r"^[ -~]{0,1000}$")] = None,
    locale: str | None = None,
    timezone: str | None = None,
    color_scheme: Literal["light", "dark", "system"] | None = None,
    geolocation: Annotated[str | None, about("lat,lon")] = None,
    offline: bool | None = None,
) -> str:
    """Emulate a device or place in the whole session. Empty text resets."""
    session = call.open_tab.session
    context = await session.ready()
    given = {"scale": scale, "mobile": mobile, "user_agent": user_agent, "timezone": timezone}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if viewport is not None:
        changes["size"] = _size(viewport) if viewport not in ("", "maximized") else session.default_size
    if locale is not None:
        if not re.fullmatch(r"([a-zA-Z]{2,3}([-_][a-zA-Z0-9]{2,8}){0,3})?", locale):
            raise UsageError(f"{quote(locale, 40)} is not a locale. Write it like de-DE.")
        changes["locale"] = locale.replace("_", "-")
    if color_scheme:
        changes["color_scheme"] = color_scheme.replace("system", "")
    if geolocation is not None:
        changes["geolocation"] = _place(geolocation) if geolocation else None
    if timezone:
        changes["timezone"] = await _timezone(call, timezone)
    session.emulation = emulation = replace(session.emulation, **changes, changed=True)
    if emulation.geolocation and not session.borrowed:
        await context.allow("geolocation")
    elif emulation.geolocation and (origin := origin_of(call.tab.url)):
        await context.allow("geolocation", origin)  # A user's other tabs would give any site their true position.
    await context.apply(emulation)
    if offline is not None:
        session.traffic.guard.offline = offline
        await context.apply(session.traffic.guard)
    facts = {
        "viewport": emulation.size and "{}x{}".format(*emulation.size),
        **{name: getattr(emulation, name) for name in (*given, "locale", "color_scheme")},
        "geolocation": emulation.geolocation and "{},{}".format(*emulation.geolocation),
        "offline": session.traffic.guard.offline,
    }
    shown = [name if value is True else f"{name} {value}" for name, value in facts.items() if value]
    return f"Emulating in {session.name}: {', '.join(shown) or 'nothing'}."


def _size(text: str) -> tuple[int, int]:
    try:
        return parse_size(text)
    except ValueError as error:
        raise UsageError(f"Bad viewport: {error}.") from None


def _place(text: str) -> tuple[float, float]:
    number = r"\s*([-+]?[0-9]{1,3}(?:\.[0-9]+)?)\s*"
    match = re.fullmatch(f"{number}[, ]{number}", text[:100])
    if not match or abs(float(match[1])) > 90 or abs(float(match[2])) > 180:
        raise UsageError("Write geolocation as latitude,longitude in degrees, such as 52.52,13.405.")
    return float(match[1]), float(match[2])


async def _timezone(call: PageCall, given: str) -> str:
    """Chrome's name for it. Intl also takes offsets and any case, and the override takes neither."""
    resolve = "(timeZone) => Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone"
    world = await storage.World.of(call.tab.main)
    with suppress(ScriptError):
        if (name := str(await world.call(resolve, given)))[:1].isalpha():
            return name
    raise UsageError(f"{quote(given, 60)} is not a time zone. Write it like Europe/Berlin.")
