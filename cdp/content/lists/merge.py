"""Joining the readings of one list. A row that was seen twice counts once; rows that are merely equal stay."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ...injected.list_records import Place
from .table import Row

_ID_NAME = re.compile(r"(^|[\s_])(id|no\.?|nr\.?|number|sku|code|key|isbn|e-?mail|username|#)$", re.IGNORECASE)
_SERIAL = re.compile(r"\D*(\d{1,18})")


@dataclass(slots=True)
class Seen:
    row: Row
    place: Place
    at: int = -1  # Its position among all rows; -1 if it is not one of them.

    @property
    def content(self) -> int:
        """A picture may come late."""
        return hash((self.place.key, *(each for each in self.row.items() if each[0] != "image")))


class Merger:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.repeated = 0  # Records that came again on a later page.
        self.has_gap = False
        self._window: list[Seen] = []
        self._indexed: dict[int, int] = {}  # Positions, by the page's own numbers.
        self._earlier: set[int] = set()
        self._has_twins = False

    @property
    def settled(self) -> int:
        """How many rows can no longer change."""
        return min((each.at for each in self._window if each.at >= 0), default=len(self.rows))

    def shows_same(self, window: list[Seen]) -> bool:
        return [each.content for each in window] == [each.content for each in self._window]

    def continues(self, window: list[Seen]) -> bool:
        """Whether a reading after a click has the rows that were there, and so is no other page."""
        before = self._window
        if len(window) > len(before) and self._has_grown(window):
            return True
        contents = {each.content for each in window}
        is_kept = len(window) > len(before) and 2 * sum(each.content in contents for each in before) > len(before)
        return is_kept or bool(
            window
            and before
            and window[0].place.top > before[0].place.top + 3 * before[0].place.height > 0
            and before[-1].content in contents
        )

    def add_page(self, window: list[Seen]) -> None:
        """Rows that have taken the place of the others."""
        self._indexed = {}
        self._add(window, window)

    def add_tail(self, tail: list[Seen]) -> None:
        """Rows after the last ones."""
        if tail:
            self._add(tail, tail)

    def add_window(self, window: list[Seen]) -> None:
        """The rows that are drawn now, of which some may be known."""
        if _is_indexed(window):
            window = sorted(window, key=lambda each: each.place.index)
            for each in window:
                each.at = self._indexed.get(each.place.index, -1)
            new = [each for each in window if each.place.index not in self._indexed]
            self.has_gap |= bool(new and self._indexed and self._skips(new[0]))
        elif self._has_grown(window):
            for old, each in zip(self._window, window, strict=False):
                each.at = old.at
            new = window[len(self._window) :]
        else:
            new = self._by_place(window := in_drawn_order(window))
        for each in window:
            if each.at >= 0:
                self.rows[each.at] |= each.row
        self._add(window, new)

    def _skips(self, first: Seen) -> bool:
        return first.place.index - 1 not in self._indexed

    def _has_grown(self, window: list[Seen]) -> bool:
        before = self._window
        if not before or len(window) < len(before):
            return False
        pairs = [*zip(before, window, strict=False)]
        if all(old.place.id == new.place.id for old, new in pairs) and 2 * sum(
            a.content == b.content for a, b in pairs
        ) > len(pairs):
            return (
                len(window) > len(before)
                or all(_is_near(old.place, new.place, 0) for old, new in pairs)
                or len({each.content for each in window}) > 1
            )
        return all(old.content == new.content for old, new in pairs) and _is_near(before[0].place, window[0].place, 0)

    def _by_place(self, window: list[Seen]) -> list[Seen]:
        """A virtual list reuses its elements, but a row stays where it is, unless all move as it is measured."""
        before = in_drawn_order(self._window)
        old, new = (_unique(each) for each in (before, window))
        shifts = [new[content].place.top - old[content].place.top for content in old.keys() & new.keys()]
        shift = median(shifts) if len(shifts) > 1 or (shifts and abs(shifts[0]) < window[0].place.height * 3) else 0
        tops = [each.place.top + shift for each in before]
        fresh = []
        for each in window:
            start = bisect_left(tops, each.place.top - each.place.height / 2)
            near = (other for other in before[start : start + 20] if _is_near(other.place, each.place, shift))
            twin = old.get(each.content) if len(shifts) > 1 and each.content in new else None
            if known := twin or next(near, None):
                each.at = known.at
            elif not before or each.place.top >= tops[0] or each.content not in self._earlier:
                fresh.append(each)
        if before and fresh and len(fresh) == len(window):
            self.has_gap |= fresh[0].place.top - tops[-1] > 1.9 * max(before[-1].place.height, fresh[0].place.height)
        return fresh

    def _add(self, window: list[Seen], new: list[Seen]) -> None:
        contents = [each.content for each in new]
        self._has_twins |= len(set(contents)) < len(contents) and not _has_keys(new)
        again = [content in self._earlier for content in contents]
        is_identified = any(again) and not self._has_twins and (_has_keys(window) or _is_overlap(again))
        for each, is_again in zip(new, again, strict=True):
            if is_again and is_identified:
                self.repeated += 1
            else:
                each.at = len(self.rows)
                self.rows.append(each.row)
            self._indexed[each.place.index] = each.at
        self._earlier.update(contents)
        self._window = window or self._window


def in_drawn_order(window: list[Seen]) -> list[Seen]:
    return sorted(window, key=lambda each: (each.place.top, each.place.left))


def _is_indexed(window: list[Seen]) -> bool:
    indexes = {each.place.index for each in window}
    return bool(window) and -1 not in indexes and len(indexes) == len(window)


def _is_near(old: Place, new: Place, shift: float) -> bool:
    return abs(old.top + shift - new.top) <= new.height / 2 and abs(old.left - new.left) < 20


def _unique(window: list[Seen]) -> dict[int, Seen]:
    contents = [each.content for each in window]
    counts = Counter(contents)
    return {content: each for content, each in zip(contents, window, strict=True) if counts[content] == 1}


def _is_overlap(again: list[bool]) -> bool:
    """A page that starts with several different rows of the one before has slipped."""
    return again[:2] == [True, True]


def _has_keys(window: list[Seen]) -> bool:
    """Whether something names each record: the page's own key, a link, or a column of ids."""
    rows = [each.row for each in window[:500]]
    if window and all(each.place.key for each in window):
        return True
    for name in rows[0] if rows else ():
        values = [row.get(name, "") for row in rows]
        if not all(values) or len(set(values)) < len(values):
            continue
        if name == "url" or _ID_NAME.search(name):
            return True
        serials = [int(found[1]) for found in map(_SERIAL.fullmatch, values) if found]
        if len(serials) == len(values) > 2 and {b - a for a, b in pairwise(serials)} in ({1}, {-1}):
            return True
    return False
