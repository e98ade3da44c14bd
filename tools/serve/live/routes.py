"""The live view's addresses."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..hub import Hub
from . import page
from .viewer import Viewer


def live_routes(hub: Hub) -> list[BaseRoute]:
    async def show(_: Request) -> Response:
        return page.response()

    async def watch(socket: WebSocket) -> None:
        await socket.accept()
        await Viewer(hub, socket).run()

    return [Route("/", show), WebSocketRoute("/live", watch)]
