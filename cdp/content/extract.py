"""Tables, ARIA grids and card lists as rows and columns."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ..errors import ActionError, UsageError
from ..injected.constants import BLOCK, SPACED, TEXT
from ..injected.records import Node
from ..page.unseen import not_seen
from ..snapshot.build import build
from ..snapshot.describe import guess
from ..snapshot.items import ACTIONABLE, Item, Kind, flatten
from ..snapshot.nodes import Tree, descend
from ..snapshot.pieces import SPACE, joined
from ..snapshot.roles import TABLES, role_of
from ..snapshot.tables import HEADER_ROWS, estimated_rows, is_column_header, rows_of
from ..text import Pattern, folded, quote

Format = Literal["text", "json", "csv"]
_MAX_SPAN = 1000
_CAPTION = re.compile(r"[^\W\d][^\d$€£¥:~]{1,30}(: ?(?=\S)|(?=[$€£¥]\d))")  # "Our price $5", "SKU: 123"
_NUMBER = re.compile(r"[-+]?[\d.,]+%?")


@dataclass
class Table:
    columns: list[str]
    rows: list[list[str]]
    estimate: int | None = None  # Of all rows, if the page has drawn only some.

    def where(self, conditions: Sequence[str]) -> Table:
        rows = self.rows
        for condition in conditions:
            name, equals, source = condition.partition("=")
            if not equals:
                raise UsageError(f"Write the condition {quote(condition)} as column=regex.")
            at, pattern = self._column(name.strip()), Pattern(source.strip())
            rows = [row for row in rows if pattern.matches(row[at])]
        return Table(self.columns, rows)

    def map(self, change: Callable[[str], str]) -> Table:
        return Table(_distinct([*map(change, self.columns)]), [[*map(change, row)] for row in self.rows])

    def _column(self, name: str) -> int:
        for test in (str.__eq__, lambda a, b: folded(a) == folded(b), lambda a, b: folded(a) in folded(b)):
            if len(found := [at for at, column in enumerate(self.columns) if test(name, column)]) == 1:
                return found[0]
        columns = ", ".join(quote(column, 40) for column in self.columns[:40])
        raise UsageError(f"No single column is called {quote(name)}. The columns are: {columns}")

    def records(self) -> list[dict[str, str]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def lines(self, form: Format) -> Iterator[str]:
        if form == "json":
            records = [json.dumps(record, ensure_ascii=False) for record in self.records()]
            yield from ("[", *(record + "," for record in records[:-1]), *records[-1:], "]")
        else:
            yield from map(_csv_line if form == "csv" else _text_line, [self.columns, *self.rows])


def _text_line(row: list[str]) -> str:
    return " | ".join(cell.replace("|", r"\|").replace("\n", r"\n") for cell in row)


def _csv_line(row: list[str]) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    out = io.StringIO()
    cells = ["'" + c if c.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(c) else c for c in row]
    csv.writer(out, lineterminator="").writerow(cells)
    return out.getvalue()


def largest_table(tree: Tree, conditions: Sequence[str]) -> Table:
    """Among those that have the columns of the conditions, if any has."""
    candidates = sorted(_candidates(tree), key=lambda each: -each[0])
    for _, read in candidates:
        table = read()
        with suppress(UsageError):
            Table(table.columns, []).where(conditions)
            return table
    if unseen := not_seen([each for each in tree.unseen() if each.reason != "failed to load"]):
        raise ActionError(f"No such table or list was found. {unseen} Try again later.", "not_found")
    if not candidates:
        raise ActionError("There is no table or list of like items there.", "not_found", "read")
    return candidates[0][1]()


def _candidates(tree: Tree) -> Iterator[tuple[int, Callable[[], Table]]]:
    """Each table and list with its size, counted in cells."""
    best = 0
    roots = [node for node in tree.nodes if role_of(node) == "rowgroup"]
    head: list[list[Node]] = []  # A header that stays in place while the rows scroll is a table of its own.
    for node in roots or (node for node in descend(tree.nodes) if node.tag != TEXT and role_of(node) in TABLES):
        rows = list(rows_of(node))
        if head and rows and len(head[-1]) in (len(rows[-1]), len(rows[-1]) + 1) and not _has_header(rows):
            rows = [cells[: len(rows[-1])] for cells in head] + rows  # Its last cell may be over the scrollbar.
        head = rows if len(rows) <= HEADER_ROWS and all(map(_is_header, rows)) else []
        if size := sum(len(cells) for cells in rows if len(cells) > 1):
            best = max(best, size)
            yield size, partial(_grid, node, rows)
    if best < 5000:  # No list of cards will be larger, and building the model takes time.
        for item in flatten(build(Tree(tree.document, tree.nodes))):
            if item.kind is Kind.LIST and item.role == "list":
                cards = [card for card in item.children if card.kind is Kind.ITEM]
                yield sum(len(card.parts) for card in cards), partial(_cards, cards)
    for frame in tree.frames.values():
        yield from _candidates(frame)


def _cell_text(cell: Node) -> str:
    """The labels of a header's buttons for sorting and filtering are not its name."""
    return (is_column_header(cell) and _text(cell, labels=False)) or _text(cell)


