"""A table's cells, each under its own head."""

import re
from collections import Counter
from collections.abc import Iterable

from ...injected.constants import BLOCK, SPACED, TEXT
from ...injected.list_records import Cell, Cells, ListContent
from ...injected.records import Node
from ...snapshot.pieces import SPACE, clean_name, joined
from .table import Row, distinct

_MAX_WIDTH = 1000
_SORT_SIGNS = "▲▼△▽▴▾▵▿↑↓⇅↕⇧⇩⬆⬇⏶⏷⯅⯆🔼🔽\ufe0e\ufe0f \n"
_SORT_WORDS = re.compile(r" (?:arrow_(?:drop_)?(?:up|down)(?:ward)?|unfold_more|\(?sorted \w+ending\)?)$")


def cell_text(cell: Cell | str | None, *, labels: bool = True) -> str:
    if isinstance(cell, str):
        return _plain(cell)
    if cell is None:
        return ""
    if cell.text is not None:
        return _plain(cell.text)
    # An icon button beside a value, such as a row's menu, is no part of it.
    for icons in (False, True):
        if text := joined([piece for node in cell.nodes for piece in text_pieces(node, labels, icons)], "\n"):
            break
    return text


def _plain(text: str) -> str:
    is_clean = text.isascii() and text.isprintable() and "  " not in text and "[" not in text
    return text.strip() if is_clean else clean_name(text)


def text_pieces(node: Node, labels: bool = True, icons: bool = True) -> list[Node]:
    """With `labels`, values of fields count, and what has no text reads as its label: a button only with `icons`."""
    if node.tag == TEXT:
        return [node]
    details = node.details
    labels &= icons or "button" not in (node.tag, details.role)
    if details.value is not None or details.type in ("checkbox", "radio"):
        value = details.value or ("checked" if "checked" in details.states else "")
        return [Node(0, TEXT, 0, f" {value} ")] if labels else []
    pieces = [piece for child in node.children for piece in text_pieces(child, labels, icons)]
    if labels and node.text and not any(piece.text.strip() for piece in pieces):
        pieces = [Node(0, TEXT, 0, node.text)]
    return [SPACE, *pieces, SPACE] if node.flags & (BLOCK | SPACED) else pieces


def _head_text(cell: Cell | str | None) -> str:
    """The labels and signs of a header's controls for sorting and filtering are not its name."""
    return _SORT_WORDS.sub("", cell_text(cell, labels=False).strip(_SORT_SIGNS))


def _spread(rows: Iterable[Cells]) -> list[Cells]:
    """A cell that spans rows or columns stands in each, and one that gives its column stands there."""
    spread: list[Cells] = []
    hanging: dict[int, tuple[Cell, int]] = {}  # By column, with the rows that it still covers.
    for cells in rows:
        if not hanging and not any(isinstance(cell, Cell) and (cell.at or cell.span != (1, 1)) for cell in cells):
            spread.append(cells)
            continue
        placed: dict[int, Cell | str | None] = {column: cell for column, (cell, _) in hanging.items()}
        hanging = {column: (cell, left - 1) for column, (cell, left) in hanging.items() if left != 1}
        column = 0
        for cell in cells:
            across, down = cell.span if isinstance(cell, Cell) else (1, 1)
            while column in placed:
                column += 1
            if isinstance(cell, Cell) and cell.at:
                column = cell.at - 1
            for each in range(column, min(column + across, _MAX_WIDTH)):
                placed[each] = cell
                if isinstance(cell, Cell) and down != 1:
                    hanging[each] = cell, down - 1
        spread.append([placed.get(column, "") for column in range(max(placed, default=-1) + 1)])
    return spread


def _is_gone(cell: Cell | str | None) -> bool:
    return cell is None or (isinstance(cell, Cell) and cell.gone)


class Grid:
    """Rows of one table, which may come in several readings."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._headed: set[int] = set()
        self._drawn: set[int] = set()
        self._filled: set[str] = set()
        self._link_names: dict[str, str] = {}

    def columns(self) -> tuple[list[str], list[str]]:
        """Those that are shown, and those of links. One with neither a head nor a value is none."""
        names = [name for at, name in sorted(self._names.items()) if at in self._headed or name in self._filled]
        return names, [*self._link_names.values()]

    def undrawn(self, declared: int) -> int:
        """Of the columns that a grid says it has."""
        return max(0, declared - len(self._drawn))

    def rows(self, content: ListContent) -> list[Row]:
        heads, body = _spread(content.heads), _spread(content.rows)
        width = max(map(len, heads), default=0)
        drawn = [at for at in range(width) if not all(_is_gone(row[at]) for row in heads if at < len(row))]
        self._name(heads, drawn, max(width, max(map(len, body), default=0)))
        names = [self._names[at] for at in range(len(self._names))]
        rows, links = [], []
        for cells in body:
            if heads and len(cells) != width and len(visible := [c for c in cells if not _is_gone(c)]) == len(drawn):
                # Hidden cells that have no counterpart in the header take no column.
                cells = [*map(dict(zip(drawn, visible, strict=True)).get, range(width))]
            rows.append({name: text for name, cell in zip(names, cells, strict=False) if (text := cell_text(cell))})
            links.append({n: c.url for n, c in zip(names, cells, strict=False) if isinstance(c, Cell) and c.url})
        self._filled.update(*rows)
        self._add_links(rows, links)
        return rows

    def _name(self, heads: list[Cells], drawn: list[int], width: int) -> None:
        for at in range(width):
            cells = [row[at] for row in heads if at < len(row)]
            name = " ".join(dict.fromkeys(filter(None, map(_head_text, cells))))
            if not heads or any(cell != "" for cell in cells):
                self._drawn.add(at)
            if at not in self._names or (name and at not in self._headed):  # A grid may draw a column later.
                if name and at in drawn:
                    self._headed.add(at)
                name = name or next(filter(None, map(cell_text, cells)), "").strip(_SORT_SIGNS) or f"column {at + 1}"
                self._names.pop(at, None)
                (self._names[at],) = distinct([name], [*self._names.values()])

    def _add_links(self, rows: list[Row], links: list[Row]) -> None:
        """The column with the most different links gives the row's `url`."""
        variety = Counter(name for name, _ in dict.fromkeys(pair for row in links for pair in row.items()))
        for name, _ in variety.most_common():
            if name not in self._link_names:
                taken = [*self._names.values(), *self._link_names.values()]
                (self._link_names[name],) = distinct([f"{name} url" if self._link_names else "url"], taken)
        for row, own in zip(rows, links, strict=True):
            if own:
                row.update((self._link_names[name], url) for name, url in own.items())
