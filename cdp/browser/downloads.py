"""The downloads of a context, each with a safe name of its own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import ActionError
from ..files import publish, safe_name
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import clip, one_line, quote
from ..timing import Deadline, Signal
from .browser import is_dormant
from .context import Context
from .profile import MARKERS

_KEPT = 200
_BEGIN_SECONDS = 2  # Chrome announces a download a moment after the page has let go of it.
_QUICK_SECONDS = 1.0
_REMOTE = "It is on the browser's machine; http_request with use_cookies and save_as brings it here."


@dataclass(eq=False)
class Download:
    number: int
    name: str
    url: str
    tab: Tab  # The one to tell.
    state: str = "in progress"  # Or completed, or failed.
    received: int = 0
    total: int = 0
    path: Path | None = None
    note: str = ""
    awaited: bool = False  # By the action that started it.
    listed: bool = False

    @property
    def running(self) -> bool:
        return self.state == "in progress"

    def __str__(self) -> str:
        size = f"{self.received:,}{f' of {self.total:,}' if self.total > self.received else ''} bytes"
        place = f", at {self.path}" if self.path else f", from {clip(one_line(self.url), 120)}"
        return f"{quote(self.name)}: {self.state}, {size}{place}{f'. {self.note}' if self.note else ''}"


class Downloads:
    """Chrome writes each file under its id, and it gets its name only once it is complete."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.count = 0
        self.signal = Signal()
        self._all: dict[str, Download] = {}
        self._frames: dict[str, Tab] = {}
        self._expected: dict[Tab, Deadline] = {}
        self._context: Context | None = None
        self._stops: list[Callable[[], object]] = []

    @property
    def all(self) -> list[Download]:
        return list(self._all.values())

    async def start(self, context: Context, *, redirect: bool) -> None:
        """Without `redirect`, files go where the browser's user has them go."""
        self._context, root = context, context.browser.connection.root
        self._stops = [
            root.on("Browser.downloadWillBegin", self._began),
            root.on("Browser.downloadProgress", self._moved),
        ]
        params = {"behavior": "allowAndName", "downloadPath": str(self.folder)} if redirect else {"behavior": "default"}
        await context.send("Browser.setDownloadBehavior", params | {"eventsEnabled": True})

    def stop(self) -> None:
        while self._stops:
            self._stops.pop()()
        for guid, download in self._all.items():
            if download.running:
                download.state, download.note = "failed", "The browser closed."
                with suppress(OSError):
                    (self.folder / f"{guid}.crdownload").unlink()
        self.signal.wake()

    def listen(self, session: CDPSession, tab: Tab) -> None:
        """Note what is about to become a download. A popup may be gone by the time it does."""

        def expect(frame_id: str) -> None:
            self._remember(frame_id, teller := _to_tell(tab))
            self._expected = {known: due for known, due in self._expected.items() if not due.passed}
            self._expected[teller] = Deadline(_BEGIN_SECONDS)

        def requested(event: Json) -> None:
            if event["disposition"] == "download":
                expect(event["frameId"])

        def ended(event: Json) -> None:
            response = tab.activity.response
            if event.get("canceled") and event["requestId"] == response.loader_id and response.status == 200:
                expect(tab.id)

        if tab.opener and session is tab.session:
            self._remember(tab.id, tab.opener)
        session.on("Page.frameRequestedNavigation", requested)
        session.on("Network.loadingFailed", ended)

    async def settle(self, tab: Tab, patience: float = 0) -> None:
        """Give a download that an action has just started a moment, so that its reply can have the path."""
        activity = tab.activity
        if activity.download_asked:
            activity.download_asked = False
            if not await self.signal.until(lambda: activity.download_began, max(patience, _BEGIN_SECONDS)):
                tab.notices.append(
                    "The page asked for a download that has not begun. browser_downloads can wait for it."
                )
        if due := self._expected.get(tab):
            await self.signal.until(lambda: tab not in self._expected, due.left)
            self._expected.pop(tab, None)
        if fresh := [each for each in self._all.values() if each.tab is tab and each.running and not each.awaited]:
            await self.signal.until(lambda: not any(each.running for each in fresh), _QUICK_SECONDS)
            for each in fresh:
                each.awaited = True
                if each.running:
                    tab.notices.append(f"Download {each}. browser_downloads can wait for it.")

    async def next_file(self, tab: Tab, count: int, deadline: Deadline) -> Path:
        """The file of the tab's first download since there were `count`, once it is complete."""

        def first() -> Download | None:
            return next((each for each in self._all.values() if each.number > count and each.tab is tab), None)

        await self.signal.until(lambda: (found := first()) and not found.running, deadline.left)
        if not (download := first()):
            raise ActionError(
                f"No download began within {deadline.seconds:g} s, so nothing was saved. If the browser shows the "
                "file instead, as it does a PDF, fetch its URL with http_request, use_cookies and save_as."
            )
        if not download.path:
            advice = " Give a longer timeout_ms, or wait with browser_downloads." * download.running
            raise ActionError(f"Nothing was saved. Download {download}{'.' * download.running}{advice}")
        return download.path

    def _remember(self, frame_id: str, tab: Tab) -> None:
        earlier = [(frame, known) for frame, known in self._frames.items() if not known.closed]
        self._frames = dict([*earlier, (frame_id, tab)][-20:])

    def _began(self, event: Json) -> None:
        """Every context's downloads are announced, and in an attached browser the user's own."""
        frame_id, tabs = event["frameId"], self._context.tabs if self._context else []
        tab = next((each for each in tabs if each.frames.get(frame_id) and not is_dormant(each)), None)
        if tab:
            tab.activity.download_began = True
        if not (tab := _to_tell(tab) if tab else self._frames.get(frame_id)):
            return
        self.count += 1
        name = safe_name(event["suggestedFilename"])
        self._all[event["guid"]] = Download(self.count, "_" * (name.lower() in MARKERS) + name, event["url"], tab)
        if len(self._all) > _KEPT and (old := next((key for key, each in self._all.items() if not each.running), None)):
            del self._all[old]
        self._expected.pop(tab, None)
        self.signal.wake()

    def _moved(self, event: Json) -> None:
        if not (download := self._all.get(event["guid"])) or not download.running:
            return
        download.received, download.total = int(event["receivedBytes"]), int(event["totalBytes"])
        if event["state"] == "inProgress":
            return
        if event["state"] == "completed":
            download.state = "completed"
            self._locate(download, event)
        else:
            download.state, download.note = "failed", "It was interrupted or cancelled, and no file was kept."
        (download.tab.open_ancestor() or download.tab).notices.append(f"Download {download}")
        self.signal.wake()

    def _locate(self, download: Download, event: Json) -> None:
        written = Path(event.get("filePath") or self.folder / event["guid"])
        try:
            if not written.is_file() or written.stat().st_size != download.received:
                download.note = _REMOTE
            elif written == self.folder / event["guid"]:
                download.path = publish(written, self.folder / download.name)
            else:
                download.path = written
        except OSError as error:
            download.path, download.note = written, f"It could not be given its name: {error.strerror}."


def _to_tell(tab: Tab) -> Tab:
    """A popup that only downloads never shows a page, and closes."""
    return tab.opener if tab.opener and tab.frames.main.url in ("", "about:blank") else tab
