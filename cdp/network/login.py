"""The `user:password@` of a URL, which answers a server's challenge and is no part of the address. No I/O."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

# Without a scheme, only a user with a password is one: `mailto:ada@example.com` has none.
_LOGIN = re.compile(
    r"\s*(?P<scheme>https?://|(?!(?:mailto|data|about|file|javascript|blob|view-source):)(?=[^:/@]+:[^/]))"
    r"(?P<user>[^:/?#\\]*?)(?::(?P<password>[^/?#\\]*))?@(?=[^@/?#\\]*(?:[/?#\\]|$))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Login:
    user: str
    password: str = field(repr=False)

    @property
    def basic(self) -> str:
        """As the value of an Authorization header."""
        return "Basic " + base64.b64encode(f"{self.user}:{self.password}".encode()).decode()


def split_login(url: str) -> tuple[str, Login | None]:
    if not (found := _LOGIN.match(url)):
        return url, None
    return found["scheme"] + url[found.end() :], Login(unquote(found["user"]), unquote(found["password"] or ""))


def with_password(url: str, password: str) -> str:
    """The URL with another password in its login."""
    found = _LOGIN.match(url)
    return (
        url[: found.start("password")] + password + url[found.end("password") :] if found and found["password"] else url
    )
