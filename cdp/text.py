"""Page text made safe and short for a reply."""

import re
from typing import Any

lazy import re2

from .errors import UsageError

# Control characters could drive a terminal, and direction overrides could disguise a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    """Text that stays on its line and cannot pass for one of our refs."""
    return " ".join(printable(text).split()).replace("[ref=", "[ref =")


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quote(text: str, limit: int = 200) -> str:
    return _quoted(one_line(text), limit)


def _quoted(line: str, limit: int) -> str:
    return '"' + clip(line, limit).replace('"', r"\"") + '"'


def quote_value(text: str, limit: int = 200) -> str:
    """Like `quote`, but line breaks and indentation show."""
    lines = text[: limit + 1].split("\n")
    shown = r"\n".join(" " * (len(line) - len(line.lstrip(" "))) + one_line(line) for line in lines)
    return _quoted(shown, limit)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


class Pattern:
    """A user's regular expression. RE2 matches in linear time, so none can hang the server."""

    def __init__(self, source: str, ignore_case: bool = False) -> None:
        options = re2.Options()
        options.case_sensitive = not ignore_case
        options.log_errors = False
        try:
            self._compiled: Any = re2.compile(f"(?m){source}".encode(), options)
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "")
            raise UsageError(
                f"Bad regex {quote(source)}: {clip(reason, 200)}. Escape special characters with a backslash; "
                "lookaround and backreferences are not supported."
            ) from None

    def find(self, text: str) -> int | None:
        """Where the first match starts."""
        data = text.encode()
        match = self._compiled.search(data)
        return len(data[: match.start()].decode(errors="ignore")) if match else None

    def matches(self, text: str) -> bool:
        return self.find(text) is not None
