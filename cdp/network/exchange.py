"""One request with its response. A redirect gives one for each hop.

A session keeps thousands, so only the fields in use are taken from Chrome's events, and headers stay packed.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import msgspec

from ..protocol.codec import Json
from ..protocol.connection import CDPSession


class Message(NamedTuple):
    """A WebSocket frame or a server-sent event."""

    kind: str  # send, receive, or an event's name
    time: float
    data: str  # Base64 for a binary frame.
    binary: bool = False


class Head(msgspec.Struct, gc=False, rename="camel", kw_only=True):
    """What precedes a body."""

    packed: bytes = b""  # The headers, a line each.

    @classmethod
    def of(cls, message: Json) -> Self:
        head = msgspec.convert(message, cls)
        head.set_headers(message.get("headers", {}))
        return head

    @property
    def headers(self) -> list[tuple[str, str]]:
        lines = (line.partition(": ") for line in self.packed.decode().split("\n")[:-1])
        return [(name, value) for name, _, value in lines]

    def set_headers(self, headers: dict[str, str]) -> None:
        """Chrome joins repeated headers with line breaks."""
        lines = (f"{name}: {value}\n" for name, values in headers.items() for value in values.split("\n"))
        self.packed = "".join(lines).encode()


class WireHead(Head):
    """As the network service saw it, with the cookies."""

    status_code: int = 0


class Request(Head):
    url: str
    method: str
    has_post_data: bool = False


class Timing(msgspec.Struct, gc=False, rename="camel"):
    """Milliseconds after `request_time`; -1 for what did not happen."""

    request_time: float
    dns_start: float
    dns_end: float
    connect_start: float
    connect_end: float
    ssl_start: float
    ssl_end: float
    send_start: float
    send_end: float
    receive_headers_end: float


class Response(Head):
    status: int = 0
    status_text: str = ""
    protocol: str = ""
    mime_type: str = "x-unknown"
    server: str = msgspec.field(default="", name="remoteIPAddress")
    timing: Timing | None = None


@dataclass(eq=False, slots=True)
class Chain:
    """What shares a request id. The headers as they were on the wire come apart, and pair by position."""

    id: str
    hops: list[Exchange] = field(default_factory=list)
    sent: list[WireHead] = field(default_factory=list)
    received: list[WireHead] = field(default_factory=list)
    size: int = 0


@dataclass(eq=False, slots=True)
class Exchange:
    number: int
    chain: Chain
    session: CDPSession  # The last to report it, which is the one that has its body.
    tabs: tuple[str, ...]  # The target ids of its tab and that tab's openers, or of those that its worker serves.
    kind: str
    request: Request
    started: float  # On Chrome's monotonic clock, like `ended`.
    wall_time: float
    response: Response = field(default_factory=Response)
    on_wire: bool = True  # False if a cache, a service worker or Chrome itself answered.
    ended: float | None = None
    transferred: int = 0
    error: str = ""
    redirect: Exchange | None = None
    post_data: bytes | None = None
    body: bytes | None = None
    no_body: str = ""  # Why there is none.
    messages: deque[Message] | None = None
    message_count: int = 0

    @property
    def id(self) -> str:
        return f"r{self.number}"

    @property
    def url(self) -> str:
        return self.request.url

    @property
    def method(self) -> str:
        return self.request.method

    @property
    def status(self) -> int:
        """The status on the wire, where a revalidated cache entry has 304."""
        return (self._from_wire(self.chain.received) or WireHead()).status_code or self.response.status

    @property
    def milliseconds(self) -> float | None:
        return None if self.ended is None else max(0.0, self.ended - self.started) * 1000

    @property
    def request_headers(self) -> list[tuple[str, str]]:
        return (self._from_wire(self.chain.sent) or self.request).headers

    @property
    def response_headers(self) -> list[tuple[str, str]]:
        return (self._from_wire(self.chain.received) or self.response).headers

    def timings(self) -> dict[str, float]:
        """HAR's phases in milliseconds; -1 for one that did not happen."""
        total = self.milliseconds or 0.0
        phases: dict[str, float] = {"blocked": -1, "dns": -1, "connect": -1, "ssl": -1, "send": 0}
        if not (marks := self.response.timing) or marks.send_start < 0:
            return phases | {"wait": round(total, 3), "receive": 0}
        queued = max(0.0, marks.request_time - self.started) * 1000
        spans = {
            "dns": (marks.dns_start, marks.dns_end),
            "connect": (marks.connect_start, marks.connect_end),
            "ssl": (marks.ssl_start, marks.ssl_end),
            "send": (marks.send_start, marks.send_end),
        }
        phases |= {name: end - start for name, (start, end) in spans.items() if start >= 0}
        phases["blocked"] = queued + next(start for start, _ in spans.values() if start >= 0)
        phases["wait"] = max(0.0, marks.receive_headers_end - marks.send_end)
        phases["receive"] = max(0.0, total - queued - marks.receive_headers_end)
        return {name: round(value, 3) for name, value in phases.items()}

    def _from_wire(self, heads: list[WireHead]) -> WireHead | None:
        wired = [hop for hop in self.chain.hops if hop.on_wire]
        return heads[at] if self.on_wire and (at := wired.index(self)) < len(heads) else None
