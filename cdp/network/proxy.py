"""A proxy as users write it."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

# Chrome would otherwise go around the proxy for localhost.
BYPASS_NOTHING = "<-loopback>"
_FORM = "write the proxy like http://host:3128, http://user:password@host:3128 or socks5://host:1080"


@dataclass(frozen=True)
class Proxy:
    server: str
    user: str = ""
    password: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The error does not repeat the text, which may hold a password."""
        scheme, _, rest = text.strip().rpartition("://")
        credentials, _, place = rest.rpartition("@")
        user, _, password = credentials.partition(":")
        scheme = scheme.lower().replace("socks5h", "socks5") or "http"
        try:
            parts = urlsplit(f"//{place}")
            is_valid = parts.hostname and parts.port != 0 and not parts.path.strip("/")
        except ValueError:
            is_valid = False
        if not is_valid or scheme not in ("http", "https", "socks4", "socks5") or set(place) & set(" ;,="):
            raise ValueError(_FORM)
        if user and scheme.startswith("socks"):
            raise ValueError("Chrome cannot log in to a SOCKS proxy. Use an HTTP proxy, or one without a password")
        return cls(f"{scheme}://{parts.netloc}", unquote(user), unquote(password))
