"""What to hide where. A mask takes the place of a value, and leaves every other character as it was."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, cast

from ..text import count, printable
from .escapes import Span, layers
from .facts import map_texts
from .names import MASK, in_traffic, in_urls, is_private_name
from .values import Password, Secret

Finder = Callable[[str], Iterable[Span]]

_KEPT = 300  # Typed passwords, and what fields made of secrets.
_MAX_PASSWORD = 10_000
# In a body a key is mostly an id. In a header it is mostly a credential.
_KEY_HEADER = re.compile(r"(?<!websocket)(?<!idempotency)-key$|authentication|secret")
_URL_IN_JSON = re.compile(r'(?<=")(?:http|ws)s?://[^"\\]*')


class Masks:
    def __init__(self) -> None:
        self._secrets: list[Secret] = []
        self._variants: dict[str, Secret] = {}
        self._passwords: dict[tuple[Hashable, str], Password] = {}  # By field and value.

    def add_secret(self, value: str, shown_as: str = MASK) -> None:
        if value.strip():
            self._secrets.append(Secret(value, shown_as))

    def add_variant(self, value: str, shown_as: str) -> None:
        """What a field made of a text with secrets, which was given as `shown_as`."""
        if value.strip() and self.secrets(value).count("{{") < shown_as.count("{{"):
            _keep(self._variants, value, Secret(value, shown_as))

    def add_password(
        self, value: str, field: Hashable = None, names: Iterable[str] = (), is_on_page: Callable[[], bool] = bool
    ) -> None:
        """Text in a password field. What that `field` held on the way there, key by key, is no password."""
        if not value.strip() or len(value) > _MAX_PASSWORD:
            return
        for (holder, earlier), known in list(self._passwords.items()) if field else ():
            if holder == field and value.startswith(earlier) and not known.was_sent:
                del self._passwords[holder, earlier]
        password = self._passwords.get((field, value)) or Password(value, is_on_page=is_on_page)
        password.names.update(filter(None, names))
        _keep(self._passwords, (field, value), password)

    def note_request(self, text: str) -> None:
        """A page has sent this URL or body. It tells under which names its passwords travel."""
        if on_page := [each for each in self._passwords.values() if each.is_on_page()]:
            for layer in layers(text):
                for password in on_page:
                    password.note_request(layer.text)

    def secrets(self, text: str) -> str:
        """Without the values of the secrets file. For what a script returns, which may read all that a page can."""
        return self._hide(text, [*self._secrets, *self._variants.values()])

    def known(self, text: str) -> str:
        """Without secrets and typed passwords. For data that was asked for as it is."""
        return self._hide(text, self._known())

    def text(self, text: str) -> str:
        """Also without the credentials in any URL. For what a page shows or logs."""
        return self._hide(text, self._known(), partial(in_urls, reveal=False) if "=" in text or "@" in text else None)

    def traffic(self, text: str, reveal: bool = False, also: Sequence[str] = ()) -> str:
        """A URL or a body, without any value that is named like a credential, and without `also`."""
        return self._hide(text, [*self._known(), *map(Secret, also)], partial(in_traffic, reveal=reveal))

    def named(self, name: str, value: str, reveal: bool = False) -> str:
        """A value that is stored under a name."""
        return self.whole(value) if is_private_name(name, reveal) else self.traffic(value, reveal)

    def whole(self, value: str) -> str:
        self._hidden(bool(value) and value != MASK)
        return value and MASK

    def data(self, value: Any) -> Any:
        """Like `text`, for every string in JSON data."""
        return map_texts(value, self.text)

    def facts[T](self, facts: T, hide: Callable[[str], str] | None = None) -> T:
        """Like `text`, or else `hide`, for every string in typed facts, before they are worded."""
        return cast("T", map_texts(facts, partial(_fact, hide or self.text)))

    def urls(self, text: str) -> str:
        """Only the URLs in JSON text, so that a secret that looks like a number or a key cannot break it."""
        return _URL_IN_JSON.sub(lambda match: self.text(match[0]), text)

    def header(self, name: str, value: str, reveal: bool = False) -> str:
        name = name.lower()
        if name not in ("cookie", "set-cookie") and not is_credential_header(name):
            return self.traffic(value, reveal)
        if reveal:
            return self.secrets(value)
        if name == "cookie":
            return "; ".join(map(self._without_value, value.split(";")))
        if name == "set-cookie":
            pair, semicolon, attributes = value.partition(";")
            return self._without_value(pair) + semicolon + attributes
        scheme = re.match(r"(Bearer|Basic|Digest|Negotiate|Token) ", value, re.IGNORECASE)
        return scheme[0] + self.whole(value[scheme.end() :]) if scheme else self.whole(value)

    def headers(self, headers: Iterable[tuple[str, str]], reveal: bool = False) -> list[tuple[str, str]]:
        return [(name, self.header(name, value, reveal)) for name, value in headers]

    def _hidden(self, number: int) -> None:
        """Told of the values that each call hides."""

    def _without_value(self, cookie: str) -> str:
        name, equals, value = cookie.strip().partition("=")
        return f"{name}={self.whole(value)}" if equals else self.whole(name)

    def _known(self) -> list[Secret]:
        return [*self._secrets, *self._variants.values(), *self._passwords.values()]

    def _hide(self, text: str, values: Sequence[Secret], by_name: Finder | None = None) -> str:
        if not values and not by_name:
            return text
        pieces: list[str] = []
        at = 0
        for start, end, shown_as in _disjoint(_find(text, values, by_name)):
            pieces += text[at:start], shown_as
            at = end
        self._hidden(len(pieces) // 2)
        return "".join([*pieces, text[at:]])


class Tally(Masks):
    """The same masks, which also count the values that are hidden through this object."""

    def __init__(self, masks: Masks) -> None:
        vars(self).update(vars(masks))
        self.count = 0

    def _hidden(self, number: int) -> None:
        self.count += number


def masked_note(number: int) -> str:
    """What follows the content in "Saved 3 rows to …". Empty if nothing was masked."""
    return f" ({count(number, 'value')} masked)" if number else ""


def is_credential_header(name: str) -> bool:
    return is_private_name(name) or bool(_KEY_HEADER.search(name.lower()))


def _fact(hide: Callable[[str], str], value: str) -> str:
    """Its text will quote it, and drop the invisible characters that might break up a secret."""
    if value.isdigit():
        return hide(f'["{value}"]')[2:-2]
    hidden = hide(plain := printable(value))
    return value if hidden == plain else hidden


def _find(text: str, values: Sequence[Secret], by_name: Finder | None) -> Iterator[tuple[int, int, str]]:
    """Known values come first, so that a secret keeps its name."""
    named: dict[int, tuple[int, int, str]] = {}
    for layer in layers(text):

        def in_text(span: Span, origin: Callable[[int], int] = layer.origin) -> tuple[int, int, str]:
            quote = "" if span.quote_at is None else text[origin(span.quote_at) : origin(span.quote_at + 1)]
            return origin(span.start), origin(span.end), quote + span.shown_as + quote

        yield from (in_text(span) for value in values for span in value.spans(layer.text))
        for found in map(in_text, by_name(layer.text) if by_name else ()):
            named.setdefault(found[0], found)  # With its own escapes undone, a value no longer shows where it ends.
    yield from named.values()


def _disjoint(spans: Iterable[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Those that overlap become one."""
    merged: list[tuple[int, int, str]] = []
    for start, end, shown_as in sorted(spans, key=lambda span: (span[0], -span[1], not span[2].endswith('"'))):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), merged[-1][2]
        else:
            merged.append((start, end, shown_as))
    return merged


def _keep[K, V](kept: dict[K, V], key: K, value: V) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > _KEPT:
        del kept[next(iter(kept))]
