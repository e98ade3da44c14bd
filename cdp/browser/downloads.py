"""The downloads of a context, each with a safe name of its own."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from msgspec import Struct

from ..files import publish, safe_name
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..timing import Deadline, Signal
from .browser import is_dormant
from .context import Context
from .profile import MARKERS

_KEPT = 200
_BEGIN_SECONDS = 2  # Chrome announces a download a moment after the page has let go of it.
_QUICK_SECONDS = 1.0


class Download(Struct, frozen=True):
    name: str
    url: str
    state: Literal["in progress", "completed", "failed", "cancelled"] = "in progress"
    received: int = 0
    total: int = 0
    path: str | None = None
    problem: Literal["interrupted", "closed", "remote", "unnamed"] | None = None
    reason: str | None = None  # The system's, for a file that could not be named.

    @property
    def running(self) -> bool:
        return self.state == "in progress"


class Cancelled(Struct, frozen=True):
    """A download that the browser's end cuts short. One that has not begun has no name."""

    url: str
    name: str | None = None
    received: int = 0


class NotBegun(Struct, frozen=True):
    """The page has asked for a download, and the browser has announced none."""


@dataclass(eq=False)
class _Transfer:
    download: Download
    tab: Tab  # The one to tell.
    during: int  # The tab's latest action when it began.
    cause: int  # The action whose work the page had seen last by then.
    action: int | None = None  # The one that started it, once that is known.
    awaited: bool = False  # By the action that started it.
    listed: bool = False


