"""What a tab is waiting for: navigations, requests and popups. No I/O."""

import math
import re
import time
from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass

from ..timing import Deadline

_POLLS_AFTER = 2
_MAX_TRACKED = 1000
_EVENT_SECONDS = 0.03  # The page may hear of an answer this much before we do.
_CHAIN_SECONDS = 0.1  # A request that starts this soon after an action's work has ended carries it on.
_BODY_SECONDS = 0.4
_SMALL_LENGTH, _SMALL_SECONDS = re.compile(r"\d{1,4}"), 0.05


@dataclass(slots=True)
class Request:
    number: int
    url: str
    frame_id: str
    action: int  # The one that led to it; 0 if none did.
    is_fetch: bool  # Otherwise it is a script or a style sheet.
    body_due: Deadline | None = None  # Once the headers are in. A body that takes longer is a stream.
    is_small: bool = False  # Then it came with the headers. Chrome reports no end if the page never reads it.

    @property
    def is_stream(self) -> bool:
        return bool(self.body_due and self.body_due.passed)


@dataclass(slots=True)
class Navigation:
    number: int
    url: str
    loader_id: str = ""  # Empty until the browser has taken the page's request.


@dataclass(slots=True)
class Response:
    """What became of the main frame's latest document request."""

    loader_id: str = ""
    method: str = ""
    status: int = 0
    status_text: str = ""
    error: str = ""
    finished: bool = False


