"""The tools that give a table or a list as rows."""

import asyncio
from contextlib import ExitStack
from typing import Annotated, Any, BinaryIO

from pydantic import Field

from ...cdp.actions.collect import Collector, Limits
from ...cdp.content.extract import Opened, open_list
from ...cdp.content.lists.query import Answer, Query
from ...cdp.content.lists.table import Format, Row, Table
from ...cdp.masks.masks import Tally
from ...cdp.snapshot.view import OUTLINE_TOKENS
from ...cdp.text import count
from ...cdp.timing import Deadline
from ..results import Collected, Extracted
from ..runtime import progress
from ..runtime.call import PageCall
from ..runtime.registry import LOAD_SECONDS, TimeoutMs, about, tool

Columns = Annotated[list[str] | None, Field(max_length=100)]
Where = Annotated[list[str] | None, Field(max_length=50)]
Count = Annotated[int | None, Field(ge=1)]
MAX_ROWS, MAX_PAGES, COLLECT_SECONDS = 100_000, 100, 300
_PROGRESS_SECONDS = 0.25


@tool("default", "writes", LOAD_SECONDS)
async def browser_extract(
    call: PageCall,
    target: str | None = None,
    columns: Annotated[Columns, about("Each name, name=css=… or name=EXAMPLE")] = None,
    where: Annotated[Where, about("Each column=regex, column<value or column>value")] = None,
    sort: Annotated[str | None, about("column or -column")] = None,
    limit: Count = None,
    format: Format | None = None,
    save_as: str | None = None,
    cursor: str | None = None,
) -> Extracted:
    """Get the rows of the main table or card list."""
    if cursor is not None:
        return Extracted([], [], complete=False, continued=await call.engine.cursors.resume(cursor, None))
    query = Query(columns or (), where or (), sort, limit)
    opened = await open_list(call.view, await call.resolver.region(target), query)
    source = opened.source
    with _Output(call, opened, query, format, save_as) as output:
        facts = await output.finish(source.rows)
    is_complete = not (source.total or source.undrawn_columns or opened.unseen)
    goes_on = bool((await source.pager()).next)
    return Extracted(
        complete=is_complete,
        estimate=source.total,
        skipped=source.content.skipped,
        path=output.path,
        goes_on=goes_on,
        **facts,
    )


@tool("default", "changes", COLLECT_SECONDS)
async def browser_collect(
    call: PageCall,
    target: str | None = None,
    columns: Columns = None,
    where: Where = None,
    sort: str | None = None,
    limit: Count = None,
    format: Format | None = None,
    save_as: str | None = None,
    max_rows: Count = None,
    max_pages: Count = None,
    next: Annotated[str | None, about("The pager, if not found")] = None,
    timeout_ms: TimeoutMs = None,
) -> Collected:
    """browser_extract over all pages, "load more" and scrolling."""
    query = Query(columns or (), where or (), sort, limit)
    opened = await open_list(call.view, await call.resolver.region(target), query, places=True)
    source, limits = opened.source, Limits(max_rows or MAX_ROWS, max_pages or MAX_PAGES, call.deadline)
    if next is not None:
        await call.resolver.one(next, hidden=True)
    pause = Deadline(0)

    async def on_rows() -> bool:
        nonlocal pause
        rows = collector.merger.rows
        if pause.passed:
            pause = Deadline(_PROGRESS_SECONDS)
            total = max(source.content.declared, len(rows)) if source.content.declared else None
            await progress.report(len(rows), total, f"{count(len(rows), 'row')}, {count(collector.pages, 'page')}")
        return output.take(rows, collector.merger.settled)

    collector = Collector(call.view, source, limits, next, on_rows)
    with _Output(call, opened, query, format, save_as) as output:
        stopped = await collector.run()
        facts = await output.finish(rows := collector.merger.rows[: limits.rows])
    declared = source.content.declared if source.content.declared > len(rows) + 1 else None
    facts["unseen"] = [each for each in facts["unseen"] if each.frame is not None]  # The page itself was waited for.
    if collector.pages > 1:
        facts["others"] = []  # Their refs may be gone.
    lacks = declared or source.undrawn_columns or collector.merger.has_gap or (collector.first_page or 1) > 1
    return Collected(
        complete=stopped == "end" and not lacks and not facts["unseen"],
        estimate=declared,
        skipped=collector.skipped,
        path=output.path,
        stopped=stopped,
        read=len(rows),
        pages=collector.pages,
        first_page=collector.first_page,
        repeated=collector.merger.repeated,
        has_gap=collector.merger.has_gap,
        problem=call.masks.facts(collector.problem),
        doubtful=call.masks.facts(collector.doubtful),
        url=call.masks.text(call.tab.url),
        **facts,
    )


