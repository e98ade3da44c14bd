"""The debugger's commands."""

import asyncio
import os
import sys
from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from ....cdp.browser.attach import connect_to
from ....cdp.browser.profile import is_claimed, is_profile
from ....cdp.errors import Disconnected, LaunchError
from ....cdp.protocol.connection import Tap
from ...config.settings import Settings
from ...policy.policy import Policy
from ...serve.background import ensure_server
from ...serve.locate import find_server, surroundings
from ..debug_port import live_endpoint
from ..flags import flags_from, settings_from
from .events import Event, Watcher
from .output import Output
from .protocol import Protocol, dom_params, parse_params
from .targets import Place, Targets
lazy from .repl import Repl


@dataclass(frozen=True)
class Debuggee:
    endpoint: str
    headers: dict[str, str]
    protocol_source: tuple[str | None, dict[str, str]]  # An endpoint with HTTP pages, and its headers.
    tab_names: dict[str, str] = field(default_factory=dict)  # With their target ids.
    current: str | None = None


def _find(parsed: Namespace, settings: Settings) -> Debuggee:
    if settings.attach:
        return Debuggee(settings.attach, settings.attach_headers, (settings.attach, settings.attach_headers))
    flags = {name: value for name, value in flags_from(parsed).items() if name != "log_cdp"}  # That one is ours.
    if not (link := find_server()):
        # A plain `tabwire mcp` has no server to ask, and its browser is the one that the user means.
        profile = settings.default_profile
        if not settings.isolated and (endpoint := _endpoint_of(profile)):
            return Debuggee(endpoint, {}, (endpoint, {}))
        print("No running browser was found, so this starts the background server's.", file=sys.stderr)
        link = ensure_server(flags)
    found = link.post("/api/debuggee", surroundings() | {"flags": flags})
    client = urlencode({"client": os.environ.get("TABWIRE_CLIENT", "")})
    endpoint = f"{link.record.url.replace('http', 'ws')}/api/cdp?{client}"
    headers = {"Authorization": f"Bearer {link.record.key}"}
    return Debuggee(endpoint, headers, (found["http"], {}), found["tab_names"], found["current"])


def _endpoint_of(profile: Path) -> str | None:
    """None if no tabwire has the profile open."""
    if (endpoint := live_endpoint(profile)) or not is_profile(profile):
        return endpoint
    if not is_claimed(profile):
        return None
    raise LaunchError(
        f"Another tabwire has {profile} open, and its browser has no debugging port. Start that one as "
        "`tabwire mcp --shared` or with --debug-port. To debug a new browser instead, give --isolated."
    )


def debug(parsed: Namespace) -> None:
    settings = settings_from(parsed)
    parse_params(getattr(parsed, "params", []))  # A mistake starts no browser.
    debuggee = _find(parsed, settings)
    with closing(Policy(settings)) as policy:
        asyncio.run(_debug(parsed, debuggee, policy.wire_log))


async def _debug(parsed: Namespace, debuggee: Debuggee, tap: Tap | None) -> None:
    if debuggee.endpoint == "auto":
        print("If Chrome asks whether to allow remote debugging, press Allow.", file=sys.stderr)
    connection = await connect_to(debuggee.endpoint, debuggee.headers, tap)
    try:
        await _act(parsed, debuggee, Targets(connection, debuggee.tab_names, debuggee.current))
    except Disconnected:  # Its own message is written for agents.
        raise Disconnected(f"The {'browser' if connection.closed else 'target'} has closed.") from None
    finally:
        await connection.close()


async def _act(parsed: Namespace, debuggee: Debuggee, targets: Targets) -> None:
    output = Output(targets, "json" in parsed)
    if parsed.action == "targets":
        return output.targets(await targets.with_sessions())
    if parsed.action == "send":
        params = parse_params(parsed.params)
        if "=" in "".join(parsed.params[:1]).partition("{")[0]:  # Is `expression=1` text or a number?
            params = (await Protocol.fetch(*debuggee.protocol_source)).parse(parsed.method, parsed.params)
        place = await targets.place_for(parsed.method, parsed.target)
        return output.value(await targets.send(place, parsed.method, params, parsed.timeout))
    place = await targets.place(parsed.target)
    match parsed.action:
        case "frames":
            output.frames(await targets.frames(place))
        case "ax":
            output.value(await targets.send(place, "Accessibility.getFullAXTree", {}))
        case "dom":
            output.value(await targets.send(place, "DOMSnapshot.captureSnapshot", dom_params(parsed.style)))
        case "watch":
            await _watch(parsed, targets, place, output)
        case "repl":
            await Repl(targets, place, output, await Protocol.fetch(*debuggee.protocol_source)).run()


async def _watch(parsed: Namespace, targets: Targets, place: Place, output: Output) -> None:
    events: asyncio.Queue[Event | None] = asyncio.Queue()  # None: there will be no more.
    targets.root.connection.on_close.append(lambda: events.put_nowait(None))
    targets.root.on("Target.detachedFromTarget", lambda _: events.put_nowait(None) if place.session.closed else None)
    await Watcher(targets, events.put_nowait).watch(place, parsed.patterns)
    print(f"Watching {targets.label(place.target_id)}. Ctrl-C ends it.", file=sys.stderr, flush=True)
    shown = 0
    with suppress(TimeoutError):
        async with asyncio.timeout(parsed.seconds):
            while shown != parsed.count:
                if not (event := await events.get()):
                    raise Disconnected
                output.event(event)
                shown += 1
