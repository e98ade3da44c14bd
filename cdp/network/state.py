"""Logins as a file: the storage-state JSON that Playwright reads and writes."""

import re
from typing import Literal

import msgspec

from ..protocol.codec import Json

_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cookies|origins)"\s*:\s*\[')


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


class Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[Item] = []
    indexed_db: list[object] | msgspec.UnsetType = msgspec.field(default=msgspec.UNSET, name="indexedDB")


class State(msgspec.Struct):
    cookies: list[Cookie]
    origins: list[Origin] = []


def looks_like_state(start: bytes) -> bool:
    """By its first bytes, so that a copy or another program's file counts too."""
    return bool(_START.match(start))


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
