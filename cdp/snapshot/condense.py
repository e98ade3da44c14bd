"""Putting each row or card on one line: what most of them have is stated once, and what differs stays."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import takewhile

from ..text import clip, one_line
from .items import ACTIONABLE, Item, Kind
from .roles import TOGGLES

MIN_ITEMS = 4
_MOST = 0.8  # The share of items that must have something for it to be stated once.
_MANY = 10  # With fewer items than this, only checkboxes among the fields are stated once.
_TITLE = 20  # Shorter texts may be part of others by chance.
_LOOSE_SPACE = re.compile(r" (?=[.,;:)]( |$)|'s )|(?<=\() ")
_WORD = re.compile(r"\w+")


def condense(listing: Item, items: list[Item]) -> bool:
    """False, with nothing changed, if the items are not of a sort to fold."""
    is_table = listing.role == "table"
    most = _MOST * len(items)
    names = _short_names(items, most)
    words = {leaf: name + _condition(leaf) for leaf, name in names.items()}
    ticks = _ticks(items) if is_table else {}
    counts = Counter(
        word
        for item in items
        for word in dict.fromkeys([words[leaf] for leaf in item.parts if not is_table or _is_shareable(leaf, ticks)])
    )
    shared = {word: None for word, count in counts.items() if count >= most}
    shared_names = {names[leaf]: None for leaf, word in words.items() if word in shared}

    def may_fold(item: Item) -> bool:
        fields = [leaf for leaf in item.parts if leaf.kind is Kind.FIELD and leaf not in ticks]
        if fields and not is_table and not any(leaf.kind is Kind.CONTROL for leaf in item.parts):
            return False  # A row of a form.
        for field in fields:
            if names[field] not in shared_names or (
                field.role != "checkbox" and not (field.text and len(items) >= _MANY)
            ):
                return False
        differing = [leaf for leaf in item.parts if words[leaf] not in shared]
        is_menu = len(differing) == len(item.parts) and all(leaf.kind in ACTIONABLE for leaf in differing)
        is_link_group = not is_table and len(differing) > 3 and all(leaf.role == "link" for leaf in differing[1:])
        return bool(differing) and not is_menu and not is_link_group

    def shown(leaves: Sequence[Item]) -> list[str]:
        return [
            ticks.get(leaf) or (f"[{words[leaf]}]" if leaf.kind in ACTIONABLE and leaf.role != "link" else words[leaf])
            for leaf in leaves
            if words[leaf] not in shared or (is_table and not _is_shareable(leaf, ticks))
        ]

    foldable = list(filter(may_fold, items))
    if len(foldable) < (MIN_ITEMS if is_table else max(MIN_ITEMS, most)):
        return False
    listing.shared = tuple(shared)
    rows = {item: [as_sentence(shown(cell)) for cell in item.cells] for item in foldable if is_table}
    used = {at for cells in rows.values() for at, cell in enumerate(cells) if cell}
    width = max(map(len, rows.values()), default=0)
    for item in foldable:
        if is_table:
            # Without a header, an empty cell keeps its place only among columns that line up.
            lines_up = len(rows[item]) == width
            cells = [cell for at, cell in enumerate(rows[item]) if cell or listing.columns or (lines_up and at in used)]
            while cells and not cells[-1]:
                cells.pop()
            item.text = " | ".join(cells)
        else:
            item.text = " | ".join(_without_echoes(shown(item.parts)))
        has = {names[leaf] for leaf in item.parts}
        item.lacks = tuple(clip(name, 30) for name in shared_names if name not in has)
        item.role, item.children = "", []
    return True


def _ticks(rows: list[Item]) -> dict[Item, str]:
    """Where like boxes are in several columns, only its place says what one is for. Each is drawn in its cell."""
    ticks = {}
    for row in rows:
        boxes = [leaf for leaf in row.parts if leaf.role in TOGGLES]
        for box in boxes if len({box.text for box in boxes}) < len(boxes) else ():
            states = box.node.details.states
            others = "".join(f" [{state}]" for state in states if state != "checked")
            ticks[box] = f"[{'☑' if 'checked' in states else '☐'}{box.text and ' '}{box.text}{others}]"
    return ticks


def _is_shareable(leaf: Item, ticks: Container[Item]) -> bool:
    """A table's text stays in its columns."""
    return leaf.kind in ACTIONABLE and leaf not in ticks


