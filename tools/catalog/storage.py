"""Cookies, web storage and the clipboard."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Literal

from ...cdp.browser.context import Context
from ...cdp.browser.storage import World, clipboard
from ...cdp.errors import ProtocolError, UsageError
from ...cdp.masks.names import MASK
from ...cdp.network import cookies
from ...cdp.network.addresses import host_and_port, origin_of
from ...cdp.protocol.codec import Json
from ...cdp.text import clip, count, one_line, quote, quote_value
from ..runtime.call import PageCall
from ..runtime.registry import AS_TEXT, WAIT_SECONDS, about, tool
from ..runtime.reply import Masked

Operation = Literal["get", "set", "delete", "clear"]


@tool("default", "destroys", WAIT_SECONDS)
async def browser_storage(
    call: PageCall,
    kind: Literal["cookies", "local", "session", "clipboard"] = "cookies",
    action: Operation = "get",
    name: str | None = None,
    value: Annotated[str | None, AS_TEXT] = None,
    url: str | None = None,
    attributes: Annotated[str | None, about("As in Set-Cookie")] = None,
    reveal: bool = False,
) -> str:
    """Cookies and web storage of this site or url, and the clipboard. Credentials are masked."""
    if action == "set" and value is None:
        raise UsageError("Give the `value` to set.")
    if action == "clear" and name is not None:
        action = "delete"
    if action in ("delete", "clear") and (value or attributes):
        raise UsageError(f"Nothing was deleted: {action} goes by `name` and `url`, not by a value or attributes.")
    context = await call.open_tab.session.ready()
    if kind == "clipboard":
        return await _clipboard(context, action, value or "")
    if name is None and action in ("set", "delete"):
        raise UsageError(f"Give the `name` to {action}.")
    address = call.engine.policy.url(url) if url else call.tab.url
    if kind == "cookies" and not origin_of(address) and action == "get":
        return _cookie_lines(await context.cookies(), name, "any site", reveal)
    if not (origin := origin_of(address)) and (url or kind == "cookies"):
        raise UsageError("Only http and https sites have cookies and storage. Open one, or give its `url`.")
    value, hide = call.engine.policy.secrets.fill_in(value or "", address), partial(call.masks.named, reveal=reveal)
    if kind == "cookies":
        return await _cookies(context, action, address, name, value, attributes or "", reveal)
    area = f"{kind}Storage"
    documents = [each for each in call.tab.documents() if not url or origin_of(each.frame.url) == origin]
    if documents:
        if not origin and not address.startswith("file:"):
            raise UsageError("This page has no storage. Open an http or https site, or give its `url`.")
        return await _web_storage(await World.of(documents[0]), area, action, name, value, hide)
    if kind == "session":
        raise UsageError(f"Session storage belongs to a tab, and this one has no frame of {origin}. Open it first.")
    call.open_tab.session.traffic.remember(address)
    async with context.scratch_page() as scratch:
        return await _web_storage(await World.at(scratch, origin or ""), area, action, name, value, hide)


async def _cookies(
    context: Context, action: Operation, url: str, name: str | None, value: str, attributes: str, reveal: bool
) -> str:
    host, _ = host_and_port(url) or ("", 0)
    if action == "set":
        await _set_cookie(context, url, name or "", value, attributes)
    own = [cookie for cookie in await context.cookies() if cookies.belongs_to(cookie, host)]
    if action in ("get", "set"):
        return _cookie_lines(own, name, host, reveal)
    doomed = [cookie for cookie in own if action == "clear" or cookie["name"] == name]
    await context.set_cookies([cookies.expired(cookie) for cookie in doomed])
    return f"Deleted {count(len(doomed), 'cookie')} of {host}."


async def _set_cookie(context: Context, url: str, name: str, value: str, attributes: str) -> None:
    try:
        cookies.check_attributes(attributes)
        await context.set_cookies([cookie := cookies.new_cookie(url, name, value, attributes)])
        wanted = {key: cookie[key] for key in ("name", "value", "domain", "path")}
        if cookie.get("expires") != 1 and not any(wanted.items() <= each.items() for each in await context.cookies()):
            raise ValueError("Chrome did not keep it")
    except (ValueError, ProtocolError) as error:
        raise UsageError(
            f"The cookie was not set: {getattr(error, 'reason', error)}. A value has no semicolon, SameSite=None "
            "needs Secure, and attributes read like 'Path=/; Max-Age=3600; HttpOnly'."
        ) from None


def _cookie_lines(found: list[Json], name: str | None, where: str, reveal: bool) -> str:
    lines = []
    for cookie in sorted(found, key=lambda each: (each["domain"], each["name"], each["path"])):
        if name in (None, cookie["name"]):
            parts = [f"{cookie['name']}={cookie['value'] if reveal else MASK}"]
            parts += [f"Domain={cookie['domain']}", f"Path={cookie['path']}"]
            if cookie["expires"] > 0:
                parts.append(f"Expires={datetime.fromtimestamp(cookie['expires'], UTC):%Y-%m-%d %H:%M} UTC")
            flags = {"Secure": "secure", "HttpOnly": "httpOnly", "Partitioned": "partitionKey"}
            parts += [flag for flag, key in flags.items() if cookie.get(key)]
            parts += [f"SameSite={cookie['sameSite']}"] if "sameSite" in cookie else []
            lines.append(f"- {one_line('; '.join(parts))}")
    return "\n".join(lines) or f"No cookie {f'{quote(name)} ' if name else ''}for {where}."


async def _web_storage(
    world: World, area: str, action: Operation, name: str | None, value: str, hide: Callable[[str, str], str]
) -> str:
    before = await world.items(area)
    if action == "get" and name is None:
        lines = [f"- {quote(hide('', key))}: {quote_value(hide(key, text))}" for key, text in before.items()]
        return Masked("\n".join(lines)) or f"{area} is empty."
    if action == "clear":
        await world.call("(area) => self[area].clear()", area)
        return f"Deleted {count(len(before), 'item')} from {area}."
    if action == "set":
        await world.store(area, [(name or "", value)])
        return f"Set {quote(name or '')} in {area}."
    if name not in before:
        return f"{area} has no {quote(name or '')}. It has: {clip(one_line(', '.join(before)), 500) or 'nothing'}"
    if action == "get":
        return Masked(json.dumps(hide(name, before[name]), ensure_ascii=False))
    await world.call("(area, name) => self[area].removeItem(name)", area, name)
    return f"Deleted {quote(name)} from {area}."


async def _clipboard(context: Context, action: Operation, value: str) -> str:
    async with clipboard(context) as world:
        if action == "get":
            return json.dumps(await world.call("() => navigator.clipboard.readText()"), ensure_ascii=False)
        await world.call("(text) => navigator.clipboard.writeText(text)", value if action == "set" else "")
    return "The clipboard holds the text." if action == "set" else "The clipboard is empty."
