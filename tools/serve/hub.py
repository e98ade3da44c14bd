"""What the routes of one HTTP server share."""

import time
from weakref import WeakKeyDictionary

from ...cdp.text import clip, one_line
from ..engine import Caller, Engine
from .locate import Record

CLIENT_HEADER = "Tabwire-Client"
TOOLS_HEADER = "Tabwire-Tools"
DEFAULT_CLIENT = "default"
_CALLERS_KEPT = 500


class Hub:
    def __init__(self, engine: Engine, record: Record) -> None:
        self.engine = engine
        self.record = record
        self.stopping = False
        self.labels: WeakKeyDictionary[Caller, str] = WeakKeyDictionary()
        self._callers: dict[tuple[str, str | None], Caller] = {}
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

    @property
    def callers(self) -> list[Caller]:
        """The one that called last comes first."""
        return list(reversed(self._callers.values()))

    def count_request(self, change: int) -> None:
        self._requests += change
        self._last_request = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return 0 if self._requests else time.monotonic() - self._last_request
