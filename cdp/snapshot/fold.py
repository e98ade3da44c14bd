"""Finding what repeats: the rows of a table, and runs of like cards."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from ..injected.constants import POINTER, TEXT
from ..injected.records import Node
from ..text import clip
from . import roles
from .condense import MIN_ITEMS, condense
from .items import ACTIONABLE, Item, Kind, flatten
from .nodes import descend
from .tables import HEADER_ROWS, cells_of, is_column_header, sort_of

_MAX_PARTS = 60
_MAX_CHARACTERS = 2000
_SHAPE_NODES = 80
_LEAVES = (Kind.TEXT, Kind.CONTROL, Kind.FIELD, Kind.HEADING, Kind.IMAGE)
_MERE_GROUPS = ("form", "group", "region", "tooltip", "banner", "contentinfo")
_NEVER_CARDS = {"p", "section", "form", "fieldset", "label", "tr"}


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
    """The content without the lines that only group it, such as a card's own form."""
    leaves: list[Item] = []
    for item in items:
        if len(leaves) > _MAX_PARTS:
            break
        if item.kind is Kind.ITEM and item.role == "item":
            leaves += item.parts
        elif not item.children:
            leaves.append(item)
        elif item.kind is Kind.GROUP and item.role in _MERE_GROUPS:
            leaves += _leaves(item.children)
        else:
            leaves += islice(flatten([item]), _MAX_PARTS + 1)
    return leaves


def as_item(item: Item, cells: list[list[Item]]) -> Item:
    """Make an open row or card: its text on its line, its controls on lines below."""
    item.cells = [_leaves(cell) for cell in cells]
    item.parts = [leaf for cell in item.cells for leaf in cell]
    controls = [leaf for leaf in item.parts if leaf.kind in ACTIONABLE]
    nested = {child for leaf in controls for child in leaf.children}
    item.children = [leaf for leaf in controls if leaf not in nested]
    if item.role == "row":
        words = [" ".join([leaf.text for leaf in cell if leaf.kind is not Kind.FIELD]) for cell in item.cells]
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
    heads = list(takewhile(_is_header, rows[:HEADER_ROWS]))
    for head in heads if fold else ():
        head.children = [each for each in head.children if not _is_handle(each)]
    while len(heads) > 1 and not any(leaf.text for leaf in heads[0].parts):  # Groups of columns, with no names.
        at = content.index(rows.pop(0))
        content = [*content[:at], *heads.pop(0).children, *content[at + 1 :]]
    if heads:
        header = heads[0]
        cells = _drawn_cells(header)
        table.parts = header.parts
        sorts = {node.id: f" [{sort_of(cell)}]" for cell in cells if sort_of(cell) for node in descend([cell])}
        table.columns = " | ".join(
            " ".join(leaf.text for leaf in cell if leaf.text) + (sorts.get(cell[0].node.id, "") if cell else "")
            for cell in header.cells
        )
        _mark_columns(header, rows[1:])
        at = content.index(rows.pop(0))
        content = [*content[:at], *header.children, *content[at + 1 :]]
    _fill(table, content)
    if fold and len(rows) >= MIN_ITEMS:
        condense(table, rows)
    return [table]


def _drawn_cells(row: Item) -> list[Node]:
    return [cell for cell in cells_of(row.node, keep=roles.CONTROLS) if cell.tag != TEXT]


def _is_header(row: Item) -> bool:
    cells = _drawn_cells(row)
    return sum(map(is_column_header, cells)) > len(cells) / 2


def _is_handle(control: Item) -> bool:
    """Such as the edge by which a column is resized: it listens, with no name and no hand cursor."""
    return control.role == "clickable" and not control.text and not control.node.flags & POINTER


def _mark_columns(header: Item, rows: list[Item]) -> None:
    """Below an open row, nothing else says what a field without a name is for."""
    names = [" ".join(leaf.text for leaf in cell if leaf.kind is not Kind.FIELD) for cell in header.cells]
    for row in rows:
        for name, cell in zip(names, row.cells, strict=True) if len(names) == len(row.cells) else ():
            for leaf in cell:
                if name and leaf.kind is Kind.FIELD and not leaf.text:
                    leaf.marks = (f"under {clip(name, 30)}",)


def fold_cards(out: list[Item], blocks: list[Block], template: Item, fold: bool) -> None:
    """Replace each run of like blocks in `out` by items, and a long run by a list of them."""
    runs = [list(run) for _, run in groupby(blocks, lambda block: block.node.tag)]
    for run in reversed(runs):
        if len(run) < 2 or run[0].node.tag in _NEVER_CARDS:
            continue
        simple = [block for block in run if _could_be_card(out[block.start : block.end])]
        like = _like(simple)
        if len(like) < 2 or len(like) * 2 < len(run):
            continue
        # Between like cards, one that has a badge or lacks a picture is a card too.
        cards = {
            block.start: as_item(Item(Kind.ITEM, template.document, block.node, "item"), [out[block.start : block.end]])
            for block in simple
            if like[0].start <= block.start <= like[-1].start
        }
        listing, items = replace(template), list(cards.values())
        closed = fold and len(items) >= MIN_ITEMS and condense(listing, items)
        if not closed and not all(map(_is_record, items)):
            continue
        start, end = like[0].start, like[-1].end
        children: list[Item] = []
        at = start
        for block in run:
            if start <= block.start < end:
                children += [*out[at : block.start], cards.get(block.start) or _whole(block, out)]
                at = block.end
        if len(items) < MIN_ITEMS:
            out[start:end] = children
            continue
        if end < len(out) and out[end].kind is Kind.GAP:
            children.append(out[end])
            end += 1
        _fill(listing, children)
        out[start:end] = [listing]


def _whole(block: Block, out: list[Item]) -> Item:
    """One of a list's items that is too rich for a line."""
    content = out[block.start : block.end]
    return content[0] if len(content) == 1 else Item(Kind.GROUP, content[0].document, block.node, "item", "", content)


def _fill(listing: Item, children: list[Item]) -> None:
    listing.children = children
    listing.size = sum(
        each.node.details.total if each.kind is Kind.GAP else listing.role == "list" or each.kind is Kind.ITEM
        for each in children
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
    shapes = [
        {(node.tag, node.css_class) for node in islice(descend(block.node.children), _SHAPE_NODES)} for block in blocks
    ]
    counts = Counter(feature for shape in shapes for feature in shape)
    usual = {feature for feature, count in counts.items() if count * 2 > len(blocks)}
    return [b for b, shape in zip(blocks, shapes, strict=True) if len(shape & usual) * 2 >= len(shape | usual)]