def as_sentence(pieces: list[str]) -> str:
    """Join text and the links in it, with no gap before a comma."""
    return _LOOSE_SPACE.sub("", " ".join(pieces)) if len(pieces) > 1 else "".join(pieces)


def _condition(leaf: Item) -> str:
    details = leaf.node.details
    if not details.states and not details.value:
        return ""
    marks = "".join(f" [{state}]" for state in details.states)
    return marks + (f"={clip(one_line(details.value), 40)}" if details.value else "")


def _without_echoes(words: list[str]) -> list[str]:
    """A card says many things twice: its picture, its link and its heading all carry the title."""
    kept: list[str] = []
    for word in words:
        if not _is_wording(word):
            kept.append(word)
        elif word in kept:
            continue
        elif len(word) < _TITLE or not any(word in earlier for earlier in kept):
            echo = next((earlier for earlier in kept if len(earlier) >= _TITLE and earlier in word), None)
            kept.append(word.replace(echo, "…").strip(" …-:,") if echo else word)
    return list(filter(None, kept))


def _is_wording(word: str) -> bool:
    """Two equal numbers, or two equal boxes, are two facts."""
    return any(map(str.isalpha, word)) and not word.startswith(tuple(f"[{role}" for role in TOGGLES))


def _short_names(items: list[Item], most: float) -> dict[Item, str]:
    """Each leaf's name, less the wording that pages add for screen readers.

    "Add to cart: <the title>" becomes "Add to cart", and "<the title>, opens in a new window" the title.
    """
    names = {leaf: clip(leaf.label, 300) for item in items for leaf in item.parts}
    for group in _sharing_a_word(names, -1, most):
        if len(ending := _common_start([names[leaf].split()[:0:-1] for leaf in group])) > 3:
            names |= {leaf: " ".join(names[leaf].split()[: -len(ending)]) for leaf in group}
    stems: dict[Item, tuple[str, str]] = {}
    for group in _sharing_a_word(names, 0, most):
        split = [names[leaf].split() for leaf in group]
        start = _common_start(split)
        end = _common_start([words[: len(start) - 1 : -1] for words in split])
        stems |= dict.fromkeys(group, (" ".join(start), " ".join(reversed(end))))
    for item in items if stems else ():
        # Links go last, so that a title which all others repeat is the one to stay.
        for leaf in sorted(item.parts, key=lambda leaf: (leaf.role == "link", -len(names[leaf]))):
            if leaf in stems:
                (opening, closing), name = stems[leaf], names[leaf]
                others = " ".join(names[other] for other in item.parts if other is not leaf)
                own, known = _WORD.findall(name[len(opening) : len(name) - len(closing)]), set(_WORD.findall(others))
                if name not in others and 2 * sum(word in known for word in own) >= len(own) > 0:
                    names[leaf] = f"{opening} … {closing}" if closing else opening.rstrip(" :-,")
    return names


def _sharing_a_word(names: dict[Item, str], at: int, most: float) -> list[list[Item]]:
    """Groups of controls in the same place in most items, whose names differ but for the first or last word."""
    groups: defaultdict[tuple[str, str, str], list[Item]] = defaultdict(list)
    for leaf, name in names.items():
        if leaf.kind in ACTIONABLE and " " in name and (len(name) > 15 or leaf.kind is Kind.FIELD):
            groups[leaf.role, leaf.slot, name.split()[at]].append(leaf)
    return [group for group in groups.values() if len(group) >= most and len({names[leaf] for leaf in group}) > 1]


def _common_start(sentences: list[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*sentences, strict=False))]
