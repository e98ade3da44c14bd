"""A browser context: tabs and workers that share cookies and storage."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, Protocol, Self

from ..driver.chrome.page import chrome_page
from ..errors import TabwireError
from ..network.intercept import Mock, fulfilment
from ..network.proxy import BYPASS_NOTHING, Proxy
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from .browser import Browser, is_dormant
lazy from ..protocol.names import Command

_APPLY_SECONDS = 2


class Target(NamedTuple):
    session: CDPSession
    kind: str  # page, iframe, worker, shared_worker or service_worker
    tab: Tab | None  # None for a shared or service worker, which has a `url` instead.
    url: str = ""

    def queue(self, feature: Feature) -> list[asyncio.Future[Json]]:
        return [self.session.send_always(*command) for command in feature.commands(self.kind)]


class Feature(Protocol):
    """State that every target of a context must be told."""

    def commands(self, kind: str) -> list[tuple[Command, Json]]: ...


class Watcher(Protocol):
    def tab_opened(self, tab: Tab) -> None: ...

    def tab_woken(self, dormant: Tab, tab: Tab) -> None: ...

    def tab_closed(self, tab: Tab) -> None: ...

    def target_started(self, target: Target) -> None: ...


class Context:
    def __init__(self, browser: Browser, context_id: str | None) -> None:
        """`context_id` is None for the profile's own context."""
        self.browser = browser
        self.id = context_id
        self._targets: list[Target] = []
        self._stops: list[Callable[[], object]] = []

    @classmethod
    async def create(cls, browser: Browser, proxy: Proxy | None) -> Self:
        """One that keeps nothing on disk, and ends with our connection."""
        params: Json = {"proxyServer": proxy.server, "proxyBypassList": BYPASS_NOTHING} if proxy else {}
        created = await browser.connection.root.send("Target.createBrowserContext", params | {"disposeOnDetach": True})
        browser.contexts.add(created["browserContextId"])
        return cls(browser, created["browserContextId"])

    def watch(self, watcher: Watcher) -> None:
        """Report what is there already, and then what happens, until `close`."""
        browser = self.browser

        def started(tab: Tab | None, session: CDPSession, kind: str, url: str = "") -> None:
            self._targets = [*self._live(), target := Target(session, kind, tab, url)]
            watcher.target_started(target)

        def closed(tab: Tab) -> None:
            self._targets = self._live()
            watcher.tab_closed(tab)

        def worker_started(session: CDPSession, info: Json) -> None:
            if self._owns(info.get("browserContextId")):
                started(None, session, info["type"], info["url"])

        def follow(callbacks: list[Callable[..., object]], listener: Callable[..., object]) -> None:
            callbacks.append(own := lambda tab, *rest: self._owns(tab.context_id) and listener(tab, *rest))
            self._stops.append(lambda: callbacks.remove(own))

        follow(browser.on_tab_opened, watcher.tab_opened)
        follow(browser.on_tab_woken, watcher.tab_woken)
        follow(browser.on_tab_closed, closed)
        follow(browser.on_session, started)
        browser.on_worker.append(worker_started)
        self._stops.append(lambda: browser.on_worker.remove(worker_started))
        for tab in self.tabs:
            watcher.tab_opened(tab)
            if not is_dormant(tab):
                started(tab, chrome_page(tab).session, "page")
        for session, info in browser.workers.items():
            worker_started(session, info)

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in self.browser.tabs.values() if self._owns(tab.context_id)]

    def send(self, method: Command, params: Json | None = None) -> asyncio.Future[Json]:
        """A command to the browser about this context."""
        scope = {"browserContextId": self.id} if self.id else {}
        return self.browser.connection.root.send(method, scope | (params or {}))

    async def apply(self, feature: Feature) -> None:
        """Tell every target. A busy page gets it later, and one that lacks a command goes without."""
        if sent := self.queue(feature):
            await asyncio.wait(sent, timeout=_APPLY_SECONDS)

    def queue(self, feature: Feature) -> list[asyncio.Future[Json]]:
        return [sent for target in self._live() for sent in target.queue(feature)]

    async def allow(self, permission: str, origin: str | None = None) -> None:
        """For one origin, or for all."""
        where = {"origin": origin} if origin else {}
        await self.send("Browser.setPermission", {"permission": {"name": permission}, "setting": "granted", **where})

    async def cookies(self) -> list[Json]:
        return list((await self.send("Storage.getCookies"))["cookies"])

    async def set_cookies(self, cookies: Sequence[Json]) -> None:
        await self.send("Storage.setCookies", {"cookies": cookies})

    @asynccontextmanager
    async def scratch_page(self) -> AsyncIterator[CDPSession]:
        """A page that is in no window and no listing. Whatever it opens is empty, and no server hears of it."""
        root = self.browser.connection.root
        created = await self.send("Target.createTarget", {"url": "about:blank", "hidden": True, "background": True})
        try:
            attached = await root.send("Target.attachToTarget", created | {"flatten": True})
            session = root.connection.sessions[attached["sessionId"]]
            empty = fulfilment(Mock(200, [("Content-Type", "text/html")], ""))
            session.on(
                "Fetch.requestPaused",
                lambda e: session.send_always("Fetch.fulfillRequest", empty | {"requestId": e["requestId"]}),
            )
            session.send_always("Network.enable")
            session.send_always("Network.setBypassServiceWorker", {"bypass": True})
            session.send_always("Emulation.setFocusEmulationEnabled", {"enabled": True})
            await session.send("Fetch.enable")
            yield session
        finally:
            root.send_always("Target.closeTarget", created)

    async def close(self) -> None:
        """Let go of its tabs. A context that we created ends; the profile's own stays as it is."""
        if self.id:
            with suppress(TabwireError):
                await self.send("Target.disposeBrowserContext")
            self.browser.contexts.discard(self.id)
        await asyncio.gather(*map(self.browser.release, self.tabs))
        while self._stops:
            self._stops.pop()()

    def _live(self) -> list[Target]:
        return [target for target in self._targets if not target.session.closed]

    def _owns(self, given: str | None) -> bool:
        own = self.id or self.browser.default_context
        return given == own if own else given not in self.browser.contexts
