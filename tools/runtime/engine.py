"""A server's state, and each client's own place in it."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from weakref import WeakSet

from ...cdp.errors import ActionError, UsageError
from ...cdp.protocol.codec import Json
from ...cdp.snapshot.refs import Refs
from ...cdp.snapshot.tokens import fit
from ...cdp.text import clip, one_line, quote
from ..config.settings import Settings
from ..policy.policy import Policy
from ..recording.record import Recording
from ..render.groups import render
from .cursors import MAX_CHARACTERS, MAX_TOKENS, Cursors
from .reply import Image, Reply
from .session import BrowserSession, OpenTab
from .sessions import Sessions

_SCREENSHOTS_KEPT = 20
log = logging.getLogger(__name__)


class Engine:
    """What all clients of one server share."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.policy = Policy(settings)
        self.refs = Refs()
        self.cursors = Cursors(self.policy.masks.text)
        self.screenshots: dict[str, Image] = {}
        self.on_call: list[Callable[[Caller, str, Json, Reply, float], object]] = []  # With the seconds it took.
        self.callers: WeakSet[Caller] = WeakSet()
        self.sessions = Sessions(settings, self.policy, self.refs)
        self.sessions.shared.on_opened.append(self._opened)
        self.sessions.shared.on_closed.append(self._closed)

    @property
    def session(self) -> BrowserSession:
        """The default one."""
        return self.sessions.default

    @property
    def tabs(self) -> list[OpenTab]:
        return [tab for session in self.sessions for tab in session.tabs.values()]

    def tab_named(self, name: str) -> OpenTab:
        if found := next((tab for tab in self.tabs if name in (tab.id, tab.name)), None):
            return found
        known = ", ".join(tab.id + (f" ({tab.name})" if tab.name else "") for tab in self.tabs[:30])
        raise UsageError(
            f"There is no tab {quote(name, 60)}. " + (f"Open now: {known}" if known else "None is open."), "not_found"
        )

    def keep_screenshot(self, name: str, image: Image) -> None:
        self.screenshots.pop(name, None)
        self.screenshots[name] = image
        if len(self.screenshots) > _SCREENSHOTS_KEPT:
            del self.screenshots[next(iter(self.screenshots))]

    def logs(self) -> str:
        """The console messages of all tabs, the newest if they are too many for one reply."""
        lines = [f"{tab.id} {message}" for tab in self.tabs for message in tab.tab.console.messages]
        backwards = self.policy.masks.text("\n".join(lines))[::-1]
        kept = fit(backwards[:MAX_CHARACTERS], MAX_TOKENS)
        return ("(Older messages are left out.)\n" if kept < len(backwards) else "") + backwards[:kept][::-1]

    def worded(self, facts: object) -> str:
        return render(self.policy.masks.facts(facts))

    async def close(self) -> None:
        for download in await self.sessions.close_all():
            log.warning(self.worded(download))
        self.policy.close()

    def _opened(self, popup: OpenTab) -> None:
        if not popup.tab.opener or not (opener := popup.session.tabs.get(popup.tab.opener)):
            return
        news = f"{opener.id} opened the tab {popup.id} ({clip(one_line(popup.tab.first_url), 100) or 'blank'})"
        followers = [caller for caller in self.callers if caller.current is opener]
        for caller in followers:
            caller.current = popup
            caller.notices.append(f"{news}, which is now the current tab.")
        if not followers:
            opener.tab.notices.append(f"{news}.")

    def _closed(self, closed: OpenTab) -> None:
        opener = closed.tab.opener and closed.session.tabs.get(closed.tab.opener)
        for caller in self.callers:
            if caller.current is closed and opener and closed.session.running:
                caller.current = opener
                caller.notices += [
                    *closed.tab.notices,
                    f"{closed.id} closed, so its opener {opener.id} is the current tab again.",
                ]
                closed.tab.notices.clear()


class Caller:
    """One client: its tools, its current tab, and what it has yet to be told."""

    def __init__(self, engine: Engine, tool_set: str | None = None, *, may_reveal: bool | None = None) -> None:
        self.engine = engine
        self.tool_set = tool_set or engine.settings.tools
        # Scripts and people get every tool, and are trusted. A model behind MCP is not, whatever its tools.
        self.may_reveal = engine.settings.allow_reveal if may_reveal is None else may_reveal
        self.current: OpenTab | None = None
        self.recording: Recording | None = None
        self._session = engine.session
        self.notices: deque[object] = deque(maxlen=20)
        self.queue = asyncio.Lock()  # Its calls on the current tab, in the order sent. See Turn.
        self._opening = asyncio.Lock()
        engine.callers.add(self)

    @property
    def session(self) -> BrowserSession:
        """That of the current tab, or else the last one used; the default one once that has been closed."""
        if self.current:
            self._session = self.current.session
        if self._session not in self.engine.sessions:
            self._session = self.engine.session
        return self._session

    def leave_tab(self) -> None:
        """Have no current tab, and stay in its session."""
        self._session, self.current = self.session, None

    async def current_tab(self, *, replace_closed: bool = False) -> OpenTab:
        """A closed tab is replaced only on request: an action meant for it must touch no other."""
        async with self._opening:
            if not self.current or (self.current.tab.closed and replace_closed):
                if self.current and self.current.session is not self.session:
                    self.notices.append(f"The session {self.current.session.name} was closed; this is the default one.")
                self.current = await self.session.new_tab()
        if not self.current.tab.closed:
            return await self.current.wake()
        if self.current.session.closed:
            raise ActionError(
                f"The session {self.current.session.name} was closed. Use browser_session to start one.", "closed"
            )
        if not self.current.session.running:
            raise ActionError("The browser was closed or has crashed. browser_navigate starts it again.", "crashed")
        raise ActionError(
            f"The current tab {self.current.id} was closed. Select another with browser_tabs, or use browser_navigate.",
            "closed",
        )