class Activity:
    def __init__(self, main_id: str) -> None:
        self.count = 0  # Numbers the requests and navigations, so that an action can tell its own.
        self.action = 0  # Numbers the actions.
        self.download_links: deque[tuple[int, str]] = deque(maxlen=50)  # Followed and not begun, by action.
        self.posted: str | None = None  # The address of a document that came from a POST. None: we did not see it come.
        self.rewrote_entry = False  # The History API has made the current entry, which a reload then GETs.
        self._causes: deque[tuple[float, int]] = deque(maxlen=100)  # When the page got input, an answer or a timer.
        self.fetched = False  # Whether this page's scripts have asked for data.
        self.navigations: dict[str, Navigation] = {}  # By frame, until they commit or end.
        self.loading: dict[str, int] = {}  # By frame, until it has loaded.
        self.response = Response()
        self.has_sent = False  # Over a WebSocket, since an action last waited for an answer.
        self._main_id = main_id
        self._acting = False
        self._popups: deque[str] = deque(maxlen=5)  # The URLs of windows asked for and not yet open.
        self._requests: dict[str, Request] = {}
        self._unprompted: Counter[str] = Counter()

    @property
    def navigation(self) -> Navigation | None:
        """The main frame's. Chrome holds back our commands to the page until it commits."""
        return self.navigations.get(self._main_id)

    @property
    def acting(self) -> bool:
        return self._acting

    @property
    def awaits_popup(self) -> bool:
        return bool(self._popups)

    def start_action(self) -> None:
        self._acting, self.has_sent = True, False
        self.action += 1
        self._popups.clear()

    def end_action(self) -> None:
        self._acting = False

    def popup_requested(self, url: str) -> None:
        self._popups.append(url)

    def popup_opened(self) -> str:
        """Gives the URL that it was asked for with, if any."""
        return self._popups.popleft() if self._popups else ""

    def give_up_popups(self) -> None:
        """They were blocked, or sent to a window that was open already."""
        self._popups.clear()

    def input_sent(self) -> None:
        self._causes.append((time.monotonic(), self.action))

    def timer_set(self, due: float) -> None:
        """By the latest action, and left running."""
        self._causes.append((due, self.action))

    def cause(self, *, ago: float = 0, within: float = math.inf) -> int:
        """The action whose input, answer or timer came last, as of `ago` seconds. 0 if none came `within` seconds."""
        now = time.monotonic() - ago + _EVENT_SECONDS * bool(ago)
        return max((each for each in self._causes if 0 <= now - each[0] <= within), default=(0, 0))[1]

    def requests_since(self, count: int) -> list[Request]:
        later = (request for request in self._requests.values() if request.number > count)
        return [request for request in later if not (request.is_small and request.is_stream)]

    def is_waiting(self, count: int) -> bool:
        """Whether a request or a frame that started after `count` is still to arrive."""
        frames = (number for frame_id, number in self.loading.items() if frame_id != self._main_id)
        return any(number > count for number in frames) or not all(r.is_stream for r in self.requests_since(count))

    def navigation_started(self, frame_id: str, url: str, loader_id: str = "") -> None:
        """Without a loader, the page has only asked for it."""
        if _loads_document(url):
            self.count += 1
            self.navigations[frame_id] = Navigation(self.count, url)
            self.loading[frame_id] = self.count
        if loader_id and (navigation := self.navigations.get(frame_id)):
            navigation.loader_id = loader_id

    def committed(self, frame_id: str) -> None:
        self.navigations.pop(frame_id, None)
        if frame_id == self._main_id:
            self.fetched = False
            self._requests.clear()
            self._unprompted.clear()
            self.navigations.clear()
            self.loading = {frame_id: self.count}
        else:
            self._forget_requests(frame_id)

    def arrived(self, loader_id: str, url: str) -> None:
        """A new top document."""
        is_post = self.response.method == "POST" and self.response.loader_id == loader_id
        self.posted, self.rewrote_entry = url.partition("#")[0] if is_post else "", False

    def stopped(self, frame_id: str) -> None:
        """The frame has loaded, or its navigation came to nothing."""
        self.navigations.pop(frame_id, None)
        self.loading.pop(frame_id, None)

    def removed(self, frame_id: str) -> None:
        self.stopped(frame_id)
        self._forget_requests(frame_id)

    def document_requested(self, loader_id: str, method: str) -> None:
        """For the main frame. The request goes by its loader's id."""
        self.response = Response(loader_id, method)

    def request_sent(self, request_id: str, url: str, frame_id: str, *, is_fetch: bool) -> None:
        """Of the page's own, and for something that may change what it says."""
        if request_id in self._requests:
            return
        # An address that the page keeps asking for on its own is a poll, whenever it is sent.
        address = re.sub(r"=[\d.]+", "=", url[:300])
        if self._unprompted[address] > _POLLS_AFTER:
            return
        if not self.acting and is_fetch and len(self._unprompted) < _MAX_TRACKED:
            self._unprompted[address] += 1
        if len(self._requests) >= _MAX_TRACKED:
            del self._requests[next(iter(self._requests))]
        self.count += 1
        self.fetched |= is_fetch
        action = self.cause() if self.acting else self.cause(within=_CHAIN_SECONDS)
        self._requests[request_id] = Request(self.count, url, frame_id, action, is_fetch)

    def message_sent(self) -> None:
        self.has_sent = True

    def response_received(
        self, request_id: str, status: int, status_text: str, mime_type: str, headers: Mapping[str, str]
    ) -> None:
        if request_id == self.response.loader_id:
            self.response.status, self.response.status_text = status, status_text
        elif mime_type == "text/event-stream":
            self._requests.pop(request_id, None)
        elif (request := self._requests.get(request_id)) and request.is_fetch:
            length = {name.lower(): value for name, value in headers.items()}.get("content-length", "")
            request.is_small = bool(_SMALL_LENGTH.fullmatch(length))
            request.body_due = Deadline(_SMALL_SECONDS if request.is_small else _BODY_SECONDS)

    def request_ended(self, request_id: str, error: str = "", *, cancelled: bool = False) -> None:
        if (request := self._requests.pop(request_id, None)) and request.action:
            self._causes.append((time.monotonic(), request.action))
        if request_id == self.response.loader_id:
            self.response.finished = True
            self.response.error = error or self.response.error  # Its error page ends well.
        if cancelled:  # A download, a 204 or a stop: the old document stays.
            for frame_id, navigation in list(self.navigations.items()):
                if navigation.loader_id == request_id:
                    self.stopped(frame_id)

    def _forget_requests(self, frame_id: str) -> None:
        self._requests = {key: each for key, each in self._requests.items() if each.frame_id != frame_id}


def _loads_document(url: str) -> bool:
    return url.startswith(("http", "file:", "data:", "blob:", "about:"))
