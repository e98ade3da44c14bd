"""One request with its response. A redirect gives one for each hop."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from ..protocol.codec import Json
from ..protocol.connection import CDPSession


class Message(NamedTuple):
    """A WebSocket frame or a server-sent event."""

    kind: str  # send, receive, or an event's name
    time: float
    data: str  # Base64 for a binary frame.
    binary: bool = False


@dataclass(eq=False, slots=True)
class Chain:
    """What shares a request id. The headers as they were on the wire come apart, and pair by position."""

    id: str
    hops: list["Exchange"] = field(default_factory=list)
    sent: list[Json] = field(default_factory=list)
    received: list[Json] = field(default_factory=list)
    size: int = 0


@dataclass(eq=False, slots=True)
class Exchange:
    number: int
    chain: Chain
    session: CDPSession  # The last to report it, which is the one that has its body.
    tabs: tuple[str, ...]  # The target ids of its tab and that tab's openers, or of those that its worker serves.
    kind: str
    request: Json
    started: float  # On Chrome's monotonic clock, like `ended`.
    wall_time: float
    response: Json = field(default_factory=dict)
    on_wire: bool = True  # False if a cache, a service worker or Chrome itself answered.
    ended: float | None = None
    transferred: int = 0
    error: str = ""
    redirect: "Exchange | None" = None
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
        return str(self.request["url"])

    @property
    def method(self) -> str:
        return str(self.request["method"])

    @property
    def status(self) -> int:
        """The status on the wire, where a revalidated cache entry has 304."""
        return int(self._from_wire(self.chain.received).get("statusCode") or self.response.get("status", 0))

    @property
    def milliseconds(self) -> float | None:
        return None if self.ended is None else max(0.0, self.ended - self.started) * 1000

    @property
    def request_headers(self) -> list[tuple[str, str]]:
        return _pairs(self._from_wire(self.chain.sent) or self.request)

    @property
    def response_headers(self) -> list[tuple[str, str]]:
        return _pairs(self._from_wire(self.chain.received) or self.response)

    def timings(self) -> dict[str, float]:
        """HAR's phases in milliseconds; -1 for one that did not happen."""
        total = self.milliseconds or 0.0
        if not (marks := self.response.get("timing")) or marks["sendStart"] < 0:
            return {
                "blocked": -1,
                "dns": -1,
                "connect": -1,
                "ssl": -1,
                "send": 0,
                "wait": round(total, 3),
                "receive": 0,
            }

        def span(name: str) -> float:
            return float(marks[f"{name}End"] - marks[f"{name}Start"]) if marks[f"{name}Start"] >= 0 else -1

        queued = max(0.0, marks["requestTime"] - self.started) * 1000
        first = next(marks[name] for name in ("dnsStart", "connectStart", "sendStart") if marks[name] >= 0)
        phases = {"blocked": queued + first, **{name: span(name) for name in ("dns", "connect", "ssl", "send")}}
        phases["wait"] = max(0.0, marks["receiveHeadersEnd"] - marks["sendEnd"])
        phases["receive"] = max(0.0, total - queued - marks["receiveHeadersEnd"])
        return {name: round(value, 3) for name, value in phases.items()}

    def _from_wire(self, events: list[Json]) -> Json:
        wired = [hop for hop in self.chain.hops if hop.on_wire]
        return events[at] if self.on_wire and (at := wired.index(self)) < len(events) else {}


def _pairs(message: Json) -> list[tuple[str, str]]:
    """Chrome joins repeated headers with line breaks."""
    return [(name, value) for name, values in message.get("headers", {}).items() for value in values.split("\n")]
