"""Telling a client how far a long call has come, in the interfaces that can."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar

type Listener = Callable[[float, float | None, str], Awaitable[None]]  # How much is done, of how much, and in words.

listener = ContextVar[Listener | None]("listener", default=None)


async def report(done: float, total: float | None, message: str) -> None:
    if listening := listener.get():
        await listening(done, total, message)
