"""Where something now is, in the terms that a person would use: its container, and a neighbour. No I/O."""

from itertools import islice, pairwise

from msgspec import Struct

from ..injected.constants import GAP, TEXT
from ..injected.records import Node
from ..text import clip
from .moves import Move, Path, is_like
from .nodes import descend
from .pieces import clean_name
from .roles import TABLES, role_of
from .tables import SORTED, sort_of

_TEXT_LENGTH = 40
_NODES_READ = 60
_LEVELS = 3  # How far from its container a caption may be.


class Moved(Struct, frozen=True):
    """Each is named by the start of its text. A neighbour is None if there is none, or it was not read."""

    text: str
    container: str | None  # Its label or caption.
    position: tuple[int, int] | None  # Of a container that has neither: which one it is, of how many.
    after: str | None
    before: str | None


class SortedBy(Struct, frozen=True):
    """A column's `aria-sort`, or None if it has lost that."""

    column: str
    direction: str | None


class Reordered(Struct, frozen=True):
    """A table or list, as the outline's lines for it in its new order."""

    container: str | None
    lines: list[str]


def moved(move: Move) -> Moved:
    path = move.new
    lane = path[move.shared - 1 :]  # From the nearest ancestor that has held it all along.
    is_elsewhere = len(lane) > 2
    name = _caption(lane) if is_elsewhere else caption_of(path[:-1], path[-1])
    position = _position(lane[0], lane[1]) if is_elsewhere and not name else None
    # What came to a part of the page that was never read hangs from the top, among strangers.
    sides = _siblings(path[-2], path[-1]) if len(path) > 2 else ([], [])
    after, before = (next((_text(each) for each in side if each.tag in (path[-1].tag, GAP)), "") for side in sides)
    return Moved(_text(path[-1]), name, position, after or None, before or None)


def sorted_by(headers: list[Node]) -> list[SortedBy]:
    """A column that has given way to another is not worth a mention."""
    told = [each for each in headers if sort_of(each)] or headers
    return [SortedBy(_text(each), sort_of(each).removeprefix(SORTED) or None) for each in told]


def listing_of(path: Path) -> Path:
    """What to show of a container: rows come with their table's header."""
    tables = [at for at, each in enumerate(path) if role_of(each) in TABLES]
    has_rows = any(role_of(each) == "row" for each in path[-1].children)
    return path[: tables[-1] + 1] if tables and has_rows else path


def caption_of(path: Path, child: Node | None = None) -> str | None:
    """Of the container at the end of a path, in which a `child` may stand under a heading."""
    if path[-1].text:
        return _text(path[-1])
    return _caption((*path[-_LEVELS:], *filter(None, [child])), plain_text=False)


def _caption(path: Path, plain_text: bool = True) -> str | None:
    """The nearest label or heading above the end of a path. Below its top, any `plain_text` before it will do."""
    fallback = None
    for parent, child in reversed([*pairwise(path)]):
        is_top = parent is path[0]
        if parent.text and not is_top:
            return _text(parent)
        earlier = _siblings(parent, child)[0]
        # The lanes or cards before it have headings of their own.
        others = [each for each in earlier if not is_like(each, child)]
        if is_top:
            others = [each for each in earlier[:1] if role_of(each) == "heading"]
        if heading := next(filter(None, map(_heading, others[:_LEVELS])), None):
            return _text(heading)
        if plain_text:
            fallback = fallback or next(filter(None, map(_text, reversed(others))), None)
    return fallback


def _heading(node: Node) -> Node | None:
    return next((each for each in islice(descend([node]), _NODES_READ) if role_of(each) == "heading"), None)


def _siblings(parent: Node, child: Node) -> tuple[list[Node], list[Node]]:
    """Those before it and those after it, the nearest first."""
    siblings = [each for each in parent.children if each.tag != TEXT or each.text.strip()]
    at = next(at for at, each in enumerate(siblings) if each is child)
    return siblings[:at][::-1], siblings[at + 1 :]


def _position(parent: Node, child: Node) -> tuple[int, int]:
    earlier, later = (sum(each.tag == child.tag for each in nodes) for nodes in _siblings(parent, child))
    return earlier + 1, earlier + 1 + later


def _text(node: Node) -> str:
    texts = (each.text for each in islice(descend([node]), _NODES_READ) if each.tag == TEXT or not each.children)
    return clip(clean_name(node.text or " ".join(texts)), _TEXT_LENGTH)
