"""Logins as a file: the storage-state JSON that Playwright reads and writes."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn

import msgspec

from ..protocol.codec import Json

MAX_BYTES = 100_000_000
_START = re.compile(r'\s*\{\s*"(cookies|origins)"\s*:\s*\[')
_HEAD_BYTES = 65_536


class Cookie(msgspec.Struct, rename="camel"):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = -1
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] = "Lax"
    partition_key: str | msgspec.UnsetType = msgspec.UNSET
    cross_site_ancestor: bool | msgspec.UnsetType = msgspec.field(default=msgspec.UNSET, name="_crHasCrossSiteAncestor")


class Item(msgspec.Struct):
    name: str
    value: str


class _Keyed(msgspec.Struct, rename="camel", kw_only=True):
    name: str
    key_path: str | msgspec.UnsetType | None = msgspec.UNSET
    key_path_array: list[str] | msgspec.UnsetType | None = msgspec.UNSET


class Index(_Keyed):
    multi_entry: bool = False
    unique: bool = False


class Record(msgspec.Struct, rename="camel"):
    """What JSON cannot hold is in the encoded field instead."""

    key: Any = msgspec.UNSET
    key_encoded: Any = msgspec.UNSET
    value: Any = msgspec.UNSET
    value_encoded: Any = msgspec.UNSET


class Store(_Keyed):
    auto_increment: bool = False
    records: list[Record] = []
    indexes: list[Index] = []


class Database(msgspec.Struct):
    name: str
    version: Annotated[int, msgspec.Meta(ge=1)] = 1
    stores: list[Store] = []


class Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[Item] = []
    indexed_db: list[Database] | msgspec.UnsetType = msgspec.field(default=msgspec.UNSET, name="indexedDB")


class State(msgspec.Struct):
    cookies: list[Cookie]
    origins: list[Origin] = []


def encode(state: State) -> bytes:
    """msgspec's own JSON takes no half of a surrogate pair, which compressed local storage is full of."""
    plain = msgspec.to_builtins(state)
    text = json.dumps(plain, indent=2)
    return (text if len(text) <= MAX_BYTES else json.dumps(plain)).encode()


def read(path: Path) -> tuple[State, list[str]]:
    """The state, and the keys in the file that mean nothing to us. ValueError if it holds none."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it has over {MAX_BYTES // 10**6} MB")
    try:
        state = msgspec.convert(given := json.loads(path.read_bytes(), parse_constant=_reject), State)
        return state, list(dict.fromkeys(_unknown_keys(given, msgspec.to_builtins(state), "")))
    except UnicodeError:
        raise ValueError("it is not UTF-8") from None
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(str(error)) from None


def is_state(path: Path) -> bool:
    """Whether a file loads as state, or starts like one that is damaged or too large."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    start = head.decode(json.detect_encoding(head), errors="replace")
    if start.lstrip()[:1] not in ("{", ""):  # Spares reading all of a video.
        return False
    try:
        read(path)
    except ValueError:
        return bool(_START.match(start))
    return True


def _reject(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def _unknown_keys(given: object, kept: Any, place: str) -> Iterator[str]:
    if given == kept:
        return
    if isinstance(given, list):
        for pair in zip(given, kept, strict=True):
            yield from _unknown_keys(*pair, f"{place}[]")
    elif isinstance(given, dict):
        for key, value in given.items():
            name = f"{place}.{key}" if place else key
            yield from _unknown_keys(value, kept[key], name) if key in kept else [name]


def to_stored(cookie: Json) -> Cookie:
    partition = cookie.get("partitionKey")
    extra = partition and {
        "partitionKey": partition["topLevelSite"],
        "_crHasCrossSiteAncestor": partition["hasCrossSiteAncestor"],
    }
    return msgspec.convert(cookie | (extra or {}), Cookie)


def from_stored(stored: Cookie) -> Json:
    """A Network.CookieParam."""
    cookie: Json = msgspec.to_builtins(stored)
    cross_site = cookie.pop("_crHasCrossSiteAncestor", True)
    if stored.partition_key:
        cookie["partitionKey"] = {"topLevelSite": stored.partition_key, "hasCrossSiteAncestor": cross_site}
    if stored.expires < 0:
        del cookie["expires"]
    if stored.same_site == "None" and not stored.secure:  # Other browsers' default, which Chrome rejects.
        del cookie["sameSite"]
    return cookie
