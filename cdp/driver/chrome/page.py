"""A tab of Chrome: the CDP sessions of the page and of its out-of-process frames."""

import asyncio
from collections.abc import Callable, Hashable
from typing import BinaryIO

from ...errors import DocumentGone, ProtocolError, TabwireError, UsageError
from ...injected.records import Record
from ...page.tab import Tab
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ...protocol.streams import copy_stream
from ...text import clip
from ..interface import Capability
from ..records import Clip, Format, Frame, Metrics, Navigated, Picture
from .console import listen_to_console
from .document import WORLD, ChromeDocument
from .events import SessionEvents, listen_to_page
from .screencast import ChromeScreencast

_BINDING = "tabwireReport"  # It exists in our isolated world alone.
_BUSY_SECONDS = 86_400  # An answer that must not be missed, however long a dialog or a script holds it back.


class _Captured(Record):
    data: str


class ChromePage:
    engine = "Chrome"
    capabilities = frozenset(Capability)

    def __init__(self, target_id: str, session: CDPSession) -> None:
        self.session = session
        self.tab = Tab(self, target_id, session.id)
        self._processes: dict[str, SessionEvents] = {}
        self._listen(session)
        listen_to_page(session, self.tab)
        # A prerendered page would take the tab over with another session.
        session.send_always("Page.setPrerenderingAllowed", {"isAllowed": False})

    @property
    def closed(self) -> bool:
        return self.session.closed

    @property
    def connected(self) -> bool:
        return not self.session.connection.closed

    @property
    def blocker(self) -> TabwireError | None:
        return self.session.blocker

    @property
    def sessions(self) -> list[CDPSession]:
        return [each.session for each in self._processes.values()]

    def block(self, error: TabwireError | None) -> None:
        for session in self.sessions:
            session.block(error)

    def document(self, frame: Frame) -> ChromeDocument:
        events = self._processes.get(frame.process)
        contexts, sheets = (events.contexts, events.sheets) if events else ({}, None)
        return ChromeDocument(frame, self._session_of(frame.process), contexts, sheets)

    def close(self) -> asyncio.Future[Json]:
        return self.session.connection.root.send("Target.closeTarget", {"targetId": self.tab.id})

    async def navigate(self, url: str, seconds: float) -> Navigated:
        try:
            answer = await self.session.send_always("Page.navigate", {"url": url}, timeout=seconds)
        except ProtocolError as error:
            if "invalid URL" in error.reason:
                raise UsageError(f"{clip(url, 200)} is not a valid URL. Check its spelling.") from None
            raise
        # An error status with no body gets Chrome's own page, and is reported like any other status.
        is_status = answer.get("errorText") == "net::ERR_HTTP_RESPONSE_CODE_FAILURE"
        return Navigated(answer.get("isDownload", False), "" if is_status else answer.get("errorText", ""))

    def reload(self, ignore_cache: bool, seconds: float) -> asyncio.Future[Json]:
        return self.session.send_always("Page.reload", {"ignoreCache": ignore_cache}, timeout=seconds)

    async def traverse(self, steps: int, seconds: float) -> bool:
        if entry := await self._history_entry(steps):
            await self.session.send_always("Page.navigateToHistoryEntry", {"entryId": entry["id"]}, timeout=seconds)
        return bool(entry)

    async def came_from_form(self) -> bool:
        return (await self._history_entry(0)).get("transitionType") == "form_submit"

    def stop_loading(self) -> None:
        self.session.send_always("Page.stopLoading")

    def answer_dialog(self, accept: bool, text: str) -> asyncio.Future[Json]:
        return self.session.send_always("Page.handleJavaScriptDialog", {"accept": accept, "promptText": text})

    def ping(self, process: str) -> asyncio.Future[Json]:
        return self._session_of(process).send_always("Runtime.evaluate", {"expression": "0"})

    def stop_script(self, process: str) -> None:
        self._session_of(process).send_always("Runtime.terminateExecution")

    def preload(self, process: str, script: str, reported: Callable[[Hashable, str], None]) -> None:
        def called(event: Json) -> None:
            if event["name"] == _BINDING:
                reported((process, event["executionContextId"]), event["payload"])

        session = self._session_of(process)
        session.on("Runtime.bindingCalled", called)
        session.send_always("Runtime.addBinding", {"name": _BINDING, "executionContextName": WORLD})
        params = {"source": script, "worldName": WORLD, "runImmediately": True}
        session.send_always("Page.addScriptToEvaluateOnNewDocument", params)

    def run_in_pages(self, process: str, script: str) -> Callable[[], None]:
        if not (events := self._processes.get(process)):
            return lambda: None
        session = events.session
        added = session.send_always(
            "Page.addScriptToEvaluateOnNewDocument", {"source": script, "runImmediately": True}, timeout=_BUSY_SECONDS
        )

        def remove(_: object = None) -> None:
            if not added.done():
                added.add_done_callback(remove)
            elif not added.cancelled() and not added.exception():
                session.send_later("Page.removeScriptToEvaluateOnNewDocument", added.result())

        return remove

    def bring_to_front(self) -> asyncio.Future[Json]:
        return self.session.send_always("Page.bringToFront")

    async def metrics(self) -> Metrics:
        metrics = await self.session.send("Page.getLayoutMetrics")
        visual, content = metrics["cssVisualViewport"], metrics["cssContentSize"]
        return Metrics((visual["pageX"], visual["pageY"]), (content["width"], content["height"]), visual.get("zoom", 1))

    async def screenshot(self, form: Format, quality: int, part: Clip | None = None) -> str:
        params: Json = {"format": form, "optimizeForSpeed": True}
        if form == "jpeg":
            params["quality"] = quality
        if part:
            area = {name: each * part.zoom for name, each in zip(("x", "y", "width", "height"), part.area, strict=True)}
            params |= {"clip": area | {"scale": 1 / part.density}, "captureBeyondViewport": not part.in_viewport}
        return (await self.session.send_as(_Captured, "Page.captureScreenshot", params)).data

    async def screencast(self, painted: Callable[[Picture], object]) -> ChromeScreencast:
        connection = self.session.connection
        attached = await connection.root.send("Target.attachToTarget", {"targetId": self.tab.id, "flatten": True})
        return ChromeScreencast(connection.sessions[attached["sessionId"]], painted)

    async def print_pdf(self, file: BinaryIO, inches: tuple[float, float], landscape: bool) -> int:
        options = {"paperWidth": inches[0], "paperHeight": inches[1], "landscape": landscape, "printBackground": True}
        printed = await self.session.send("Page.printToPDF", options | {"transferMode": "ReturnAsStream"})
        return await copy_stream(self.session, printed["stream"], file)

    def add_frame_session(self, session: CDPSession, frame_id: str, parent_id: str) -> None:
        self.tab.frames.process_attached(session.id, frame_id, parent_id)
        self._listen(session)
        session.on("Inspector.targetCrashed", lambda _: session.block(DocumentGone()))
        session.on("Inspector.targetReloadedAfterCrash", lambda _: session.block(None))

    def add_worker_session(self, session: CDPSession) -> None:
        listen_to_console(session, self.tab.console)
        session.send_always("Runtime.enable")

    def drop_closed_sessions(self) -> None:
        for session in self.sessions:
            if session.closed:
                self._processes.pop(session.id).contexts.clear()
                self.tab.frames.process_detached(session.id)
        self.tab.signal.wake()

    def _listen(self, session: CDPSession) -> None:
        events = self._processes[session.id] = SessionEvents(session, self.tab)
        listen_to_console(session, self.tab.console)
        session.send_always("Page.enable")
        events.list_frames()
        session.send_always("Page.setLifecycleEventsEnabled", {"enabled": True})
        # Without this, a background tab acknowledges input and drops it.
        session.send_always("Emulation.setFocusEmulationEnabled", {"enabled": True})
        session.send_always("Runtime.enable")
        session.send_always("Log.enable")
        session.send_always("Network.enable")

    def _session_of(self, process: str) -> CDPSession:
        return events.session if (events := self._processes.get(process)) else self.session

    async def _history_entry(self, steps: int) -> Json:
        history = await self.session.send_always("Page.getNavigationHistory")
        entries, index = history["entries"], history["currentIndex"] + steps
        return entries[index] if 0 <= index < len(entries) else {}


def chrome_page(tab: Tab) -> ChromePage:
    """For the code that made the tab, and so knows its engine."""
    assert isinstance(tab.driver, ChromePage)
    return tab.driver


def cdp_session(tab: Tab, capability: Capability) -> CDPSession:
    """For a feature that is Chrome's alone."""
    tab.require(capability)
    return chrome_page(tab).session
