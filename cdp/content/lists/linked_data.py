"""What a page's JSON-LD says of the things that it lists."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ...text import folded

_NAMES = (
    "name",
    "headline",
    "price",
    "lowPrice",
    "priceCurrency",
    "image",
    "ratingValue",
    "datePublished",
    "startDate",
)
_INNER = ("offers", "aggregateRating", "priceSpecification")


class LinkedData:
    def __init__(self, scripts: Sequence[str]) -> None:
        self._things: dict[str, dict[str, str] | None] = {}  # By address and by name. None: several have it.
        for script in scripts:
            with suppress(ValueError, RecursionError):
                for thing in _objects(json.loads(script, strict=False, parse_float=str, parse_int=str)):
                    self._add(thing)

    def facts(self, links: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
        """Of the one thing that has one of these addresses or names."""
        keys = [*map(_address, links), *map(folded, texts)] if self._things else []
        return next(filter(None, map(self._things.get, keys)), {})

    def _add(self, thing: dict[str, Any]) -> None:
        facts = _facts(thing)
        if thing.get("@type") in ("Brand", "Organization", "Person", "WebSite") and "ratingValue" not in facts:
            return  # A card names its maker or author too.
        url = thing.get("url") or thing.get("@id")
        for key in (
            filter(None, [_address(url) if isinstance(url, str) else "", folded(facts.get("name", ""))])
            if facts
            else ()
        ):
            self._things[key] = facts if self._things.get(key, facts) == facts else None


def _address(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.path}?{parts.query}#{parts.fragment}"


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [each for name, each in value.items() if name not in (*_INNER, "image")]
    for each in value if isinstance(value, list) else ():
        yield from _objects(each)


def _facts(thing: Any) -> dict[str, str]:
    if not isinstance(thing := _first(thing), dict):
        return {}
    facts = {name: value for inner in _INNER for name, value in _facts(thing.get(inner)).items() if name != "name"}
    for name in _NAMES:
        value = _first(thing.get(name))
        if isinstance(value := value.get("url") if isinstance(value, dict) else value, str):
            facts["name" if name == "headline" else name] = value
    return facts


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value
