"""Values that nobody told us about, found by their names in URLs, forms, JSON and markup."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from .escapes import Span

MASK = "[masked]"

_PASSWORD = re.compile(
    r"(passwor[dt]|passwd|passphrase|passcode|pwd|\b(pass|pw|pin|otp|cvv|cvc))"
    r"( ?(\d|confirm\w*|again|repeat|new|old|current|hash|raw|value|text|input|field))*$"
)
_CREDENTIAL = re.compile(
    r"(authori[sz]ation|authentication|\bauth|token|\bjwt( assertion)?|secret|credentials?|\bbearer"
    r"|(api|access|auth|private|secret|subscription) ?key|sess(ion)? ?id)( (\d|value))?$|[cx]srf"
)
_PAGING = re.compile(r"(page|next|continuation|cursor|sync) ?token$")
# In a URL these are credentials if their values look random. In JSON they are mostly ids.
_MAYBE_CREDENTIAL = re.compile(r"\b(key|code|sig|signature|hmac|sid|session|ticket|sas)$")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HIDDEN = re.compile(r"\[masked\]|\{\{[\w-]+\}\}")

_NAME = r"[\w.$\[\]-]{1,80}+"
_STRING = r'"((?:[^"\\]|\\.)*+)(?:"|$)'
_QUERY = re.compile(r'[?#][^\s"<>]*+')
_PAIR_NAME = re.compile(rf'(?<![^?&#"])({_NAME})=(?!=)')
_PAIR_VALUE = re.compile(r'(?:[^&#\s"<>\\]|\\/)++')
_LOGIN = re.compile(r"://[^/\s:@]{0,200}+:(?!\d*[/?#])([^/\s\"]{1,200}|[^\s\"@]{1,200})@")
_JWT = re.compile(r"\beyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*+")
_MEMBER = re.compile(rf'(?:(")([^"\\\n]{{1,80}}+)"|(?<![\w$.\]-])({_NAME})(?=: ?"))\s{{0,9}}:\s{{0,99}}')
_SCALAR = re.compile(rf"{_STRING}(\s*:)?|-?\d[\d.eE+-]*")
_LABELLED = (
    re.compile(r'; name="([^"\r\n]{1,80})"\r\n(?:[^\r]+\r\n)?\r\n([^\r]+)'),  # A part of a multipart form.
    re.compile(r'\bname"?\s?[:=]\s?"([^"]{1,80})",?\s*"?(?:value|content)"?\s?[:=]\s?"((?:[^"\\]|\\.)++)"'),
    re.compile(r"<(?:\w+:)?(\w{1,80})(?: [^<>]{0,200})?>([^<>]+)</"),
)


@lru_cache(4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:200])).lower()


@lru_cache(4096)
def is_password_name(name: str) -> bool:
    return bool(_PASSWORD.search(_words(name)))


@lru_cache(4096)
def is_private_name(name: str, reveal: bool = False) -> bool:
    """With `reveal`, only a password's is."""
    words = _words(name)
    return is_password_name(name) or (not reveal and bool(_CREDENTIAL.search(words)) and not _PAGING.search(words))


def in_urls(text: str, reveal: bool) -> Iterator[Span]:
    """In the URLs of any prose, absolute or not."""
    if "@" in text:
        yield from (Span(*login.span(1), MASK) for login in _LOGIN.finditer(text) if not _HIDDEN.fullmatch(login[1]))
    for query in _QUERY.finditer(text) if "=" in text else ():
        for name, value in _private_pairs(text, *query.span(), reveal):
            # What closes a bracket or a sentence is the prose's.
            own = value[0] if is_password_name(name) else re.split(r"[)|]", value[0])[0]
            if length := len(own.rstrip(".,;:')")):
                yield Span(value.start(), value.start() + length, MASK)


def in_traffic(text: str, reveal: bool) -> Iterator[Span]:
    """In a URL, a header or a body of any type. It may be cut short, or hold one format inside another."""
    yield from (Span(*value.span(), MASK) for _, value in _private_pairs(text, 0, len(text), reveal))
    yield from in_urls(text, reveal)
    for member in _MEMBER.finditer(text):
        name = member[2] or member[3]
        holds_tokens = not reveal and _words(name).endswith("tokens") and text.startswith(("{", "["), member.end())
        if holds_tokens or is_private_name(name, reveal):
            yield from _scalars(text, member, takes_all=is_password_name(name))
    for pattern in _LABELLED:
        yield from (Span(*each.span(2), MASK) for each in pattern.finditer(text) if is_private_name(each[1], reveal))
    if not reveal:
        yield from (Span(*token.span(), MASK) for token in _JWT.finditer(text))


def _private_pairs(text: str, at: int, end: int, reveal: bool) -> Iterator[tuple[str, re.Match[str]]]:
    """The `name=value` of a form or a query. A value may be a URL with a query of its own."""
    while named := _PAIR_NAME.search(text, at, end):
        at = named.end()
        start = _PAIR_VALUE.match(text, at, min(end, at + 300))
        if start and _is_private_pair(named[1], start[0], reveal) and (value := _PAIR_VALUE.match(text, at, end)):
            yield named[1], value
            at = value.end()


def _is_private_pair(name: str, value: str, reveal: bool) -> bool:
    if _HIDDEN.match(value):
        return False
    if is_private_name(name, reveal):
        return True
    return not reveal and bool(
        re.match(r"eyJ[\w-]{8,}\.eyJ", value) or (_MAYBE_CREDENTIAL.search(_words(name)) and _looks_random(value))
    )


def _looks_random(value: str) -> bool:
    """Long, and changing between digits, small letters and capitals more often than words do. Or cut by us."""
    kinds = [(each.isdigit(), each.isupper()) for each in value[:200] if each.isalnum()]
    changes = sum(before != after for before, after in pairwise(kinds))
    return value.endswith("…") or bool(_UUID.match(value)) or (len(kinds) >= 16 and changes > len(kinds) / 4)


def _scalars(text: str, member: re.Match[str], *, takes_all: bool) -> Iterator[Span]:
    """A member's value, or the strings anywhere below it, and with `takes_all` its numbers."""
    start, takes_number = member.end(), True
    found = [scalar] if (scalar := _SCALAR.match(text, start)) else []
    if text[start : start + 1] in ("{", "["):
        takes_number = takes_all
        with suppress(ValueError, RecursionError):
            found = list(_SCALAR.finditer(text, start, json.JSONDecoder().raw_decode(text, start)[1]))
    for each in found:
        if each[1] is None and takes_number and member[1]:
            yield Span(*each.span(), MASK, member.start())
        elif each[1] and (scalar or not each[2]) and not _HIDDEN.fullmatch(each[1]):
            yield Span(*each.span(1), MASK)
