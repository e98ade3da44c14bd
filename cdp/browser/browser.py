"""A connected browser. Only this module hears target events."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ..driver.chrome.page import ChromePage, chrome_page
from ..errors import Disconnected, ProtocolError, TabwireError
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession, Connection
lazy from ..protocol.names import Command

_AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
_SHARED_WORKERS = ("shared_worker", "service_worker")


class _Dormant(CDPSession):
    """Stands in for the session of a tab that we have not attached to. Nothing reaches the page."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection, "dormant", None)
        self.block(Disconnected("This tab is not attached yet.", advice="select_tab"))

    def send_always(self, method: Command, params: Json | None = None, **_: Any) -> asyncio.Future[Json]:
        return self.send(method, params)


def is_dormant(tab: Tab) -> bool:
    return isinstance(chrome_page(tab).session, _Dormant)


class Browser:
    """Keeps a Tab for each page target and gives it the sessions of its frames and workers.

    The callbacks run while a new target is still paused, so what they queue precedes its first script.
    A `lazy` browser is somebody else's: its tabs are listed, and stay dormant until `wake`.
    """

    def __init__(self, connection: Connection, *, lazy: bool = False) -> None:
        self.connection = connection
        self.lazy = lazy
        self.user_agent = ""
        self.default_context: str | None = None  # Older browsers do not name it.
        self.contexts: set[str] = set()  # Those that we created.
        self.workers: dict[CDPSession, Json] = {}  # Shared and service workers, with their target's info.
        self.on_tab_woken: list[Callable[[Tab, Tab], object]] = []  # The dormant tab, and the one in its place.
        self.on_worker: list[Callable[[CDPSession, Json], object]] = []
        self._waking: dict[str, asyncio.Future[Json]] = {}
        self.tabs: dict[str, Tab] = {}
        self.on_tab_opened: list[Callable[[Tab], object]] = []
        self.on_tab_closed: list[Callable[[Tab], object]] = []
        self.on_session: list[Callable[[Tab, CDPSession, str], object]] = []  # with the target's type
        root = connection.root
        root.on("Target.attachedToTarget", self._page_attached)
        root.on("Target.detachedFromTarget", self._page_detached)
        root.on("Target.targetInfoChanged", self._info_changed)
        if lazy:
            root.on("Target.targetCreated", self._page_found)
            root.on("Target.targetDestroyed", lambda event: self._page_gone(event["targetId"]))
        connection.on_close.append(self._disconnected)

    @property
    def closed(self) -> bool:
        return self.connection.closed

    async def start(self) -> None:
        """Find every tab, present and future."""
        root = self.connection.root
        self.user_agent = (await root.send("Browser.getVersion"))["userAgent"]
        self.default_context = (await root.send("Target.getBrowserContexts")).get("defaultBrowserContextId")
        found = root.send("Target.setDiscoverTargets", {"discover": True, "filter": [{"type": "page"}]})
        kinds = [{"type": kind} for kind in ("page", *_SHARED_WORKERS)]
        await (found if self.lazy else root.send("Target.setAutoAttach", {**_AUTO_ATTACH, "filter": kinds}))

    async def new_tab(self, *, own_window: bool = False, context: str | None = None) -> Tab:
        options = {"newWindow": own_window, "background": self.lazy, "browserContextId": context}
        params = {"url": "about:blank", **{name: value for name, value in options.items() if value}}
        created = await self.connection.root.send("Target.createTarget", params)
        return await self.wake(created["targetId"])

    async def wake(self, target_id: str) -> Tab:
        """The tab, attached to."""
        if (tab := self.tabs.get(target_id)) and is_dormant(tab):
            with suppress(ProtocolError):
                await asyncio.shield(self._attach(target_id))
        if not (tab := self.tabs.get(target_id)) or is_dormant(tab):
            raise Disconnected("The tab has closed, or the browser keeps it to itself.", advice="list_tabs")
        return tab

    async def release(self, tab: Tab) -> None:
        """Detach from a tab. It stays open in the browser, and ends for those who hold it."""
        if not is_dormant(tab):
            with suppress(TabwireError):
                await self.connection.root.send("Target.detachFromTarget", {"sessionId": chrome_page(tab).session.id})
        self._page_gone(tab.id)

    async def find_tabs(self) -> None:
        """List the tabs of a lazy browser again, after `release`."""
        for info in (await self.connection.root.send("Target.getTargets"))["targetInfos"]:
            self._page_found({"targetInfo": info})

    async def refresh_titles(self) -> None:
        """Chrome announces a new URL but not a new title. Asking the browser wakes no page."""
        for info in (await self.connection.root.send("Target.getTargets"))["targetInfos"]:
            self._info_changed({"targetInfo": info})

    def _attach(self, target_id: str) -> asyncio.Future[Json]:
        if target_id not in self._waking:
            params = {"targetId": target_id, "flatten": True}
            self._waking[target_id] = self.connection.root.send("Target.attachToTarget", params)
            self._waking[target_id].add_done_callback(lambda _: self._waking.pop(target_id))
        return self._waking[target_id]

    def _page_found(self, event: Json) -> None:
        info = event["targetInfo"]
        if _is_tab(info) and info["targetId"] not in self.tabs and self._open(info, _Dormant(self.connection)).opener:
            self._attach(info["targetId"])

    def _page_attached(self, event: Json) -> None:
        info, session = event["targetInfo"], self.connection.sessions[event["sessionId"]]
        if (known := self.tabs.get(info["targetId"])) and is_dormant(known) and known.id in self._waking:
            tab = self._add(info, session)
            tab.opener, tab.first_url = known.opener, known.first_url
            session.send_always("Page.setWebLifecycleState", {"state": "active"})  # Chrome freezes idle tabs.
            for callback in self.on_tab_woken:
                callback(known, tab)
            self._set_up(tab, session, "page")
        elif known or self.lazy:
            return  # It belongs to whoever asked for it.
        elif info["type"] in _SHARED_WORKERS:
            self._worker_attached(session, info)
        elif _is_tab(info):
            self._set_up(self._open(info, session), session, "page")
        elif info["type"] == "page":
            _let_go(session)

    def _add(self, info: Json, session: CDPSession) -> Tab:
        tab = self.tabs[info["targetId"]] = ChromePage(info["targetId"], session).tab
        tab.title, tab.listed_url, tab.context_id = info["title"], info["url"], info.get("browserContextId")
        return tab

    def _open(self, info: Json, session: CDPSession) -> Tab:
        # A link opened with a modifier key names no opener.
        expecting = next((tab for tab in self.tabs.values() if tab.activity.awaits_popup and tab.activity.acting), None)
        opener, tab = self.tabs.get(info.get("openerId", ""), expecting), self._add(info, session)
        if opener and not is_dormant(opener):
            tab.opened_by(opener)
        for callback in self.on_tab_opened:
            callback(tab)
        return tab

    def _worker_attached(self, session: CDPSession, info: Json) -> None:
        self.workers = {known: each for known, each in self.workers.items() if not known.closed} | {session: info}
        for callback in self.on_worker:
            callback(session, info)
        session.send_always("Runtime.runIfWaitingForDebugger")
        # A service worker that wakes up again keeps its session, and waits for us once more.
        session.on(
            "Inspector.targetReloadedAfterCrash", lambda _: session.send_always("Runtime.runIfWaitingForDebugger")
        )

    def _child_attached(self, tab: Tab, event: Json) -> None:
        info, session = event["targetInfo"], self.connection.sessions[event["sessionId"]]
        if info["type"] == "iframe":
            chrome_page(tab).add_frame_session(session, info["targetId"], info["parentFrameId"])
        elif info["type"] == "worker":
            chrome_page(tab).add_worker_session(session)
        elif info["type"] in _SHARED_WORKERS and self.lazy:
            return self._worker_attached(session, info)
        else:
            return _let_go(session)
        self._set_up(tab, session, info["type"])

    def _set_up(self, tab: Tab, session: CDPSession, kind: str) -> None:
        session.on("Target.attachedToTarget", partial(self._child_attached, tab))
        session.on("Target.detachedFromTarget", lambda _: chrome_page(tab).drop_closed_sessions())
        session.send_always("Target.setAutoAttach", _AUTO_ATTACH)
        for callback in self.on_session:
            callback(tab, session, kind)
        session.send_always("Runtime.runIfWaitingForDebugger")

    def _info_changed(self, event: Json) -> None:
        info = event["targetInfo"]
        if tab := self.tabs.get(info["targetId"]):
            tab.title, tab.listed_url = info["title"], info["url"]
            tab.signal.wake()

    def _page_detached(self, event: Json) -> None:
        if tab := next(
            (each for each in self.tabs.values() if chrome_page(each).session.id == event["sessionId"]), None
        ):
            self._page_closed(tab.id)

    def _page_closed(self, target_id: str) -> None:
        if (tab := self.tabs.get(target_id)) and tab.closed:
            del self.tabs[target_id]
            chrome_page(tab).drop_closed_sessions()
            tab.ended()
            for callback in self.on_tab_closed:
                callback(tab)

    def _page_gone(self, target_id: str) -> None:
        if (tab := self.tabs.get(target_id)) and is_dormant(tab):
            chrome_page(tab).session.closed = True
        self._page_closed(target_id)

    def _disconnected(self) -> None:
        for target_id in list(self.tabs):
            self._page_gone(target_id)


def _is_tab(info: Json) -> bool:
    return info["type"] == "page" and not info.get("subtype") and not info["url"].startswith("devtools:")


def _let_go(session: CDPSession) -> None:
    """A target stays paused for good if we detach without resuming it."""
    session.send_always("Runtime.runIfWaitingForDebugger")
    if session.parent:
        session.parent.send_always("Target.detachFromTarget", {"sessionId": session.id})
