"""The unabridged forms of a page: every line, or every control."""

from collections.abc import Iterator

from . import roles
from .items import ACTIONABLE, Item, Kind


def every_line(items: list[Item], depth: int = 0) -> Iterator[tuple[int, Item]]:
    for item in items:
        yield depth, item
        yield from every_line(item.children, depth + 1)


def controls(items: list[Item], depth: int = 0) -> list[tuple[int, Item]]:
    """The controls, under the frames, dialogs and rows that tell them apart."""
    lines: list[tuple[int, Item]] = []
    for item in items:
        is_context = item.kind in (Kind.FRAME, Kind.ITEM) or item.role in roles.DIALOGS
        if item.kind in ACTIONABLE:
            lines += [(depth, item), *controls(item.children, depth + 1)]
        elif inner := controls(item.children, depth + is_context):
            lines += [(depth, item), *inner] if is_context else inner
    return lines
