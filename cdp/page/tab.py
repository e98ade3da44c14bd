"""A tab: turns the events of its sessions into frames, activity, dialogs and notices."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ..errors import DialogOpen, Disconnected, DocumentGone, ProtocolError, UsageError
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import quote
from ..timing import Signal
from .activity import Activity
from .console import Console
from .document import Document, Element
from .frames import Frame, FrameTree
lazy from ..protocol.names import Event


@dataclass(frozen=True)
class Dialog:
    kind: str
    message: str
    default: str
    frame_id: str

    def __str__(self) -> str:
        if self.kind == "beforeunload":
            return "beforeunload dialog (the page asks whether to leave it)"
        if self.kind == "resubmit":
            return "resubmit dialog (this page is the answer to a form, and loading it again sends the form again)"
        return f"{self.kind} dialog {quote(self.message, 500)}"


class Tab:
    def __init__(self, info: Json, session: CDPSession, opener: Tab | None) -> None:
        self.id: str = info["targetId"]
        self.info = info
        self.session = session
        self.opener = opener
        self.sessions: dict[str, CDPSession] = {}  # The page's and its out-of-process frames'.
        self.frames = FrameTree(self.id, session.id)
        self.activity = Activity(self.id)
        self.console = Console()
        self.signal = Signal()  # Woken by every event.
        self.notices: deque[str] = deque(maxlen=20)
        self.dialog: Dialog | None = None
        self.crashed = False
        self.has_secret_fields = False  # Whether any of its pages has had one.
        self.coming_popups: deque[str] = deque(maxlen=5)  # The URLs of windows asked for and not yet open.
        self.first_url: str = opener.coming_popups.popleft() if opener and opener.coming_popups else ""
        self._documents: dict[Frame, Document] = {}
        self._contexts: dict[tuple[str, str], Json] = {}  # By session and frame.
        self._listen(session)
        session.on("Page.javascriptDialogOpening", self._dialog_opened)
        session.on("Page.javascriptDialogClosed", self._dialog_closed)
        session.on("Inspector.targetCrashed", lambda _: self._set_crashed(True))
        session.on("Inspector.targetReloadedAfterCrash", lambda _: self._set_crashed(False))
        # A prerendered page would take the tab over with another session.
        session.post("Page.setPrerenderingAllowed", {"isAllowed": False})

    @property
    def closed(self) -> bool:
        return self.session.closed

    @property
    def url(self) -> str:
        main = self.frames.main
        return main.failed_url or main.url or str(self.info["url"])

    @property
    def main(self) -> Document:
        return self.document(self.frames.main)

    def document(self, frame: Frame) -> Document:
        if frame not in self._documents:
            self._documents = {known: each for known, each in self._documents.items() if not known.gone}
            self._documents[frame] = Document(frame, self.sessions.get(frame.session_id, self.session))
        return self._documents[frame]

    def documents(self, below: Document | None = None) -> list[Document]:
        """The documents of all frames, or of those from `below` down."""
        return [self.document(frame) for frame in self.frames.walk(below.frame if below else None)]

    def main_world(self, document: Document) -> int | None:
        """The execution context of the page's own scripts."""
        return self._contexts.get((document.session.id, document.frame.id), {}).get("id")

    async def owner(self, document: Document) -> Element | None:
        """The iframe element that holds a document; None for the top one."""
        if document.frame.parent_id and not document.owner:
            if not (frame := self.frames.parent(document.frame)):
                raise DocumentGone
            parent = self.document(frame)
            try:
                found = await parent.ask(parent.session.send("DOM.getFrameOwner", {"frameId": document.frame.id}))
            except ProtocolError as error:
                raise DocumentGone from error
            document.owner = Element(parent, (await parent.scripts.adopt([found["backendNodeId"]]))[0])
        return document.owner

    async def content(self, element: Element) -> Document | None:
        """The document inside an iframe element."""
        for frame in self.frames.children(element.document.frame):
            with suppress(DocumentGone):
                if await self.owner(self.document(frame)) == element:
                    return self.document(frame)
        return None

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait on events. A dialog, a crash or the tab's end raises; running out of time gives False."""
        met = await self.signal.until(lambda: self.session.blocker or condition(), seconds)
        if blocker := self.session.blocker:
            raise blocker
        return met

    async def race[T](self, work: Awaitable[T], stop: Callable[[], object], seconds: float) -> T | None:
        """The result of `work`, or None if `stop` holds or the time runs out first."""
        task = asyncio.ensure_future(work)
        task.add_done_callback(self.signal.wake)
        try:
            await self.until(lambda: task.done() or stop(), seconds)
            return task.result() if task.done() else None
        finally:
            if not task.cancel() and not task.cancelled():
                task.exception()

    async def responds(self, seconds: float, session: CDPSession | None = None) -> bool:
        """Whether the main thread of the page, or of one of its frames, is free."""
        ping = (session or self.session).post("Runtime.evaluate", {"expression": "0"})
        done, _ = await asyncio.wait([ping], timeout=seconds)
        return bool(done)

    async def answer_dialog(self, accept: bool, text: str | None = None) -> Dialog:
        if not (dialog := self.dialog):
            raise UsageError("No dialog is open. Alerts are accepted for you; click a page's own popups.")
        if dialog.kind == "resubmit":
            self._dialog_closed({"result": accept})
            if accept:
                await self.until(lambda: self.id not in self.activity.loading, 2)  # Chrome reloads no page before that.
                count = self.activity.count
                await self.session.post("Page.reload")
                await self.until(lambda: self.activity.count > count, 1)
            return dialog
        params = {"accept": accept, "promptText": dialog.default if text is None else text}
        # The page may open its next dialog, which fails this command, before Chrome has answered it.
        with suppress(DialogOpen):
            await self.session.post("Page.handleJavaScriptDialog", params)
        await self.signal.until(lambda: self.dialog is not dialog, 1)
        return dialog

    def ask_to_resubmit(self) -> None:
        """Chrome asks a person before it repeats a POST, and does not ask DevTools."""
        self._open_dialog(Dialog("resubmit", "", "", self.id))

    async def close(self) -> None:
        with suppress(Disconnected):  # A browser with a window exits with its last tab.
            await self.session.connection.root.send("Target.closeTarget", {"targetId": self.id})
        await self.signal.until(lambda: self.closed, 5)

    def add_frame_session(self, session: CDPSession, frame_id: str, parent_id: str) -> None:
        self.frames.target_attached(session.id, frame_id, parent_id)
        self._listen(session)
        session.on("Inspector.targetCrashed", lambda _: session.block(DocumentGone()))
        session.on("Inspector.targetReloadedAfterCrash", lambda _: session.block(None))

    def add_worker_session(self, session: CDPSession) -> None:
        self.console.listen(session)
        session.post("Runtime.enable")

    def drop_closed_sessions(self) -> None:
        for session in [session for session in self.sessions.values() if session.closed]:
            del self.sessions[session.id]
            self.frames.target_detached(session.id)
            self._drop_contexts(session)
        if self.closed:
            self.opener, self.dialog = self.opener and self.opener.open_ancestor(), None
            self._documents.clear()
        self.signal.wake()

    def open_ancestor(self) -> Tab | None:
        """This tab if it is open, else the nearest open one among its openers."""
        return self if not self.closed else self.opener and self.opener.open_ancestor()

    def _listen(self, session: CDPSession) -> None:
        self.sessions[session.id] = session
        frames, activity = self.frames, self.activity
        listeners: dict[Event, Callable[[Json], object]] = {
            "Page.frameAttached": lambda e: frames.attached(session.id, e["frameId"], e["parentFrameId"]),
            "Page.frameDetached": partial(self._frame_detached, session),
            "Page.frameNavigated": partial(self._frame_navigated, session),
            "Page.navigatedWithinDocument": partial(self._url_changed, session),
            "Page.lifecycleEvent": partial(self._stage_reached, session),
            "Page.frameRequestedNavigation": self._navigation_requested,
            "Page.frameStartedNavigating": activity.navigation_started,
            "Page.frameStoppedLoading": partial(self._frame_stopped, session),
            "Page.windowOpen": lambda e: self.coming_popups.append(e["url"]),
            "Network.requestWillBeSent": activity.request_sent,
            "Network.responseReceived": activity.response_received,
            "Network.webSocketFrameSent": activity.message_sent,
            "Network.loadingFinished": activity.request_ended,
            "Network.loadingFailed": activity.request_ended,
            "Runtime.executionContextCreated": partial(self._context_created, session),
            "Runtime.executionContextDestroyed": lambda e: self._drop_contexts(session, e["executionContextUniqueId"]),
            "Runtime.executionContextsCleared": lambda _: self._drop_contexts(session),
        }
        for event, listener in listeners.items():
            session.on(event, listener)
            session.on(event, self.signal.wake)
        self.console.listen(session)
        session.post("Page.enable")
        self._list_frames(session)
        session.post("Page.setLifecycleEventsEnabled", {"enabled": True})
        # Without this, a background tab acknowledges input and drops it.
        session.post("Emulation.setFocusEmulationEnabled", {"enabled": True})
        session.post("Runtime.enable")
        session.post("Log.enable")
        session.post("Network.enable")

    def _list_frames(self, session: CDPSession) -> None:
        def listed(answer: Json) -> None:
            self.frames.listed(session.id, answer["frameTree"])
            self.activity.frame_listed(answer["frameTree"]["frame"])
            self.signal.wake()

        session.post("Page.getFrameTree", then=listed)

    def _frame_detached(self, session: CDPSession, event: Json) -> None:
        self.frames.detached(session.id, event["frameId"])
        if event.get("reason") != "swap":
            self.activity.removed(event["frameId"])

    def _frame_navigated(self, session: CDPSession, event: Json) -> None:
        self.frames.navigated(session.id, event["frame"])
        self.activity.committed(event["frame"]["id"])
        if event["frame"]["id"] == self.id:
            self.activity.arrived(event["frame"])
            if self.dialog and self.dialog.kind == "resubmit":
                self._dialog_closed({"result": False})
            if self.activity.posted and self.activity.response.error == "net::ERR_CACHE_MISS":
                self.ask_to_resubmit()  # The history has led to an answer that was not stored.
        if event.get("type") == "BackForwardCacheRestore":
            # The page comes back loaded, and its frames are not announced again.
            self.frames.main.stages |= {"DOMContentLoaded", "load", "networkIdle"}
            self._list_frames(session)

    def _frame_stopped(self, session: CDPSession, event: Json) -> None:
        """In a new process, a frame may stop before we know its document. Its repeated `load` then ends the wait."""
        frame = self.frames.reported(session.id, event["frameId"])
        parent = frame and self.frames.parent(frame)
        if not (frame and parent and parent.session_id != session.id and not frame.loader_id):
            self.activity.stopped(event["frameId"])

    def _url_changed(self, session: CDPSession, event: Json) -> None:
        if frame := self.frames.reported(session.id, event["frameId"]):
            frame.url = event["url"]
        if event["frameId"] == self.id:
            self.activity.rewrote_entry = event.get("navigationType") == "historyApi"
        navigation = self.activity.navigations.get(event["frameId"])
        if navigation and not navigation.loader_id:  # The page handled its own request.
            self.activity.stopped(event["frameId"])

    def _stage_reached(self, session: CDPSession, event: Json) -> None:
        frame = self.frames.reported(session.id, event["frameId"])
        if frame and frame.loader_id == event["loaderId"]:
            frame.stages.add(event["name"])
            if event["name"] == "load" and frame.parent_id and frame.id not in self.activity.navigations:
                self.activity.stopped(frame.id)  # Only this event is repeated for a late listener.

    def _context_created(self, session: CDPSession, event: Json) -> None:
        details = event["context"].get("auxData", {})
        if details.get("isDefault"):
            self._contexts[session.id, details["frameId"]] = event["context"]

    def _drop_contexts(self, session: CDPSession, only: str | None = None) -> None:
        self._contexts = {
            key: context
            for key, context in self._contexts.items()
            if key[0] != session.id or only not in (None, context["uniqueId"])
        }

    def _navigation_requested(self, event: Json) -> None:
        if event["disposition"] == "currentTab":
            self.activity.navigation_requested(event)
        elif event["disposition"] != "download":
            self.coming_popups.append(event["url"])

    def _dialog_opened(self, event: Json) -> None:
        frame_id = event.get("frameId", self.id)
        dialog = Dialog(event["type"], event["message"], event.get("defaultPrompt", ""), frame_id)
        if dialog.kind == "alert":
            self.notices.append(f"Accepted an {dialog}.")
            self.session.post("Page.handleJavaScriptDialog", {"accept": True})
        else:
            self._open_dialog(dialog)

    def _open_dialog(self, dialog: Dialog) -> None:
        self.dialog = dialog
        self._block(DialogOpen(f"A {dialog} is open.", advice="answer_dialog"))

    def _dialog_closed(self, event: Json) -> None:
        if dialog := self.dialog:
            if dialog.kind == "beforeunload" and not event["result"]:
                self.activity.stopped(dialog.frame_id)
            self.dialog = None
            self._block(None)

    def _set_crashed(self, crashed: bool) -> None:
        self.crashed, self.dialog = crashed, None
        if crashed:
            self.activity.removed(self.id)
        self._block(Disconnected("The page crashed.", "crashed", "reopen_page") if crashed else None)

    def _block(self, error: DialogOpen | Disconnected | None) -> None:
        for session in self.sessions.values():
            session.block(error)
        self.signal.wake()
