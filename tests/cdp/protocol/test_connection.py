"""The client against a scripted WebSocket server."""

import asyncio
import json
import random

import msgspec
import pytest
from tabwire.cdp.errors import DeadlineError, Disconnected, ProtocolError
from tabwire.cdp.protocol.codec import decode
from tabwire.cdp.protocol.connection import Connection
from tabwire.cdp.protocol.transport import WebSocketTransport
from websockets.asyncio.server import serve


class Peer:
    def __init__(self, socket):
        self.socket = socket

    async def next(self):
        return json.loads(await self.socket.recv())

    async def say(self, **message):
        await self.socket.send(json.dumps(message))

    async def attach(self, connection, session, parent=""):
        await self.say(method="Target.attachedToTarget", params={"sessionId": session}, sessionId=parent)
        await self.flush(connection)
        return connection.sessions[session]

    async def flush(self, connection):
        answer = connection.root.send("Flush")
        while (command := await self.next())["method"] != "Flush":
            pass
        await self.say(id=command["id"], result={})
        await answer


def address(server):
    return f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@pytest.fixture
async def wired():
    peers = asyncio.Queue()

    async def accept(socket):
        peers.put_nowait(Peer(socket))
        await socket.wait_closed()

    async with serve(accept, "127.0.0.1", 0) as server:
        connection = Connection(await WebSocketTransport.open(address(server)))
        yield connection, await peers.get()
        await connection.close()


async def test_a_clean_up_keeps_its_place_and_leaves_by_itself(wired):
    connection, peer = wired
    connection.root.send_later("First", {})
    connection.root.send_always("Second")
    assert [(await peer.next())["method"] for _ in range(2)] == ["First", "Second"]
    connection.root.send_later("Alone", {})
    assert (await peer.next())["method"] == "Alone"
    connection.root.send_later("Last", {})
    await connection.close()
    assert (await peer.next())["method"] == "Last"


async def test_commands_leave_in_order_and_answers_find_their_callers(wired):
    connection, peer = wired
    sent = [connection.root.send("Echo", {"n": n}) for n in range(200)]
    received = [await peer.next() for _ in sent]
    assert [command["params"]["n"] for command in received] == list(range(200))
    for command in random.Random(0).sample(received, len(received)):
        await peer.say(id=command["id"], result=command["params"])
    assert [answer["n"] for answer in await asyncio.gather(*sent)] == list(range(200))


async def test_errors_deadlines_and_missing_fields(wired):
    class Narrow(msgspec.Struct):
        needed: int

    connection, peer = wired
    refused, odd = connection.root.send("Bad"), connection.root.send_as(Narrow, "Odd")
    await peer.say(id=(await peer.next())["id"], error={"code": -1, "message": "No such thing"})
    await peer.say(id=(await peer.next())["id"], result={"other": 1})
    with pytest.raises(ProtocolError, match="Bad: No such thing"):
        await refused
    with pytest.raises(ProtocolError, match="needed"):
        await odd
    with pytest.raises(DeadlineError, match="Silent"):
        await connection.root.send("Silent", timeout=0.01)


async def test_the_reader_survives_anything(wired):
    connection, peer = wired
    heard = []
    connection.root.on("Known", lambda event: event["absent"])
    connection.root.on("Known", heard.append)
    await peer.socket.send("not json")
    await peer.say(method="Unknown.event", params={"new": "value"}, extra=1)
    await peer.say(method="Known", sessionId="stranger")
    await peer.say(id=99999, result={})
    await peer.say(method="Target.detachedFromTarget", params={})
    await peer.say(method="Known", params={"n": 1})
    await peer.flush(connection)
    assert heard == [{"n": 1}]


async def test_pending_calls_end_with_their_session_or_the_connection(wired):
    connection, peer = wired
    page = await peer.attach(connection, "page")
    frame = await peer.attach(connection, "frame", "page")
    pending = [page.send("Wait"), frame.send("Wait")]
    await peer.say(method="Target.detachedFromTarget", params={"sessionId": "page"})
    assert [type(each) for each in await asyncio.gather(*pending, return_exceptions=True)] == [Disconnected] * 2
    waiting = connection.root.send("Wait")
    await peer.socket.close()
    for call in (waiting, frame.send("Later")):
        with pytest.raises(Disconnected):
            await call
    with pytest.raises(Disconnected):
        await connection.root.send("Later")


async def test_headers_follow_a_redirect_only_within_their_origin():
    keys = {}

    def route(socket, request):
        keys[request.path] = request.headers.get("X-Key")
        if location := {"/first": "/second", "/second": f"{address(other)}/third"}.get(request.path):
            response = socket.respond(302, "")
            response.headers["Location"] = location
            return response

    def listen():
        return serve(lambda socket: socket.wait_closed(), "127.0.0.1", 0, process_request=route)

    async with listen() as own, listen() as other:
        await (await WebSocketTransport.open(f"{address(own)}/first", {"X-Key": "k"})).close()
    assert keys == {"/first": "k", "/second": "k", "/third": None}


@pytest.mark.parametrize("seed", range(20))
def test_only_lone_surrogates_are_replaced(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(["\ud83d", "\ude00", "😀", "\\", "\\ud83d", "u", '"', "é"], k=60))
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert decode(json.dumps(text).encode(), str) == expected
