"""A server's sessions by name, and which browser each one gets."""

import asyncio
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...cdp.browser.downloads import Cancelled
from ...cdp.errors import UsageError
from ...cdp.network.addresses import host_and_port
from ...cdp.snapshot.refs import Refs
from ...cdp.text import quote
from ..config.folders import Stored
from ..config.settings import Settings
from ..policy.file_access import profile_folder
from ..policy.policy import Policy
from ..results import DEFAULT_SESSION
from .hosts import Host
from .session import BrowserSession, Shared


class Sessions:
    def __init__(self, settings: Settings, policy: Policy, refs: Refs) -> None:
        self.shared = Shared(policy, refs)
        self._settings = settings
        self._all: dict[str, BrowserSession] = {}
        self.create(DEFAULT_SESSION)

    def __iter__(self) -> Iterator[BrowserSession]:
        return iter(list(self._all.values()))

    @property
    def default(self) -> BrowserSession:
        return self._all[DEFAULT_SESSION]

    def get(self, name: str) -> BrowserSession | None:
        return self._all.get(name.lower())

    def named(self, name: str) -> BrowserSession:
        if not (found := self.get(name)):
            raise UsageError(
                f"No session {quote(name, 60)} is open. Use action=start, or one of: {', '.join(self._all)}"
            )
        return found

    def stored(self) -> list[str]:
        """The names that have a profile and are not open."""
        folders = Stored.PROFILES.path.glob("*/")
        return sorted(folder.name for folder in folders if folder.name not in self._all)

    def create(self, name: str, download_dir: Path | None = None, **changes: Any) -> BrowserSession:
        """A session that has not started yet. `changes` are to the server's settings."""
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name := name.lower()):
            raise UsageError("A session's name has up to 40 letters, digits, dashes and underscores.")
        named = {"profile_dir": None, "isolated": bool(self._settings.isolated or self._settings.attach)}
        settings = self._settings.model_copy(update=changes if name == DEFAULT_SESSION else named | changes)
        if settings.attach:
            if changes.get("isolated") is False or changes.keys() & {"profile_dir", "headless"}:
                raise UsageError(
                    "With --attach, the browser decides on its profile and windows, and further sessions are "
                    "throwaway. Leave out persistent, profile_dir and headless; save_state keeps a login."
                )
            ephemeral = bool(settings.isolated or settings.proxy)  # Only a new context can have its own proxy.
        else:
            ephemeral = settings.isolated and name != DEFAULT_SESSION
            chosen = settings.profile_dir and profile_folder(settings.profile_dir)
            settings.profile_dir = None if settings.isolated else chosen or Stored.PROFILES.path / name
        folder = download_dir or self.shared.policy.files.output / "downloads" / name
        session = BrowserSession(
            name, settings, self.shared, self._host(name, settings, ephemeral), folder, ephemeral=ephemeral
        )
        self._all[name] = session
        return session

    async def close(self, session: BrowserSession) -> list[Cancelled]:
        """The default session is always there, and starts again when it is next used."""
        if self._all.get(session.name) is session:
            del self._all[session.name]
            if session.name == DEFAULT_SESSION:
                self.create(DEFAULT_SESSION)
        return await session.close()

    async def close_all(self) -> list[Cancelled]:
        """Gives the downloads that this cancels."""
        return [each for own in await asyncio.gather(*(session.close() for session in self)) for each in own]

    def _host(self, name: str, settings: Settings, ephemeral: bool) -> Host:
        others = [each for each in self if each.name != name]
        hosts = [each.host for each in others]
        if settings.attach:
            # Behind a URL may be a whole farm. A user's browser would ask for consent to each connection.
            fitting = [] if host_and_port(settings.attach) else hosts
        elif ephemeral:
            # Never a named session's browser, which must be free to end and give up its profile.
            spare = [each.host for each in others if each.ephemeral or each.name == DEFAULT_SESSION]
            settings = settings.model_copy(update={"proxy": self._settings.proxy})
            wanted = settings.headless, settings.proxy
            fitting = [host for host in spare if host.users and (host.headless, host.settings.proxy) == wanted]
        else:
            folder = settings.profile_dir
            if users := [
                each.name for each in others if each.running and folder and each.settings.profile_dir == folder
            ]:
                raise UsageError(f"The session {users[0]} is using that profile. Select it, or close it first.")
            # Guests keep the browser of a closed default session running.
            fitting = [host for host in hosts if folder and host.users and host.settings == settings]
        return fitting[0] if fitting else Host(settings, self.shared.policy, self._refresh_guards)

    def _refresh_guards(self) -> None:
        for session in self:
            session.traffic.refresh()
