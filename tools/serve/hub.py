"""What the routes of one HTTP server share."""

import time
from weakref import WeakKeyDictionary

from ...cdp.text import clip, one_line
from ...cdp.timing import Signal
from ..runtime.engine import Caller, Engine
from .locate import Record

CLIENT_HEADER = "Tabwire-Client"
TOOLS_HEADER = "Tabwire-Tools"
ORDER_HEADER = "Tabwire-Order"  # A name for one connected client, and the number of its call from 1.
DEFAULT_CLIENT = "default"
_CALLERS_KEPT = 500
_OVERTAKEN_SECONDS = 2  # A call that has not arrived by then was cancelled on its way.


class Hub:
    def __init__(self, engine: Engine, record: Record) -> None:
        self.engine = engine
        self.record = record
        self.stopping = False
        self.labels: WeakKeyDictionary[Caller, str] = WeakKeyDictionary()
        self._callers: dict[tuple[str, str | None], Caller] = {}
        self._arrived: dict[str, int] = {}
        self._arrival = Signal()
        self._requests = 0
        self._last_request = time.monotonic()

    def caller(self, name: str | None, mcp_tools: str | None = None, label: str | None = None) -> Caller:
        """Each name has its own current tab. An MCP client has only its tool set; any other has everything."""
        key = (name or DEFAULT_CLIENT, mcp_tools)
        if not (caller := self._callers.pop(key, None)):
            caller = Caller(self.engine, mcp_tools or "all", may_reveal=None if mcp_tools else True)
            self.labels[caller] = clip(one_line(label or key[0]), 40)
        self._callers[key] = caller
        if len(self._callers) > _CALLERS_KEPT:
            del self._callers[next(iter(self._callers))]
        return caller

    async def admit(self, order: str) -> None:
        """Calls that a client sends together go over separate connections, and may overtake each other."""
        sender, _, number = order.partition(" ")
        if not number.isdecimal() or len(order) > 60:
            return
        await self._arrival.until(lambda: self._arrived.get(sender, 0) >= int(number) - 1, _OVERTAKEN_SECONDS)
        self._arrived[sender] = max(int(number), self._arrived.pop(sender, 0))
        if len(self._arrived) > _CALLERS_KEPT:
            del self._arrived[next(iter(self._arrived))]
        self._arrival.wake()

    @property
    def callers(self) -> list[Caller]:
        """The one that called last comes first."""
        return list(reversed(self._callers.values()))

    def count_request(self, change: int) -> None:
        self._requests += change
        self._last_request = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        is_downloading = any(session.downloads.running for session in self.engine.sessions)
        return 0 if self._requests or is_downloading else time.monotonic() - self._last_request
