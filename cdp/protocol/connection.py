"""One connection to a browser, shared by flat sessions."""

import asyncio
import itertools
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from ..errors import DeadlineError, Disconnected, ProtocolError, TabwireError
from .codec import Json, decode
from .transport import Transport
lazy from .names import Command, Event

Listener = Callable[[Json], object]
Tap = Callable[[str, bytes], None]  # "send" or "receive", and the message

COMMAND_SECONDS = 30.0
_LINGER_SECONDS = 0.002
log = logging.getLogger(__name__)


class _Message(msgspec.Struct, gc=False):
    """Payloads stay raw until somebody wants them."""

    id: int = 0
    method: str = ""
    sessionId: str = ""
    params: msgspec.Raw = msgspec.Raw(b"{}")
    result: msgspec.Raw = msgspec.Raw(b"{}")
    error: Json | None = None


@dataclass(slots=True)
class _Call:
    method: str
    kind: type[Any]
    future: asyncio.Future[Any]
    timer: asyncio.TimerHandle
    then: Listener | None


class CDPSession:
    """Commands to, and events from, one target.

    Sending queues the command at once and returns a future, so commands go out in the order of the
    calls, however their answers are awaited.
    """

    def __init__(self, connection: Connection, session_id: str, parent: CDPSession | None) -> None:
        self.connection = connection
        self.id = session_id
        self.parent = parent
        self.closed = False
        self._blocker: TabwireError | None = None
        self._calls: dict[int, _Call] = {}
        self._listeners: dict[str, list[Listener]] = {}

    @property
    def blocker(self) -> TabwireError | None:
        """Why commands fail now. A copy: once raised, an error keeps alive all that its callers held."""
        if not (error := self._blocker):
            return None
        copy = type(error).__new__(type(error), *error.args)
        vars(copy).update(vars(error))
        return copy

    def send(
        self, method: Command, params: Json | None = None, *, timeout: float = COMMAND_SECONDS
    ) -> asyncio.Future[Json]:
        return self.send_as(dict, method, params, timeout=timeout)

    def send_as[T](
        self, kind: type[T], method: Command, params: Json | None = None, *, timeout: float = COMMAND_SECONDS
    ) -> asyncio.Future[T]:
        """Send, and decode only the fields that `kind` declares."""
        if blocker := self.blocker:
            return _failed(blocker)
        return self._queue(kind, method, params, timeout, None)

    def send_always(
        self,
        method: Command,
        params: Json | None = None,
        *,
        then: Listener | None = None,
        timeout: float = COMMAND_SECONDS,
    ) -> asyncio.Future[Json]:
        """Send even while blocked; the answer may be ignored. `then` gets it in order with the events."""
        return self._queue(dict, method, params, timeout, then)

    def send_later(self, method: Command, params: Json) -> None:
        """Clean up, with no answer. It lingers until the next command or for a moment, so that our reply goes first."""
        if not self.closed:
            self.connection.write(self.id, method, params, urgent=False)

    def on(self, event: Event, listener: Listener) -> Callable[[], None]:
        """Listen until the returned function is called. Listeners run in the reader and cannot await."""
        listeners = self._listeners.setdefault(event, [])
        listeners.append(listener)
        return lambda: listeners.remove(listener)

    def block(self, error: TabwireError | None) -> None:
        """Fail pending and later commands with `error`, until called with None."""
        if self.closed:
            return
        self._blocker = error
        if blocker := self.blocker:
            for call_id in list(self._calls):
                self._fail(call_id, blocker)

    def _queue[T](
        self, kind: type[T], method: str, params: Json | None, timeout: float, then: Listener | None
    ) -> asyncio.Future[T]:
        if self.closed and (blocker := self.blocker):
            return _failed(blocker)
        loop = asyncio.get_running_loop()
        call_id = self.connection.write(self.id, method, params or {})
        future: asyncio.Future[T] = loop.create_future()
        timer = loop.call_later(timeout, self._expire, call_id, method, timeout)
        self._calls[call_id] = _Call(method, kind, future, timer, then)
        return future

    def _expire(self, call_id: int, method: str, timeout: float) -> None:
        self._fail(call_id, DeadlineError(f"Chrome did not answer {method} within {timeout:g} s."))

    def _fail(self, call_id: int, error: TabwireError) -> None:
        call = self._calls.pop(call_id)
        call.timer.cancel()
        if not call.future.done():
            _reject(call.future, error)

    def _answer(self, message: _Message) -> None:
        if not (call := self._calls.get(message.id)):
            return
        if message.error is not None:
            reason = " ".join(str(message.error[key]) for key in ("message", "data") if key in message.error)
            return self._fail(message.id, ProtocolError(call.method, reason))
        try:
            result = decode(message.result, call.kind)
        except msgspec.DecodeError as error:
            return self._fail(message.id, ProtocolError(call.method, f"unexpected answer ({error})"))
        del self._calls[message.id]
        call.timer.cancel()
        if not call.future.done():
            call.future.set_result(result)
        if call.then:
            call.then(result)

    def _emit(self, event: str, payload: msgspec.Raw) -> None:
        if listeners := self._listeners.get(event):
            params = decode(payload, dict)
            for listener in list(listeners):
                try:
                    listener(params)
                except Exception:
                    log.exception("A listener of %s failed", event)


