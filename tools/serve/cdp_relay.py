"""A WebSocket that behaves as the browser's own, for the debugger.

It rides on the server's connection, so it needs no debugging port and no second consent dialog, and
reaches the same browser behind a load balancer. A browser session of its own keeps the two apart.
"""

import asyncio

import msgspec
from starlette.websockets import WebSocket

from ...cdp.protocol.codec import Json, decode
from ...cdp.protocol.connection import CDPSession, Connection
from .sockets import first_of, texts, write_from


class _Head(msgspec.Struct):
    id: int = 0
    sessionId: str = ""


class _Command(_Head):
    method: str = ""
    params: Json = {}


async def relay_cdp(socket: WebSocket, connection: Connection) -> None:
    attached = await connection.root.send("Target.attachToBrowserTarget")
    own = connection.sessions[attached["sessionId"]]
    their_ids: dict[int, int] = {}
    outbox: asyncio.Queue[Json] = asyncio.Queue()
    gone = asyncio.Event()

    def heard(direction: str, data: bytes) -> None:
        if direction == "send":
            return
        head = decode(data, _Head)
        if head.id in their_ids or _is_below(connection.sessions.get(head.sessionId), own):
            message = decode(data, dict) | ({"id": their_ids.pop(head.id, 0)} if head.id else {})
            outbox.put_nowait(message | {"sessionId": "" if head.sessionId == own.id else head.sessionId})

    async def forward() -> None:
        async for text in texts(socket):
            command = decode(text.encode(), _Command)
            their_ids[connection.write(command.sessionId or own.id, command.method, command.params)] = command.id

    connection.taps.append(heard)
    connection.on_close.append(gone.set)
    try:
        await socket.accept()
        await first_of(forward(), write_from(outbox, socket), gone.wait())
    finally:
        connection.taps.remove(heard)
        connection.on_close.remove(gone.set)
        connection.root.send_always("Target.detachFromTarget", attached)


def _is_below(session: CDPSession | None, top: CDPSession) -> bool:
    return session is not None and (session is top or _is_below(session.parent, top))
