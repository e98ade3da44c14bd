"""Requests without a page."""

import asyncio
import base64
import json
import re
from contextlib import suppress
from copy import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
lazy from aiohttp import ClientResponse

from ...cdp.content.read import convert
from ...cdp.errors import ActionError, DeadlineError
from ...cdp.network.headers import parse_header
from ...cdp.network.proxy import Proxy
from ...cdp.timing import Deadline
from ..render.network import MAX_INLINE_BYTES
from ..results import Fetched, Pair
from ..runtime.call import Call
from ..runtime.registry import AS_TEXT, LOAD_SECONDS, tool
from .network import Headers
lazy from ...cdp.network.client import Request, send

_MAX_BASE64_BYTES = 3000
_MAX_DOWNLOAD_SECONDS = 3600
_PAGE_TOKENS = 8000
Extract = Literal["raw", "markdown", "readable"]


@tool("default", "destroys", LOAD_SECONDS)
async def http_request(
    call: Call,
    url: str,
    method: Annotated[str, Field(pattern=r"^[A-Za-z-]{1,30}$")] = "GET",
    headers: Headers = None,
    body: Annotated[str | None, AS_TEXT] = None,
    use_cookies: bool = False,
    extract: Extract = "raw",
    save_as: str | None = None,
    tab: str | None = None,
) -> Fetched:
    """Fetch a URL without a page. use_cookies uses the session's login."""
    if use_cookies:
        await call.turn.catch_up()
    policy, settings = call.engine.policy, call.engine.settings
    address, login = policy.address(url)
    if save_as is not None:
        policy.files.destination(save_as)
    proxy, jar = Proxy.parse(settings.proxy) if settings.proxy else None, None
    defaults = {} if body is None else {"content-type": _content_type(body)}
    if login:
        defaults["authorization"] = login.basic
    if use_cookies:
        session = call.engine.tab_named(tab).session if tab else call.caller.session
        proxy, jar = session.proxy, await session.ready()
        defaults["user-agent"] = session.emulation.agent  # Some sites tie a login to it.
    call.turn.step_aside()
    given = [parse_header(line) for line in headers or []]
    given += [each for each in defaults.items() if all(name.lower() != each[0] for name, _ in given)]
    request = Request(method.upper(), address, given, None if body is None else body.encode())
    call.paging = _PAGE_TOKENS, "browser_read"

    def hide(text: str) -> str:
        """Header bytes that are not UTF-8 come as lone surrogates."""
        return policy.masks.known(text).encode(errors="replace").decode()

    async with send(request, policy.addresses, proxy, jar, call.deadline.seconds) as (response, hops):
        received = [Pair(str(name), value) for name, value in policy.masks.headers(response.headers.items())]
        head = policy.masks.facts((response.reason or "", [*map(policy.masks.traffic, hops)], received), hide)
        fetched = Fetched(response.status, *head, unsaved=save_as is not None and not response.ok)
        if save_as is not None and response.ok:
            path = await _save(call, response, save_as, extract)
            return replace(fetched, size=path.stat().st_size, path=hide(str(path)))
        if (data := await _read(call, response)) is None:
            return fetched
        if (text := await _text(data, response, extract)) is not None:
            return replace(fetched, size=len(data), text=hide(text))
    encoded = hide(base64.b64encode(data).decode()) if len(data) <= _MAX_BASE64_BYTES else None
    return replace(fetched, size=len(data), base64=encoded)


async def _save(call: Call, response: ClientResponse, save_as: str, extract: Extract) -> Path:
    deadline = Deadline(_MAX_DOWNLOAD_SECONDS)
    with call.engine.policy.files.writing(save_as) as new:
        if extract != "raw" and "html" in response.content_type:
            if (data := await _read(call, response)) is None:
                raise ActionError("The page is too large to convert. Save it with extract=raw.", "unsupported")
            new.file.write((await _text(data, response, extract) or "").encode())
        else:
            async for chunk in response.content.iter_chunked(1 << 20):
                new.file.write(chunk)
                if deadline.passed:
                    raise DeadlineError("The body had not ended after an hour, so nothing was saved.")
    return new.path


async def _read(call: Call, response: ClientResponse) -> bytes | None:
    """None if it is too large."""
    data = bytearray()
    try:
        async with asyncio.timeout(call.deadline.left):
            async for chunk in response.content.iter_any():
                data += chunk
                if len(data) > MAX_INLINE_BYTES:
                    return None
    except TimeoutError:
        raise DeadlineError(f"The body did not end within {call.deadline.seconds:g} s. Use save_as.") from None
    return bytes(data)


async def _text(data: bytes, response: ClientResponse, extract: Extract) -> str | None:
    text = _decoded(data, response)
    if text and extract != "raw" and ("html" in response.content_type or "Content-Type" not in response.headers):
        return await asyncio.to_thread(convert, text, extract)
    return text


def _decoded(data: bytes, response: ClientResponse) -> str | None:
    """None for binary data."""
    declared = re.search(rb"<meta[^>]{0,100}charset=[\"']?([\w-]+)", data[:2000], re.IGNORECASE)
    charset = response.charset or (declared[1].decode() if declared else "utf-8-sig")
    is_text = re.search(r"^text/|json|xml$|javascript", response.content_type)
    with suppress(UnicodeError, LookupError):
        text = data.decode(charset, "replace" if is_text else "strict")
        return text if is_text or "\0" not in text else None
    return data.decode(errors="replace") if is_text else None


def _content_type(body: str) -> str:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(body), dict | list):
            return "application/json"
    is_form = re.fullmatch(r"[\w.~%+*\[\]-]+=\S*", body)
    return "application/x-www-form-urlencoded" if is_form else "text/plain; charset=utf-8"