def _reject[T](future: asyncio.Future[T], error: TabwireError) -> None:
    future.set_exception(error)
    future.exception()  # Nobody has to await a command; asyncio would log the ones nobody does.


def _failed(error: TabwireError) -> asyncio.Future[Any]:
    future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
    _reject(future, error)
    return future


class Connection:
    """Routes messages between a transport and the sessions. `root` talks to the browser itself."""

    def __init__(self, transport: Transport, tap: Tap | None = None) -> None:
        self.root = CDPSession(self, "", None)
        self.sessions = {"": self.root}
        self.on_close: list[Callable[[], object]] = []
        self.taps = [tap] if tap else []
        self._transport = transport
        self._ids = itertools.count(1)
        self._outbox: list[bytes] = []
        self._due = asyncio.Event()
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._drain())]

    @property
    def closed(self) -> bool:
        return self.root.closed

    def write(self, session_id: str, method: str, params: Json, *, urgent: bool = True) -> int:
        call_id = next(self._ids)
        command = {"id": call_id, "method": method, "params": params}
        if session_id:
            command["sessionId"] = session_id
        data = msgspec.json.encode(command)
        for tap in self.taps:
            tap("send", data)
        if urgent:
            self._due.set()
        elif not self._outbox:
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._due.set)
        self._outbox.append(data)
        return call_id

    async def close(self) -> None:
        self._due.set()
        await asyncio.sleep(0)  # What lingers goes out.
        self._shut()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._transport.close()

    async def _drain(self) -> None:
        with suppress(OSError, EOFError):
            while await self._due.wait():
                self._due.clear()
                messages, self._outbox = self._outbox, []
                await self._transport.send(messages)
        self._shut()

    async def _read(self) -> None:
        with suppress(OSError, EOFError):
            while True:
                data = await self._transport.receive()
                try:
                    self._route(data)
                except Exception:
                    log.exception("Dropped a message from the browser")
        self._shut()

    def _route(self, data: bytes) -> None:
        for tap in self.taps:
            tap("receive", data)
        message = decode(data, _Message)
        if not (session := self.sessions.get(message.sessionId)):
            return
        if message.id:
            return session._answer(message)
        if message.method == "Target.attachedToTarget":
            child = decode(message.params, dict)["sessionId"]
            self.sessions[child] = CDPSession(self, child, session)
        elif message.method == "Target.detachedFromTarget":
            gone = self.sessions.get(decode(message.params, dict)["sessionId"])
            if gone:
                self._end(gone, Disconnected("The tab or frame was closed.", advice="list_tabs"))
        session._emit(message.method, message.params)

    def _end(self, session: CDPSession, error: Disconnected) -> None:
        # Chrome does not announce the end of a closed session's children.
        for child in [other for other in self.sessions.values() if other.parent is session]:
            self._end(child, error)
        session.block(error)
        session.closed = True
        session._listeners = {}  # A network record keeps its session, and must not keep the whole tab.
        del self.sessions[session.id]

    def _shut(self) -> None:
        if self.closed:
            return
        self._end(self.root, Disconnected("The browser is gone.", advice="restart_browser"))
        for task in self._tasks:
            task.cancel()
        for callback in self.on_close:
            callback()
