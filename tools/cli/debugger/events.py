"""Watching events by pattern."""

import asyncio
import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from ....cdp.errors import ProtocolError, UsageError
from ....cdp.protocol.codec import Json, decode
from ....cdp.protocol.connection import CDPSession
from .targets import Place, Targets
lazy from ....cdp.protocol.names import Command

_USUAL = ("Page", "Network", "Runtime", "Log")
_AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
# These need no `enable`, but Fetch's would hold every request until somebody answered it.
_NOT_ENABLED = ("Fetch", "Browser", "Target")


class Event(NamedTuple):
    seconds: float  # Since watching began.
    gap: float  # Since the event before.
    target_id: str
    session_id: str
    method: str
    params: Json


class Watcher:
    """Reads the wire itself, so it also sees events that this version has never heard of."""

    def __init__(self, targets: Targets, show: Callable[[Event], None], patterns: Sequence[str] = ()) -> None:
        self.patterns = list(patterns)
        self._targets = targets
        self._show = show
        self._domains: list[str] = []
        self._followed: dict[str, CDPSession] = {}
        self._start = self._last = time.monotonic()
        targets.root.connection.taps.append(self._heard)

    async def watch(self, place: Place, patterns: Sequence[str]) -> None:
        """Enable the domains that the patterns name, here and in all frames and workers below, present and future."""
        self.patterns = [each if "." in each or "*" in each else f"{each}.*" for each in patterns or ["*"]]
        named = [each.partition(".")[0] for each in self.patterns]
        self._domains = list(dict.fromkeys(each for name in named for each in ([name] if name.isalnum() else _USUAL)))
        if "Target" in named:
            self._targets.root.send_always("Target.setDiscoverTargets", {"discover": True})
        for session in self._followed.values():
            self._enable(session)
        answers = await asyncio.gather(*self._follow(place.session, place.target_id), return_exceptions=True)
        for answer in answers:
            if isinstance(answer, ProtocolError) and any(f"'{name}.enable' wasn't" in answer.reason for name in named):
                raise UsageError(f"{answer}. Check the domain's spelling, and that this kind of target has it.")

    def _follow(self, session: CDPSession, target_id: str) -> list[asyncio.Future[Json]]:
        if self._followed.get(target_id) is not session:
            self._followed = {key: each for key, each in self._followed.items() if not each.closed}
            self._followed[target_id] = session
            session.on("Target.attachedToTarget", self._attached)
        return [*self._enable(session), session.send_always("Target.setAutoAttach", _AUTO_ATTACH)]

    def _enable(self, session: CDPSession) -> list[asyncio.Future[Json]]:
        if not session.id:
            return []
        sent = [
            session.send_always(cast("Command", f"{domain}.enable"))
            for domain in self._domains
            if domain not in _NOT_ENABLED
        ]
        if "Page" in self._domains:
            session.send_always("Page.setLifecycleEventsEnabled", {"enabled": True})
        return sent

    def _attached(self, event: Json) -> None:
        info, session = event["targetInfo"], self._targets.root.connection.sessions[event["sessionId"]]
        if not (known := self._followed.get(info["targetId"])) or known.closed:
            self._follow(self._targets.adopt(info, session.id), info["targetId"])
        session.send_always("Runtime.runIfWaitingForDebugger")

    def _heard(self, direction: str, data: bytes) -> None:
        if direction == "send" or not self.patterns or data.startswith(b'{"id"'):
            return
        message = decode(data, dict)
        method, session_id = message.get("method", ""), message.get("sessionId", "")
        # Our own attaching is noise, unless it is what was asked for.
        is_noise = method in ("Target.attachedToTarget", "Target.detachedFromTarget") and "Target" not in self._domains
        if method and not is_noise and any(fnmatchcase(method, each) for each in self.patterns):
            now, before = time.monotonic(), self._last
            self._last, target_id = now, self._targets.target_of(session_id)
            self._show(Event(now - self._start, now - before, target_id, session_id, method, message.get("params", {})))
