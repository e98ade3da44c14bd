"""The rows that every server runs. Each gives a time in ms, tokens or megabytes; less is better."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from harness.site import Site

from . import pages
from .servers import OURS, Failed, Server, count_tokens, list_tokens

_PHASES = 30  # Screenshots, each at another moment of a frame.
_OPENINGS = 5  # Of each page.


async def timed(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - start)


@dataclass
class Run:
    server: Server
    site: Site
    real_pages: list[str]
    repeats: int
    results: dict[str, float] = field(default_factory=dict)

    async def actions(self) -> None:
        small = pages.controls(self.site)
        await self._row("A bare click", lambda: self._act(small, "Add", see=False))
        await self._row("Click and see, small page", lambda: self._act(small, "Add", tokens="Tokens to click and see"))
        await self._row("Fill and see", lambda: self._act(small, "Name"))
        await self._row("Click and see, beside 300 rows", lambda: self._act(small + pages.table(300), "Add"))
        await self._row("Click and see, 3 frames deep", lambda: self._act(pages.three_frames_deep(self.site), "Add"))
        await self._row("Click that fetches, beyond its 150 ms", lambda: self._act(small, "Load", minus=150))

    async def seeing(self) -> None:
        await self._row("Open and see a real page", self._real_pages)
        await self._row("Open and see 5,000 rows", self._large_table)
        await self._row("Viewport screenshot", self._screenshot)

    async def size(self) -> None:
        self.results["Tokens of the tool list"] = list_tokens((await self.server.client.list_tools()).tools)
        if not self.server.kind.close:  # That one works in a daemon, which is not a child of ours.
            self.results["Server memory, MB"] = self.server.megabytes()

    async def _row(self, label: str, measure: Callable[[], Awaitable[float]]) -> None:
        with suppress(*[Failed] * (self.server.kind is not OURS)):
            self.results[label] = await measure()

    async def _act(self, html: str, name: str, *, see: bool = True, minus: float = 0, tokens: str = "") -> float:
        server, kind = self.server, self.server.kind
        await server.call(kind.open(self.site.page(html)))
        times = []
        for number in range(1, self.repeats + 2):
            ref = await server.ref("textbox" if name == "Name" else "button", name)
            request = kind.fill(ref, str(number)) if name == "Name" else kind.click(ref)
            start = time.perf_counter()
            replies = await server.until_seen(request, f"Result {number}." if see else "")
            times.append(1000 * (time.perf_counter() - start) - minus)
        await server.until_seen(kind.snapshot, f"Result {number}.")
        if tokens:
            self.results[tokens] = sum(count_tokens(replies))
        return statistics.median(times[1:])

    async def _open_and_see(self, url: str) -> tuple[float, str]:
        server, kind, times = self.server, self.server.kind, []
        for _ in range(_OPENINGS):
            await server.call(kind.open(self.site.page("<p>Between")))
            start = time.perf_counter()
            reply = await server.call(kind.open(url))
            if not any(mark in reply for mark in ("[ref=", "uid=")):
                reply += await server.call(kind.snapshot)
            times.append(1000 * (time.perf_counter() - start))
        return statistics.median(times), reply

    async def _real_pages(self) -> float:
        times, replies = zip(*[await self._open_and_see(url) for url in self.real_pages], strict=True)
        self.results["Tokens to see a real page"] = statistics.geometric_mean(count_tokens(replies))
        return statistics.geometric_mean(times)

    async def _large_table(self) -> float:
        return (await self._open_and_see(self.site.page(pages.table(5000))))[0]

    async def _screenshot(self) -> float:
        await self.server.call(self.server.kind.open(self.site.page(pages.article(1))))
        times = []
        for number in range(_PHASES):
            # Back to back, calls lock onto Chrome's frames, and a millisecond more or less costs a whole one.
            await asyncio.sleep((1 + number / _PHASES) / 60)
            times.append(await timed(self.server.call(self.server.kind.screenshot)))
        return statistics.median(times)
