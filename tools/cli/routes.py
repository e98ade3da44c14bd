"""The server's side of the CLI: it parses a command's words, runs the tool and words the output."""

import base64
import json
from functools import cache
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ...cdp.errors import TabwireError, UsageError
from ...cdp.text import printable
from ..render.collecting import remarks, rows_text
from ..results import Extracted
from ..runtime.dispatch import dispatch
from ..serve.backend import reply_to_json
from ..serve.cdp_relay import relay_cdp
from ..serve.client_settings import ClientSettings
from ..serve.hub import Hub
from ..serve.rest import model_body, while_connected
from .flags import flags_from
from .forwarding import FAILED, refusal
from .grammar import Grammar


class _CommandLine(ClientSettings):
    words: list[str]
    stdin: str = ""


class _Ending(NamedTuple):
    text: str
    code: int
    to_stderr: bool
    remarks: str = ""  # For standard error, beside data on standard output.


def cli_routes(hub: Hub) -> list[BaseRoute]:
    grammar = cache(Grammar)

    async def command(request: Request) -> Response:
        line = await model_body(request, _CommandLine)
        try:
            ending = await while_connected(request, _run(hub, grammar(), line))
        except TabwireError as error:
            ending = _Ending(*refusal(error, line.words))
        return JSONResponse(ending._asdict())

    async def debuggee(request: Request) -> Response:
        """Start the browser, and say what the debugger calls its tabs."""
        (settings := await model_body(request, ClientSettings)).check(hub.engine.settings)
        caller, engine = hub.caller(settings.environment.get("TABWIRE_CLIENT")), hub.engine
        if not caller.session.running and not caller.session.attached:
            await caller.current_tab(replace_closed=True)
        await caller.session.connected()
        names = {name: each.tab.id for each in engine.tabs for name in (each.id, each.name) if name}
        published = next((f"http://{host}:{port}" for host, port in engine.policy.addresses.browsers), None)
        return JSONResponse(
            {"tab_names": names, "current": caller.current and caller.current.tab.id, "http": published}
        )

    async def debug(socket: WebSocket) -> None:
        browser = await hub.caller(socket.query_params.get("client")).session.connected()
        await relay_cdp(socket, browser.connection)

    return [
        Route("/api/cli", command, methods=["POST"]),
        Route("/api/debuggee", debuggee, methods=["POST"]),
        WebSocketRoute("/api/cdp", debug),
    ]


async def _run(hub: Hub, grammar: Grammar, line: _CommandLine) -> _Ending:
    try:
        parsed = grammar.parse(line.words)
        command = grammar.tools[parsed.command]
    except SystemExit, KeyError:  # Help, or a command that the client runs itself.
        raise UsageError("That is not a tool's command. See `tabwire --help`.") from None
    command.tool.validate(arguments := command.arguments(parsed, line.stdin))
    line.flags = flags_from(parsed)
    line.check(hub.engine.settings)
    caller = hub.caller(parsed.client or line.environment.get("TABWIRE_CLIENT"))
    reply = await dispatch(caller, command.tool.name, arguments)
    if parsed.json:
        return _Ending(json.dumps(reply_to_json(reply), ensure_ascii=False), FAILED * reply.is_error, False)
    if isinstance(table := reply.data, Extracted) and table.format != "text" and not table.path:
        return _Ending(printable(rows_text(table)), 0, False, printable("\n".join(remarks(table))))
    lines = [reply.text]
    for image in [] if arguments.get("save_as") else reply.images:  # A terminal cannot show one.
        name = f"{arguments.get('name') or 'screenshot'}.{image.mime_type.removeprefix('image/')}"
        lines.append(f"Saved the image to {hub.engine.policy.save(name, base64.b64decode(image.base64))}")
    return _Ending("\n".join(lines), FAILED * reply.is_error, reply.is_error)
