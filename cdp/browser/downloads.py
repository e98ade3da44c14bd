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
    name: str
    url: str
    tab: Tab  # The one to tell.
    during: int  # The tab's latest action when it began.
    cause: int  # The action whose work the page had seen last by then.
    action: int | None = None  # The one that started it, once that is known.
    state: str = "in progress"  # Or completed, failed or cancelled.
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
        self.signal = Signal()
        self._all: dict[str, Download] = {}
        self._frames: dict[str, Tab] = {}
        self._navigations: dict[str, tuple[str, str, int]] = {}  # By request: its frame, latest URL and action.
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

    def unfinished(self) -> list[str]:
        """What the browser's end would cancel, as notices."""
        tabs = self._context.tabs if self._context else []
        for tab in tabs:
            self._attribute(tab)
        names = [f"{quote(each.name)}, at {each.received:,} bytes," for each in self.all if each.running]
        names += [f"from {clip(one_line(url), 120)}" for tab in tabs for _, url in tab.activity.download_links]
        return [f"The download {name} was cancelled, and no file was kept." for name in names]

    async def finish(self, stall: float, limit: float) -> list[Download]:
        """Wait for those that run, until all are silent for `stall` seconds. Gives those that have ended."""
        running, deadline, received = [each for each in self.all if each.running], Deadline(limit), -1
        while not deadline.passed and received < (received := sum(each.received for each in running)):
            if await self.signal.until(lambda: not any(each.running for each in running), min(stall, deadline.left)):
                break
        return [each for each in running if not each.running]

    def stop(self) -> None:
        while self._stops:
            self._stops.pop()()
        for guid, download in self._all.items():
            if download.running:
                download.state, download.note = "cancelled", "The browser closed."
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

        def sent(event: Json) -> None:
            if event.get("type") == "Document":
                earlier = self._navigations.get(event["requestId"])
                action = earlier[2] if earlier else _to_tell(tab).activity.cause()
                self._navigations[event["requestId"]] = event.get("frameId", ""), event["request"]["url"], action
                if len(self._navigations) > _KEPT:
                    del self._navigations[next(iter(self._navigations))]

        if tab.opener and session.id == tab.frames.main.process:
            self._remember(tab.id, tab.opener)
        session.on("Page.frameRequestedNavigation", requested)
        session.on("Network.requestWillBeSent", sent)
        session.on("Network.loadingFailed", ended)

    async def settle(self, tab: Tab, patience: float = 0) -> None:
        """Give a download that an action has just started a moment, so that its reply can have the path."""
        activity = tab.activity

        def have_begun() -> bool:
            self._attribute(tab)
            unclaimed = sum(each.tab is tab and each.action is None for each in self.all)
            return sum(action == activity.action for action, _ in activity.download_links) <= unclaimed

        if activity.download_links and activity.awaited_downloads < activity.action:
            activity.awaited_downloads = activity.action
            if not await self.signal.until(have_begun, max(patience, _BEGIN_SECONDS)):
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

    async def own_file(self, tab: Tab, deadline: Deadline) -> Path:
        """The file of the first download that the tab's latest action has started, once it is complete."""
        activity = tab.activity

        def since() -> list[Download]:
            self._attribute(tab)
            return [each for each in self.all if each.tab is tab and each.during == activity.action]

        def own() -> Download | None:
            return next((each for each in since() if each.action == activity.action), None)

        def is_decided() -> bool:
            if found := own():
                return not found.running
            return 1 < len(activity.download_links) <= sum(each.action is None for each in since())

        await self.signal.until(is_decided, deadline.left)
        if not (download := own()) and (others := since()):
            lines = [f"- {each}" for each in others]
            raise ActionError(
                "\n".join(["Nothing was saved: an earlier action may have started each of these.", *lines]), "ambiguous"
            )
        if not download:
            raise ActionError(
                f"No download began within {deadline.seconds:g} s, so nothing was saved. If the browser shows the "
                "file instead, as it does a PDF, fetch its URL with http_request, use_cookies and save_as.",
                "timeout",
            )
        if not download.path:
            advice = " Give a longer timeout_ms, or wait with browser_downloads." * download.running
            raise ActionError(
                f"Nothing was saved. Download {download}{'.' * download.running}{advice}", "download_failed"
            )
        return download.path

    def _attribute(self, tab: Tab) -> None:
        """Pair downloads with the links that were followed. Chrome tells only the address after any redirects."""
        links = tab.activity.download_links
        for download in self.all:
            same = [link for link in links if link[1].partition("#")[0] == download.url[:2000].partition("#")[0]]
            if download.tab is tab and download.action is None and same:
                download.action = same[-1][0]
                links.remove(same[-1])
        for download in self.all:
            if download.tab is tab and download.action is None and not tab.activity.acting:
                earlier = [link for link in links if link[0] <= download.during and download.url.startswith("http")]
                if not earlier:
                    download.action = download.cause
                elif len({action for action, _ in earlier}) == 1:
                    download.action = earlier[0][0]
                    links.remove(earlier[0])

    def _remember(self, frame_id: str, tab: Tab) -> None:
        earlier = [(frame, known) for frame, known in self._frames.items() if not known.closed]
        self._frames = dict([*earlier, (frame_id, tab)][-20:])

    def _began(self, event: Json) -> None:
        """Every context's downloads are announced, and in an attached browser the user's own."""
        frame_id, tabs = event["frameId"], self._context.tabs if self._context else []
        tab = next((each for each in tabs if each.frames.get(frame_id) and not is_dormant(each)), None)
        if not (tab := _to_tell(tab) if tab else self._frames.get(frame_id)):
            return
        name = safe_name(event["suggestedFilename"])
        name = "_" * (name.lower() in MARKERS) + name
        download = self._all[event["guid"]] = Download(
            name, event["url"], tab, tab.activity.action, tab.activity.cause()
        )
        for request, (frame, url, action) in reversed(self._navigations.items()):
            if (frame, url) == (frame_id, event["url"].partition("#")[0]):
                download.action = action
                del self._navigations[request]
                break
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
