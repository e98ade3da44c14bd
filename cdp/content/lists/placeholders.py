"""Telling the rows that a virtual list draws while it waits for their data. This only decides whether to wait."""

import re
from itertools import pairwise

from .table import Row

_WAITING = re.compile(
    r"(?:loading|fetching|l[aä]d(?:en|t|dar)|wird geladen|chargement|cargando|carregando|caricamento|ładowanie"
    r"|загрузка|(?:正在)?加载中?|読み込み中|로딩)(?: \w+){0,2}\W*|…|\.\.\.",
    re.IGNORECASE,
)


class Placeholders:
    """A row may be one if it says that it is loading, or is the same as the next."""

    def __init__(self) -> None:
        self._real: set[str] = set()
        self._has_twins = False

    def words(self, rows: list[Row]) -> set[str]:
        return {text for row in rows for text in row.values() if _WAITING.fullmatch(text)} - self._real

    def are_among(self, rows: list[Row]) -> bool:
        return bool(self.words(rows)) or (not self._has_twins and _has_twins(rows))

    def accept(self, rows: list[Row]) -> None:
        """These have stayed until the page was quiet, so their like is not waited for again."""
        self._real |= self.words(rows)
        self._has_twins |= _has_twins(rows)


def _has_twins(rows: list[Row]) -> bool:
    return any(first == second for first, second in pairwise(rows))
