"""Choosing columns, and filtering, sorting and limiting rows."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from msgspec import Struct

from ...errors import UsageError
from ...text import Pattern, folded, quote
from .table import Row, Table, distinct
from .values import Kind, Scale, currencies

type Getter = Callable[[Row], str]

ALL = "*"
_CSS = "css="
_OPERATOR = re.compile(r"[<>]=?|=")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Unread(Struct, frozen=True):
    """Values that are no `kind`, and so could not be compared. A filter leaves them out, and sorting puts them last."""

    column: str
    kind: Kind
    count: int
    example: str
    left_out: bool


@dataclass(frozen=True)
class Found:
    """All that was read. A row may lack columns, and has the findings of selectors under their `picked` keys."""

    shown: list[str]
    optional: list[str]  # Given only when asked for.
    rows: list[Row]
    language: str = ""
    undrawn_columns: int = 0


@dataclass(frozen=True)
class Answer:
    table: Table
    matching: int  # The number of rows before the limit.
    left_out: list[str]
    unread: list[Unread]
    currencies: list[str]  # If amounts in several were compared.


def picked(selector: str) -> str:
    return f"\0{selector}"


@dataclass(frozen=True)
class Query:
    columns: Sequence[str] = ()
    where: Sequence[str] = ()
    sort: str | None = None
    limit: int | None = None
    _examples: dict[str, Getter] = field(default_factory=dict)

    @property
    def selectors(self) -> list[str]:
        sources = (each.partition("=")[2].strip() for each in self.columns)
        return [*dict.fromkeys(each.removeprefix(_CSS).strip() for each in sources if each.startswith(_CSS))]

    def check(self, found: Found) -> None:
        """Raises unless all the columns that it names are there, and its conditions make sense for them."""
        run = _Run(self, found)
        for condition in self.where:
            run.filtered([], condition)
        if self.sort:
            run.sort_column(self.sort)

    def answer(self, found: Found) -> Answer:
        run = _Run(self, found)
        rows = found.rows
        for condition in sorted(self.where, key=lambda each: run.condition(each)[1] != "="):
            rows = run.filtered(rows, condition)
        if self.sort:
            rows = run.sorted(rows, self.sort)
        table = Table(
            [*run.chosen], [{name: get(row) for name, get in run.chosen.items()} for row in rows[: self.limit]]
        )
        return Answer(table, len(rows), [] if self.columns else found.optional, [*run.unread.values()], run.currencies)

    def by_example(self, example: str, found: Found) -> Getter:
        """The first rows decide, so that it is the same for all that follow."""
        if example not in self._examples:
            self._examples[example] = _by_example(example, found)
        return self._examples[example]


def _getter(key: str) -> Getter:
    return lambda row: row.get(key, "")


def _by_example(example: str, found: Found) -> Getter:
    """The column that has this value. Failing that, one that has it between words, which are then cut off."""
    wanted, names = folded(example), [*found.shown, *found.optional]
    cells = [(name, row[name]) for name in names for row in found.rows[:5000] if wanted in folded(row.get(name, ""))]
    if whole := Counter(name for name, text in cells if folded(text) == wanted):
        return _getter(next(iter(whole)))
    if not wanted or not cells:
        raise UsageError(f"No row here has the text {quote(example)}. Copy a value from a row, or write name=css=….")
    name, text = min(cells, key=lambda cell: len(cell[1]))
    before, _, after = (re.sub(r"\d+", r"\\d+", re.escape(each)) for each in folded(text).partition(wanted))
    part = re.compile(f"{before}(.*?){after}", re.IGNORECASE | re.DOTALL)
    values = [row[name] for row in found.rows[:200] if row.get(name)]
    if 2 * sum(bool(part.fullmatch(each)) for each in values) <= len(values):
        return _getter(name)
    return lambda row: cut[1] if (cut := part.fullmatch(value := row.get(name, ""))) else value


class _Run:
    def __init__(self, query: Query, found: Found) -> None:
        self._found = found
        self._known = {name: _getter(name) for name in (*found.shown, *found.optional)}
        self.unread: dict[str, Unread] = {}
        self.currencies: list[str] = []
        self._scales: dict[str, Scale] = {}
        chosen = [pair for each in query.columns for pair in self._columns(query, each.strip())]
        chosen = chosen or [(name, self._known[name]) for name in found.shown]
        self.chosen = dict(zip(distinct(name for name, _ in chosen), (get for _, get in chosen), strict=True))
        self._known |= self.chosen

    def _columns(self, query: Query, given: str) -> list[tuple[str, Getter]]:
        name, equals, source = map(str.strip, given.partition("="))
        if given == ALL:
            return [*self._known.items()]
        if not equals or given in self._known:
            return [(name := self._name(given), self._known[name])]
        if source.startswith(_CSS):
            return [(name, _getter(picked(source.removeprefix(_CSS).strip())))]
        return [(name, query.by_example(source, self._found))]

    def _name(self, given: str) -> str:
        for test in (str.__eq__, lambda a, b: folded(a) == folded(b), lambda a, b: a and folded(a) in folded(b)):
            names = [name for name in self._known if test(given, name)]
            if len(names := [name for name in names if name in self._found.shown] or names) == 1:
                return names[0]
        columns = ", ".join(quote(column, 40) for column in [*self._known][:40])
        if undrawn := self._found.undrawn_columns:
            columns += f", and {undrawn} that the grid has not drawn. A wider viewport may show them."
        raise UsageError(f"No single column is called {quote(given)}. The columns are: {columns}")

    def condition(self, condition: str) -> tuple[str, str, str]:
        """Its column, operator and value. A column's name may hold an operator too."""
        splits = [
            (condition[: at.start()].strip(), at[0], condition[at.end() :].strip())
            for at in _OPERATOR.finditer(condition)
        ]
        if not splits:
            raise UsageError(f"Write the condition {quote(condition)} as column=regex, column<value or column>value.")
        name, sign, value = next((each for each in splits if each[0] in self._known), splits[0])
        return self._name(name), sign, value

    def sort_column(self, sort: str) -> tuple[str, bool]:
        is_descending = sort.startswith("-") and sort not in self._known
        return self._name(sort[is_descending:].strip()), is_descending

    def filtered(self, rows: list[Row], condition: str) -> list[Row]:
        name, sign, value = self.condition(condition)
        get = self._known[name]
        if sign == "=":
            pattern = Pattern(value)
            verdicts = {text: pattern.matches(text) for text in {*map(get, rows)}}
            return [row for row in rows if verdicts[get(row)]]
        scale = self._scale(name)
        kind: Kind = "date" if scale.kind == "date" or (scale.kind == "text" and scale.date(value)) else "number"
        read: Callable[[str], Any] = scale.key if kind == scale.kind else scale.date if kind == "date" else scale.number
        bound = read(f"{value}-01-01" if kind == "date" and re.fullmatch(r"\d{4}", value) else value)
        if bound is None:
            example = "2027-01-31" if kind == "date" else "19.99"
            raise UsageError(f"In {quote(condition)}, {quote(value)} is no {kind}. Write one like {example}.")
        if kind == "date" and sign in (">", "<=") and ":" not in value and bound.time() == time.min:
            # After a day is after all of it.
            bound = datetime.combine(bound.replace(month=12, day=31) if value.isdigit() else bound, time.max)
        readable, _ = self._keyed(rows, name, kind, read, left_out=True)
        return [row for key, row in readable if _COMPARISONS[sign](key, bound)]

    def sorted(self, rows: list[Row], sort: str) -> list[Row]:
        name, is_descending = self.sort_column(sort)
        scale = self._scale(name)
        readable, rest = self._keyed(rows, name, scale.kind, scale.key, left_out=False)
        return [row for _, row in sorted(readable, key=operator.itemgetter(0), reverse=is_descending)] + rest

    def _scale(self, name: str) -> Scale:
        if name not in self._scales:
            self._scales[name] = Scale([*map(self._known[name], self._found.rows)], self._found.language)
        return self._scales[name]

    def _keyed(
        self, rows: list[Row], name: str, kind: Kind, read: Callable[[str], Any], *, left_out: bool
    ) -> tuple[list[tuple[Any, Row]], list[Row]]:
        """The rows whose value can be read, each with it, and the others."""
        texts = [*map(self._known[name], rows)]
        keyed = [*zip(map(read, texts), rows, strict=True)]
        rest = [row for key, row in keyed if key is None]
        if rest and kind != "text":
            example = next(filter(None, map(self._known[name], rest)), "")
            self.unread[name] = Unread(name, kind, len(rest), example[:40], left_out)
        if kind == "number" and len(signs := currencies(texts)) > 1:
            self.currencies = signs[:5]
        return [each for each in keyed if each[0] is not None], rest
