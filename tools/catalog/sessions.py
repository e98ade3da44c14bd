"""Sessions, their logins, and what their pages are told about the device."""

import re
from contextlib import suppress
from copy import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ...cdp.browser import logins, storage
from ...cdp.browser.signed_in import signed_in
from ...cdp.errors import ScriptError, UsageError
from ...cdp.network import state as state_file
from ...cdp.network.addresses import origin_of
from ...cdp.network.proxy import Proxy
from ...cdp.text import clip, quote
from ...cdp.timing import Deadline
from ..config.settings import parse_size
from ..results import DEFAULT_SESSION, Emulated, Entered, How, ListedSession, Sessions, SignedIn, StateFile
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
) -> Sessions | Entered | SignedIn | StateFile:
    """Each session has its own cookies, tabs and downloads. start selects it; logins last unless persistent=false."""
    if action == "list":
        return _listing(call)
    if action == "start":
        isolated = None if persistent is None else not persistent
        options = {"isolated": isolated, "headless": headless, "proxy": proxy, "profile_dir": profile_dir}
        return await _start(
            call, name or DEFAULT_SESSION, download_dir, {k: v for k, v in options.items() if v is not None}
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
            return await _enter(call, session, "selected")
        case "close":
            check_not_taken(*session.tabs.values())
            finished = [] if session.borrowed else await session.downloads.finish(_STALL_SECONDS, call.deadline.left)
            if session is call.caller.session:
                call.caller.leave_tab()
            cancelled = await call.engine.sessions.close(session)
            ended = [each for each in finished if not each.running]
            return replace(_listing(call), closed=session.name, downloads=ended, cancelled=cancelled)
        case "signed_in":
            return await _signed_in(call, session)
        case "save_state":
            return await _save_state(call, session, path or f"{session.name}-state.json")
    if path is None:
        raise UsageError("Give the `path` of a storage-state file.")
    return await _load_state(call, session, path)


async def _start(call: Call, name: str, download_dir: str | None, changes: dict[str, Any]) -> Entered:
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
        differs = [key for key, wanted in changes.items() if getattr(session.settings, key) != wanted]
        if differs or folder not in (None, session.downloads.folder):
            raise UsageError(f"The session {session.name} is running with other options. Close it first, or select it.")
        return await _enter(call, session, "was_running")
    if session and session in session.host.users:  # Its browser has gone, and it still holds the profile.
        await sessions.close(session)
    session = sessions.create(name, folder, **changes)
    try:
        return await _enter(call, session, "started")
    except BaseException:
        if not session.host.pending:
            await sessions.close(session)
        raise


async def _enter(call: Call, session: BrowserSession, how: How) -> Entered:
    current = call.caller.current
    if not current or current.session is not session or current.tab.closed:
        await select(call, current := session.latest_tab or await session.new_tab())
    return Entered(how, _listed(call, session), current.id, current.tab.url)


def _listed(call: Call, session: BrowserSession) -> ListedSession:
    profile = session.host.profile
    lasts = not session.ephemeral and profile and profile.persistent
    return ListedSession(
        name=session.name,
        current=session is call.caller.session,
        running=session.running,
        kind="attached" if session.borrowed else "persistent" if lasts else "throwaway",
        headless=session.host.headless,
        proxy=session.proxy.server if session.proxy else None,
        tabs=[tab.id for tab in session.tabs.values()],
    )


def _listing(call: Call) -> Sessions:
    return Sessions([_listed(call, each) for each in call.engine.sessions], call.engine.sessions.stored())


async def _signed_in(call: Call, session: BrowserSession) -> SignedIn:
    open_tab = call.caller.current if session is call.caller.session else session.latest_tab
    if not open_tab or open_tab.tab.closed or not origin_of(open_tab.tab.url):
        return SignedIn("unsure", None, [])
    verdict, evidence = await by_deadline(signed_in(await session.ready(), open_tab.tab), open_tab, call.deadline)
    return SignedIn(verdict, origin_of(open_tab.tab.url), evidence)


async def _save_state(call: Call, session: BrowserSession, path: str) -> StateFile:
    call.engine.policy.files.destination(path)
    saved = await logins.save(await session.ready(), session.traffic.origins, Deadline(_STATE_SECONDS))
    if session.borrowed:
        saved.left_out.append("the storage of sites that tabwire has not worked in")
    written, former = call.engine.policy.files.save_state(path, state_file.encode(saved.state))
    contents = _contents(saved.state, saved.left_out)
    return StateFile("saved", session.name, str(written), *contents, str(former) if former else None)


async def _load_state(call: Call, session: BrowserSession, path: str) -> StateFile:
    source = call.engine.policy.files.existing(path)
    try:
        state, unknown = state_file.read(source)
    except (ValueError, OSError) as error:
        cause = clip(str(error), 200)
        raise UsageError(f"{source} is not a storage-state file: {cause}. save_state writes one.") from None
    loaded = await logins.load(await session.ready(), state, session.traffic.origins, Deadline(_STATE_SECONDS))
    left_out = [*(f"the unknown key {quote(key, 80)}" for key in unknown), *loaded.left_out]
    return StateFile("loaded", session.name, str(source), *_contents(loaded.state, left_out), None)


def _contents(state: state_file.State, left_out: list[str]) -> tuple[int, int, int, list[str]]:
    """A name from a page or a file may hold half of a surrogate pair."""
    origins = sum(bool(each.local_storage) for each in state.origins)
    databases = sum(len(each.indexed_db or []) for each in state.origins)
    return len(state.cookies), origins, databases, [part.encode(errors="replace").decode() for part in left_out]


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
) -> Emulated:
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
    facts = {name: getattr(emulation, name) for name in (*given, "locale", "color_scheme", "geolocation")}
    return Emulated(session.name, emulation.size, **facts, offline=session.traffic.guard.offline)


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
