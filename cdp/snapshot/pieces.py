"""Joining the pieces of a text as they are drawn."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from ..injected.constants import PREFORMATTED, STRUCK, TEXT
from ..injected.records import Node
from ..text import one_line, printable, without_refs

SPACE = Node(0, TEXT, 0, " ")
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff]")
_NUMBER = re.compile(r"(?<!\S)[^\s\d]*+\d\S*")
_HIDDEN_CHARACTERS = 3
_WHITE_SPACE = re.compile(r"\s+")


def without_glyphs(text: str) -> str:
    return text if text.isascii() else _ICON_GLYPHS.sub("", text)


def clean_name(name: str) -> str:
    return one_line(without_glyphs(name))


def as_drawn(name: str, drawn: str) -> str:
    """Chrome's name runs a price into its cents, drops a hidden sign and does not say what is struck out."""
    if name == drawn or not (STRUCK in drawn or _NUMBER.search(drawn)):
        return name
    drawn = clean_name(drawn).replace(STRUCK * 2, "")
    given, seen = ("".join(each.replace(STRUCK, "").casefold().split()) for each in (name, drawn))
    characters = iter(seen)
    is_same_text = given and len(seen) - len(given) <= _HIDDEN_CHARACTERS and all(each in characters for each in given)
    differs = STRUCK in drawn or _NUMBER.findall(name.casefold()) != _NUMBER.findall(drawn.casefold())
    return drawn if is_same_text and differs else name


def joined(pieces: Sequence[Node], line_break: str = r"\n") -> str:
    """The indentation and the line breaks of preformatted text stay."""
    if not any(piece.flags & PREFORMATTED for piece in pieces):
        return clean_name("".join([piece.text for piece in pieces]).replace(STRUCK * 2, ""))
    text = ""
    for piece in pieces:
        own = piece.text
        if own.startswith(STRUCK) and text.endswith(STRUCK):
            text, own = text.removesuffix(STRUCK), own.removeprefix(STRUCK)
        if piece.flags & PREFORMATTED:
            text += own.replace("\xa0", " ")
        else:
            collapsed = _WHITE_SPACE.sub(" ", own)
            text += collapsed if text[-1:].strip() else collapsed.lstrip()
    lines = printable(without_glyphs(text)).rstrip().splitlines()
    return without_refs(line_break.join(dropwhile(lambda line: not line, map(str.rstrip, lines))))
