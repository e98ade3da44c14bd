"""Keeping passwords, secrets and credentials out of what we show and write."""

import html
import json
import re
from collections.abc import Iterable
from typing import Any

MASK = "[masked]"
_PASSWORDS_KEPT = 100
_PASSWORD_NAME = re.compile(r"passw|passphrase|passcode|pwd|(?<![a-z])(pass|pw)(?![a-z])", re.IGNORECASE)
_CREDENTIAL_NAME = re.compile(
    r"authori[sz]ation$|authentication|(?<![a-z])auth$|token$|jwt|secret|(api|access|auth|private|subscription)[-_]?key"
    r"|session[-_]?id|[cx]srf",
    re.IGNORECASE,
)
# In a body a key is mostly an id. In a header it is mostly a credential.
_KEY_HEADER = re.compile(r"(?<!websocket)(?<!idempotency)-key$")
_URL_IN_JSON = re.compile(r'(?<=")(?:http|ws)s?://[^"\\]*')
# A name, and its value in a query or form, in JSON, and in a multipart form.
_NAMED_VALUES = (
    re.compile(r"(?:^|(?<=[?&#]))(?P<name>[\w.%\[\]-]{1,80})=(?P<value>[^&#\s\"]+)"),
    re.compile(r'"(?P<name>[\w.\[\]-]{1,80})"\s{0,9}:\s{0,9}"(?P<value>(?:[^"\\]|\\.)++)"'),
    re.compile(r'; name="(?P<name>[^"\r\n]{1,80})"\r\n\r\n(?P<value>[^\r]+)'),
)
_URL_PASSWORD = re.compile(r"(://[^/\s:@]{0,200}:)[^/\s@]{1,200}@")


def _spellings(value: str) -> str:
    """A pattern for a value as it is, escaped for a URL, JSON or HTML, or cut short by an ellipsis."""
    parts = []
    for at, character in enumerate(value):
        forms = [re.escape(character)]
        if not (character.isascii() and character.isalnum()):
            escapes = {"".join(f"%{byte:02x}" for byte in character.encode()), json.dumps(character)[1:-1]}
            escapes |= {html.escape(character), f"\\u{ord(character):04x}", "\\" + character}
            escapes |= {"+"} if character == " " else set()
            forms = [*(f"(?i:{re.escape(each)})" for each in sorted(escapes - {character})), *forms]
        forms += ["(?=…)"] * (at >= 8)
        parts.append(forms[0] if len(forms) == 1 else f"(?:{'|'.join(forms)})")
    return "".join(parts)


def _as_a_value(value: str) -> str:
    """For what is too short or ordinary to hide everywhere: the word "password" must stay readable on a page."""
    return rf'(?:(?<==)|(?<=:")|(?<=: ")|(?<=\r\n\r\n)){_spellings(value)}(?=[&#"\s]|$)'


class Masks:
    def __init__(self) -> None:
        self._secrets: list[tuple[int, re.Pattern[str], str]] = []
        self._passwords: dict[str, re.Pattern[str]] = {}

    def add_secret(self, value: str, shown_as: str = MASK) -> None:
        if value:
            pattern = _spellings(value) if len(value) > 3 else _as_a_value(value)
            self._secrets.append((len(value), re.compile(pattern), shown_as))
            self._secrets.sort(key=lambda each: -each[0])  # One may hold another.

    def add_password(self, value: str) -> None:
        """Text that went into a password field."""
        if not value.strip() or len(value) > 1000:
            return
        stands_out = len(value) >= 12 or (len(value) >= 6 and not value.isalpha() and not value.isdigit())
        self._passwords[value] = re.compile(_spellings(value) if stands_out else _as_a_value(value))
        if len(self._passwords) > _PASSWORDS_KEPT:
            del self._passwords[next(iter(self._passwords))]

    def secrets(self, text: str) -> str:
        for _, pattern, shown_as in self._secrets:
            text = pattern.sub(shown_as, text)
        return text

    def text(self, text: str) -> str:
        """Without secrets and typed passwords."""
        text = self.secrets(text)
        for value in sorted(self._passwords, key=len, reverse=True):
            text = self._passwords[value].sub(MASK, text)
        return text

    def data(self, value: Any) -> Any:
        """Like `text`, for every string in JSON data."""
        if isinstance(value, dict):
            return {key: self.data(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.data(each) for each in value]
        if isinstance(value, str):
            return MASK if (text := self.secrets(value)) in self._passwords else self.text(text)
        return value

    def arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        """A tool's arguments, without the credentials in their headers, addresses, body or cookie either."""
        masked: dict[str, Any] = self.data(given)
        for key in ("url", "proxy", "body"):
            if isinstance(masked.get(key), str):
                masked[key] = self.traffic(masked[key])
        if isinstance(masked.get("headers"), list):
            pairs = (str(header).partition(":") for header in masked["headers"])
            masked["headers"] = [f"{name}: {self.header(name.strip(), value.strip())}" for name, _, value in pairs]
        if "value" in masked and masked.get("kind", "cookies") == "cookies":
            masked["value"] = MASK
        return masked

    def traffic(self, text: str, reveal: bool = False) -> str:
        """A URL or a body. Values are also hidden by their names, since a person or the page may have set them."""

        def hide(match: re.Match[str]) -> str:
            if not (_PASSWORD_NAME.search(match["name"]) or (not reveal and _CREDENTIAL_NAME.search(match["name"]))):
                return match[0]
            start, end = (at - match.start() for at in match.span("value"))
            return match[0][:start] + MASK + match[0][end:]

        for pattern in _NAMED_VALUES:
            text = pattern.sub(hide, text)
        return self.text(_URL_PASSWORD.sub(rf"\1{MASK}@", text))

    def urls(self, text: str) -> str:
        """Only the URLs in JSON text, so that a secret that looks like a number or a key cannot break it."""
        return _URL_IN_JSON.sub(lambda match: self.traffic(match[0]), text)

    def header(self, name: str, value: str, reveal: bool = False) -> str:
        name = name.lower()
        if name == "cookie":
            return self.secrets(value) if reveal else "; ".join(map(_without_value, value.split(";")))
        if name == "set-cookie":
            pair, semicolon, attributes = value.partition(";")
            return self.secrets(value) if reveal else _without_value(pair) + semicolon + attributes
        if _CREDENTIAL_NAME.search(name) or _PASSWORD_NAME.search(name) or _KEY_HEADER.search(name):
            scheme = re.match(r"(Bearer|Basic|Digest|Negotiate|Token) |", value, re.IGNORECASE)
            return self.secrets(value) if reveal else (scheme[0] if scheme else "") + MASK
        return self.traffic(value, reveal)

    def headers(self, headers: Iterable[tuple[str, str]], reveal: bool = False) -> list[tuple[str, str]]:
        return [(name, self.header(name, value, reveal)) for name, value in headers]


def _without_value(cookie: str) -> str:
    name, equals, _ = cookie.strip().partition("=")
    return f"{name}={MASK}" if equals else MASK
