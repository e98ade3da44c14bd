"""The requests that may change what a page says, and which of them are worth waiting for. No I/O.

A request belongs to whatever started it. Code that keeps sending requests with nobody's help is a `routine`.
During an action its requests are doubtful, unless the page ran that code in answer to our input.
"""

import math
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ..injected.records import BodyUse

Kind = Literal["fetch", "xhr", "code"]

_KEPT = 1000
_ROUTINE_AFTER, _IGNORED_AFTER = 2, 4  # Rounds of requests with no action behind them.
_NEXT_PART_SECONDS, _MOST_PARTS = 0.05, 20  # A loop that loads data in parts does not pause, as a poll does.
_DOUBT_SECONDS = 0.5
_STREAM_SECONDS = 0.4
_SMALL_BYTES, _SMALL_SECONDS = 10_000, 0.05


@dataclass(slots=True, eq=False)
class Request:
    url: str
    frame_id: str
    kind: Kind
    initiator: Hashable  # The place in the page's code, with its callers. Empty if no script sent it.
    sent_ms: float  # By the page's Date.now().
    number: int = 0  # 0: it is a routine's, and does not count.
    action: int = 0  # The one that led to it; 0 if none did.
    is_doubtful: bool = False
    is_answered: bool = False  # Its headers are in. The end of a body that nobody reads comes late.
    awaited_until: float = math.inf
    named_until: float = math.inf
    unseen_body: tuple[float, float] | None = None  # The two times, should the page not tell whether it reads the body.


class Requests:
    def __init__(self) -> None:
        self._open: dict[str, Request] = {}
        self._rounds: Counter[Hashable] = Counter()
        self._ended_at: dict[Hashable, float] = {}  # Of the latest request to end.
        self._answered: set[Hashable] = set()  # Routines that were waited for, since anything else last happened.

    def clear(self, frame_id: str | None = None) -> None:
        """Those of one frame, or all that is known of the page."""
        self._open = {key: each for key, each in self._open.items() if frame_id not in (None, each.frame_id)}
        if frame_id is None:
            self._rounds.clear()

    def input_sent(self) -> None:
        self._answered.clear()

    def sent(self, request_id: str, request: Request, now: float) -> bool:
        """Whether it counts."""
        if request_id in self._open:
            return False
        if len(self._open) >= _KEPT:
            del self._open[next(iter(self._open))]
        place = request.initiator if request.kind != "code" else None
        rounds = self._rounds[place]
        is_round = all(each.is_answered or each.initiator != place for each in self._open.values())
        self._open[request_id] = request
        if not request.action:
            if place and is_round and len(self._rounds) < _KEPT:
                self._rounds[place] += 1
            is_next_part = now - self._ended_at.get(place, -math.inf) < _NEXT_PART_SECONDS
            return rounds < (_MOST_PARTS if is_next_part else _IGNORED_AFTER)
        if rounds >= _ROUTINE_AFTER:
            request.is_doubtful, request.awaited_until = True, now + _DOUBT_SECONDS
        return not (request.is_doubtful and place in self._answered)

    def vouch(self, spans: Iterable[tuple[float, float]]) -> list[Request]:
        """The page was answering our input during these spans of time. Gives the requests that are now beyond doubt."""
        doubtful = [each for each in self._open.values() if each.is_doubtful]
        own = [each for start, end in spans for each in doubtful if start - 1 <= each.sent_ms <= end + 2]
        for request in own:
            request.is_doubtful = False
            if not request.is_answered:
                request.awaited_until = math.inf
        return own

    def headers_received(
        self, request_id: str, headers: Mapping[str, str], watched: Container[str], now: float
    ) -> None:
        """The `watched` frames will tell whether they read the body."""
        if not (request := self._open.get(request_id)) or request.kind == "code":
            return
        self._note_answer(request)
        known = {name.lower(): value for name, value in headers.items()}
        length = known.get("content-length", "")
        # Chrome reports no end for an uncached body that the page never reads.
        may_never_end = request.kind == "fetch" and "no-store" in known.get("cache-control", "")
        if "text/event-stream" in known.get("content-type", ""):
            times = now, now
        elif not length.isdecimal():
            times = now + _STREAM_SECONDS, math.inf
        elif not may_never_end:
            times = request.awaited_until, math.inf
        elif len(length) < len(str(_SMALL_BYTES)):
            times = now + _SMALL_SECONDS, now + _SMALL_SECONDS
        else:
            times = now + _STREAM_SECONDS, math.inf
        if request.frame_id in watched and request.kind == "fetch":
            request.unseen_body, times = times, (now, now)
        request.awaited_until, request.named_until = times

    def open_bodies(self, frame_id: str) -> list[Request]:
        """Those that the frame has not been seen to read."""
        return [each for each in self._open.values() if each.frame_id == frame_id and each.unseen_body and each.number]

    def ended(self, request_id: str, now: float) -> Request | None:
        if request := self._open.pop(request_id, None):
            self._ended_at = {request.initiator: now}
            self._note_answer(request)
        return request

    def since(self, number: int, now: float) -> list[Request]:
        return [each for each in self._open.values() if each.number > number and now < each.named_until]

    def is_awaited(self, number: int, now: float) -> bool:
        return any(each.number > number and now < each.awaited_until for each in self._open.values())

    def _note_answer(self, request: Request) -> None:
        if request.number and request.is_doubtful:
            self._answered.add(request.initiator)
        elif request.number and not request.is_answered:
            self._answered.clear()
        request.is_answered = True


def use_body(request: Request, use: BodyUse, now: float) -> None:
    """What the page does with the body that is on its way."""
    if request.unseen_body and use != "unread":
        until = {"read": now + _DOUBT_SECONDS if request.is_doubtful else math.inf, "streamed": now + _STREAM_SECONDS}
        request.awaited_until, request.named_until = (until[use], math.inf) if use in until else request.unseen_body
        request.unseen_body = None
