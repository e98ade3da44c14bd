"""A web server on loopback. a.localhost, b.localhost and c.localhost are separate sites to Chrome."""

import asyncio
import itertools
import socket
from pathlib import Path

from aiohttp import web

FIXTURES = Path(__file__).parent.parent / "site"
VENDOR = FIXTURES.with_name("vendor")


class Site:
    def __init__(self):
        self.handlers = {}
        self.folders = {"site": FIXTURES}
        self._numbers = itertools.count(1)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**31)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.port = listener.getsockname()[1]
        await web.SockSite(self._runner, listener).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def url(self, path, host="a"):
        return f"http://{host}.localhost:{self.port}{path}"

    def route(self, handler, host="a"):
        """Serve an aiohttp handler at a new address."""
        path = f"/r{next(self._numbers)}"
        self.handlers[path] = handler
        return self.url(path, host)

    def page(self, html, host="a", *, delay=0, status=200, content_type="text/html", headers=None):
        """Serve a text at a new address."""
        prefix = "<!doctype html>" if content_type == "text/html" else ""

        async def handler(_):
            await asyncio.sleep(delay)
            return web.Response(text=prefix + html, status=status, content_type=content_type, headers=headers)

        return self.route(handler, host)

    def stream(self, html, host="a", content_type="text/html"):
        """Serve the start of a response that never ends."""

        async def handler(request):
            response = web.StreamResponse(headers={"Content-Type": content_type})
            await response.prepare(request)
            await response.write((html + " " * 2000).encode())
            await asyncio.Event().wait()

        return self.route(handler, host)

    async def _handle(self, request):
        if handler := self.handlers.get(request.path):
            return await handler(request)
        folder, _, name = request.path[1:].partition("/")
        if folder in self.folders and (path := self.folders[folder] / name).is_file():
            return web.FileResponse(path)
        raise web.HTTPNotFound
