"""Searching the whole page model, and showing each hit with its row or card."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from msgspec import structs

from ..injected.constants import STRUCK
from ..snapshot.items import ACTIONABLE, Item, Kind
from ..snapshot.pieces import joined
from ..text import Pattern

Beside = tuple[Item | None, Item | None]
_AROUND = 150  # Characters shown on each side of a hit in a long text.
_CONTROLS = 6
_OPTIONS = 12


def hits(items: list[Item], pattern: Pattern) -> Iterator[tuple[Item, Beside]]:
    """Each line that matches, with the lines beside it. A row or card is one line. A PDF's has its page."""
    spanning = {sentence.children[0]: sentence for sentence in _sentences(items) if _spans(sentence, pattern)}
    for at, item in enumerate(items):
        if item.role == "page":
            yield from ((hit, (item, None)) for hit, _ in hits(item.children, pattern))
            continue
        if item in spanning:
            yield spanning[item], (None, None)
        if item.kind is Kind.ITEM:
            words = [word for leaf in item.parts for word in _words(leaf)]
            sentences = [sentence.text for sentence in _sentences(item.parts)]
            # A pattern may span the cells, as they are shown or as they read, or be anchored to one.
            if pattern.matches(
                "\n".join(
                    [" | ".join(words), " ".join(words), _plain(item.text.replace(" | ", " ")), *words, *sentences]
                )
            ):
                yield item, (None, None)
            continue
        if _matches(item, pattern):
            yield item, (items[at - 1] if at else None, items[at + 1] if at + 1 < len(items) else None)
        if item.children:
            yield from hits(item.children, pattern)


def _sentences(items: Sequence[Item]) -> Iterator[Item]:
    """Each text that links or other controls cut into several lines, with those lines as its children."""
    for _, run in groupby(items, lambda item: id(item.sentence)):
        if len(parts := list(run)) > 1 and parts[0].sentence:
            first = parts[0]
            yield Item(Kind.TEXT, first.document, first.node, "text", joined(first.sentence), parts)


def _spans(sentence: Item, pattern: Pattern) -> bool:
    """Whether it matches only as a whole."""
    return _matches(sentence, pattern) and not any(_matches(part, pattern) for part in sentence.children)


def _matches(item: Item, pattern: Pattern) -> bool:
    return any(map(pattern.matches, _words(item)))


def _words(item: Item) -> list[str]:
    details = item.node.details
    label = item.node.text if item.kind is not Kind.TEXT and item.node.text != item.text else ""
    words = (item.label, _plain(item.text), label, item.columns, details.value, *details.options)
    return [word for word in words if word]


def _plain(text: str) -> str:
    """Without the marks of struck text, line breaks and indentation. Empty if it has none."""
    is_marked = STRUCK in text or r"\n" in text or "  " in text or "\t" in text
    return " ".join(text.replace(STRUCK, "").replace(r"\n", " ").split()) if is_marked else ""


def hit_lines(item: Item, beside: Beside, pattern: Pattern) -> list[tuple[int, Item]]:
    if (page := beside[0]) and page.role == "page":
        return [(0, page), (1, _excerpt(item, pattern))]
    if item.kind is Kind.ITEM:
        controls = [leaf for leaf in item.parts if leaf.kind in ACTIONABLE]
        matching = [leaf for leaf in controls if _matches(leaf, pattern)]
        shown = controls if len(controls) <= _CONTROLS else matching[:_CONTROLS]
        return [(0, _excerpt(item, pattern)), *((1, _excerpt(leaf, pattern)) for leaf in shown)]
    if item.kind is Kind.TEXT and item.children:
        controls = [part for part in item.children if part.kind in ACTIONABLE]
        near = [part for part in controls if part.text in _excerpt(item, pattern).text]
        return [(0, _excerpt(item, pattern)), *((1, part) for part in near[:_CONTROLS])]
    before, after = (each.text if each and each.kind is Kind.TEXT else "" for each in beside)
    if item.role == "link" and len(before) + len(after) > _AROUND // 2:  # It is part of a sentence.
        sentence = f"…{before[-_AROUND // 2 :]} {item.text} {after[: _AROUND // 2]}…"
        return [(0, item), (1, replace(item, kind=Kind.TEXT, text=sentence))]
    # A short label or price says little without the control next to it.
    is_short = item.kind is Kind.TEXT and len(item.text) < 80
    neighbours = [each for each in beside if is_short and each and each.kind in ACTIONABLE]
    return [(0, _excerpt(item, pattern)), *((1, _excerpt(each, pattern)) for each in neighbours)]


def _excerpt(item: Item, pattern: Pattern) -> Item:
    text, details = item.text, item.node.details
    if len(details.options) > _OPTIONS:
        options = [*filter(pattern.matches, details.options)] or details.options
        details = structs.replace(details, options=tuple(options[:_OPTIONS]))
        return replace(item, node=structs.replace(item.node, details=details))
    if item.kind not in (Kind.TEXT, Kind.ITEM) or len(text) <= 3 * _AROUND:
        return item
    start = max(0, (pattern.find(text) or 0) - _AROUND)
    end = start + 3 * _AROUND
    return replace(item, text=("…" if start else "") + text[start:end] + ("…" if end < len(text) else ""))
