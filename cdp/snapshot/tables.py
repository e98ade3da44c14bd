"""The rows and cells of a table or an ARIA grid."""

from collections.abc import Container, Iterator
from itertools import pairwise

from msgspec.structs import replace

from ..injected.records import Node
from .roles import CELLS, TABLES, role_of

HEADER_ROWS = 3  # The most that a table is taken to have.
SORTED = "sorted "  # The start of the state that `aria-sort` gives.


def rows_of(table: Node) -> Iterator[list[Node]]:
    """The cells of each row, without those of nested tables."""
    for child in table.children:
        if (role := role_of(child)) == "row":
            yield list(filter(_is_cell, cells_of(child)))
        elif role not in TABLES:
            yield from rows_of(child)


def as_indexed(grid: Node) -> Node:
    """The grid with each row whole and in its place.

    One that positions its rows keeps them in any order, and those with pinned columns in several parts.
    """
    found = list(_indexed_rows(grid))
    if all(a.details.index < b.details.index for a, b in pairwise(found)):
        return grid
    parts: dict[int, list[Node]] = {}
    for row in found:
        parts.setdefault(row.details.index, []).append(row)
    places = (each[0].id for each in parts.values())
    rows = dict(zip(places, (_joined(parts[index]) for index in sorted(parts)), strict=True))
    old = {row.id for row in found}

    def rebuilt(node: Node) -> list[Node]:
        """Nothing is left of a box that held only later parts."""
        if node.id in old:
            return [rows[node.id]] if node.id in rows else []
        children = [each for child in node.children for each in rebuilt(child)]
        return [replace(node, children=children)] if children or not node.children else []

    return rebuilt(grid)[0]


def _indexed_rows(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.details.role == "row":
            yield from [child] if child.details.index else []
        elif child.details.role not in TABLES:
            yield from _indexed_rows(child)


def _joined(parts: list[Node]) -> Node:
    cells = [child for part in parts for child in part.children]
    if all(cell.details.index for cell in cells):
        cells.sort(key=lambda cell: cell.details.index)
    return replace(parts[0], children=cells)


def cells_of(row: Node, keep: Container[str] = ()) -> list[Node]:
    """The cells, and what lies between them.

    A grid may wrap some, as it does those of pinned columns. A wrapper with a role in `keep` stays whole.
    """
    cells = []
    for child in row.children:
        is_whole = not child.children or _is_cell(child) or (role := role_of(child)) in TABLES or role in keep
        inner = [] if is_whole else cells_of(child, keep)
        cells += inner if any(map(_is_cell, inner)) else [child]
    return cells


def _is_cell(node: Node) -> bool:
    return node.tag in ("td", "th") or node.details.role in CELLS


def is_column_header(cell: Node) -> bool:
    """A `th` that sorts its column may call itself a button."""
    return cell.details.role == "columnheader" or (cell.tag == "th" and cell.details.role != "rowheader")


def sort_of(cell: Node) -> str:
    """Such as "sorted ascending", or empty."""
    return next((state for state in cell.details.states if state.startswith(SORTED)), "") if cell.details.states else ""


def estimated_rows(table: Node, drawn: int) -> int | None:
    """For a grid that draws only the rows in view, or one page of them. Its count includes its headers."""
    return table.details.total if table.details.total > drawn + HEADER_ROWS else None
