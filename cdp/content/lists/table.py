"""Rows under named columns, and the forms that they are written in."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Format = Literal["text", "json", "csv"]
type Row = dict[str, str]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_HARMLESS = re.compile(r"[-+]?[$€£¥]? ?[\d.,' ]*[%$€£¥]?|[-+=@]+")  # A number, or a sign alone.


@dataclass(frozen=True)
class Table:
    """Each row has every column, in their order."""

    columns: list[str]
    rows: list[Row]

    def map(self, change: Callable[[str], str]) -> Table:
        columns = distinct(map(change, self.columns))
        return Table(columns, [dict(zip(columns, map(change, row.values()), strict=True)) for row in self.rows])

    def text(self, form: Format) -> str:
        return "".join([self.opening(form), *self.body(form), self.closing(form)])

    def opening(self, form: Format) -> str:
        return "[" if form == "json" else _lines([self.columns], form)

    def body(self, form: Format, *, continues: bool = False) -> Iterator[str]:
        """`continues`: other rows were written before these."""
        if form != "json":
            yield _lines((row.values() for row in self.rows), form)
            return
        for at, row in enumerate(self.rows):
            yield (",\n" if at or continues else "\n") + json.dumps(row, ensure_ascii=False)

    def closing(self, form: Format) -> str:
        return "\n]\n" if form == "json" else ""

    def formulas(self) -> int:
        """The cells that get an apostrophe in CSV."""
        return sum(map(_is_formula, self.columns)) + sum(sum(map(_is_formula, row.values())) for row in self.rows)


def _is_formula(cell: str) -> bool:
    return cell.startswith(_FORMULA_STARTS) and not _HARMLESS.fullmatch(cell)


def _lines(rows: Iterable[Iterable[str]], form: Format) -> str:
    if form == "text":
        return "".join(
            " | ".join([cell.replace("|", r"\|") for cell in row]).replace("\n", r"\n") + "\n" for row in rows
        )
    out = io.StringIO()
    # An apostrophe keeps a spreadsheet from running a cell as a formula.
    csv.writer(out, lineterminator="\n").writerows([f"'{c}" if _is_formula(c) else c for c in row] for row in rows)
    return out.getvalue()


def distinct(names: Iterable[str], taken: Sequence[str] = ()) -> list[str]:
    """A name that is empty or has come before gets a number."""
    used, repeats = dict.fromkeys(taken), Counter[str]()
    for at, given in enumerate(names, len(taken) + 1):
        name = base = given or f"column {at}"
        while name in used:
            repeats[base] += 1
            name = f"{base} {repeats[base] + 1}"
        used[name] = None
    return [*used][len(set(taken)) :]
