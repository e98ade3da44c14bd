"""What a tab is waiting for: navigations and requests in flight. No I/O."""

import math
import re
import time
from collections import Counter, deque
from dataclasses import dataclass

from ..protocol.codec import Json
from ..timing import Deadline

# Pictures, media, fonts and beacons do not change what the page says.
_AWAITED_TYPES = {"XHR", "Fetch", "Script", "Stylesheet"}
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
        self.acting = False
        self.action = 0  # Numbers the actions.
        self.download_links: deque[tuple[int, str]] = deque(maxlen=50)  # Followed and not begun, by action.
        self.awaited_downloads = 0  # The last action whose links were waited for.
        self.posted: str | None = None  # The address of a document that came from a POST. None: we did not see it come.
        self.rewrote_entry = False  # The History API has made the current entry, which a reload then GETs.
        self._causes: deque[tuple[float, int]] = deque(maxlen=100)  # When the page got input, an answer or a timer.
        self.fetched = False  # Whether this page's scripts have asked for data.
        self.navigations: dict[str, Navigation] = {}  # By frame, until they commit or end.
        self.loading: dict[str, int] = {}  # By frame, until it has loaded.
        self.response = Response()
        self.has_sent = False  # Over a WebSocket, since an action last waited for an answer.
        self._main_id = main_id
        self._requests: dict[str, Request] = {}
        self._unprompted: Counter[str] = Counter()

    @property
    def navigation(self) -> Navigation | None:
        """The main frame's. Chrome holds back our commands to the page until it commits."""
        return self.navigations.get(self._main_id)

    def start_action(self) -> None:
        self.acting, self.has_sent = True, False
        self.action += 1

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

    def navigation_requested(self, event: Json) -> None:
        if _loads_document(event["url"]):
            self.count += 1
            self.navigations[event["frameId"]] = Navigation(self.count, event["url"])
            self.loading[event["frameId"]] = self.count

    def navigation_started(self, event: Json) -> None:
        if event.get("navigationType") not in ("sameDocument", "historySameDocument"):
            self.navigation_requested(event)
            if navigation := self.navigations.get(event["frameId"]):
                navigation.loader_id = event["loaderId"]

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

    def arrived(self, info: Json) -> None:
        """`info` is the Page.Frame of a new top document."""
        is_post = self.response.method == "POST" and self.response.loader_id == info["loaderId"]
        self.posted, self.rewrote_entry = (info.get("unreachableUrl") or info["url"]) if is_post else "", False

    def frame_listed(self, info: Json) -> None:
        """A sandboxed frame does not wait for us in its new process, and may have committed before we listened."""
        navigation = self.navigations.get(info["id"])
        if navigation and navigation.loader_id == info["loaderId"] and info["id"] != self._main_id:
            self.committed(info["id"])

    def stopped(self, frame_id: str) -> None:
        """The frame has loaded, or its navigation came to nothing."""
        self.navigations.pop(frame_id, None)
        self.loading.pop(frame_id, None)

    def removed(self, frame_id: str) -> None:
        self.stopped(frame_id)
        self._forget_requests(frame_id)

    def request_sent(self, event: Json) -> None:
        url, kind = event["request"]["url"], event.get("type")
        if kind == "Document" and event.get("frameId") == self._main_id:
            self.response = Response(event["loaderId"], event["request"]["method"])
        # A worker's script has no loader, and ends in the worker's own session.
        is_the_pages = event.get("loaderId") and not url.startswith(("chrome-extension:", "chrome:"))
        if kind not in _AWAITED_TYPES or not is_the_pages or event["requestId"] in self._requests:
            return
        # An address that the page keeps asking for on its own is a poll, whenever it is sent.
        address = re.sub(r"=[\d.]+", "=", url[:300])
        if self._unprompted[address] > _POLLS_AFTER:
            return
        if not self.acting and kind in ("XHR", "Fetch") and len(self._unprompted) < _MAX_TRACKED:
            self._unprompted[address] += 1
        if len(self._requests) >= _MAX_TRACKED:
            del self._requests[next(iter(self._requests))]
        self.count += 1
        self.fetched |= kind in ("XHR", "Fetch")
        action = self.cause() if self.acting else self.cause(within=_CHAIN_SECONDS)
        self._requests[event["requestId"]] = Request(self.count, url, event.get("frameId", ""), action)

    def message_sent(self, _: Json) -> None:
        self.has_sent = True

    def response_received(self, event: Json) -> None:
        response = event["response"]
        if event["requestId"] == self.response.loader_id:
            self.response.status, self.response.status_text = response["status"], response["statusText"]
        elif response["mimeType"] == "text/event-stream":
            self._requests.pop(event["requestId"], None)
        elif (request := self._requests.get(event["requestId"])) and event["type"] in ("XHR", "Fetch"):
            length = {name.lower(): value for name, value in response["headers"].items()}.get("content-length", "")
            request.is_small = bool(_SMALL_LENGTH.fullmatch(length))
            request.body_due = Deadline(_SMALL_SECONDS if request.is_small else _BODY_SECONDS)

    def request_ended(self, event: Json) -> None:
        if (request := self._requests.pop(event["requestId"], None)) and request.action:
            self._causes.append((time.monotonic(), request.action))
        if event["requestId"] == self.response.loader_id:
            self.response.finished = True
            self.response.error = event.get("errorText", self.response.error)  # Its error page ends well.
        if event.get("canceled"):  # A download, a 204 or a stop: the old document stays.
            for frame_id, navigation in list(self.navigations.items()):
                if navigation.loader_id == event["requestId"]:
                    self.stopped(frame_id)

    def _forget_requests(self, frame_id: str) -> None:
        self._requests = {key: each for key, each in self._requests.items() if each.frame_id != frame_id}


def _loads_document(url: str) -> bool:
    return url.startswith(("http", "file:", "data:", "blob:", "about:"))
