"""Servers that record what reaches them, and waiting for it."""

import asyncio
import base64
import re
import socket
from pathlib import Path

import psutil
from aiohttp import web


class Recorder:
    """An aiohttp handler that keeps its requests, each with its `data`."""

    def __init__(self, site, host="a", *, text="ok", status=200, headers=None, content_type="text/plain"):
        self.requests = []
        self._answer = {"text": text, "status": status, "headers": headers, "content_type": content_type}
        self.url = site.route(self._handle, host)

    async def _handle(self, request):
        self.requests.append(Seen(request.method, request.query_string, request.headers, await request.read()))
        return web.Response(**self._answer)

    @property
    def last(self):
        return self.requests[-1]

    @property
    def queries(self):
        return sorted(each.query for each in self.requests)


class Seen:
    def __init__(self, method, query, headers, data):
        self.method, self.query, self.headers, self.data = method, query, headers, data
        self.cookie = headers.get("Cookie", "")


def redirect(site, to, host="a", status=302, **headers):
    return site.page("", host, status=status, headers={"Location": to, **headers})


class Proxy:
    """An HTTP proxy that wants a login, and answers every request itself."""

    def __init__(self, user, password):
        self.urls = []
        self._login = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        listener = socket.create_server(("127.0.0.1", 0))
        self.port = listener.getsockname()[1]
        await web.SockSite(self._runner, listener).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _handle(self, request):
        if request.method == "CONNECT":
            return web.Response(status=502)
        if request.headers.get("Proxy-Authorization") != self._login:
            return web.Response(status=407, headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
        self.urls.append(str(request.url))
        return web.Response(text="<h1>Through the proxy</h1>", content_type="text/html")


async def eventually(check, seconds=20):
    """The first true result of a function, which may be async."""
    async with asyncio.timeout(seconds):
        while not (result := await outcome if asyncio.iscoroutine(outcome := check()) else outcome):
            await asyncio.sleep(0.03)
    return result


async def reply_with(words, call, **arguments):
    """Repeat a tool's call until its reply has `words`."""

    async def attempt():
        return reply if words in (reply := await call(**arguments)) else None

    return await eventually(attempt)


def saved_path(reply):
    return Path(re.findall(r"(?:, at|Saved .* to) (.+)$", reply, re.MULTILINE)[-1])


def tab_id(reply):
    return re.search(r"\bt\d+\b", reply)[0]


def server_process(home):
    """The `tabwire mcp` that this test started with that home."""
    children = psutil.Process().children()
    return next(each for each in children if "mcp" in each.cmdline() and each.environ()["TABWIRE_HOME"] == str(home))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
