"""Searching the whole page model, and showing each hit with its row or card."""

from collections.abc import Iterator
from dataclasses import replace

from ..snapshot.items import ACTIONABLE, Item, Kind
from ..text import Pattern

Beside = tuple[Item | None, Item | None]
_AROUND = 150  # Characters shown on each side of a hit in a long text.
_CONTROLS = 6


def hits(items: list[Item], pattern: Pattern) -> Iterator[tuple[Item, Beside]]:
    """Each line that matches, with the lines beside it. A row or card is one line."""
    for at, item in enumerate(items):
        if item.kind is Kind.ITEM:
            words = [word for leaf in item.parts for word in _words(leaf)]
            # A pattern may span the cells, as they are shown or as they read, or be anchored to one.
            if pattern.matches("\n".join([" | ".join(words), " ".join(words), *words])):
                yield item, (None, None)
            continue
        if any(map(pattern.matches, _words(item))):
            yield item, (items[at - 1] if at else None, items[at + 1] if at + 1 < len(items) else None)
        if item.children:
            yield from hits(item.children, pattern)


def _words(item: Item) -> list[str]:
    details = item.node.details
    label = item.node.text if item.kind is not Kind.TEXT and item.node.text != item.text else ""
    return [word for word in (item.label, label, item.columns, details.value, *details.options) if word]


def hit_lines(item: Item, beside: Beside, pattern: Pattern) -> list[tuple[int, Item]]:
    if item.kind is Kind.ITEM:
        controls = [leaf for leaf in item.parts if leaf.kind in ACTIONABLE]
        matching = [leaf for leaf in controls if any(map(pattern.matches, _words(leaf)))]
        shown = controls if len(controls) <= _CONTROLS else matching[:_CONTROLS]
        return [(0, _excerpt(item, pattern)), *((1, leaf) for leaf in shown)]
    before, after = (each.text if each and each.kind is Kind.TEXT else "" for each in beside)
    if item.role == "link" and len(before) + len(after) > _AROUND // 2:  # It is part of a sentence.
        sentence = f"…{before[-_AROUND // 2 :]} {item.text} {after[: _AROUND // 2]}…"
        return [(0, item), (1, replace(item, kind=Kind.TEXT, text=sentence))]
    # A short label or price says little without the control next to it.
    is_short = item.kind is Kind.TEXT and len(item.text) < 80
    neighbours = [each for each in beside if is_short and each and each.kind in ACTIONABLE]
    return [(0, _excerpt(item, pattern)), *((1, each) for each in neighbours)]


def _excerpt(item: Item, pattern: Pattern) -> Item:
    text = item.text
    if item.kind not in (Kind.TEXT, Kind.ITEM) or len(text) <= 3 * _AROUND:
        return item
    start = max(0, (pattern.find(text) or 0) - _AROUND)
    end = start + 3 * _AROUND
    return replace(item, text=("…" if start else "") + text[start:end] + ("…" if end < len(text) else ""))
