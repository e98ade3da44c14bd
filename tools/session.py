"""A browser session: one profile's browser and its tabs."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..cdp.browser.browser import Browser
from ..cdp.browser.find import find_browser
from ..cdp.browser.launch import Launched, LaunchOptions, launch
from ..cdp.browser.profile import Profile
from ..cdp.page.tab import Tab
from ..cdp.snapshot.refs import Refs
from ..cdp.snapshot.view import View
from .settings import Settings, state_dir


@dataclass(eq=False)
class OpenTab:
    """A tab as users know it."""

    id: str
    view: View
    session: "BrowserSession"
    name: str = ""
    description: str = ""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def tab(self) -> Tab:
        return self.view.tab


class BrowserSession:
    """Starts its browser when first needed, and again after it has gone."""

    def __init__(self, settings: Settings, refs: Refs, tab_ids: Iterator[str]) -> None:
        self.tabs: dict[Tab, OpenTab] = {}
        self.notices: list[str] = []
        self.on_opened: list[Callable[[OpenTab], object]] = []
        self.on_closed: list[Callable[[OpenTab], object]] = []
        self.browser: Browser | None = None
        self._settings = settings
        self._refs = refs
        self._tab_ids = tab_ids
        self._launched: Launched | None = None
        self._profile: Profile | None = None
        self._lock = asyncio.Lock()

    @property
    def running(self) -> bool:
        return bool(self.browser and not self.browser.connection.closed)

    async def new_tab(self) -> OpenTab:
        async with self._lock:
            if not self.browser or not self.running:
                await self._start()
                if self.tabs:
                    return next(iter(self.tabs.values()))
            assert self.browser
            # A headless tab in the background of its window stops drawing.
            return self.tabs[await self.browser.new_tab(own_window=self._settings.headless)]

    async def connected(self) -> Browser:
        """The browser, started if need be."""
        async with self._lock:
            if not self.running:
                await self._start()
        assert self.browser
        return self.browser

    async def raise_tab(self, tab: OpenTab) -> None:
        """A tab in the background never answers for a screenshot."""
        await tab.tab.session.post("Page.bringToFront")

    async def close(self) -> None:
        async with self._lock:
            await self._stop()
            if self._profile:
                await asyncio.to_thread(self._profile.release)
                self._profile = None

    async def _start(self) -> None:
        settings, again = self._settings, bool(self._launched)
        await self._stop()
        options = LaunchOptions(
            find_browser(settings.browser, settings.browser_path),
            headless=settings.headless,
            debug_port=not settings.no_debug_port,
            window=settings.size,
            args=settings.browser_arg,
        )
        self._profile = self._profile or self._claim_profile()
        self._launched = await launch(options, self._profile.path)
        self.browser = Browser(self._launched.connection)
        self.browser.on_tab_opened.append(self._opened)
        self.browser.on_tab_closed.append(self._closed)
        await self.browser.start()
        if again:
            self.notices.append("The browser had closed, so it was started again. Its old tabs are gone.")

    async def _stop(self) -> None:
        if launched := self._launched:
            self._launched = None
            await launched.process.stop()
            await launched.connection.close()

    def _claim_profile(self) -> Profile:
        settings = self._settings
        Profile.sweep(state_dir() / "throwaway")
        if not settings.isolated:
            if profile := Profile.claim(settings.profile_dir or state_dir() / "profiles" / "default"):
                return profile
            self.notices.append("Another tabwire holds the profile, so this one has a throwaway: logins will not last.")
        return Profile.throwaway(state_dir() / "throwaway")

    def _opened(self, tab: Tab) -> None:
        size, scale = self._settings.size, self._settings.scale
        if size or scale:
            width, height = size or (0, 0)
            metrics = {"width": width, "height": height, "deviceScaleFactor": scale or 0, "mobile": False}
            tab.session.post("Emulation.setDeviceMetricsOverride", metrics)
        self.tabs[tab] = OpenTab(next(self._tab_ids), View(tab, self._refs), self)
        for callback in self.on_opened:
            callback(self.tabs[tab])

    def _closed(self, tab: Tab) -> None:
        closed = self.tabs.pop(tab)
        for callback in self.on_closed:
            callback(closed)
        self._refs.forget_closed_pages()
