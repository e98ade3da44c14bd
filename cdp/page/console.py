"""Console messages and uncaught errors of a tab's frames and workers."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import clip, one_line

KEPT = 1000
_MAX_VALUE = 20_000
LEVELS = ("debug", "info", "warning", "error")
_LEVEL_OF = {"debug": "debug", "verbose": "debug", "warning": "warning", "error": "error", "assert": "error"}


@dataclass(frozen=True, slots=True)
class ConsoleMessage:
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

    def listen(self, session: CDPSession) -> None:
        session.on("Runtime.consoleAPICalled", lambda event: self._called(session, event))
        session.on("Runtime.exceptionThrown", self._thrown)
        session.on("Log.entryAdded", self._logged)

    def since(self, total: int) -> list[ConsoleMessage]:
        return [message for message in self.messages if message.number > total]

    def take_error_count(self) -> int:
        errors, self._new_errors = self._new_errors, 0
        return errors

    def clear(self) -> None:
        self.messages.clear()
        self.dropped = 0

    def _called(self, session: CDPSession, event: Json) -> None:
        frames = event.get("stackTrace", {}).get("callFrames") or [{}]
        self._add(event["type"], _format(event["args"], self.hide), frames[0])
        if any("objectId" in arg for arg in event["args"]):
            # Chrome would keep every logged object alive for us.
            session.post("Runtime.releaseObjectGroup", {"objectGroup": "console"})

    def _thrown(self, event: Json) -> None:
        details = event["exceptionDetails"]
        self._add("error", "Uncaught " + describe_exception(details), details)

    def _logged(self, event: Json) -> None:
        entry = event["entry"]
        # Workers report through their own sessions, and the page never asked for its icon.
        if entry.get("source") != "worker" and not entry.get("url", "").endswith("/favicon.ico"):
            self._add(entry["level"], entry["text"], entry)

    def _add(self, kind: str, text: str, place: Json) -> None:
        level = _LEVEL_OF.get(kind, "info")
        source = clip(one_line(place.get("url", "")[:200]), 120)
        if source and "lineNumber" in place:
            source += f":{place['lineNumber'] + 1}"
        self.total += 1
        self.dropped += len(self.messages) == KEPT
        self._new_errors += level == "error"
        self.messages.append(ConsoleMessage(self.total, level, clip(one_line(text[:4000]), 2000), source))


def describe_exception(details: Json) -> str:
    """`details` is a Runtime.ExceptionDetails. Leaves out the stack."""
    thrown = _show(details["exception"]) if "exception" in details else details["text"]
    return str(thrown).split("\n    at ")[0]


def _format(args: list[Json], hide: Callable[[str], str]) -> str:
    """Join the arguments as the console does, filling %s and its relatives."""
    words = [hide(_show(arg)[:_MAX_VALUE]) for arg in args]
    if len(args) > 1 and args[0]["type"] == "string":
        first, *pieces = words.pop(0).split("%")
        for piece in pieces:
            if words and piece[:1] in ("s", "d", "i", "f", "o", "O", "c"):
                word = words.pop(0)
                first += ("" if piece[0] == "c" else word) + piece[1:]
            else:
                first += "%" + piece
        words.insert(0, first)
    return " ".join(words)


def _show(value: Json) -> str:
    """`value` is a Runtime.RemoteObject."""
    if (preview := value.get("preview")) and value.get("subtype") in (None, "array"):
        is_array = value.get("subtype") == "array"
        parts = [("" if is_array else f"{p['name']}: ") + p.get("value", "") for p in preview["properties"]]
        inside = ", ".join(parts + ["…"] * preview["overflow"])
        return f"[{inside}]" if is_array else f"{{{inside}}}"
    if value["type"] == "boolean":
        return str(value["value"]).lower()
    if value["type"] == "string":
        return str(value["value"])
    return str(value.get("description") or value.get("subtype") or value["type"])
