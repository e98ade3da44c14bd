"""Console messages and exceptions, from Chrome's remote objects."""

from collections.abc import Callable

from ...page.console import Console
from ...protocol.codec import Json
from ...protocol.connection import CDPSession

_MAX_VALUE = 20_000
_LEVEL_OF = {"debug": "debug", "verbose": "debug", "warning": "warning", "error": "error", "assert": "error"}


def listen_to_console(session: CDPSession, console: Console) -> None:
    def add(kind: str, text: str, place: Json) -> None:
        console.add(_LEVEL_OF.get(kind, "info"), text, place.get("url", ""), place.get("lineNumber", -1) + 1)

    def called(event: Json) -> None:
        frames = event.get("stackTrace", {}).get("callFrames") or [{}]
        add(event["type"], _format(event["args"], console.hide), frames[0])
        if any("objectId" in arg for arg in event["args"]):
            # Chrome would keep every logged object alive for us.
            session.send_always("Runtime.releaseObjectGroup", {"objectGroup": "console"})

    def thrown(event: Json) -> None:
        details = event["exceptionDetails"]
        add("error", "Uncaught " + describe_exception(details), details)

    def logged(event: Json) -> None:
        entry = event["entry"]
        # Workers report through their own sessions, and the page never asked for its icon.
        if entry.get("source") != "worker" and not entry.get("url", "").endswith("/favicon.ico"):
            add(entry["level"], entry["text"], entry)

    session.on("Runtime.consoleAPICalled", called)
    session.on("Runtime.exceptionThrown", thrown)
    session.on("Log.entryAdded", logged)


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
