"""Connecting to a browser that is already running, here or on another machine."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from websockets.exceptions import InvalidStatus
lazy import aiohttp

from ..errors import Disconnected, LaunchError
from ..protocol.connection import Connection, Tap
from ..protocol.transport import WebSocketTransport
from .find import everyday_profiles, read_debug_port

CONSENT_SECONDS = 600  # An everyday Chrome holds the handshake until its user has answered a dialog.
_LOOKUP_SECONDS = 10
_TURN_ON = (
    "In Chrome 144 or later, open chrome://inspect/#remote-debugging and allow remote debugging. Or start a "
    "browser with --remote-debugging-port=9222 --user-data-dir=FOLDER and use --attach 9222."
)


class Attached(NamedTuple):
    connection: Connection
    host: str
    port: int


async def connect_to(endpoint: str, headers: Mapping[str, str] | None = None, tap: Tap | None = None) -> Connection:
    """Connect to `auto` (the user's everyday browser), a local port, an http URL or a ws URL."""
    return (await attach(endpoint, headers, tap)).connection


async def attach(endpoint: str, headers: Mapping[str, str] | None = None, tap: Tap | None = None) -> Attached:
    """Like `connect_to`, and also says where the browser was found."""
    if endpoint == "auto":
        return await _everyday(tap)
    url = urlsplit(f"http://127.0.0.1:{endpoint}" if endpoint.isdecimal() else endpoint)
    headers = dict(headers or {})
    if url.scheme in ("http", "https"):
        url, headers = await _look_up(url, headers)
    try:
        return await _open(url, headers, tap)
    except Disconnected as error:
        if isinstance(error.__cause__, InvalidStatus):
            raise LaunchError(
                f"{_shown(url)} answers, but has no browser at that path.",
                fix="Give --attach just its port or http address: the path of a browser's WebSocket changes with each "
                "start.",
            ) from error
        raise _unreachable(url, error.__cause__) from error


async def _everyday(tap: Tap | None) -> Attached:
    found = {profile: each for profile in everyday_profiles() if (each := read_debug_port(profile))}
    for port, path in found.values():
        with suppress(Disconnected):
            return await _open(urlsplit(f"ws://127.0.0.1:{port}{path}"), {}, tap)
    if found:
        stale = ", ".join(map(str, found))
        raise LaunchError(
            f"The DevToolsActivePort file in {stale} is stale: that browser is closed, or its debugging is off.",
            fix=f"Start it. {_TURN_ON}",
        )
    raise LaunchError("Found no running browser with debugging turned on.", fix=_TURN_ON)


async def _look_up(url: SplitResult, headers: dict[str, str]) -> tuple[SplitResult, dict[str, str]]:
    """Ask an HTTP endpoint for the path of its WebSocket.

    The host stays the one given: behind a proxy, Chrome names an address that only the proxy can reach.
    The path belongs to one browser, so a load balancer's cookie goes back with the handshake.
    """
    prefix = url.path.rstrip("/").removesuffix("/json/version")
    address = url._replace(path=f"{prefix}/json/version").geturl()
    timeout = aiohttp.ClientTimeout(_LOOKUP_SECONDS)
    try:
        async with aiohttp.request("GET", address, headers=headers, timeout=timeout, allow_redirects=False) as answer:
            if answer.status == 404:  # A browser that asks for consent has no HTTP pages, and takes this path.
                path = "/devtools/browser"
            elif answer.status == 200:
                path = urlsplit((await answer.json(content_type=None))["webSocketDebuggerUrl"]).path
            else:
                raise _refused(url, answer.status)
    except (TimeoutError, aiohttp.ClientError) as error:
        raise _unreachable(url, getattr(error, "os_error", None) or type(error).__name__) from error
    except (ValueError, KeyError, TypeError) as error:
        raise LaunchError(f"{_shown(url)} is not a browser's debugging endpoint.", fix="Check --attach.") from error
    if cookies := [f"{each.key}={each.coded_value}" for each in answer.cookies.values()]:
        headers = headers | {"Cookie": "; ".join(filter(None, [headers.get("Cookie"), *cookies]))}
    path = path if path.startswith(f"{prefix}/") else prefix + path
    return url._replace(scheme=url.scheme.replace("http", "ws"), path=path), headers


async def _open(url: SplitResult, headers: Mapping[str, str], tap: Tap | None) -> Attached:
    try:
        transport = await WebSocketTransport.open(url.geturl(), headers, CONSENT_SECONDS)
    except Disconnected as error:
        if isinstance(error.__cause__, InvalidStatus) and (status := error.__cause__.response.status_code) != 404:
            raise _refused(url, status) from error
        raise
    return Attached(Connection(transport, tap), url.hostname or "", url.port or (443 if url.scheme == "wss" else 80))


def _refused(url: SplitResult, status: int) -> LaunchError:
    advice = {
        401: "Give its credentials with --attach-header.",
        403: "If Chrome asked, its user declined: try again and press Allow. Otherwise check --attach-header.",
    }
    return LaunchError(
        f"{_shown(url)} refused the connection with HTTP {status}.",
        fix=advice.get(status, "Check --attach, and that a browser is running behind it."),
    )


def _unreachable(url: SplitResult, cause: object) -> LaunchError:
    return LaunchError(f"No browser answers at {_shown(url)} ({cause or 'timed out'}).", fix=_TURN_ON)


def _shown(url: SplitResult) -> str:
    """Without the user, path and query, any of which may be a credential."""
    return url.netloc.rpartition("@")[2]
