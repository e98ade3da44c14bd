"""Console messages and uncaught errors of a tab's frames and workers."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..text import clip, one_line

KEPT = 1000
LEVELS = ("debug", "info", "warning", "error")


@dataclass(frozen=True, slots=True)
class ConsoleMessage:
    """Its `level` is debug, info, warning or error, and its `source` a URL with a line."""

    number: int
    level: str
    text: str
    source: str

    def __str__(self) -> str:
        return f"[{self.level}] {self.text}" + (f" ({self.source})" if self.source else "")


class Console:
    def __init__(self) -> None:
        self.messages: deque[ConsoleMessage] = deque(maxlen=KEPT)
        self.hide: Callable[[str], str] = str  # For each value, before a format takes it apart.
        self.total = 0
        self.dropped = 0
        self._new_errors = 0

    def add(self, level: str, text: str, url: str, line: int) -> None:
        """Lines count from 1, and 0 is none."""
        source = clip(one_line(url[:200]), 120)
        if source and line:
            source += f":{line}"
        self.total += 1
        self.dropped += len(self.messages) == KEPT
        self._new_errors += level == "error"
        self.messages.append(ConsoleMessage(self.total, level, clip(one_line(text[:4000]), 2000), source))

    def since(self, total: int) -> list[ConsoleMessage]:
        return [message for message in self.messages if message.number > total]

    def take_error_count(self) -> int:
        errors, self._new_errors = self._new_errors, 0
        return errors

    def clear(self) -> None:
        self.messages.clear()
        self.dropped = 0
