"""Cookies between Chrome's form, HTTP headers and storage-state files. No I/O."""

import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urlsplit

from ..protocol.codec import Json
from ..text import quote
from .addresses import as_ip, canonical, is_loopback

_ATTRIBUTES = ("domain", "path", "expires", "max-age", "secure", "httponly", "samesite", "partitioned")
_SAME_SITE = ("Strict", "Lax", "None")
_IDENTITY = ("name", "domain", "path", "secure", "partitionKey")


def belongs_to(cookie: Json, host: str) -> bool:
    domain: str = cookie["domain"]
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain.strip("[]")


def sent_to(url: str, cookies: list[Json]) -> list[Json]:
    """The cookies that a browser sends when it opens `url`, in its order."""
    parts = urlsplit(url)
    host, path = canonical(parts.hostname or ""), parts.path or "/"

    def is_sent(cookie: Json) -> bool:
        on_path = path == cookie["path"] or path.startswith(cookie["path"].removesuffix("/") + "/")
        site = urlsplit(cookie.get("partitionKey", {}).get("topLevelSite", "")).hostname
        in_partition = not site or f".{host}".endswith(f".{site}")
        return belongs_to(cookie, host) and on_path and in_partition and (_is_secure(url) or not cookie["secure"])

    return sorted(filter(is_sent, cookies), key=lambda cookie: -len(cookie["path"]))


def from_header(url: str, header: str) -> Json:
    """A Set-Cookie header from `url` as a Network.CookieParam. ValueError if a browser would reject it."""
    pair, _, attributes = header.partition(";")
    name, equals, value = pair.partition("=")
    folder = urlsplit(url).path.rpartition("/")[0] or "/"
    return new_cookie(url, name.strip() * bool(equals), (value if equals else name).strip(), attributes, folder)


def _parse_attributes(text: str) -> dict[str, str]:
    pairs = (each.partition("=") for each in text.split(";") if each.strip())
    return {name.strip().lower(): value.strip() for name, _, value in pairs}


def check_attributes(text: str) -> None:
    """ValueError for what a browser would ignore in a header, and a person who wrote it would miss."""
    for name, value in _parse_attributes(text).items():
        if name not in _ATTRIBUTES:
            raise ValueError(f"there is no attribute {quote(name, 40)}")
        forms = {
            "expires": (parsedate_tz(value), "a date such as Tue, 01 Jan 2030 00:00:00 GMT"),
            "max-age": (value.removeprefix("-").isdecimal(), "a number of seconds"),
            "samesite": (value.title() in _SAME_SITE, "Strict, Lax or None"),
            "path": (value.startswith("/"), "a path that starts with /"),
            **dict.fromkeys(
                ("secure", "httponly", "partitioned"), (value.lower() != "false", "no value: leave it out")
            ),
        }
        is_valid, form = forms.get(name, (True, ""))
        if not is_valid:
            raise ValueError(f"{name} takes {form}")


def new_cookie(url: str, name: str, value: str, attributes: str, default_path: str = "/") -> Json:
    given, parts = _parse_attributes(attributes), urlsplit(url)
    host, path = canonical(parts.hostname or ""), given.get("path", "")
    cookie: Json = {"name": name, "value": value, "path": path if path.startswith("/") else default_path}
    cookie |= {"secure": "secure" in given, "httpOnly": "httponly" in given}
    # Chrome takes the domain on trust, and makes every cookie Secure that comes with an https URL.
    domain = canonical(given.get("domain", "").lstrip("."))
    if domain and domain != host and (as_ip(host) or "." not in domain or not host.endswith(f".{domain}")):
        raise ValueError(f"{host} cannot set a cookie for {domain}")
    if cookie["secure"] and not _is_secure(url):
        raise ValueError("a Secure cookie needs an https URL")
    cookie["domain"] = f".{domain}" if domain and not as_ip(host) else f"[{host}]" if ":" in host else host
    if (same_site := given.get("samesite", "").title()) in _SAME_SITE:
        cookie["sameSite"] = same_site
    if "partitioned" in given:
        cookie["partitionKey"] = {"topLevelSite": f"{parts.scheme}://{parts.netloc}", "hasCrossSiteAncestor": False}
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(given.get("expires", "")):
            cookie["expires"] = max(1, mktime_tz(date))
    with suppress(KeyError, ValueError, OverflowError):
        cookie["expires"] = time.time() + seconds if (seconds := int(given["max-age"])) > 0 else 1
    return cookie


def expired(cookie: Json) -> Json:
    """What to set in order to delete a cookie."""
    return {key: cookie[key] for key in _IDENTITY if key in cookie} | {"value": "deleted", "expires": 1}


def _is_secure(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or is_loopback(parts.hostname or "")
