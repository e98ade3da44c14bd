"""Deadlines, and waiting on events instead of sleeping."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from .errors import DocumentGone


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def renew(self) -> None:
        """Work of many steps has made progress."""
        self._end = time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.left


class Signal:
    """Wakes whoever waits for a condition, so that they look again."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def wake(self, *_: object) -> None:
        self._event.set()
        self._event.clear()

    async def until(self, condition: Callable[[], object], seconds: float) -> bool:
        """False if the time ran out first."""
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._event.wait()
        except TimeoutError:
            return False
        return True


async def from_frame[T](work: Awaitable[T], seconds: float) -> T | None:
    """None if the frame leaves or takes too long. One stuck frame must not hide the rest of the page."""
    try:
        async with asyncio.timeout(seconds):
            return await work
    except DocumentGone, TimeoutError:
        return None


def unwatched[T](work: Awaitable[T]) -> asyncio.Future[T]:
    """Start work whose failure nobody has to collect."""
    future = asyncio.ensure_future(work)
    future.add_done_callback(lambda _: future.cancelled() or future.exception())
    return future
