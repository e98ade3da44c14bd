"""The rows and cells of a table or an ARIA grid."""

from collections.abc import Container, Iterator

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
