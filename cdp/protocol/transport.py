"""The two ways to reach Chrome: a WebSocket, or the pipe of a browser that we started."""

import asyncio
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import FileIO
from typing import Protocol, Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.protocol import State
from websockets.uri import parse_uri

from ..errors import Disconnected


class Transport(Protocol):
    """Carries whole messages. Both directions raise OSError or EOFError once the peer is gone."""

    async def send(self, messages: Sequence[bytes]) -> None: ...

    async def receive(self) -> bytes: ...

    async def close(self) -> None: ...


class _Connect(connect):
    """websockets drops only the standard credential headers at another origin. Any of ours may be a key."""

    def process_redirect(self, exc: Exception) -> Exception | str:
        outcome = super().process_redirect(exc)
        if isinstance(outcome, str):
            old, new = self.ws_uri, parse_uri(outcome)
            if (old.secure, old.host, old.port) != (new.secure, new.host, new.port):
                self.additional_headers = None
        return outcome


class WebSocketTransport:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    @classmethod
    async def open(cls, url: str, headers: Mapping[str, str] | None = None, timeout: float = 30) -> Self:
        try:
            socket = await _Connect(
                url,
                additional_headers=headers,
                open_timeout=timeout,
                close_timeout=1,
                max_size=None,
                max_queue=None,
                compression=None,
                ping_interval=None,
                proxy=None,
            )
        except (OSError, WebSocketException) as error:
            raise Disconnected(f"Could not connect to the browser: {error}") from error
        return cls(socket)

    async def send(self, messages: Sequence[bytes]) -> None:
        """In one write: each one wakes Chrome, and costs more than the rest of a small command."""
        framing = self._socket.protocol
        if framing.state is not State.OPEN:
            raise EOFError
        for message in messages:
            framing.send_text(message)
        self._socket.transport.write(b"".join(framing.data_to_send()))

    async def receive(self) -> bytes:
        try:
            return await self._socket.recv(decode=False)
        except ConnectionClosed as error:
            raise EOFError from error

    async def close(self) -> None:
        await self._socket.close()


class PipeTransport:
    """NUL-terminated messages."""

    def __init__(self, from_chrome: FileIO, to_chrome: FileIO) -> None:
        self._in, self._out = from_chrome, to_chrome
        self._buffer = bytearray()
        self._threads = ThreadPoolExecutor(2)
        if sys.platform != "win32":
            for pipe in (from_chrome, to_chrome):
                os.set_blocking(pipe.fileno(), False)

    async def send(self, messages: Sequence[bytes]) -> None:
        rest = memoryview(b"\0".join([*messages, b""]))
        while rest:
            rest = rest[await self._when_ready(self._out, partial(self._out.write, rest)) :]

    async def receive(self) -> bytes:
        searched = 0
        while (end := self._buffer.find(0, searched)) < 0:
            searched = len(self._buffer)
            if not (chunk := await self._when_ready(self._in, partial(self._in.read, 1 << 16))):
                raise EOFError
            self._buffer += chunk
        message = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return message

    async def close(self) -> None:
        self._out.close()
        self._threads.shutdown(wait=False)

    async def _when_ready[T](self, pipe: FileIO, transfer: Callable[[], T | None]) -> T:
        """`transfer` gives None if it would block. Windows cannot poll an anonymous pipe, so there a thread waits."""
        loop = asyncio.get_running_loop()
        while not pipe.closed:
            if sys.platform == "win32":
                result = await loop.run_in_executor(self._threads, transfer)
            else:
                result = transfer()
            if result is not None:
                return result
            watch, unwatch = (
                (loop.add_reader, loop.remove_reader) if pipe is self._in else (loop.add_writer, loop.remove_writer)
            )
            ready, descriptor = asyncio.Event(), pipe.fileno()
            watch(descriptor, ready.set)
            try:
                await ready.wait()
            finally:
                unwatch(descriptor)
        raise EOFError
