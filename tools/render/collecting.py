"""Rows, and all that a caller must know to trust them."""

from ...cdp.content.extract import OtherList
from ...cdp.content.lists.cards import MAX_COLUMNS
from ...cdp.content.lists.query import Unread
from ...cdp.content.lists.table import Table
from ...cdp.masks.masks import masked_note
from ...cdp.page.unseen import not_seen
from ...cdp.snapshot.lines import drawn_note
from ...cdp.text import clip, count, one_line, quote
from ..results import Collected, Extracted
from .text import joined, render

_NAMED_COLUMNS = 20
_STOPS = {
    "max_rows": "max_rows was reached",
    "max_pages": "max_pages was reached",
    "limit": "limit was reached",
    "timeout": "the time was up (timeout_ms)",
    "stuck": "the pager had no effect. If it is the wrong one, give next",
    "cycle": "the pager led to a page that was read already. If it is the wrong one, give next",
}


@render.register
def _extracted(table: Extracted | Collected) -> str:
    if table.continued:
        return render(table.continued)
    if table.path:
        return joined(
            *caveats(table), *_offers(table), f"Saved {_size(table)}{masked_note(table.masked)} to {table.path}"
        )
    if table.format == "text":  # The rows may go on over many replies, so they come last.
        return joined(*caveats(table), *_offers(table), f"{_size(table)}:", rows_text(table))
    return joined(rows_text(table), *remarks(table))


def rows_text(table: Extracted) -> str:
    return Table(table.columns, table.rows).text(table.format).removesuffix("\n")


def remarks(table: Extracted) -> list[str]:
    """What follows CSV or JSON. Nothing does if all is as it seems, so that the reply can be parsed."""
    return [*([] if table.complete else [f"({_size(table)})"]), *caveats(table)]


def _size(table: Extracted) -> str:
    size = count(len(table.rows), "row")
    if table.unfiltered is not None:
        is_cut = len(table.rows) < table.matching < table.unfiltered
        size += f" of {table.matching:,} that match, among" if is_cut else " of"
        size += f" {table.unfiltered:,}"
    if not isinstance(table, Collected):
        return size + drawn_note(table.estimate)
    return f"{size} from {count(table.pages, 'page')}" + (", to the list's end" if table.complete else "")


def caveats(table: Extracted) -> list[str]:
    lines = [*_course(table)] if isinstance(table, Collected) else []
    lines += [not_seen(table.unseen), *map(_unread, table.unread)]
    if table.undrawn_columns:
        lines.append(
            f"The grid has not drawn {count(table.undrawn_columns, 'column')}. A wider viewport may show them."
        )
    if table.currencies:
        lines.append(f"Amounts in {', '.join(table.currencies)} were compared as plain numbers.")
    if table.formulas:
        lines.append(f"{count(table.formulas, 'cell')} got a leading ', so that no spreadsheet runs a formula.")
    if _is_capped(table):
        lines.append(f"Columns left out: {_names(table.left_out)}")
    return [*filter(None, lines)]


def _is_capped(table: Extracted) -> bool:
    return bool(table.left_out) and not table.is_table and len(table.columns) >= MAX_COLUMNS


def _course(table: Collected) -> list[str]:
    lines = []
    if table.stopped != "end":
        cause = f"reading on failed: {table.problem.message}" if table.problem else f"{_STOPS[table.stopped]}."
        lines.append(
            f"Not complete: after {count(table.pages, 'page')}, {cause} The tab is at {clip(one_line(table.url), 200)}"
        )
    if (table.first_page or 1) > 1:
        lines.append(f"Not complete: it started on page {table.first_page}.")
    if table.estimate:
        lines.append(f"Not complete: the list says that it has {table.estimate:,} rows, and {table.read:,} were read.")
    if table.has_gap:
        lines.append("Not complete: the list never drew some of its rows.")
    if table.doubtful:
        lines.append(f"Not clicked: {table.doubtful}, after the list. If it shows more, give it as next.")
    return lines


def _offers(table: Extracted) -> list[str]:
    lines = []
    if isinstance(table, Collected) and table.repeated:
        lines.append(f"Dropped {count(table.repeated, 'row')} that came again on a later page.")
    if table.skipped:
        lines.append(f"Skipped {count(table.skipped, 'block')} unlike the rows.")
    if table.others:
        lines.append(f"Other lists: {'; '.join(map(_other, table.others))}")
    if table.left_out and table.is_table:
        lines.append(f"Its links are the columns {_names(table.left_out)}, if asked for.")
    elif table.left_out and not _is_capped(table):
        lines.append(f"Its controls' labels are the columns {_names(table.left_out)}, if asked for.")
    if not isinstance(table, Collected) and (table.estimate or table.goes_on):
        lines.append("The list goes on: browser_collect gets all of it.")
    return lines


def _names(columns: list[str]) -> str:
    rest = f" and {len(columns) - _NAMED_COLUMNS} more" if len(columns) > _NAMED_COLUMNS else ""
    return ", ".join(quote(each, 40) for each in columns[:_NAMED_COLUMNS]) + rest


def _other(other: OtherList) -> str:
    return f"{count(other.rows, 'row' if other.is_table else 'item')} {quote(other.start)} [ref={other.ref}]"


def _unread(unread: Unread) -> str:
    example = f"such as {quote(unread.example)}" if unread.example else "empty"
    fate = "left out" if unread.left_out else "put last"
    values = f"{count(unread.count, 'value')} of {quote(unread.column, 40)}"
    return f"Could not be read as a {unread.kind}, and {fate}: {values}, {example}."
