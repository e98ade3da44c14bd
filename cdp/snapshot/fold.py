"""Folding what repeats: each row or card becomes one line that keeps what differs."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from ..text import clip
from .items import ACTIONABLE, Item, Kind, flatten
from .nodes import TEXT, Node, descend

MIN_ITEMS = 4
_MAX_PARTS = 60
_MAX_CHARACTERS = 2000
_MOST = 0.8  # The share of items that must have something for it to be stated once.
_LEAVES = (Kind.TEXT, Kind.CONTROL, Kind.FIELD, Kind.HEADING, Kind.IMAGE)
_PROSE = {"p", "section", "form", "fieldset", "label", "tr"}


class Block(NamedTuple):
    """A block element and the slice of items that it gave."""

    node: Node
    start: int
    end: int


def is_simple(items: list[Item]) -> bool:
    """Whether the items could share one line."""
    leaves = _leaves(items)
    return (
        len(leaves) <= _MAX_PARTS
        and all(leaf.kind in _LEAVES for leaf in leaves)
        and sum(len(leaf.text) for leaf in leaves) <= _MAX_CHARACTERS
    )


def _leaves(items: list[Item]) -> list[Item]:
    """The content without the lines that only group it, such as a card's own form or small list."""
    leaves: list[Item] = []
    for item in items:
        if len(leaves) > _MAX_PARTS:
            break
        if item.kind is Kind.ITEM and item.role != "row":
            leaves += item.parts
        elif item.kind is Kind.GROUP and item.role in ("form", "group", "banner", "contentinfo"):
            leaves += _leaves(item.children)
        else:
            leaves += islice(flatten([item]), _MAX_PARTS + 1)
    return leaves


def as_item(item: Item, cells: list[list[Item]]) -> Item:
    """Make an open row or card: its text on its line, its controls on lines below."""
    item.cells = [_leaves(cell) for cell in cells]
    nested = {id(child) for leaf in item.parts if leaf.kind in ACTIONABLE for child in leaf.children}
    item.children = [leaf for leaf in item.parts if leaf.kind in ACTIONABLE and id(leaf) not in nested]
    if item.role == "row":
        words = [" ".join(leaf.text for leaf in cell if leaf.kind is not Kind.FIELD) for cell in item.cells]
        while words and all(leaf.kind in ACTIONABLE for leaf in item.cells[len(words) - 1]):
            words.pop()
    else:
        words = [leaf.text for leaf in item.parts if leaf.kind not in ACTIONABLE]
    item.text = " | ".join(words)
    return item


def fold_rows(table: Item, content: list[Item], fold: bool) -> list[Item]:
    """A table's line with its rows below it, or just the content if the table is only layout."""
    rows = [item for item in content if item.kind is Kind.ITEM and item.role == "row"]
    if len(rows) < 2 or len(rows) * 4 < len(content):
        return content
    header = rows[0]
    cells = [cell for cell in header.node.children if cell.tag != TEXT]
    if sum(cell.tag == "th" or cell.details.role == "columnheader" for cell in cells) > len(cells) / 2:
        table.cells = header.cells
        table.columns = " | ".join(" ".join(leaf.text for leaf in cell) for cell in header.cells)
        at = content.index(rows.pop(0))
        content = [*content[:at], *header.children, *content[at + 1 :]]
    _fill(table, content)
    if fold and len(rows) >= MIN_ITEMS:
        _close(table, rows)
    return [table]


def fold_cards(out: list[Item], blocks: list[Block], template: Item, fold: bool) -> None:
    """Replace each run of like blocks in `out` by items, and a long run by a list of them."""
    runs = [list(run) for _, run in groupby(blocks, lambda block: block.node.tag)]
    for run in reversed(runs):
        if len(run) < 2 or run[0].node.tag in _PROSE:
            continue
        cards = _like([block for block in run if _could_be_card(out[block.start : block.end])])
        if len(cards) < 2 or len(cards) * 2 < len(run):
            continue
        items = []
        end = cards[-1].end
        for block in reversed(cards):
            item = Item(Kind.ITEM, template.document, block.node, "item")
            items.append(as_item(item, [out[block.start : block.end]]))
        items.reverse()
        listing = replace(template)
        closed = fold and len(items) >= MIN_ITEMS and _close(listing, items)
        if not closed and not all(_is_record(item) for item in items):
            continue
        for block, item in zip(reversed(cards), reversed(items), strict=True):
            out[block.start : block.end] = [item]
            end -= block.end - block.start - 1
        if len(items) >= MIN_ITEMS:
            end += end < len(out) and out[end].kind is Kind.GAP
            _fill(listing, out[cards[0].start : end])
            out[cards[0].start : end] = [listing]


