"""What tools give programs, beside the text. No cap on tokens applies to it."""

from typing import Any

from msgspec import Struct


class Evaluated(Struct, frozen=True):
    """A script's result. `undefined` is null, and what JSON cannot hold, such as NaN, is text."""

    value: Any


class Extracted(Struct, frozen=True):
    """A table. It is not `complete` if the page has drawn only some of its rows."""

    columns: list[str]
    rows: list[dict[str, str]]
    complete: bool


type Result = Evaluated | Extracted
