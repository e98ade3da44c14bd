"""A tab: its frames, activity, dialogs and notices, as its driver reports them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from ..driver.interface import Capability, PageDriver
from ..driver.records import Frame
from ..errors import ActionError, DialogOpen, Disconnected, DocumentGone, TabwireError, UsageError
from ..text import quote
from ..timing import Signal, unwatched
from .activity import Activity
from .console import Console
from .document import Document, Element
from .frames import FrameTree
from .prompts import PromptGuard

_RELOAD_SECONDS = 30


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
    def __init__(self, driver: PageDriver, tab_id: str, process: str) -> None:
        """Its main frame has the same id, and lives in `process`."""
        self.id = tab_id
        self.driver = driver
        self.opener: Tab | None = None
        self.first_url = ""  # What its opener asked for.
        self.title = self.listed_url = ""  # As the browser lists it.
        self.context_id: str | None = None
        self.frames = FrameTree(self.id, process)
        self.activity = Activity(self.id)
        self.console = Console()
        self.signal = Signal()  # Woken by every event.
        self.notices: deque[object] = deque(maxlen=20)  # Sentences, or facts that tools/render words.
        self.prompts = PromptGuard(driver, self._notice_once)
        self.dialog: Dialog | None = None
        self.crashed = False
        self.has_secret_fields = False  # Whether any of its pages has had one.
        self._documents: dict[Frame, Document] = {}

    @property
    def closed(self) -> bool:
        return self.driver.closed

    @property
    def blocker(self) -> TabwireError | None:
        """Why calls fail now: a dialog, a crash or the tab's end."""
        return self.driver.blocker

    @property
    def url(self) -> str:
        main = self.frames.main
        return main.failed_url or main.url or self.listed_url

    @property
    def main(self) -> Document:
        return self.document(self.frames.main)

    def require(self, capability: Capability) -> None:
        """Call where a feature is entered, before anything is sent."""
        if capability not in self.driver.capabilities:
            raise ActionError(f"{self.driver.engine} cannot {capability}.", "unsupported")

    def guard_prompts(self) -> None:
        """Call before input or a navigation. It lasts until `prompts.release`."""
        self.prompts.arm(self.frames.processes)

    def document(self, frame: Frame) -> Document:
        if frame not in self._documents:
            self._documents = {known: each for known, each in self._documents.items() if not known.gone}
            self._documents[frame] = Document(frame, self.driver.document(frame))
        return self._documents[frame]

    def documents(self, below: Document | None = None) -> list[Document]:
        """The documents of all frames, or of those from `below` down."""
        return [self.document(frame) for frame in self.frames.walk(below.frame if below else None)]

    async def owner(self, document: Document) -> Element | None:
        """The iframe element that holds a document; None for the top one."""
        if document.frame.parent_id and not document.owner:
            if not (frame := self.frames.parent(document.frame)):
                raise DocumentGone
            parent = self.document(frame)
            handle = await parent.driver.frame_owner(document.frame.id)
            document.owner = Element(parent, (await parent.scripts.adopt([handle]))[0])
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
        met = await self.signal.until(lambda: self.blocker or condition(), seconds)
        if blocker := self.blocker:
            raise blocker
        return met

    async def race[T](self, work: Awaitable[T], stop: Callable[[], object], seconds: float) -> T | None:
        """The result of `work`, or None if `stop` holds or the time runs out first."""
        task = unwatched(work)
        task.add_done_callback(self.signal.wake)
        try:
            await self.until(lambda: task.done() or stop(), seconds)
            return task.result() if task.done() else None
        finally:
            task.cancel()

    async def responds(self, seconds: float, process: str = "") -> bool:
        """Whether the main thread of the page, or of one of its frames' processes, is free."""
        ping = asyncio.ensure_future(self.driver.ping(process or self.frames.main.process))
        done, _ = await asyncio.wait([ping], timeout=seconds)
        return bool(done)

    async def answer_dialog(self, accept: bool, text: str | None = None) -> Dialog:
        if not (dialog := self.dialog):
            raise UsageError("No dialog is open. Alerts are accepted for you; click a page's own popups.")
        if dialog.kind == "resubmit":
            self.dialog_closed(accept)
            if accept:
                await self.until(lambda: self.id not in self.activity.loading, 2)  # Chrome reloads no page before that.
                count = self.activity.count
                await self.driver.reload(False, _RELOAD_SECONDS)
                await self.until(lambda: self.activity.count > count, 1)
            return dialog
        # The page may open its next dialog, which fails this command, before Chrome has answered it.
        with suppress(DialogOpen):
            await self.driver.answer_dialog(accept, dialog.default if text is None else text)
        await self.signal.until(lambda: self.dialog is not dialog, 1)
        return dialog

    def ask_to_resubmit(self) -> None:
        """Chrome asks a person before it repeats a POST, and does not ask DevTools."""
        self.dialog_opened(Dialog("resubmit", "", "", self.id))

    async def close(self) -> None:
        with suppress(Disconnected):  # A browser with a window exits with its last tab.
            await self.driver.close()
        await self.signal.until(lambda: self.closed, 5)

    def open_ancestor(self) -> Tab | None:
        """This tab if it is open, else the nearest open one among its openers."""
        return self if not self.closed else self.opener and self.opener.open_ancestor()

    # What the driver reports, beside its calls on `frames`, `activity` and `console`

    def opened_by(self, opener: Tab) -> None:
        self.opener, self.first_url = opener, opener.activity.popup_opened()
        opener.signal.wake()

    def ended(self) -> None:
        self.opener, self.dialog = self.opener and self.opener.open_ancestor(), None
        self._documents.clear()
        self.signal.wake()

    def frame_navigated(self, frame: Frame) -> None:
        self.frames.navigated(frame)
        self.activity.committed(frame.id)
        if frame.id == self.id:
            self.activity.arrived(frame.loader_id, frame.failed_url or frame.url)
            if self.dialog and self.dialog.kind == "resubmit":
                self.dialog_closed(False)

    def url_changed(self, process: str, frame_id: str, url: str, *, by_history_api: bool) -> None:
        """Within the same document."""
        if frame := self.frames.reported(process, frame_id):
            frame.url = url
        if frame_id == self.id:
            self.activity.rewrote_entry = by_history_api
        navigation = self.activity.navigations.get(frame_id)
        if navigation and not navigation.loader_id:  # The page handled its own request.
            self.activity.stopped(frame_id)

    def dialog_opened(self, dialog: Dialog) -> None:
        if dialog.kind == "alert":
            self.notices.append(f"Accepted an {dialog}.")
            self.driver.answer_dialog(True, "")
        else:
            self.dialog = dialog
            self._block(DialogOpen(f"A {dialog} is open.", advice="answer_dialog"))

    def dialog_closed(self, accepted: bool) -> None:
        if dialog := self.dialog:
            if dialog.kind == "beforeunload" and not accepted:
                self.activity.stopped(dialog.frame_id)
            self.dialog = None
            self._block(None)

    def set_crashed(self, crashed: bool) -> None:
        self.crashed, self.dialog = crashed, None
        if crashed:
            self.activity.removed(self.id)
        self._block(Disconnected("The page crashed.", "crashed", "reopen_page") if crashed else None)

    def _notice_once(self, notice: object) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _block(self, error: DialogOpen | Disconnected | None) -> None:
        self.driver.block(error)
        self.signal.wake()