class Downloads:
    """Chrome writes each file under its id, and it gets its name only once it is complete."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._signal = Signal()
        self._all: dict[str, _Transfer] = {}
        self._awaited: WeakKeyDictionary[Tab, int] = WeakKeyDictionary()  # The last action whose links were waited for.
        self._frames: dict[str, Tab] = {}
        self._navigations: dict[str, tuple[str, str, int]] = {}  # By request: its frame, latest URL and action.
        self._expected: dict[Tab, Deadline] = {}
        self._context: Context | None = None
        self._stops: list[Callable[[], object]] = []

    @property
    def running(self) -> bool:
        return bool(_running(self._all.values()))

    async def listing(self, deadline: Deadline | None) -> list[Download]:
        """With a deadline, one that was not listed yet gets time to begin, and all get time to end."""
        if deadline:
            await self._signal.until(lambda: not all(each.listed for each in self._all.values()), _BEGIN_SECONDS)
            await self._signal.until(lambda: not self.running, deadline.left)
        for each in self._all.values():
            each.listed = True
        return [each.download for each in self._all.values()]

    async def start(self, context: Context, *, redirect: bool) -> None:
        """Without `redirect`, files go where the browser's user has them go."""
        self._context, root = context, context.browser.connection.root
        self._stops = [
            root.on("Browser.downloadWillBegin", self._began),
            root.on("Browser.downloadProgress", self._moved),
        ]
        params = {"behavior": "allowAndName", "downloadPath": str(self.folder)} if redirect else {"behavior": "default"}
        await context.send("Browser.setDownloadBehavior", params | {"eventsEnabled": True})

    def unfinished(self) -> list[Cancelled]:
        """What the browser's end would cancel."""
        tabs = self._context.tabs if self._context else []
        for tab in tabs:
            self._attribute(tab)
        begun = [each.download for each in _running(self._all.values())]
        asked = [Cancelled(url) for tab in tabs for _, url in tab.activity.download_links]
        return [*(Cancelled(each.url, each.name, each.received) for each in begun), *asked]

    async def finish(self, stall: float, limit: float) -> list[Download]:
        """Wait for those that run, until all are silent for `stall` seconds. Gives what became of them."""
        running, deadline, received = _running(self._all.values()), Deadline(limit), -1
        while not deadline.passed and received < (received := sum(each.download.received for each in running)):
            if await self._signal.until(lambda: not _running(running), min(stall, deadline.left)):
                break
        return [each.download for each in running]

    def stop(self) -> None:
        while self._stops:
            self._stops.pop()()
        for guid, each in self._all.items():
            if each.download.running:
                each.download = replace(each.download, state="cancelled", problem="closed")
                with suppress(OSError):
                    (self.folder / f"{guid}.crdownload").unlink()
        self._signal.wake()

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
            unclaimed = sum(each.tab is tab and each.action is None for each in self._all.values())
            return sum(action == activity.action for action, _ in activity.download_links) <= unclaimed

        if activity.download_links and self._awaited.get(tab, 0) < activity.action:
            self._awaited[tab] = activity.action
            if not await self._signal.until(have_begun, max(patience, _BEGIN_SECONDS)):
                tab.notices.append(NotBegun())
        if due := self._expected.get(tab):
            await self._signal.until(lambda: tab not in self._expected, due.left)
            self._expected.pop(tab, None)
        if fresh := [each for each in _running(self._all.values()) if each.tab is tab and not each.awaited]:
            await self._signal.until(lambda: not _running(fresh), _QUICK_SECONDS)
            for each in fresh:
                each.awaited = True
            tab.notices += [each.download for each in _running(fresh)]

    async def own(self, tab: Tab, deadline: Deadline) -> tuple[Download | None, list[Download]]:
        """The first download that the tab's latest action has started, once it ends, and all that began meanwhile."""
        activity = tab.activity

        def since() -> list[_Transfer]:
            self._attribute(tab)
            return [each for each in self._all.values() if each.tab is tab and each.during == activity.action]

        def own() -> Download | None:
            return next((each.download for each in since() if each.action == activity.action), None)

        def is_decided() -> bool:
            if found := own():
                return not found.running
            return 1 < len(activity.download_links) <= sum(each.action is None for each in since())

        await self._signal.until(is_decided, deadline.left)
        return own(), [each.download for each in since()]

    def _attribute(self, tab: Tab) -> None:
        """Pair downloads with the links that were followed. Chrome tells only the address after any redirects."""
        links = tab.activity.download_links
        unclaimed = [each for each in self._all.values() if each.tab is tab and each.action is None]
        for each in unclaimed:
            url = each.download.url[:2000].partition("#")[0]
            if same := [link for link in links if link[1].partition("#")[0] == url]:
                each.action = same[-1][0]
                links.remove(same[-1])
        for each in unclaimed:
            if each.action is None and not tab.activity.acting:
                earlier = [link for link in links if link[0] <= each.during and each.download.url.startswith("http")]
                if not earlier:
                    each.action = each.cause
                elif len({action for action, _ in earlier}) == 1:
                    each.action = earlier[0][0]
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
        transfer = _Transfer(Download(name, event["url"]), tab, tab.activity.action, tab.activity.cause())
        self._all[event["guid"]] = transfer
        for request, (frame, url, action) in reversed(self._navigations.items()):
            if (frame, url) == (frame_id, event["url"].partition("#")[0]):
                transfer.action = action
                del self._navigations[request]
                break
        if len(self._all) > _KEPT and (ended := [key for key, each in self._all.items() if not each.download.running]):
            del self._all[ended[0]]
        self._expected.pop(tab, None)
        self._signal.wake()

    def _moved(self, event: Json) -> None:
        if not (transfer := self._all.get(event["guid"])) or not transfer.download.running:
            return
        transfer.download = replace(
            transfer.download, received=int(event["receivedBytes"]), total=int(event["totalBytes"])
        )
        if event["state"] == "inProgress":
            return
        if event["state"] == "completed":
            transfer.download = self._located(replace(transfer.download, state="completed"), event)
        else:
            transfer.download = replace(transfer.download, state="failed", problem="interrupted")
        (transfer.tab.open_ancestor() or transfer.tab).notices.append(transfer.download)
        self._signal.wake()

    def _located(self, download: Download, event: Json) -> Download:
        written = Path(event.get("filePath") or self.folder / event["guid"])
        try:
            if not written.is_file() or written.stat().st_size != download.received:
                return replace(download, problem="remote")
            if written == self.folder / event["guid"]:
                written = publish(written, self.folder / download.name)
        except OSError as error:
            return replace(download, path=str(written), problem="unnamed", reason=error.strerror)
        return replace(download, path=str(written))


def _running(transfers: Iterable[_Transfer]) -> list[_Transfer]:
    return [each for each in transfers if each.download.running]


def _to_tell(tab: Tab) -> Tab:
    """A popup that only downloads never shows a page, and closes."""
    return tab.opener if tab.opener and tab.frames.main.url in ("", "about:blank") else tab
