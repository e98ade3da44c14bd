"""A backend that is a server's REST API."""

import asyncio
import os
import secrets
from typing import Any
from urllib.parse import quote, urlsplit

import aiohttp
from pydantic_core import to_json

from ...cdp.errors import Disconnected, TabwireError, UsageError
from ...cdp.protocol.codec import Json
from ..runtime.registry import tool_named
from ..runtime.reply import Reply
from .backend import Resource, reply_from_json
from .background import ensure_server, lasting_token
from .client_settings import ClientSettings
from .hub import CLIENT_HEADER, ORDER_HEADER, TOOLS_HEADER
from .locate import LOST

_RESTARTED = "The shared server had stopped, so it was started again. Its old tabs and refs are gone."


class Remote:
    """With no `url` it uses the background server, which it starts, and starts again after that has died."""

    def __init__(
        self, name: str, url: str | None, token: str | None, settings: ClientSettings, mcp_tools: str | None = None
    ) -> None:
        self._headers = {CLIENT_HEADER: quote(name)} | ({TOOLS_HEADER: mcp_tools} if mcp_tools else {})
        self._given = (url.rstrip("/"), token or _token_for(url)) if url else None
        self._url = ""
        self._settings = settings
        timeout = aiohttp.ClientTimeout(sock_connect=10)  # Each tool has its own deadline.
        self._http = aiohttp.ClientSession(timeout=timeout, connector=aiohttp.TCPConnector(limit=0))
        self._presence: aiohttp.ClientResponse | None = None
        self._connecting = asyncio.Lock()
        self._restarted = False
        self._calls = 0

    async def connect(self) -> None:
        async with self._connecting:
            if self._presence and not self._presence.closed:
                return
            url, token = self._given or await asyncio.to_thread(self._background)
            self._url, self._headers["Authorization"] = url, f"Bearer {token}"
            response = await self._send("POST", "/api/presence", self._settings)
            if not response.ok:
                raise UsageError((await self._body(response))["text"])
            self._sender, self._calls = secrets.token_hex(8), 0
            self._restarted, self._presence = bool(self._presence) and not self._given, response

    async def call(self, name: str, arguments: Json) -> Reply:
        try:
            await self.connect()
            self._calls += 1
            order = {ORDER_HEADER: f"{self._sender} {self._calls}"}
            response = await self._send("POST", f"/api/tools/{quote(name, safe='')}", arguments, order)
            reply = reply_from_json(await self._body(response), tool_named(name))
        except TabwireError as error:
            return Reply.failure(error.code, str(error))
        if self._restarted:
            self._restarted, reply.text = False, f"{reply.text}\n{_RESTARTED}"
        return reply

    async def resources(self) -> list[Resource]:
        return [Resource(**each) for each in (await self._get("/api/resources"))["resources"]]

    async def read(self, uri: str) -> Reply:
        reply = reply_from_json(await self._get(f"/api/resources/read?uri={quote(uri, safe='')}"))
        if reply.is_error:
            raise UsageError(reply.text)
        return reply

    async def close(self) -> None:
        if self._presence:
            self._presence.close()
        await self._http.close()

    def _background(self) -> tuple[str, str]:
        link = ensure_server(self._settings.flags)
        link.close()
        return link.record.url, link.record.key

    async def _get(self, path: str) -> Json:
        await self.connect()
        return await self._body(await self._send("GET", path, None))

    async def _send(
        self, method: str, path: str, body: Any, headers: dict[str, str] | None = None
    ) -> aiohttp.ClientResponse:
        data = None if body is None else to_json(body)
        try:
            return await self._http.request(
                method, self._url + path, data=data, headers=self._headers | (headers or {}), allow_redirects=False
            )
        except aiohttp.ClientConnectorError, aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError, TimeoutError:
            raise self._lost(f"No server answers at {self._url}. Check the URL, or start `tabwire serve`.") from None
        except aiohttp.ClientError:
            raise self._lost(LOST) from None

    async def _body(self, response: aiohttp.ClientResponse) -> Json:
        try:
            body: Json = await response.json()
        except aiohttp.ContentTypeError, ValueError:
            raise Disconnected(f"{self._url} answered HTTP {response.status}, not as tabwire. Check the URL.") from None
        except aiohttp.ClientError:
            raise self._lost(LOST) from None
        return body

    def _lost(self, message: str) -> Disconnected:
        if self._presence:
            self._presence.close()
        return Disconnected(message)


def _token_for(url: str) -> str:
    """The token in this user's file is not sent to other machines."""
    if os.environ.get("TABWIRE_TOKEN") or urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
        return lasting_token()
    raise UsageError(f"Give the token of {url}, as `token` or in TABWIRE_TOKEN.")
