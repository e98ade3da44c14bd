"""A browser session: its own cookies, tabs, downloads and traffic."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...cdp.browser.browser import Browser, is_dormant
from ...cdp.browser.context import Context, Target
from ...cdp.browser.downloads import Cancelled, Downloads
from ...cdp.browser.emulation import Emulation
from ...cdp.browser.prompts import CAN_KEEP_ADDRESSES, NoPasskeyDialog
from ...cdp.browser.traffic import Traffic
from ...cdp.errors import ActionError, Refused, TabwireError, UsageError
from ...cdp.network.addresses import origin_of
from ...cdp.network.proxy import Proxy
from ...cdp.page.secret_fields import watch_secret_fields
from ...cdp.page.tab import Tab
from ...cdp.snapshot.refs import Refs
from ...cdp.snapshot.view import View
from ..config.settings import Settings
from ..policy.policy import Policy
from ..render.advice import HINTS
from .hosts import Host

_PROBE_SECONDS, _DRAW_SECONDS = 2, 5
_SET_UP_SECONDS = 2  # A tab has told us of its frames once it answers. A stuck one never does.


@dataclass(eq=False)
class OpenTab:
    """A tab as users know it."""

    id: str
    view: View
    session: BrowserSession
    name: str = ""
    description: str = ""
    may_raise: bool = False  # Whether it was selected. No other tab of a user's own browser takes the focus.
    taken: bool = False  # By a person, in the live view.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def tab(self) -> Tab:
        return self.view.tab

    async def wake(self) -> OpenTab:
        """Call before sending to the tab: those of an attached browser are dormant until used."""
        if is_dormant(self.tab) and not self.tab.closed:
            await self.session.wake(self.tab)
        return self


@dataclass
class Shared:
    """What the sessions of one server have in common."""

    policy: Policy
    refs: Refs
    tab_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    request_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    on_opened: list[Callable[[OpenTab], object]] = field(default_factory=list)
    on_closed: list[Callable[[OpenTab], object]] = field(default_factory=list)


class BrowserSession:
    """Has a profile's own context, or, if `ephemeral`, one that keeps nothing. Starts whenever it is needed."""

    def __init__(
        self, name: str, settings: Settings, shared: Shared, host: Host, download_dir: Path, *, ephemeral: bool
    ) -> None:
        self.name = name
        self.settings = settings
        self.host = host
        self.ephemeral = ephemeral
        self.closed = False
        self.proxy = Proxy.parse(settings.proxy) if settings.proxy else None
        self.tabs: dict[Tab, OpenTab] = {}
        self.notices: deque[object] = deque(maxlen=20)
        self.context: Context | None = None
        self.downloads = Downloads(download_dir)
        self.traffic = Traffic(shared.policy.addresses, self.proxy, shared.request_numbers, attached=self.attached)
        self.traffic.capture.on_sent.append(shared.policy.masks.note_request)
        self.emulation = Emulation(scale=settings.scale or 0)
        self._shared = shared
        self._opened_by_us: set[str] = set()
        self._lock = asyncio.Lock()
        self._arriving = 0  # Calls that wait for it to start.

    @property
    def attached(self) -> bool:
        return bool(self.settings.attach)

    @property
    def borrowed(self) -> bool:
        """Whether its cookies, downloads and windows are those of somebody's own browser."""
        return self.attached and not self.ephemeral

    @property
    def browser(self) -> Browser | None:
        return self.context.browser if self.context else None

    @property
    def running(self) -> bool:
        return bool(self.context and not self.context.browser.closed)

    @property
    def in_use(self) -> bool:
        """Running, or on its way."""
        return self.running or self._arriving > 0 or (self in self.host.users and self.host.pending)

    @property
    def default_size(self) -> tuple[int, int] | None:
        return self.settings.model_copy(update={"headless": self.host.headless}).size

    @property
    def latest_tab(self) -> OpenTab | None:
        """Of those in use."""
        return next((each for tab, each in reversed(self.tabs.items()) if not is_dormant(tab)), None)

    async def connected(self) -> Browser:
        """The browser, started if need be."""
        return (await self.ready()).browser

    async def ready(self) -> Context:
        if not self.context or not self.running:
            if self.closed:
                raise ActionError(f"The session {self.name} was closed. browser_session starts it again.", "closed")
            self.host.users.add(self)
            self._arriving += 1
            try:
                browser = await self.host.ready(opens_tab=not self.ephemeral)
                async with self._lock:
                    if not self.context or not self.running:
                        self.context = await self._join(browser)
            finally:
                self._arriving -= 1
        return self.context

    async def new_tab(self) -> OpenTab:
        was_running, context = self.running, await self.ready()
        first = self.latest_tab
        if was_running or not first or first.tab.id in self._opened_by_us:
            # A headless tab in the background of its window stops drawing.
            first = self.tabs[await context.browser.new_tab(own_window=self.host.headless, context=context.id)]
        self._opened_by_us = {tab.id for tab in self.tabs if tab.id in self._opened_by_us} | {first.tab.id}
        await first.tab.responds(_SET_UP_SECONDS)
        return first

    async def wake(self, tab: Tab) -> None:
        """A user's tab may show what no tool may open: the browser's settings, a file, a blocked host."""
        if tab.url and not tab.url.startswith(("about:", "blob:", "chrome://newtab", "chrome://new-tab-page")):
            try:
                self._shared.policy.url(tab.url)
            except (Refused, UsageError) as error:
                raise Refused(f"That tab is left alone. {error}") from None
        woken = await (await self.connected()).wake(tab.id)
        await woken.responds(_SET_UP_SECONDS)

    async def address(self, given: str) -> str:
        """A URL that may be opened. A login in it answers that origin's challenges from now on."""
        url, login = self._shared.policy.address(given)
        if login and (origin := origin_of(url[:5].lower() + url[5:])):
            self.traffic.interceptor.logins[origin] = login
            await (await self.ready()).apply(self.traffic.interceptor)
        return url

    async def raise_tab(self, tab: OpenTab) -> None:
        """A tab in the background never answers for a screenshot."""
        if self._may_raise(tab):
            await tab.tab.driver.bring_to_front()
            return
        async with self.drawing(tab, _PROBE_SECONDS):
            await tab.tab.driver.screenshot("jpeg", quality=1)

    @asynccontextmanager
    async def drawing(self, tab: OpenTab, seconds: float = _DRAW_SECONDS) -> AsyncIterator[None]:
        """Around a screenshot. A tab that we may not raise can stop drawing at any moment."""
        try:
            async with asyncio.timeout(None if self._may_raise(tab) else seconds):
                yield
        except TimeoutError:
            raise ActionError(
                f"{tab.id} is in the background of the user's browser, where nothing is drawn. "
                "After browser_tabs with action=select, a screenshot brings it to the front.",
                "unsupported",
            ) from None

    async def close(self) -> list[Cancelled]:
        """A user's own browser keeps its tabs. One that only serves us is left as it was found.

        Gives the downloads that this cancels.
        """
        self.closed = True
        cancelled = [] if self.borrowed else self.downloads.unfinished()
        async with self._lock:
            if self.context and self.running and not self.ephemeral:
                stays = self.attached or self.host.users != {self}
                ours = [tab for tab in self.tabs if not self.attached or tab.id in self._opened_by_us]
                if stays and (self.host.headless or not self.attached):
                    with suppress(TabwireError):
                        await asyncio.gather(*(tab.close() for tab in ours))
            if self.context and self.host.users != {self}:
                await self.context.close()
            await self.host.leave(self)
            self.downloads.stop()
            self.context = None
        return cancelled

    def tab_opened(self, tab: Tab) -> None:
        opened = self.tabs[tab] = OpenTab(
            f"t{next(self._shared.tab_numbers)}", View(tab, self._shared.refs, HINTS), self
        )
        for callback in self._shared.on_opened:
            callback(opened)

    def tab_woken(self, dormant: Tab, tab: Tab) -> None:
        self.tabs[dormant].view = View(tab, self._shared.refs, HINTS)
        for known in list(self.tabs):  # The order stays.
            each = self.tabs.pop(known)
            self.tabs[each.tab] = each

    def tab_closed(self, tab: Tab) -> None:
        closed = self.tabs.pop(tab)
        for callback in self._shared.on_closed:
            callback(closed)
        self._shared.refs.forget_closed_pages()
        self.traffic.capture.keep_only({each.id for each in self.tabs})

    def target_started(self, target: Target) -> None:
        self.traffic.cover(target)
        target.queue(self.emulation)
        if target.tab and target.kind != "worker":
            self.downloads.listen(target.session, target.tab)
            watch_secret_fields(target.tab, target.session.id, self._shared.policy.masks)
            self._watch_prompts(target, target.tab)

    def _watch_prompts(self, target: Target, tab: Tab) -> None:
        tab.prompts.opens_apps = self.attached or not CAN_KEEP_ADDRESSES
        tab.prompts.may_linger = not self.attached
        tab.prompts.watch(target.session.id, tab.opener.prompts if tab.opener and target.kind == "page" else None)
        if self.host.headless:
            target.queue(NoPasskeyDialog())

    def _may_raise(self, tab: OpenTab) -> bool:
        return tab.may_raise or not self.borrowed

    async def _join(self, browser: Browser) -> Context:
        host, again = self.host, bool(self.context)
        self.notices += [] if self.borrowed else self.downloads.unfinished()
        self.downloads.stop()
        if browser.lazy and not self.ephemeral:
            await browser.find_tabs()
        if not self.emulation.changed:
            self.emulation.size = self.default_size
        self.emulation.own_agent = browser.user_agent
        context = await Context.create(browser, self.proxy) if self.ephemeral else Context(browser, None)
        await self.downloads.start(context, redirect=not self.borrowed)
        self.traffic.context = context
        if host.profile and host.profile.persistent and not self.ephemeral:
            self.traffic.origins.keep_in(host.profile.path)
        context.watch(self)
        if self.emulation.geolocation and not self.borrowed:
            await context.allow("geolocation")
        if again and self.attached:
            self.notices.append("The connection to the browser was lost, and is back. Its tabs have new ids.")
        elif again:
            self.notices.append("The browser had closed, so it was started again. Its old tabs are gone.")
        elif host.profile and not host.profile.persistent and not self.settings.isolated:
            self.notices.append("Another tabwire holds the profile, so this one has a throwaway: logins will not last.")
        return context
