"""The rows that every server runs. Each gives a time in ms, tokens or megabytes; less is better."""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from harness.site import Site

from . import pages
from .servers import OURS, Failed, Request, Server, count_tokens, list_tokens

_ROUNDS = 3
_CLOSE_ROUNDS = 12  # For rows whose times are so small that one slow second would decide.
_FAR = 3  # Times the best peer's figure.
_PHASES = 10  # Screenshots in a round, each at another moment of a frame.
_REST = 0.3  # For the browser that had its turn to finish drawing.

Samples = dict[str, list[float]]  # By the server's name.
Step = Callable[[Server, int], Awaitable[tuple[Request, str]]]  # The nth action, and the result that it shows.


def _click(name: str) -> Step:
    async def step(server: Server, number: int) -> tuple[Request, str]:
        return server.kind.click(await server.ref("button", name)), str(number)

    return step


def _fill(words: str, *names: str) -> Step:
    async def step(server: Server, number: int) -> tuple[Request, str]:
        ref, text = await server.ref("textbox", names[number % len(names)]), f"{words}{number}"
        return server.kind.fill(ref, text), text

    return step


def _is_far_behind(name: str, samples: Samples) -> bool:
    """More turns would only make the run long."""
    medians = {peer: statistics.median(times) for peer, times in samples.items() if times and peer != OURS.name}
    return name in medians and medians[name] > _FAR * min(medians.values())


async def timed(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - start)


@dataclass
class Run:
    """The servers take turns within each row, so that a machine whose speed drifts favors none."""

    servers: list[Server]
    site: Site
    real_pages: list[str]
    repeats: int
    results: dict[str, dict[str, float]] = field(default_factory=dict)  # By row, then by server.
    _replies: dict[str, list[str]] = field(default_factory=dict)  # Each server's latest.

    async def actions(self) -> None:
        small = pages.controls(self.site)

        async def row(
            label: str, html: str, step: Step, *, see: bool = True, minus: float = 0, rounds: int = _ROUNDS
        ) -> None:
            self.results[label] = await self._medians(partial(self._act, html, step, see, minus), rounds)

        await row("A bare click", small, _click("Add"), see=False)
        await row("Click and see, small page", small, _click("Add"))
        self.results["Tokens to click and see"] = self._tokens()
        await row("Fill and see", small, _fill("", "Name"), rounds=_CLOSE_ROUNDS)
        words = _fill("Main Street ", "Name", "City")
        await row("Fill words into two fields in turn", small + pages.field("City"), words, rounds=_CLOSE_ROUNDS)
        await row("Click and see, beside 300 rows", small + pages.table(300), _click("Add"))
        await row("Click and see, 3 frames deep", pages.three_frames_deep(self.site), _click("Add"))
        await row("Click that fetches, beyond its 150 ms", small, _click("Load"), minus=150, rounds=_CLOSE_ROUNDS)
        await row("The same, with a body that is never read", small, _click("Send"), minus=150, rounds=_CLOSE_ROUNDS)

    async def seeing(self) -> None:
        times, tokens = [], []
        for url in self.real_pages:
            times.append(await self._medians(partial(self._open_and_see, url)))
            tokens.append(self._tokens())
        for label, each in (("Open and see a real page", times), ("Tokens to see a real page", tokens)):
            names = set.intersection(*map(set, each))
            self.results[label] = {name: statistics.geometric_mean(page[name] for page in each) for name in names}
        table = self.site.page(pages.table(5000))
        self.results["Open and see 5,000 rows"] = await self._medians(partial(self._open_and_see, table))
        self.results["Viewport screenshot"] = await self._medians(self._screenshots, _CLOSE_ROUNDS)

    async def size(self) -> None:
        self.results["Tokens of the tool list"] = {
            each.kind.name: list_tokens((await each.client.list_tools()).tools) for each in self.servers
        }
        # The one that must be closed works in a daemon, which is not a child of ours.
        self.results["Server memory, MB"] = {
            each.kind.name: each.megabytes() for each in self.servers if not each.kind.close
        }

    async def _medians(
        self, measure: Callable[[Server], Awaitable[list[float]]], rounds: int = _ROUNDS
    ) -> dict[str, float]:
        samples: Samples = defaultdict(list)
        for server in self.servers * rounds:
            if _is_far_behind(server.kind.name, samples):
                continue
            with suppress(*[Failed] * (server.kind is not OURS)):
                samples[server.kind.name] += await measure(server)
            await self._leave(server)
            await asyncio.sleep(_REST)
        return {name: statistics.median(times) for name, times in samples.items() if times}

    def _tokens(self) -> dict[str, float]:
        return {name: sum(count_tokens(replies)) for name, replies in self._replies.items()}

    async def _leave(self, server: Server) -> None:
        await server.call(server.kind.open(self.site.page("<p>Between")))

    async def _act(self, html: str, step: Step, see: bool, minus: float, server: Server) -> list[float]:
        kind, times = server.kind, []
        await server.call(kind.open(self.site.page(html)))
        for number in range(1, self.repeats + 2):
            request, result = await step(server, number)
            start = time.perf_counter()
            self._replies[kind.name] = await server.until_seen(request, f"Result {result}." if see else "")
            times.append(1000 * (time.perf_counter() - start) - minus)
        await server.until_seen(kind.snapshot, f"Result {result}.")
        return times[1:]

    async def _open_and_see(self, url: str, server: Server) -> list[float]:
        kind, times = server.kind, []
        for _ in range(2):
            await self._leave(server)
            start = time.perf_counter()
            replies = self._replies[kind.name] = [await server.call(kind.open(url))]
            if not any(mark in replies[0] for mark in ("[ref=", "uid=")):
                replies.append(await server.call(kind.snapshot))
            times.append(1000 * (time.perf_counter() - start))
        return times

    async def _screenshots(self, server: Server) -> list[float]:
        await server.call(server.kind.open(self.site.page(pages.article(1))))
        times = []
        for number in range(_PHASES):
            # Back to back, calls lock onto Chrome's frames, and a millisecond more or less costs a whole one.
            await asyncio.sleep((1 + number / _PHASES) / 60)
            times.append(await timed(server.call(server.kind.screenshot)))
        return times
