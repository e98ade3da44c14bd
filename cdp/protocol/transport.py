"""The two ways to reach Chrome: a WebSocket, or the pipe of a browser that we started."""

import asyncio
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import FileIO
from typing import Any, Protocol, Self
from urllib.parse import urljoin

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.uri import parse_uri

from ..errors import Disconnected


class Transport(Protocol):
    """Carries whole messages. Both directions raise OSError or EOFError once the peer is gone."""

    async def send(self, messages: Sequence[bytes]) -> None: ...

    async def receive(self) -> bytes: ...

    async def close(self) -> None: ...


async def _connect(url: str, headers: Mapping[str, str] | None, timeout: float) -> ClientConnection:
    """websockets drops only the standard credential headers at another origin, and any of ours may be a key.

    Tied to a host, it refuses such a redirect instead, and we follow it without them.
    """
    options: dict[str, Any] = {"max_size": None, "max_queue": None, "compression": None, "ping_interval": None}
    options |= {"proxy": None, "open_timeout": timeout, "close_timeout": 1}
    if headers:
        try:
            return await connect(url, additional_headers=headers, host=parse_uri(url).host, **options)
        except ValueError as error:
            if not isinstance(error.__cause__, InvalidStatus):
                raise
            url = urljoin(url, error.__cause__.response.headers["Location"])
    return await connect(url, **options)


class WebSocketTransport:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    @classmethod
    async def open(cls, url: str, headers: Mapping[str, str] | None = None, timeout: float = 30) -> Self:
        try:
            return cls(await _connect(url, headers, timeout))
        except (OSError, WebSocketException) as error:
            raise Disconnected(f"Could not connect to the browser: {error}") from error

    async def send(self, messages: Sequence[bytes]) -> None:
        """Sending yields only while the socket is full, so the messages leave together."""
        try:
            for message in messages:
                await self._socket.send(message, text=True)
        except ConnectionClosed as error:
            raise EOFError from error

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
