"""Long output in pages. A cursor continues the text as it was read, whatever the page did since."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field

from ...cdp.errors import UsageError
from ...cdp.snapshot.tokens import estimate, fit
from ...cdp.text import quote
from ..results import Excerpt

MAX_TOKENS = 25_000
MAX_CHARACTERS = 100_000
_KEPT = 32
_FOOTER_TOKENS = 40


@dataclass
class _Rest:
    lines: AsyncIterator[str]
    tool: str
    budget: int
    hide: Callable[[str], str]  # A secret that a page's end had cut in two would no longer be recognized.
    held: str | None = None  # The line, or the end of one, that did not fit.
    page: Excerpt | None = None  # Kept, so that asking twice gives the same.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


async def _stream(lines: Iterable[str]) -> AsyncIterator[str]:
    for line in lines:
        yield line


class Cursors:
    def __init__(self, hide: Callable[[str], str]) -> None:
        self._hide = hide
        self._count = 0
        self._open: dict[str, _Rest] = {}

    async def first(
        self,
        lines: Iterable[str] | AsyncIterator[str],
        budget: int,
        tool: str,
        hide: Callable[[str], str] | None = None,
    ) -> Excerpt:
        """The first page. `tool` gives the next. `hide` replaces the usual mask."""
        stream = lines if isinstance(lines, AsyncIterator) else _stream(lines)
        return await self._page(_Rest(stream, tool, budget, hide or self._hide))

    async def resume(self, cursor: str, budget: int | None) -> Excerpt:
        if not (rest := self._open.get(cursor)):
            raise UsageError(f"The cursor {quote(cursor, 40)} is unknown or has expired. Call again without it.")
        async with rest.lock:
            rest.budget = budget or rest.budget
            rest.page = rest.page or await self._page(rest)
        return rest.page

    async def _next(self, rest: _Rest) -> str | None:
        line = await anext(rest.lines, None)
        return line and rest.hide(line)

    async def _page(self, rest: _Rest) -> Excerpt:
        page: list[str] = []
        tokens, characters = rest.budget - _FOOTER_TOKENS, MAX_CHARACTERS - 5000
        line = rest.held if rest.held is not None else await self._next(rest)
        while line is not None:
            length = fit(line[:characters], tokens - 1)
            if length < len(line):
                if not page or tokens > rest.budget // 2:
                    length = line.rfind(" ", length // 2, length) + 1 or length
                    page.append(line[:length])
                    line = line[length:]
                break
            page.append(line)
            tokens, characters = tokens - estimate(line) - 1, characters - len(line) - 1
            line = await self._next(rest)
            if tokens < 2 or characters < 1:
                break
        if line is None:
            return Excerpt(page)
        self._count += 1
        self._open[cursor := f"c{self._count}"] = _Rest(rest.lines, rest.tool, rest.budget, rest.hide, line)
        if len(self._open) > _KEPT:
            del self._open[next(iter(self._open))]
        return Excerpt(page, cursor, rest.tool)
