"""Cookies, web storage and the clipboard."""

import json
from datetime import UTC, datetime

from ...cdp.text import clip, count, one_line, quote, quote_value
from ..results import Clipboard, Cookie, Cookies, WebStorage
from .text import joined, render


@render.register
def _cookies(result: Cookies) -> str:
    site = result.host or "any site"
    if result.deleted is not None:
        return f"Deleted {count(result.deleted, 'cookie')} of {site}."
    named = f"{quote(result.name)} " if result.name else ""
    return joined(*map(_cookie_line, result.cookies)) or f"No cookie {named}for {site}."


def _cookie_line(cookie: Cookie) -> str:
    parts = [f"{cookie.name}={cookie.value}", f"Domain={cookie.domain}", f"Path={cookie.path}"]
    if cookie.expires:
        parts.append(f"Expires={datetime.fromtimestamp(cookie.expires, UTC):%Y-%m-%d %H:%M} UTC")
    flags = {"Secure": cookie.secure, "HttpOnly": cookie.http_only, "Partitioned": cookie.partitioned}
    flags[f"SameSite={cookie.same_site}"] = bool(cookie.same_site)
    return f"- {one_line('; '.join(parts + [flag for flag, holds in flags.items() if holds]))}"


@render.register
def _web_storage(result: WebStorage) -> str:
    area, name = result.area, quote(result.name or "")
    if result.others is not None:
        return f"{area} has no {name}. It has: {clip(one_line(', '.join(result.others)), 500) or 'nothing'}"
    if result.deleted is not None:
        return f"Deleted {count(result.deleted, 'item') if result.name is None else name} from {area}."
    if result.items is None:
        return f"Set {name} in {area}."
    if result.name is not None:
        return json.dumps(result.items[0].value, ensure_ascii=False)
    return joined(*(f"- {quote(each.name)}: {quote_value(each.value)}" for each in result.items)) or f"{area} is empty."


@render.register
def _clipboard(result: Clipboard) -> str:
    if result.action == "get":
        return json.dumps(result.text, ensure_ascii=False)
    return "The clipboard holds the text." if result.action == "set" else "The clipboard is empty."
