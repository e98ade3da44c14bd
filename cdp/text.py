"""Page text made safe and short for a reply."""

import json
import re
import unicodedata
from typing import Any

lazy import re2

from .errors import UsageError

# Control characters could drive a terminal, and direction overrides could disguise a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
# What a search overlooks, besides how accents are composed: typography, and hints for line breaks and direction.
AS_TYPED = {
    **dict.fromkeys("\u2018\u2019\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\xa0\u202f", " "),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060", ""),
}
_AS_TYPED = str.maketrans(AS_TYPED)


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def escaped(literal: str) -> str:
    """JSON or JavaScript in which each character that does not show is written as its escape."""
    if literal.isprintable():
        return literal
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in literal)


def one_line(text: str) -> str:
    """Text that stays on its line and cannot pass for one of our refs."""
    return without_refs(" ".join(printable(text).split()))


def without_refs(text: str) -> str:
    return text.replace("[ref=", "[ref =")


def as_typed(text: str) -> str:
    """The form in which every tool compares texts: as a keyboard gives them."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_AS_TYPED))


def folded(text: str) -> str:
    """The same where case does not matter."""
    return as_typed(text.lower())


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


def _as_typed_regex(source: str) -> str:
    """A typographic hyphen must not become the sign for a range."""
    return as_typed(re.sub(r"\\?[\u2010\u2011\u2212]", r"\\-", source))


class Pattern:
    """A user's regular expression. RE2 matches in linear time, so none can hang the server."""

    def __init__(self, source: str, ignore_case: bool = False) -> None:
        options = re2.Options()
        options.case_sensitive = not ignore_case
        options.log_errors = False
        try:
            self._compiled: Any = re2.compile(f"(?m){_as_typed_regex(source)}".encode(), options)
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").replace("(?m)", "")
            raise UsageError(
                f"Bad regex {quote(source)}: {clip(reason, 200)}. Escape special characters with a backslash; "
                "lookaround and backreferences are not supported."
            ) from None

    def find(self, text: str) -> int | None:
        """About where the first match starts, in the text as it is or as it would be typed."""
        start = self._find(text)
        return start if start is not None or text.isascii() else self._find(as_typed(text))

    def _find(self, text: str) -> int | None:
        data = text.encode()
        match = self._compiled.search(data)
        return len(data[: match.start()].decode(errors="ignore")) if match else None

    def matches(self, text: str) -> bool:
        return self.find(text) is not None
