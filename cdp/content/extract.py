"""Finding the list that is meant among a page's tables and lists of cards, and reading it."""

import asyncio
from dataclasses import dataclass

from msgspec import Struct

from ..errors import ActionError, UsageError
from ..injected.list_records import FoundList, ListContent, ListOptions, Place
from ..page.document import Document, Element
from ..page.unseen import Unseen, not_seen
from ..snapshot.reader import FRAME_SECONDS
from ..snapshot.refs import RefKind
from ..snapshot.sheets import share_foreign_sheets
from ..snapshot.view import Region, View
from ..text import clip, one_line, quote
from ..timing import from_frame
from .lists.cards import Cards
from .lists.grid import Grid, cell_text
from .lists.merge import Seen
from .lists.pager import Pager, find_pager
from .lists.query import Found, Query, picked
from .lists.table import Row

_NAMED = 3
_RIVAL = 0.03  # The share of the best score that makes another list worth naming.
_NOWHERE = Place(0, -1, "", 0, 0, 0)


class OtherList(Struct, frozen=True):
    """One that might have been meant. `start` is its heads, or the start of its first item."""

    ref: str
    is_table: bool
    rows: int
    start: str


@dataclass(frozen=True)
class _Candidate:
    document: Document
    at: int
    found: FoundList


class Source:
    """One list, which may be read again as it changes."""

    def __init__(self, document: Document, content: ListContent, options: ListOptions) -> None:
        self.document = document
        self.content = content  # As last read.
        self._look = content.look
        self._options = options
        self._layout = Grid() if content.look.width else Cards()
        self.window = self._seen(content)

    def found(self, rows: list[Row]) -> Found:
        return Found(*self._layout.columns(), rows, self.content.language, self.undrawn_columns)

    @property
    def rows(self) -> list[Row]:
        return [each.row for each in self.window]

    @property
    def total(self) -> int | None:
        """About how many rows it has, if that is more than are drawn."""
        content = self.content
        if content.declared:  # Pages differ on whether the header counts.
            return content.declared if content.declared > len(self.window) + content.after + 1 else None
        return content.estimate or None

    @property
    def undrawn_columns(self) -> int:
        """A grid may also draw only the columns in view."""
        return self._layout.undrawn(self.content.declared_columns) if isinstance(self._layout, Grid) else 0

    async def pager(self) -> Pager:
        return find_pager(await self.document.scripts.pager_controls(), self.document.frame.url)

    async def read_again(self, view: View, document: Document) -> bool:
        """False if the document has no such list."""
        if document is not self.document:
            await _prepare(view, document)
            self._look.container = 0
        content = await document.scripts.read_list_like(self._look, self._options)
        if isinstance(content, bool):
            return False
        self._look.container = content.look.container
        self.document, self.content, self.window = document, content, self._seen(content)
        return True

    def _seen(self, content: ListContent) -> list[Seen]:
        rows = self._layout.rows(content)
        keys = [*map(picked, self._options.selectors)]
        for row, cells in zip(rows, content.picked, strict=False):
            row.update((key, text) for key, cell in zip(keys, cells, strict=True) if (text := cell_text(cell)))
        seen = [*map(Seen, rows, content.places or [_NOWHERE] * len(rows), strict=True)]
        if content.places and all(each.index >= 0 for each in content.places) and content.rows:
            seen = _by_index(seen)
        return [each for each in seen if each.row]


def _by_index(seen: list[Seen]) -> list[Seen]:
    """A grid keeps its rows in any order, and a row with pinned columns in several parts."""
    rows: dict[int, Seen] = {}
    for each in sorted(seen, key=lambda each: each.place.index):
        rows.setdefault(each.place.index, each).row |= each.row
    return [*rows.values()]


@dataclass(frozen=True)
class Opened:
    source: Source
    others: list[OtherList]
    unseen: list[Unseen]


async def open_list(view: View, region: Region | None, query: Query, *, places: bool = False) -> Opened:
    """The likeliest list that has the columns of the query. `places` are needed to read it again."""
    unseen: list[Unseen] = []
    candidates = await _candidates(view, region or Region(view.tab.main), unseen)
    candidates.sort(key=lambda each: -each.found.score)
    options, errors = ListOptions(query.selectors, places), []
    for candidate in candidates:
        content = await candidate.document.scripts.read_list(candidate.at, options)
        if isinstance(content, str):
            raise UsageError(f"{quote(content)} is no CSS selector. Correct it.")
        source = Source(candidate.document, content, options)
        try:
            query.check(source.found(source.rows))
        except UsageError as error:
            errors.append(error)
            continue
        return Opened(source, await _others(view, candidates, candidate), unseen)
    if missing := not_seen([each for each in unseen if each.reason != "failed to load"]):
        raise ActionError(f"No such table or list was found. {missing} Try again later.", "not_found")
    raise errors[0] if errors else ActionError("There is no table or list of like items there.", "not_found", "read")


async def _prepare(view: View, document: Document) -> None:
    await asyncio.gather(view.reader.learn_all_shadow_roots(document), share_foreign_sheets(document))


async def _candidates(view: View, region: Region, unseen: list[Unseen]) -> list[_Candidate]:
    """Of a document and its frames. Adds to `unseen` what it lacks."""
    document = region.document
    if document.frame.is_pdf:
        return []
    await _prepare(view, document)
    found = await document.scripts.find_lists(region.root, region.last)
    if found.loading:
        unseen.append(Unseen.of(document, "loading"))

    async def in_frame(node_id: int) -> list[_Candidate]:
        if not (inner := await view.tab.content(Element(document, node_id))):
            missing = Unseen("loading", "")
        elif unreadable := view.reader.unreadable(inner):
            missing = unreadable
        elif (own := await from_frame(_candidates(view, Region(inner), unseen), 3 * FRAME_SECONDS)) is not None:
            return own
        else:
            missing = Unseen.of(inner, "loading" if inner.frame.gone else "not responding")
        unseen.append(missing)
        return []

    framed = await asyncio.gather(*map(in_frame, found.frames))
    return [_Candidate(document, at, each) for at, each in enumerate(found.lists)] + [e for own in framed for e in own]


async def _others(view: View, candidates: list[_Candidate], chosen: _Candidate) -> list[OtherList]:
    def is_rival(found: FoundList) -> bool:
        return found.count > 1 and (found.score > _RIVAL * chosen.found.score or bool(found.look.heads))

    others = []
    for each in [each for each in candidates if each is not chosen and is_rival(each.found)][:_NAMED]:
        found, is_table = each.found, bool(each.found.look.width)
        first, last = (found.look.container,) * 2 if is_table else (found.first, found.last)
        ref = view.refs.issue(view.tab.id, Element(each.document, first), RefKind.STRETCH, None, last)
        others.append(OtherList(ref, is_table, found.count, clip(one_line(found.start), 40)))
    return others
