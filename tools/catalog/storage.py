"""Cookies, web storage and the clipboard."""

from copy import replace
from typing import Annotated, Literal

from ...cdp.browser.context import Context
from ...cdp.browser.storage import World, clipboard
from ...cdp.errors import ProtocolError, UsageError
from ...cdp.masks.masks import Masks
from ...cdp.masks.names import MASK
from ...cdp.network import cookies
from ...cdp.network.addresses import host_and_port, origin_of
from ...cdp.protocol.codec import Json
from ..results import Clipboard, Cookie, Cookies, Pair, WebStorage
from ..runtime.call import PageCall
from ..runtime.registry import AS_TEXT, WAIT_SECONDS, about, tool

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
) -> Cookies | WebStorage | Clipboard:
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
    shown = call.masks if reveal else None
    if kind == "cookies" and not origin_of(address) and action == "get":
        return _listing(await context.cookies(), None, name, shown)
    if not (origin := origin_of(address)) and (url or kind == "cookies"):
        raise UsageError("Only http and https sites have cookies and storage. Open one, or give its `url`.")
    value = call.engine.policy.secrets.fill_in(value or "", address)
    if kind == "cookies":
        return await _cookies(context, action, address, name, value, attributes or "", shown)
    area = f"{kind}Storage"
    documents = [each for each in call.tab.documents() if not url or origin_of(each.frame.url) == origin]
    if documents:
        if not origin and not address.startswith("file:"):
            raise UsageError("This page has no storage. Open an http or https site, or give its `url`.")
        return await _web_storage(await World.of(documents[0]), area, action, name, value, call.masks, reveal)
    if kind == "session":
        raise UsageError(f"Session storage belongs to a tab, and this one has no frame of {origin}. Open it first.")
    call.open_tab.session.traffic.remember(address)
    async with context.scratch_page() as scratch:
        return await _web_storage(await World.at(scratch, origin or ""), area, action, name, value, call.masks, reveal)


async def _cookies(
    context: Context, action: Operation, url: str, name: str | None, value: str, attributes: str, shown: Masks | None
) -> Cookies:
    host, _ = host_and_port(url) or ("", 0)
    if action == "set":
        await _set_cookie(context, url, name or "", value, attributes)
    own = [cookie for cookie in await context.cookies() if cookies.belongs_to(cookie, host)]
    if action in ("get", "set"):
        return _listing(own, host, name, shown)
    doomed = [cookie for cookie in own if action == "clear" or cookie["name"] == name]
    await context.set_cookies([cookies.expired(cookie) for cookie in doomed])
    return Cookies(host, name, [], len(doomed))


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


def _listing(found: list[Json], host: str | None, name: str | None, shown: Masks | None) -> Cookies:
    """Values are revealed only with `shown`, which sees each beside its name."""
    listed = [
        Cookie(
            name=each["name"],
            value=shown.text(f"{each['name']}={each['value']}").partition("=")[2] if shown else MASK,
            domain=each["domain"],
            path=each["path"],
            expires=each["expires"] if each["expires"] > 0 else None,
            secure=bool(each.get("secure")),
            http_only=bool(each.get("httpOnly")),
            partitioned=bool(each.get("partitionKey")),
            same_site=each.get("sameSite"),
        )
        for each in sorted(found, key=lambda each: (each["domain"], each["name"], each["path"]))
        if name in (None, each["name"])
    ]
    return Cookies(host, name, listed)


async def _web_storage(
    world: World, area: str, action: Operation, name: str | None, value: str, masks: Masks, reveal: bool
) -> WebStorage:
    before, result = await world.items(area), WebStorage(area, masks.facts(name))
    if action == "clear":
        await world.call("(area) => self[area].clear()", area)
        return replace(result, deleted=len(before))
    if action == "set":
        await world.store(area, [(name or "", value)])
        return result
    if name is not None and name not in before:
        return replace(result, others=masks.facts([*before]))
    if action == "delete":
        await world.call("(area, name) => self[area].removeItem(name)", area, name)
        return replace(result, deleted=1)
    items = [(key, text) for key, text in before.items() if name in (None, key)]
    return replace(
        result, items=[Pair(masks.traffic(key, reveal), masks.named(key, text, reveal)) for key, text in items]
    )


async def _clipboard(context: Context, action: Operation, value: str) -> Clipboard:
    async with clipboard(context) as world:
        if action == "get":
            return Clipboard(action, await world.call("() => navigator.clipboard.readText()"))
        await world.call("(text) => navigator.clipboard.writeText(text)", value if action == "set" else "")
    return Clipboard(action)