def _text(cell: Node, labels: bool = True) -> str:
    return joined(_pieces(cell, labels), "\n")


def _pieces(node: Node, labels: bool) -> list[Node]:
    if node.tag == TEXT:
        return [node]
    details = node.details
    if details.value is not None or details.type in ("checkbox", "radio"):
        return [Node(0, TEXT, 0, f" {details.value or ('checked' if 'checked' in details.states else '')} ")]
    pieces = [piece for child in node.children for piece in _pieces(child, labels)]
    if labels and node.text and not any(piece.text.strip() for piece in pieces):
        pieces = [Node(0, TEXT, 0, node.text)]
    return [SPACE, *pieces, SPACE] if node.flags & (BLOCK | SPACED) else pieces


def _grid(table: Node, rows: list[list[Node]]) -> Table:
    """A cell that spans rows or columns is repeated in each."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for at, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in grid[at]:
                column += 1
            text, (across, down) = _cell_text(cell), cell.details.span
            for row in grid[at : at + down if down else None]:
                row.update(dict.fromkeys(range(column, min(column + across, _MAX_SPAN)), text))
    width = max((max(row) + 1 for row in grid if row), default=0)
    full = [[row.get(column, "") for column in range(width)] for row in grid]
    headers = next((at for at, cells in enumerate(rows) if not _is_header(cells)), min(1, len(rows)))
    names = [" ".join(dict.fromkeys(filter(None, (row[at] for row in full[:headers])))) for at in range(width)]
    return Table(_distinct(names), [row for row in full[headers:] if any(row)], estimated_rows(table, len(rows)))


def _has_header(rows: list[list[Node]]) -> bool:
    return any(map(is_column_header, rows[0][1:]))


def _is_header(cells: list[Node]) -> bool:
    return all(is_column_header(cell) or not _text(cell) for cell in cells)


def _cards(cards: list[Item]) -> Table:
    """Parts with the same caption, or else the same class, make a column. Columns that never differ are left out."""
    captions = Counter(_caption(leaf) for card in cards for leaf in card.parts)
    records: list[dict[tuple[str, str, int], str]] = []
    for card in cards:
        seen: Counter[tuple[str, str]] = Counter()
        record: dict[tuple[str, str, int], str] = {}
        for leaf in card.parts:
            text, caption = leaf.node.details.value or leaf.text, _caption(leaf)
            slot = (leaf.slot, leaf.role)
            if caption and captions[caption] > 1:
                slot, text = ("", caption.rstrip(": ")), text.removeprefix(caption)
            seen[slot] += 1
            if text and not (len(text) > 20 and text in record.values() and leaf.kind in (*ACTIONABLE, Kind.IMAGE)):
                record[*slot, seen[slot]] = text
        records.append(record)
    keys = list(dict.fromkeys(key for record in records for key in record))
    keys = [key for key in keys if len({record.get(key) for record in records}) > 1] or keys
    names = [guess(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", slot)) or role for slot, role, _ in keys]
    return Table(_distinct(names), [[record.get(key, "") for key in keys] for record in records])


def _caption(leaf: Item) -> str:
    match = _CAPTION.match(leaf.text) if leaf.kind is Kind.TEXT else None
    return match[0] if match else ""


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for at, name in enumerate(names, 1):
        seen[name] += 1
        distinct.append(f"column {at}" if not name else name if seen[name] == 1 else f"{name} {seen[name]}")
    return distinct
