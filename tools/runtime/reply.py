"""What a tool gives back, in every interface."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ...cdp.errors import Code
from .results import Result


class Masked(str):
    """Text whose values were masked before they were written into it. Any other text is masked as a whole."""


class Image(NamedTuple):
    base64: str
    mime_type: str


class Failure(NamedTuple):
    code: Code
    message: str


@dataclass
class Reply:
    text: str
    images: list[Image] = field(default_factory=list)
    error: Failure | None = None
    data: Result | None = None

    @classmethod
    def failure(cls, code: Code, message: str) -> Self:
        return cls(message, error=Failure(code, message))

    @property
    def is_error(self) -> bool:
        return self.error is not None
