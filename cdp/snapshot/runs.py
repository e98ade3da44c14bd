"""Long runs of lines that say next to nothing: the squares of a heat map, an editor's gutter, empty dialogs."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from .items import Item, Kind

_SHORTEST = {Kind.GROUP: 4, Kind.TEXT: 8, Kind.IMAGE: 8, Kind.CONTROL: 24}  # The board of a game needs its refs.
_WORD = re.compile(r"[^\W\d_]+")
_LINES_A_WORD = 4  # The buttons of a toolbar each have a word of their own. The days of a year share a few.


class Run(NamedTuple):
    """Siblings that one line stands for. `same`: all of a landmark's content is as the page before had it."""

    items: list[Item]
    reason: Literal["alike", "same", "partly same", "listed"]


def runs_among(siblings: list[Item]) -> Iterator[Run]:
    for likeness, group in groupby(siblings, _likeness):
        if likeness and len(run := list(group)) >= _SHORTEST[run[0].kind] and _is_monotonous(run):
            yield Run(run, "alike")


def _likeness(item: Item) -> tuple[object, ...] | None:
    """None for an item that draws words, or takes input."""
    if item.kind is Kind.TEXT:
        return ("number",) if item.text.isdecimal() and len(item.text) < 9 else None
    if item.kind not in _SHORTEST or item.children or item.text not in ("", item.node.text):
        return None
    if item.text and any(child.text.strip() for child in item.node.children):
        return None
    return item.role, item.node.tag, item.node.details.states, item.node.details.value


def _is_monotonous(run: list[Item]) -> bool:
    if run[0].kind is Kind.TEXT:
        return all(int(b.text) - int(a.text) == 1 for a, b in pairwise(run))
    labels = {item.label for item in run}
    words = {word for label in labels for word in _WORD.findall(label)}
    return run[0].kind is Kind.GROUP or len(labels) == 1 or len(words) * _LINES_A_WORD <= len(run)
