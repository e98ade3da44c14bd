"""Reaching every text in typed facts and in JSON data."""

import copy
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any

from msgspec import Struct, inspect

_WITHOUT_TEXT = inspect.LiteralType | inspect.NoneType | inspect.BoolType | inspect.IntType | inspect.FloatType


class Masked(Struct, frozen=True):
    """Facts that were masked as they were read, by a rule of their own. No mask looks into them again."""


def map_texts(value: Any, hide: Callable[[str], str]) -> Any:
    """A copy with `hide` applied to each text. Keys, tags and literals are our own words, and stay."""
    if isinstance(value, str):
        return value if isinstance(value, Enum) else hide(value)
    if isinstance(value, dict):
        return {key: map_texts(each, hide) for key, each in value.items()}
    if type(value) in (list, tuple):
        # An outline is far cheaper to look at whole. A number alone is judged differently from one among words.
        is_lines = len(value) > 1 and all(type(each) is str and not each.isdigit() for each in value)
        if is_lines and hide(whole := "\n".join(value)) == whole:
            return value
        return type(value)(map_texts(each, hide) for each in value)
    if isinstance(value, Masked) or not (names := _text_fields(value.__class__)):
        return value
    return copy.replace(value, **{name: map_texts(getattr(value, name), hide) for name in names})


@cache
def _text_fields(kind: type) -> list[str]:
    return [
        field.name
        for field in getattr(inspect.type_info(kind), "fields", ())
        if not all(isinstance(each, _WITHOUT_TEXT) for each in getattr(field.type, "types", [field.type]))
    ]
