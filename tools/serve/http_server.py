"""`tabwire serve`: MCP, REST and the live view on one port."""

import errno
import gc
import os
import secrets
import socket
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import ip_address

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from ...cdp.errors import LaunchError
from ..config.folders import Stored
from ..config.settings import Settings
from ..runtime.engine import Engine
from .backend import Local
from .background import lasting_token, published
from .guard import Guard
from .hub import CLIENT_HEADER, Hub
from .live.routes import live_routes
from .locate import Record
from .mcp_server import Context, build_server
from .rest import ERROR_HANDLERS, MAX_BODY, rest_routes


@dataclass(frozen=True)
class ServerOptions:
    host: str
    port: int
    names: Sequence[str]  # Further values of the Host header.
    idle_seconds: float  # 0: never end.
    background: bool


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, hub: Hub, idle_seconds: float) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="websockets-sansio",
            ws_per_message_deflate=False,
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,  # Longer than clients keep a connection, so none sends into a closing one.
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._hub = hub
        self._idle_seconds = idle_seconds

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._hub.count_request(0)  # A slow start is not idle time.

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._hub.stopping or 0 < self._idle_seconds < self._hub.idle_seconds

    def handle_exit(self, *_: object) -> None:
        """uvicorn's own handler raises the signal again, before the browser has been closed."""
        self._hub.stopping = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.close()  # Streams never end by themselves.
        await super().shutdown(sockets)


async def serve_http(
    settings: Settings, options: ServerOptions, more_routes: Callable[[Hub], Sequence[BaseRoute]]
) -> None:
    """Serve until a signal, `tabwire stop` or the idle time ends it."""
    listener = _listen(options.host, options.port)
    bound, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    hub = Hub(Engine(settings), Record(host, port, os.getpid(), secrets.token_urlsafe(32)))
    hub.engine.policy.addresses.own_ports.add(port)
    sessions = StreamableHTTPSessionManager(
        build_server(settings, lambda context: _mcp_backend(hub, context)),
        max_request_body_size=MAX_BODY,
        json_response=True,  # Clients cap the size of a streamed event, and a screenshot can be over the cap.
        json_cancel_on_disconnect=True,
    )
    routes = [*rest_routes(hub), *more_routes(hub), Route("/mcp", StreamableHTTPASGIApp(sessions)), *live_routes(hub)]
    exposed = not ip_address(bound).is_loopback
    app = Starlette(routes=routes, exception_handlers=ERROR_HANDLERS)
    guard = Guard(app, hub, lasting_token(), [options.host, *options.names], exposed)
    server = _Server(guard, hub, options.idle_seconds)
    gc.freeze()  # The collector would walk all that was imported in the middle of calls.
    with listener, published(hub.record, required=options.background) as is_shared:
        _announce(hub.record, is_shared, exposed)
        try:
            async with sessions.run():
                await server.serve([listener])
        finally:
            await hub.engine.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LaunchError(f"Port {port} is in use. Choose another with --port, or stop what has it.") from None
        raise LaunchError(f"Cannot listen on {host}: {error.strerror}. Check --host and --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else a body waits 40 ms behind its headers.
    return listener


def _mcp_backend(hub: Hub, context: Context) -> Local:
    """The 2026 protocol has no sessions, so there a client is known by the name that it gives."""
    assert context.request
    headers, params = context.request.headers, context.session.client_params
    chosen = headers.get(CLIENT_HEADER) or context.request.query_params.get("client")
    label = chosen or (params.client_info.name if params else "mcp")
    return Local(hub.caller(chosen or headers.get("mcp-session-id") or label, hub.engine.settings.tools, label))


def _announce(record: Record, is_shared: bool, exposed: bool) -> None:
    # A log file is no place for the key.
    view = f"{record.url}/?token={record.key}" if sys.stderr.isatty() else f"{record.url}/"
    token = "from TABWIRE_TOKEN" if os.environ.get("TABWIRE_TOKEN", "").strip() else f"in {Stored.TOKEN.path}"
    lines = [
        f"tabwire is serving at {record.url}",
        f"  MCP        {record.url}/mcp",
        f"  REST       {record.url}/openapi.json",
        f"  Live view  {view}",
        f"  Token      {token}",
    ]
    if not is_shared:
        lines.append("Another tabwire server is running, and the CLI's commands go on using that one.")
    if exposed:
        lines.append("Other machines can reach this port, and HTTP is not encrypted. Put TLS or a tunnel in front.")
    print("\n".join(lines), file=sys.stderr, flush=True)