def _fill(listing: Item, children: list[Item]) -> None:
    listing.children = children
    listing.size = sum(
        each.node.details.total if each.kind is Kind.GAP else each.kind is Kind.ITEM for each in children
    )


def _could_be_card(items: list[Item]) -> bool:
    return (len(items) > 1 or bool(items[0].children)) and is_simple(items)


def _is_record(item: Item) -> bool:
    """An unfolded item earns a line when its text says what its buttons are for."""
    has_button = any(child.role in ("button", "clickable") for child in item.children)
    return has_button and 0 < len(item.text) < 400


def _like(blocks: list[Block]) -> list[Block]:
    """The blocks that are built like most of the others."""
    if len(blocks) < 2:
        return []
    shapes = [{(node.tag, node.css_class) for node in descend(block.node.children)} for block in blocks]
    counts = Counter(feature for shape in shapes for feature in shape)
    usual = {feature for feature, count in counts.items() if count * 2 > len(blocks)}
    return [b for b, shape in zip(blocks, shapes, strict=True) if len(shape & usual) * 2 >= len(shape | usual)]


def _word(leaf: Item) -> str:
    details = leaf.node.details
    marks = "".join(f" [{state}]" for state in details.states if state != "collapsed")
    return clip(leaf.label, 300) + marks + (f"={clip(' '.join(details.value.split()), 40)}" if details.value else "")


def _close(listing: Item, items: list[Item]) -> bool:
    """Put each item on one line, stating once what most of them have. False if none could be."""
    is_table = listing.role == "table"
    counts = Counter(
        word
        for item in items
        for word in dict.fromkeys(_word(leaf) for leaf in item.parts if leaf.kind in ACTIONABLE or not is_table)
    )
    shared = {word for word, count in counts.items() if count >= _MOST * len(items)}
    shared_names = {word.split(" [")[0].split("=")[0] for word in shared}

    def may_fold(item: Item) -> bool:
        parts = item.parts
        fields = [leaf for leaf in parts if leaf.kind is Kind.FIELD]
        if fields and not any(leaf.kind is Kind.CONTROL for leaf in parts) and not is_table:
            return False  # A row of a form.
        if not all(f.label in shared_names and (f.role == "checkbox" or (f.text and len(items) > 9)) for f in fields):
            return False
        differing = [leaf for leaf in parts if _word(leaf) not in shared]
        is_menu = len(differing) == len(parts) and all(leaf.kind in ACTIONABLE for leaf in parts)
        return bool(differing) and not is_menu and (is_table or not _is_link_group(differing))

    foldable = [item for item in items if may_fold(item)]
    if len(foldable) < (MIN_ITEMS if is_table else max(MIN_ITEMS, _MOST * len(items))):
        return False
    controls = {_word(leaf): leaf for item in items for leaf in item.children if _word(leaf) in shared}
    listing.shared = tuple(word for word in counts if word in shared)
    for item in foldable:
        item.text = _row_line(item, shared) if is_table else _card_line(item, shared)
        labels = {leaf.label for leaf in item.parts}
        if lacking := [word for word, leaf in controls.items() if leaf.label not in labels]:
            item.text += f" (no {', '.join(lacking)})"
        item.role, item.children = "", []
    return True


def _is_link_group(leaves: list[Item]) -> bool:
    """A title over a column of links, as in a footer."""
    return len(leaves) > 3 and all(leaf.role == "link" for leaf in leaves[1:])


def _shown(leaf: Item) -> str:
    return f"[{_word(leaf)}]" if leaf.kind in ACTIONABLE and leaf.role != "link" else _word(leaf)


def _row_line(row: Item, shared: set[str]) -> str:
    cells = [
        " ".join(_shown(leaf) for leaf in cell if leaf.kind not in ACTIONABLE or _word(leaf) not in shared)
        for cell in row.cells
    ]
    return " | ".join(cells).rstrip(" |")


def _card_line(card: Item, shared: set[str]) -> str:
    """A card says many things twice: its picture, its link and its heading all carry the title."""
    leaves = [leaf for leaf in card.parts if _word(leaf) not in shared]
    words = list(dict.fromkeys(map(_shown, leaves)))
    return " | ".join(w for w in words if len(w) < 20 or not any(w in other and w != other for other in words))
