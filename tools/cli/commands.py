"""Running a parsed command. Each imports what only it needs, so that `tabwire mcp` stays small."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Callable

import shtab

from ..serve.background import ensure_server, stop_server
from ..serve.locate import Link
from . import config
from .flags import flags_from, settings_from
from .forwarding import forward
from .grammar import Grammar
lazy from ..serve.http_server import ServerOptions, serve_http
lazy from ..serve.mcp_server import serve_stdio
lazy from ..serve.shared import serve_shared
lazy from .debugger.command import debug
lazy from .doctor import doctor
lazy from .install import install_browser
lazy from .replay import replay
lazy from .routes import cli_routes

_BACKGROUND_IDLE_SECONDS = 1800


def run(words: list[str], stdin: str) -> int:
    grammar = Grammar()
    parsed = grammar.parse(words)
    if parsed.command == "completion":
        print(shtab.complete(grammar.parser, parsed.shell))
        return 0
    if command := grammar.tools.get(parsed.command):
        command.tool.validate(command.arguments(parsed, stdin))  # A mistake starts no server.
        return forward(_server(parsed), words, stdin)
    return _COMMANDS[parsed.command](parsed) or 0


def _server(parsed: Namespace) -> Link:
    settings_from(parsed)  # Bad settings are reported here, not in the server's log.
    return ensure_server(flags_from(parsed))


def _mcp(parsed: Namespace) -> None:
    settings = settings_from(parsed)
    if parsed.shared:
        asyncio.run(serve_shared(settings, flags_from(parsed)))
    else:
        asyncio.run(serve_stdio(settings))


def _serve(parsed: Namespace) -> None:
    if parsed.background:
        vars(parsed).update(json.load(sys.stdin), host="127.0.0.1")
    idle = _BACKGROUND_IDLE_SECONDS * parsed.background if parsed.idle_timeout is None else parsed.idle_timeout
    options = ServerOptions(parsed.host, parsed.port, parsed.server_name, idle, parsed.background)
    asyncio.run(serve_http(settings_from(parsed), options, cli_routes))


def _view(parsed: Namespace) -> None:
    link = _server(parsed)
    link.close()
    print(f"{link.record.url}/?token={link.record.key}")


def _stop(_: Namespace) -> None:
    notices = stop_server()
    print("No server is running." if notices is None else "\n".join(["Stopped the server.", *notices]))


def _cdp(parsed: Namespace) -> None:
    debug(parsed)


def _replay(parsed: Namespace) -> int:
    return asyncio.run(replay(settings_from(parsed), parsed.file))


def _doctor(parsed: Namespace) -> int:
    return asyncio.run(doctor(flags_from(parsed), as_json="json" in parsed))


def _install_browser(parsed: Namespace) -> None:
    asyncio.run(install_browser(parsed.channel, parsed.index))


def _config(parsed: Namespace) -> None:
    config.print_entry(parsed.client, flags_from(parsed), shared=parsed.shared)


_COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "mcp": _mcp,
    "serve": _serve,
    "view": _view,
    "stop": _stop,
    "cdp": _cdp,
    "replay": _replay,
    "doctor": _doctor,
    "install-browser": _install_browser,
    "config": _config,
}
