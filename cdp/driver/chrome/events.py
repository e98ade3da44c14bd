"""The events of a tab's CDP sessions, reported to the tab in its own terms."""

from collections.abc import Callable, Iterator

from ...page.requests import Kind, Request
from ...page.tab import Dialog, Tab
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ..records import Frame
from .style_sheets import StyleSheets
lazy from ...protocol.names import Event

# Pictures, media, fonts and beacons do not change what is said.
_AWAITED: dict[str, Kind] = {"Fetch": "fetch", "XHR": "xhr", "Script": "code", "Stylesheet": "code"}


class SessionEvents:
    """Listens to the session of a page, or of one of its out-of-process frames."""

    def __init__(self, session: CDPSession, tab: Tab) -> None:
        self.session = session
        self.contexts: dict[str, Json] = {}  # The execution context of each frame's own scripts.
        self.sheets = StyleSheets(session)
        self._tab = tab
        activity = tab.activity
        listeners: dict[Event, Callable[[Json], object]] = {
            "Page.frameAttached": lambda e: tab.frames.attached(session.id, e["frameId"], e["parentFrameId"]),
            "Page.frameDetached": self._frame_detached,
            "Page.frameNavigated": self._frame_navigated,
            "Page.navigatedWithinDocument": lambda e: tab.url_changed(
                session.id, e["frameId"], e["url"], by_history_api=e.get("navigationType") == "historyApi"
            ),
            "Page.lifecycleEvent": self._stage_reached,
            "Page.frameRequestedNavigation": self._navigation_requested,
            "Page.frameStartedNavigating": self._navigation_started,
            "Page.frameStoppedLoading": self._frame_stopped,
            "Page.windowOpen": lambda e: self._popup_requested(e["url"]),
            "Network.requestWillBeSent": self._request_sent,
            "Network.responseReceived": self._response_received,
            "Network.webSocketCreated": lambda _: activity.socket_opened(),
            "Network.webSocketFrameSent": lambda _: activity.message_sent(),
            "Network.webSocketFrameReceived": lambda _: activity.message_received(),
            "Network.loadingFinished": lambda e: activity.request_ended(e["requestId"]),
            "Network.loadingFailed": lambda e: activity.request_ended(
                e["requestId"], e["errorText"], cancelled=e.get("canceled", False)
            ),
            "Runtime.executionContextCreated": self._context_created,
            "Runtime.executionContextDestroyed": self._context_destroyed,
            "Runtime.executionContextsCleared": lambda _: self.contexts.clear(),
        }
        for event, listener in listeners.items():
            session.on(event, listener)
            session.on(event, tab.signal.wake)

    def list_frames(self) -> None:
        """Those that the session held before we listened."""

        def listed(answer: Json) -> None:
            top = answer["frameTree"]["frame"]
            for info in _flattened(answer["frameTree"]):
                self._tab.frames.listed(self._frame(info))
            # A sandboxed frame does not wait for us in its new process, and may have committed before we listened.
            navigation = self._tab.activity.navigations.get(top["id"])
            if navigation and navigation.loader_id == top["loaderId"] and top["id"] != self._tab.id:
                self._tab.activity.committed(top["id"])
            self._tab.signal.wake()

        self.session.send_always("Page.getFrameTree", then=listed)

    def _frame(self, info: Json) -> Frame:
        url, failed_url = info["url"] + info.get("urlFragment", ""), info.get("unreachableUrl", "")
        is_pdf = info.get("mimeType") in ("application/pdf", "text/pdf")
        return Frame(info["id"], self.session.id, info.get("parentId"), url, info["loaderId"], failed_url, is_pdf)

    def _frame_detached(self, event: Json) -> None:
        self._tab.frames.detached(self.session.id, event["frameId"])
        if event.get("reason") != "swap":
            self._tab.activity.removed(event["frameId"])

    def _frame_navigated(self, event: Json) -> None:
        tab, frame = self._tab, self._frame(event["frame"])
        tab.frame_navigated(frame)
        if frame.id == tab.id and tab.activity.posted and tab.activity.response.error == "net::ERR_CACHE_MISS":
            tab.ask_to_resubmit()  # The history has led to an answer that was not stored.
        if event.get("type") == "BackForwardCacheRestore":
            # The page comes back loaded, and its frames are not announced again.
            tab.frames.main.stages |= {"domcontentloaded", "load", "networkidle"}
            self.list_frames()

    def _frame_stopped(self, event: Json) -> None:
        """In a new process, a frame may stop before we know its document. Its repeated `load` then ends the wait."""
        frame = self._tab.frames.reported(self.session.id, event["frameId"])
        parent = frame and self._tab.frames.parent(frame)
        if not (frame and parent and parent.process != frame.process and not frame.loader_id):
            self._tab.activity.stopped(event["frameId"])

    def _stage_reached(self, event: Json) -> None:
        frame, activity = self._tab.frames.reported(self.session.id, event["frameId"]), self._tab.activity
        if frame and frame.loader_id == event["loaderId"]:
            frame.stages.add(event["name"].lower())
            if event["name"] == "load" and frame.parent_id and frame.id not in activity.navigations:
                activity.stopped(frame.id)  # Only this event is repeated for a late listener.

    def _navigation_requested(self, event: Json) -> None:
        if event["disposition"] == "currentTab":
            self._tab.activity.navigation_started(event["frameId"], event["url"])
        elif event["disposition"] != "download":
            self._popup_requested(event["url"])

    def _popup_requested(self, url: str) -> None:
        self._tab.activity.popup_requested(url)
        self._tab.prompts.address_requested(url)

    def _navigation_started(self, event: Json) -> None:
        if event.get("navigationType") not in ("sameDocument", "historySameDocument"):
            self._tab.activity.navigation_started(event["frameId"], event["url"], event["loaderId"])

    def _request_sent(self, event: Json) -> None:
        url, kind, frame_id = event["request"]["url"], event.get("type", ""), event.get("frameId", "")
        if kind == "Document":
            self._tab.prompts.address_requested(url)
        if kind == "Document" and frame_id == self._tab.id:
            self._tab.activity.document_requested(event["loaderId"], event["request"]["method"])
        # A worker's script has no loader, and ends in the worker's own session.
        if kind in _AWAITED and event.get("loaderId") and not url.startswith(("chrome-extension:", "chrome:")):
            # Our wrappers of timers have no URL.
            calls = [each for each in event["initiator"].get("stack", {}).get("callFrames", ()) if each["url"]]
            place = tuple((each["scriptId"], each["lineNumber"], each["columnNumber"]) for each in calls)
            request = Request(url, frame_id, _AWAITED[kind], place, 1000 * event["wallTime"])
            self._tab.activity.request_sent(event["requestId"], request)

    def _response_received(self, event: Json) -> None:
        head = event["response"]
        self._tab.activity.response_received(event["requestId"], head["status"], head["statusText"], head["headers"])

    def _context_created(self, event: Json) -> None:
        details = event["context"].get("auxData", {})
        if details.get("isDefault"):
            self.contexts[details["frameId"]] = event["context"]

    def _context_destroyed(self, event: Json) -> None:
        gone = event["executionContextUniqueId"]
        for frame_id in [frame_id for frame_id, context in self.contexts.items() if context["uniqueId"] == gone]:
            del self.contexts[frame_id]


def listen_to_page(session: CDPSession, tab: Tab) -> None:
    """What only the top session reports."""

    def dialog_opened(event: Json) -> None:
        default, frame_id = event.get("defaultPrompt", ""), event.get("frameId", tab.id)
        tab.dialog_opened(Dialog(event["type"], event["message"], default, frame_id))

    session.on("Page.javascriptDialogOpening", dialog_opened)
    session.on("Page.javascriptDialogClosed", lambda event: tab.dialog_closed(event["result"]))
    session.on("Inspector.targetCrashed", lambda _: tab.set_crashed(True))
    session.on("Inspector.targetReloadedAfterCrash", lambda _: tab.set_crashed(False))


def _flattened(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _flattened(child)