class _Output:
    """Answers the query, and writes the rows to `save_as` as they come. A call that is cancelled leaves those."""

    def __init__(self, call: PageCall, opened: Opened, query: Query, form: Format | None, save_as: str | None) -> None:
        self._call, self._opened, self._query, self._save_as = call, opened, query, save_as
        self._format: Format = form or _format_of(save_as or "")
        self._stack = ExitStack()
        self._file: BinaryIO | None = None
        self._written: Table | None = None
        self._taken = self._matching = 0
        self._rows: list[Row] = []
        self._is_finished = False
        self.path: str | None = None

    def __enter__(self) -> _Output:
        if self._save_as is not None:
            self._new = self._stack.enter_context(self._call.engine.policy.files.writing(self._save_as))
            self._file = self._new.file
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: Any) -> None:
        if kind is asyncio.CancelledError and self._file and self._rows and not self._is_finished:
            self._complete(self._answer(self._rows).table.map(self._call.masks.text))
            kind, error = None, (None, None)
        self._stack.__exit__(kind, *error)
        if self._file:
            self.path = self._call.masks.text(str(self._new.path))

    def take(self, rows: list[Row], settled: int) -> bool:
        """The first `settled` rows are final. True if they are enough for the limit."""
        self._rows, query = rows, self._query
        if query.sort or not (self._file or query.limit):
            return False
        end = len(rows) if query.limit else settled
        if end <= self._taken:
            return False
        answer = self._answer(rows[self._taken : end])
        self._taken, self._matching = end, self._matching + answer.matching
        if self._file and not query.limit:
            self._append(answer.table.map(self._call.masks.text))
        return bool(query.limit and self._matching >= query.limit)

    async def finish(self, rows: list[Row]) -> dict[str, Any]:
        """The facts that both tools give."""
        call, masks = self._call, Tally(self._call.masks)
        answer = await asyncio.to_thread(self._answer, rows)  # Dates in words take a millisecond each.
        table = answer.table.map(masks.text)
        if self._file:
            self._complete(table)
        call.paging = OUTLINE_TOKENS, "browser_extract"
        hide = call.masks.facts
        return {
            "columns": table.columns,
            "rows": table.rows,
            "format": self._format,
            "unfiltered": len(rows) if self._query.where or self._query.limit else None,
            "matching": answer.matching,
            "masked": masks.count,
            "formulas": table.formulas() if self._format == "csv" else 0,
            "left_out": hide(answer.left_out),
            "is_table": bool(self._opened.source.content.look.width),
            "undrawn_columns": self._opened.source.undrawn_columns,
            "unread": hide(answer.unread),
            "currencies": hide(answer.currencies),
            "others": hide(self._opened.others),
            "unseen": hide(self._opened.unseen),
        }

    def _answer(self, rows: list[Row]) -> Answer:
        return self._query.answer(self._opened.source.found(rows))

    def _append(self, table: Table) -> None:
        assert self._file
        if not self._written:
            # Without the byte order mark, Excel misreads a UTF-8 CSV file.
            self._file.write(table.opening(self._format).encode("utf-8-sig" if self._format == "csv" else "utf-8"))
            self._written = Table(table.columns, [])
        if table.columns == self._written.columns:
            self._file.writelines(map(str.encode, table.body(self._format, continues=bool(self._written.rows))))
            self._file.flush()
            self._written.rows.extend(table.rows)

    def _complete(self, table: Table) -> None:
        """Sorting, or a column that only later rows have, makes it start over."""
        assert self._file
        written, self._is_finished = self._written, True
        if written and written != Table(table.columns, table.rows[: len(written.rows)]):
            self._file.seek(0)
            self._file.truncate()
            self._written = written = None
        self._append(Table(table.columns, table.rows[len(written.rows) if written else 0 :]))
        self._file.write(table.closing(self._format).encode())


def _format_of(path: str) -> Format:
    return "csv" if path.lower().endswith(".csv") else "json" if path.lower().endswith(".json") else "text"
