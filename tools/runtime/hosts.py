"""The browsers that sessions live in: launched on a profile, or attached to."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from ...cdp.browser.attach import attach
from ...cdp.browser.browser import Browser
from ...cdp.browser.find import find_browser
from ...cdp.browser.launch import Launched, LaunchOptions, launch
from ...cdp.browser.profile import EXIT_SECONDS, Profile
from ...cdp.browser.space import require_space
from ...cdp.errors import LaunchError, UsageError
from ...cdp.network.addresses import host_and_port, is_loopback
from ...cdp.network.proxy import Proxy
from ...cdp.timing import unwatched
from ..config.folders import Stored
from ..config.settings import Settings
from ..policy.policy import Policy

_LOCAL_SECONDS, _REMOTE_SECONDS = 3, 30


class Host:
    """Starts when first needed, and again after it has gone. It ends when its last session leaves."""

    def __init__(self, settings: Settings, policy: Policy, on_started: Callable[[], object]) -> None:
        self.settings = settings
        self.browser: Browser | None = None
        self.users: set[object] = set()
        self.headless = settings.headless
        self.profile: Profile | None = None
        self._policy = policy
        self._on_started = on_started
        self._launched: Launched | None = None
        self._endpoint: tuple[str, int] | None = None
        self._starting: asyncio.Future[Browser] | None = None
        self._admitted = False  # Whether the browser that we attach to has let this attempt in.

    @property
    def running(self) -> bool:
        return bool(self.browser and not self.browser.closed)

    @property
    def pending(self) -> bool:
        return bool(self._starting and not self._starting.done())

    async def ready(self, *, opens_tab: bool) -> Browser:
        """All who ask share one attempt, which goes on when they stop waiting: each would raise a consent dialog."""
        if self.browser and self.running:
            self._starting = None
            return self.browser
        if not self._starting or (self._starting.done() and not self._starting.exception()):
            self._starting, self._admitted = unwatched(self._start(opens_tab)), False
        starting, patience = self._starting, self._patience()
        if not (await asyncio.wait([starting], timeout=patience))[0] and not self._admitted:
            raise LaunchError(
                'Approval is pending: Chrome asks its user "Allow remote debugging?". Have them press Allow, then '
                "call again."
                if patience == _LOCAL_SECONDS
                else "The remote browser has not answered yet. The connection is still pending; call again."
            )
        await asyncio.wait([starting])
        self._starting = None
        if starting.cancelled():
            raise LaunchError("The session was closed while its browser started.")
        return starting.result()

    async def leave(self, user: object) -> None:
        self.users.discard(user)
        if self.users:
            return
        if starting := self._starting:
            self._starting = None
            starting.cancel()
            await asyncio.wait([starting])
        await self._stop()
        if profile := self.profile:
            self.profile = None
            await asyncio.to_thread(profile.release)

    def _patience(self) -> float | None:
        if not self.settings.attach:
            return None
        place = host_and_port(self.settings.attach)
        return _REMOTE_SECONDS if place and not is_loopback(place[0]) else _LOCAL_SECONDS

    async def _start(self, opens_tab: bool) -> Browser:
        await self._stop()
        browser = await (self._attach(self.settings.attach) if self.settings.attach else self._launch(opens_tab))
        try:
            await browser.start()
        except BaseException:
            await browser.connection.close()
            raise
        if self.settings.attach:
            self.headless = "Headless" in browser.user_agent
        if self._endpoint:
            self._policy.addresses.browsers.append(self._endpoint)
        self.browser = browser
        self._on_started()
        return browser

    async def _attach(self, endpoint: str) -> Browser:
        if "/devtools/page/" in endpoint:
            raise LaunchError("That --attach URL is one tab's. Give the browser's port or http address.")
        attached = await attach(endpoint, self.settings.attach_headers, self._policy.wire_log)
        self._endpoint, self._admitted = (attached.host, attached.port), True
        return Browser(attached.connection, lazy=True)

    async def _launch(self, opens_tab: bool) -> Browser:
        settings = self.settings
        options = LaunchOptions(
            find_browser(settings.browser, settings.browser_path),
            headless=settings.headless,
            debug_port=settings.debug_port,
            window=settings.size,
            args=settings.browser_arg,
            proxy=Proxy.parse(settings.proxy) if settings.proxy else None,
            opens_tab=opens_tab,
        )
        try:
            if folder := None if settings.isolated else settings.profile_dir:
                await asyncio.to_thread(require_space, folder)
            self.profile = self.profile or _claim(folder)
            await asyncio.to_thread(self.profile.prepare)
        except OSError as error:
            raise UsageError(f"Cannot use the folder {error.filename}: {error.strerror}. Choose another.") from None
        self._launched = await launch(options, self.profile.path, self._policy.wire_log)
        self._endpoint = ("127.0.0.1", self._launched.port) if self._launched.port else None
        return Browser(self._launched.connection)

    async def _stop(self) -> None:
        launched, browser = self._launched, self.browser
        self._launched = self.browser = None
        if launched and self.profile and self.profile.persistent:
            await launched.process.stop(EXIT_SECONDS)  # Killing it loses the latest cookies.
        elif launched:
            await launched.process.stop()
        if running := launched or browser:
            await running.connection.close()
        if browser and self._endpoint:
            self._policy.addresses.browsers.remove(self._endpoint)


def _claim(folder: Path | None) -> Profile:
    """The folder, or a throwaway if there is none or another server holds it."""
    Profile.sweep(throwaways := Stored.THROWAWAYS.path)
    return (Profile.claim(folder) if folder else None) or Profile.throwaway(throwaways)
