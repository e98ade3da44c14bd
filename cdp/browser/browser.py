"""A connected browser. Only this module hears target events."""

from collections.abc import Callable
from functools import partial

from ..errors import Disconnected
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession, Connection

_AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}


class Browser:
    """Keeps a Tab for each page target and gives it the sessions of its frames and workers.

    The callbacks run while a new target is still paused, so what they queue precedes its first script.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.tabs: dict[str, Tab] = {}
        self.on_tab_opened: list[Callable[[Tab], object]] = []
        self.on_tab_closed: list[Callable[[Tab], object]] = []
        self.on_session: list[Callable[[Tab, CDPSession, str], object]] = []  # with the target's type
        root = connection.root
        root.on("Target.attachedToTarget", self._page_attached)
        root.on("Target.detachedFromTarget", lambda event: self._page_closed(event.get("targetId", "")))
        root.on("Target.targetInfoChanged", self._info_changed)
        connection.on_close.append(self._disconnected)

    async def start(self) -> None:
        """Attach to every tab, present and future."""
        pages = {"filter": [{"type": "page"}]}
        self.connection.root.post("Target.setDiscoverTargets", {"discover": True, **pages})
        await self.connection.root.send("Target.setAutoAttach", {**_AUTO_ATTACH, **pages})

    async def new_tab(self, *, own_window: bool = False) -> Tab:
        params = {"url": "about:blank", **({"newWindow": True} if own_window else {})}
        created = await self.connection.root.send("Target.createTarget", params)
        if not (tab := self.tabs.get(created["targetId"])):
            raise Disconnected("The new tab closed at once. Try again.")
        return tab

    async def refresh_titles(self) -> None:
        """Chrome announces a new URL but not a new title. Asking the browser wakes no page."""
        for info in (await self.connection.root.send("Target.getTargets"))["targetInfos"]:
            self._info_changed({"targetInfo": info})

    def _page_attached(self, event: Json) -> None:
        info, session = event["targetInfo"], self.connection.sessions[event["sessionId"]]
        if info["targetId"] in self.tabs:
            return  # A second session on a known tab belongs to whoever asked for it.
        if info["type"] != "page" or info.get("subtype") or info["url"].startswith("devtools:"):
            return _let_go(session)
        # A link opened with a modifier key names no opener.
        expecting = next((tab for tab in self.tabs.values() if tab.coming_popups and tab.activity.acting), None)
        opener = self.tabs.get(info.get("openerId", ""), expecting)
        tab = self.tabs[info["targetId"]] = Tab(info, session, opener)
        if opener:
            opener.signal.wake()
        for callback in self.on_tab_opened:
            callback(tab)
        self._set_up(tab, session, "page")

    def _child_attached(self, tab: Tab, event: Json) -> None:
        info, session = event["targetInfo"], self.connection.sessions[event["sessionId"]]
        if info["type"] == "iframe":
            tab.add_frame_session(session, info["targetId"], info["parentFrameId"])
        elif info["type"] == "worker":
            tab.add_worker_session(session)
        else:
            return _let_go(session)
        self._set_up(tab, session, info["type"])

    def _set_up(self, tab: Tab, session: CDPSession, kind: str) -> None:
        session.on("Target.attachedToTarget", partial(self._child_attached, tab))
        session.on("Target.detachedFromTarget", lambda _: tab.drop_closed_sessions())
        session.post("Target.setAutoAttach", _AUTO_ATTACH)
        for callback in self.on_session:
            callback(tab, session, kind)
        session.post("Runtime.runIfWaitingForDebugger")

    def _info_changed(self, event: Json) -> None:
        if tab := self.tabs.get(event["targetInfo"]["targetId"]):
            tab.info = event["targetInfo"]
            tab.signal.wake()

    def _page_closed(self, target_id: str) -> None:
        if (tab := self.tabs.get(target_id)) and tab.closed:
            del self.tabs[target_id]
            tab.drop_closed_sessions()
            for callback in self.on_tab_closed:
                callback(tab)

    def _disconnected(self) -> None:
        for target_id in list(self.tabs):
            self._page_closed(target_id)


def _let_go(session: CDPSession) -> None:
    """A target stays paused for good if we detach without resuming it."""
    session.post("Runtime.runIfWaitingForDebugger")
    if session.parent:
        session.parent.post("Target.detachFromTarget", {"sessionId": session.id})
