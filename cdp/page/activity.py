"""What a tab is waiting for: navigations, requests and popups. No I/O."""

import math
import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..injected.records import BodyUse
from .fetches import Fetches
from .requests import Request, Requests, use_body

_EVENT_SECONDS = 0.03  # The page may hear of an answer this much before we do.
_CHAIN_SECONDS = 0.1  # A request that starts this soon after an action's work has ended carries it on.
_CHATTY_SECONDS = 0.5  # A socket that spoke this recently, and unasked, sends news and not answers.
_ASKED_SECONDS = 5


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
        self.is_fetching = False  # Whether this page's scripts have asked for data or code, or used a socket.
        self.has_socket = False  # Whether this page has opened a WebSocket.
        self.own_answers = 0  # Counts the answers to requests that count, from the page's own origin.
        self._origin = ""
        self.navigations: dict[str, Navigation] = {}  # By frame, until they commit or end.
        self.loading: dict[str, int] = {}  # By frame, until it has loaded.
        self.response = Response()
        self.fetches = Fetches()
        self.messages_sent = self.messages_received = 0  # Over WebSockets.
        self._sent_at = self._news_at = -math.inf
        self._watched: set[str] = set()  # The frames that tell us of their work, for the length of an action.
        self._main_id = main_id
        self._acting = False
        self._popups: deque[str] = deque(maxlen=5)  # The URLs of windows asked for and not yet open.
        self._requests = Requests()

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
        self._acting = True
        self.action += 1
        self._popups.clear()

    def watch(self, frame_id: str) -> None:
        self._watched.add(frame_id)

    def end_action(self) -> None:
        self._acting = False
        self._watched.clear()

    def popup_requested(self, url: str) -> None:
        self._popups.append(url)

    def popup_opened(self) -> str:
        """Gives the URL that it was asked for with, if any."""
        return self._popups.popleft() if self._popups else ""

    def give_up_popups(self) -> None:
        """They were blocked, or sent to a window that was open already."""
        self._popups.clear()

    def input_sent(self) -> None:
        self._requests.input_sent()
        self._causes.append((time.monotonic(), self.action))

    def timer_set(self, due: float) -> None:
        """By the latest action, and left running."""
        self._causes.append((due, self.action))

    def cause(self, *, ago: float = 0, within: float = math.inf) -> int:
        """The action whose input, answer or timer came last, as of `ago` seconds. 0 if none came `within` seconds."""
        now = time.monotonic() - ago + _EVENT_SECONDS * bool(ago)
        return max((each for each in self._causes if 0 <= now - each[0] <= within), default=(0, 0))[1]

    def requests_since(self, count: int) -> list[Request]:
        return self._requests.since(count, time.monotonic())

    def awaits_request(self, count: int) -> bool:
        return self._requests.is_awaited(count, time.monotonic())

    def is_waiting(self, count: int) -> bool:
        """Whether a request or a frame that started after `count` is still to arrive."""
        frames = (number for frame_id, number in self.loading.items() if frame_id != self._main_id)
        return any(number > count for number in frames) or self.awaits_request(count)

    @property
    def has_chatty_socket(self) -> bool:
        return time.monotonic() - self._news_at < _CHATTY_SECONDS

    def open_bodies(self, frame_id: str) -> list[Request]:
        return self._requests.open_bodies(frame_id)

    def probed(self, bodies: list[Request], use: BodyUse, spans: Iterable[tuple[float, float]]) -> None:
        """A frame has told what it does with these open bodies, and when it was answering our input."""
        for request in self._requests.vouch(spans):
            request.number = request.number or self._number()
        for request in bodies:
            use_body(request, use, time.monotonic())
        if bodies and use != "unread":
            self._number()  # The page has yet to use them, even if they have ended meanwhile.

    def navigation_started(self, frame_id: str, url: str, loader_id: str = "") -> None:
        """Without a loader, the page has only asked for it."""
        if _loads_document(url):
            self.count += 1
            self.navigations[frame_id] = Navigation(self.count, url)
            self.loading[frame_id] = self.count
        if loader_id and (navigation := self.navigations.get(frame_id)):
            navigation.loader_id = loader_id

    def committed(self, frame_id: str) -> None:
        self._watched.discard(frame_id)
        self.navigations.pop(frame_id, None)
        if frame_id == self._main_id:
            self._watched.clear()
            self.is_fetching = self.has_socket = False
            self._requests.clear()
            self.navigations.clear()
            self.loading = {frame_id: self.count}
        else:
            self._requests.clear(frame_id)

    def arrived(self, loader_id: str, url: str) -> None:
        """A new top document."""
        self._origin = urlsplit(url).netloc
        is_post = self.response.method == "POST" and self.response.loader_id == loader_id
        self.posted, self.rewrote_entry = url.partition("#")[0] if is_post else "", False

    def stopped(self, frame_id: str) -> None:
        """The frame has loaded, or its navigation came to nothing."""
        self.navigations.pop(frame_id, None)
        self.loading.pop(frame_id, None)

    def removed(self, frame_id: str) -> None:
        self.stopped(frame_id)
        self._requests.clear(frame_id)

    def document_requested(self, loader_id: str, method: str) -> None:
        """For the main frame. The request goes by its loader's id."""
        self.response = Response(loader_id, method)

    def request_sent(self, request_id: str, request: Request) -> None:
        """Of the page's own, and for something that may change what it says."""
        request.action = self.cause() if self._watched else self.cause(within=_CHAIN_SECONDS)
        if request.kind != "code":
            self.fetches.sent(request_id, request.url)
        if self._requests.sent(request_id, request, time.monotonic()):
            request.number = self._number()
            self.is_fetching |= request.kind != "code" or bool(request.initiator)

    def socket_opened(self) -> None:
        self.has_socket = self.is_fetching = True

    def message_sent(self) -> None:
        self.messages_sent += 1
        self._sent_at, self.is_fetching = time.monotonic(), True

    def message_received(self) -> None:
        self.messages_received += 1
        if (now := time.monotonic()) - self._sent_at > _ASKED_SECONDS:
            self._news_at = now

    def response_received(self, request_id: str, status: int, status_text: str, headers: Mapping[str, str]) -> None:
        if request_id == self.response.loader_id:
            self.response.status, self.response.status_text = status, status_text
        else:
            self.fetches.answered(request_id, f"HTTP {status}" if status >= 400 else "")
            self._requests.headers_received(request_id, headers, self._watched, time.monotonic())

    def request_ended(self, request_id: str, error: str = "", *, cancelled: bool = False) -> None:
        self.fetches.answered(request_id, "" if cancelled else error)
        request = self._requests.ended(request_id, time.monotonic())
        if request and request.action and not request.is_doubtful:
            self._causes.append((time.monotonic(), request.action))
        if request and request.number and urlsplit(request.url).netloc == self._origin:
            self.own_answers += 1
        if request_id == self.response.loader_id:
            self.response.finished = True
            self.response.error = error or self.response.error  # Its error page ends well.
        if cancelled:  # A download, a 204 or a stop: the old document stays.
            for frame_id, navigation in list(self.navigations.items()):
                if navigation.loader_id == request_id:
                    self.stopped(frame_id)

    def _number(self) -> int:
        self.count += 1
        return self.count


def _loads_document(url: str) -> bool:
    return url.startswith(("http", "file:", "data:", "blob:", "about:"))
