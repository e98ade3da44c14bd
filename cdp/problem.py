"""A failure as data, for results."""

from typing import Self

from msgspec import Struct

from .errors import Advice, Code, TabwireError


class Problem(Struct, frozen=True):
    """What is amiss. `advice` names the next step, where that takes another tool."""

    code: Code
    message: str
    advice: Advice | None

    @classmethod
    def of(cls, error: TabwireError | None) -> Self | None:
        return cls(error.code, error.message, error.advice) if error else None
