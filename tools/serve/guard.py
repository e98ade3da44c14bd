"""Who gets in: the Host, the Origin and the token are checked before any route."""

import hmac
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .hub import Hub
from .live import page
from .rest import failure

# A browser cannot put a header on a page load or a WebSocket. A cookie would go to every port of the host.
_TOKEN_IN_QUERY = ("/", "/live")
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


class Guard:
    def __init__(self, app: ASGIApp, hub: Hub, token: str, names: Sequence[str], exposed: bool) -> None:
        self._app = app
        self._hub = hub
        self._tokens = [token.encode(), hub.record.key.encode()]
        self._names = {"localhost", *(name.lower() for name in names)}
        self._exposed = exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._refusal(HTTPConnection(scope)):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            return await refusal(scope, receive, send)
        self._hub.count_request(+1)
        try:
            await self._app(scope, receive, send)
        finally:
            self._hub.count_request(-1)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not self._is_ours(host):
            return failure(403, "This Host is not the server's. Use its address, or start it with --server-name NAME.")
        if (origin := request.headers.get("origin")) is not None and origin not in (
            f"http://{host}",
            f"https://{host}",
        ):
            return failure(403, "Pages of other origins may not use this server.")
        if path == "/health" or self._has_token(request):
            return None
        if path == "/":  # The page holds no data, and asks for the token.
            return page.response(401, _CHALLENGE)
        advice = "Send `Authorization: Bearer TOKEN`, with TABWIRE_TOKEN or the file that `tabwire serve` names."
        return failure(401, f"The token is missing or wrong. {advice}", _CHALLENGE)

    def _is_ours(self, host: str) -> bool:
        """Another name could be a web site's that its DNS has pointed here. An address cannot."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self._names or ip_address(name).is_loopback or self._exposed)
        except ValueError:
            return False

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        offered = given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        if not offered and request.scope["path"] in _TOKEN_IN_QUERY:
            offered = request.query_params.get("token", "").encode()
        return any(hmac.compare_digest(offered, token) for token in self._tokens)
