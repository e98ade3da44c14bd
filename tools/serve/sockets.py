"""What the server's WebSockets have in common."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...cdp.protocol.codec import Json


async def texts(socket: WebSocket) -> AsyncIterator[str]:
    while (received := await socket.receive())["type"] == "websocket.receive":
        yield received.get("text") or ""


async def write_from(outbox: asyncio.Queue[Json], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_text(msgspec.json.encode(await outbox.get()).decode())


async def first_of(*work: Awaitable[object]) -> None:
    """Run all until one ends."""

    async def run(one: Awaitable[object]) -> None:
        await one
        group.cancel()

    async with asyncio.TaskGroup() as group:
        for each in work:
            group.create_task(run(each))
