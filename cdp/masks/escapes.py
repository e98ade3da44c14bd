"""A text with its escapes undone, and the way back to where each character stood.

A value is looked for as it was before anyone escaped it, so no mask has to know a spelling, and nothing but the
value itself is rewritten.
"""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

_DEPTH = 4  # A URL in a URL, in JSON, in a string of JSON.
_ESCAPE = re.compile(
    r"%[cdCD]\w%\w\w|%[eE]\w(?:%\w\w){2}|%[fF]\w(?:%\w\w){3}|%\w\w"
    r"|\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\[nrtbf_\W]|&#?\w{1,30};",
    re.ASCII,
)


class Span(NamedTuple):
    """A value to hide."""

    start: int
    end: int
    shown_as: str
    quote_at: int | None = None  # Of a JSON number, whose mask needs quotes: where the text has one.


@dataclass(frozen=True)
class Layer:
    text: str
    outer: Layer | None = None
    ends: tuple[int, ...] = ()  # Of each character that was an escape.
    shifts: tuple[int, ...] = ()  # How much longer the outer text is up to there.

    def origin(self, offset: int) -> int:
        """The offset in the outermost text."""
        if not self.outer:
            return offset
        passed = bisect_right(self.ends, offset)
        return self.outer.origin(offset + (self.shifts[passed - 1] if passed else 0))


def layers(text: str) -> Iterator[Layer]:
    """The text as it is, then with one more level of percent, backslash and HTML escapes undone each time."""
    yield (layer := Layer(text))
    for _ in range(_DEPTH):
        pieces: list[str] = []
        ends, shifts, at, shift = [], [], 0, 0
        for escape in _ESCAPE.finditer(layer.text):
            if (plain := _undone(escape[0])) != escape[0]:
                pieces += layer.text[at : escape.start()], plain
                at, shift = escape.end(), shift + len(escape[0]) - len(plain)
                ends.append(at - shift)
                shifts.append(shift)
        if not pieces:
            return
        yield (layer := Layer("".join([*pieces, layer.text[at:]]), layer, tuple(ends), tuple(shifts)))


def _undone(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    with suppress(ValueError):
        if escape[0] == "\\":
            return str(json.loads(f'"{escape}"')) if escape[1] in "unrtbf" else escape[1]
        # A single byte is from a form on a page that is not UTF-8.
        return unquote(escape, "cp1252" if len(escape) == 3 else "utf-8", "strict")
    return escape
