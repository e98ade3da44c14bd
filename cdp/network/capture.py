"""A bounded record of a session's traffic, built from the Network events of all its targets."""

import asyncio
import base64
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..errors import TabwireError
from ..protocol.codec import Json, bytes_in
from ..protocol.connection import CDPSession
from .exchange import Chain, Exchange, Message, Request, Response, WireHead
lazy from ..protocol.names import Command, Event

MAX_REQUESTS = 2000
MAX_BYTES = 50_000_000
MAX_BODY = 5_000_000
MAX_MESSAGES = 1000
_MAX_MESSAGE = 64_000
_BODY_SECONDS = 3
Tabs = Callable[[], tuple[str, ...]]


class Capture:
    def __init__(self, numbers: Iterator[int] | None = None) -> None:
        self.keeps_bodies = False
        self.dropped = 0
        self.on_sent: list[Callable[[str], object]] = []  # With a body, a message or a URL that the page has made.
        self.on_response: list[Callable[[Exchange], object]] = []
        self.on_failure: list[Callable[[Exchange], object]] = []
        self._numbers = numbers or itertools.count(1)
        self._chains: dict[str, Chain] = {}
        self._bytes = 0
        self._reading: dict[Exchange, asyncio.Future[Json]] = {}

    def listen(self, session: CDPSession, tabs: Tabs) -> None:
        listeners: dict[Event, Callable[[Json], object]] = {
            "Network.requestWillBeSent": partial(self._requested, session, tabs),
            "Page.frameRequestedNavigation": self._leaving,
            "Network.requestWillBeSentExtraInfo": partial(self._wire_headers, "sent"),
            "Network.responseReceivedExtraInfo": partial(self._wire_headers, "received"),
            "Network.webSocketCreated": partial(self._socket_created, session, tabs),
        }
        for_last_hop: dict[Event, Callable[[Exchange, Json], object]] = {
            "Network.responseReceived": self._responded,
            "Network.loadingFinished": self._finished,
            "Network.loadingFailed": self._failed,
            "Network.webSocketWillSendHandshakeRequest": self._socket_requested,
            "Network.webSocketHandshakeResponseReceived": self._responded,
            "Network.webSocketFrameSent": partial(self._frame, "send"),
            "Network.webSocketFrameReceived": partial(self._frame, "receive"),
            "Network.webSocketFrameError": self._failed,
            "Network.webSocketClosed": self._finished,
            "Network.eventSourceMessageReceived": lambda hop, e: self._message(hop, e["eventName"], e, e["data"]),
        }
        listeners |= {event: partial(self._to_last_hop, session, each) for event, each in for_last_hop.items()}
        for event, listener in listeners.items():
            session.on(event, listener)

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        """Bodies live in the renderer, and would be lost with a page that navigates at once."""
        sizes = {"maxTotalBufferSize": MAX_BYTES, "maxResourceBufferSize": MAX_BODY} if self.keeps_bodies else {}
        return [("Network.configureDurableMessages", sizes)]

    def exchanges(self, tab_id: str) -> list[Exchange]:
        """Those of a tab, of the popups that it opened, and of the shared and service workers of its sites."""
        hops = (hop for chain in self._chains.values() for hop in chain.hops if tab_id in hop.tabs)
        return sorted(hops, key=lambda hop: hop.number)

    def find(self, exchange_id: str) -> Exchange | None:
        return next((hop for chain in self._chains.values() for hop in chain.hops if hop.id == exchange_id), None)

    def clear(self, exchanges: Iterable[Exchange]) -> None:
        """Forget these, with the other hops of their redirects."""
        for chain in {hop.chain for hop in exchanges}:
            self._drop(chain)
        self.dropped = 0

    def keep_only(self, tab_ids: set[str]) -> None:
        """Forget what none of these tabs lists. A request that is only known by its headers so far stays."""
        for chain in list(self._chains.values()):
            if chain.hops and all(tab_ids.isdisjoint(hop.tabs) for hop in chain.hops):
                self._drop(chain)

    async def read_bodies(self, exchanges: Iterable[Exchange]) -> None:
        """Ask Chrome for what it still has. Afterwards each has its body, or the reason why not."""
        waits = []
        for hop in exchanges:
            if asked := self._read_post_data(hop):
                waits.append(asked)
            if hop.body is None and (reading := self._reading.get(hop) or self._read_body(hop)):
                waits.append(reading)
        await asyncio.gather(*map(asyncio.shield, waits), return_exceptions=True)

    def _read_body(self, hop: Exchange) -> asyncio.Future[Json] | None:
        if reason := _why_no_body(hop):
            hop.no_body = reason
            return None

        def done(answer: asyncio.Future[Json]) -> None:
            del self._reading[hop]
            try:
                hop.body = self._kept(hop, bytes_in(answer.result(), "body"))
                hop.no_body = "" if hop.body is not None else f"It is larger than {MAX_BODY:,} bytes."
            except TabwireError:
                advice = "" if self.keeps_bodies else " With action=start, bodies are kept."
                hop.no_body = f"Chrome no longer has it.{advice}"

        which = {"requestId": hop.chain.id}
        reading = self._reading[hop] = hop.session.send_always("Network.getResponseBody", which, timeout=_BODY_SECONDS)
        reading.add_done_callback(done)
        return reading

    def _read_post_data(self, hop: Exchange) -> asyncio.Future[Json] | None:
        """Events leave out a Blob, and a form that has a file."""
        if not hop.request.has_post_data or hop.post_data is not None or hop.redirect:
            return None

        def keep(answer: Json) -> None:
            hop.post_data = self._kept(hop, bytes_in(answer, "postData"))
            self._sent(hop.post_data)

        which = {"requestId": hop.chain.id}
        return hop.session.send_always("Network.getRequestPostData", which, then=keep, timeout=_BODY_SECONDS)

    def _kept(self, hop: Exchange, data: bytes) -> bytes | None:
        if len(data) > MAX_BODY:
            return None
        self._grow(hop.chain, len(data))
        return data

    def _chain(self, event: Json) -> Chain:
        if not (chain := self._chains.get(event["requestId"])):
            chain = self._chains[event["requestId"]] = Chain(event["requestId"])
        return chain

    def _grow(self, chain: Chain, size: int) -> None:
        if self._chains.get(chain.id) is chain:
            chain.size += size
            self._bytes += size
        while len(self._chains) > MAX_REQUESTS or self._bytes > MAX_BYTES:
            self._drop(oldest := next(iter(self._chains.values())))
            self.dropped += len(oldest.hops)

    def _drop(self, chain: Chain) -> None:
        self._bytes -= self._chains.pop(chain.id).size

    def _to_last_hop(self, session: CDPSession, listener: Callable[[Exchange, Json], object], event: Json) -> None:
        if (chain := self._chains.get(event["requestId"])) and chain.hops:
            chain.hops[-1].session = session
            listener(chain.hops[-1], event)

    def _requested(self, session: CDPSession, tabs: Tabs, event: Json) -> None:
        if event["request"]["url"].startswith(("data:", "blob:", "chrome")):
            return
        chain = self._chain(event)
        if chain.hops and "redirectResponse" not in event:
            return  # The same request again, after a login or from another target.
        kind, request = event.get("type", "other").lower(), Request.of(event["request"])
        hop = Exchange(
            next(self._numbers), chain, session, tabs(), kind, request, event["timestamp"], event["wallTime"]
        )
        if chain.hops:
            before = chain.hops[-1]
            before.response = Response.of(event["redirectResponse"])
            before.on_wire = event.get("redirectHasExtraInfo", True)
            before.ended, before.redirect = event["timestamp"], hop
        chain.hops.append(hop)
        if (parts := event["request"].get("postDataEntries")) and all("bytes" in part for part in parts):
            hop.post_data = self._kept(hop, b"".join(base64.b64decode(part["bytes"]) for part in parts))
        self._sent("" if kind == "document" else request.url, hop.post_data)
        if self.keeps_bodies:
            self._read_post_data(hop)
        self._grow(chain, len(request.url) + len(request.packed))

    def _leaving(self, event: Json) -> None:
        if event["reason"] != "anchorClick":  # A link's address, like one that a tool opens, was there before.
            self._sent(event["url"])

    def _sent(self, *parts: str | bytes | None) -> None:
        for callback in self.on_sent:
            for part in filter(None, parts):
                callback(part[:_MAX_MESSAGE] if isinstance(part, str) else part[:_MAX_MESSAGE].decode(errors="replace"))

    def _wire_headers(self, direction: str, event: Json) -> None:
        chain = self._chain(event)
        getattr(chain, direction).append(head := WireHead.of(event))
        self._grow(chain, len(head.packed))

    def _responded(self, hop: Exchange, event: Json) -> None:
        hop.response, hop.on_wire = Response.of(event["response"]), event.get("hasExtraInfo", False)
        if sent := event["response"].get("requestHeaders"):  # A WebSocket's, with its cookies.
            hop.request.set_headers(sent)
        self._grow(hop.chain, len(hop.response.packed))
        for callback in self.on_response:
            callback(hop)

    def _finished(self, hop: Exchange, event: Json) -> None:
        hop.ended, hop.transferred = event["timestamp"], int(event.get("encodedDataLength", 0))
        hop.started = hop.started or event["timestamp"]
        if self.keeps_bodies and hop not in self._reading:
            self._read_body(hop)

    def _failed(self, hop: Exchange, event: Json) -> None:
        hop.ended, hop.started = event["timestamp"], hop.started or event["timestamp"]
        cause = event.get("blockedReason") or event.get("corsErrorStatus", {}).get("corsError")
        hop.error = " ".join(filter(None, [event.get("errorText") or event.get("errorMessage"), cause])) or "failed"
        for callback in self.on_failure:
            callback(hop)

    def _socket_created(self, session: CDPSession, tabs: Tabs, event: Json) -> None:
        request = {"url": event["url"], "method": "GET", "headers": {}}
        started = {"type": "WebSocket", "request": request, "timestamp": 0, "wallTime": time.time()}
        self._requested(session, tabs, event | started)

    def _socket_requested(self, hop: Exchange, event: Json) -> None:
        hop.started, hop.wall_time = event["timestamp"], event["wallTime"]
        hop.request.set_headers(event["request"]["headers"])

    def _frame(self, kind: str, hop: Exchange, event: Json) -> None:
        self._message(hop, kind, event, event["response"]["payloadData"], event["response"]["opcode"] == 2)

    def _message(self, hop: Exchange, kind: str, event: Json, data: str, binary: bool = False) -> None:
        hop.message_count += 1
        if not self.keeps_bodies:
            return
        if kind == "send":
            self._sent(data)
        if len(data) > _MAX_MESSAGE:
            data = data[:_MAX_MESSAGE] + "…" * (not binary)
        messages = hop.messages = hop.messages or deque()
        messages.append(Message(kind, hop.wall_time + event["timestamp"] - hop.started, data, binary))
        grown = len(data)
        # One busy socket gives up its own old frames, not the other requests.
        while len(messages) > MAX_MESSAGES or (hop.chain.size + grown > MAX_BODY and len(messages) > 1):
            grown -= len(messages.popleft().data)
        self._grow(hop.chain, grown)


def _why_no_body(hop: Exchange) -> str:
    reasons = {
        "A redirect has none.": hop.redirect,
        "Its data are messages.": hop.kind in ("websocket", "eventsource"),
        "The request failed, was cancelled, or became a download.": hop.error,
        "It has not finished.": hop.ended is None,
        f"It is larger than {MAX_BODY:,} bytes.": hop.transferred > MAX_BODY,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")
