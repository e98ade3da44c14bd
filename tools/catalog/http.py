"""Requests without a page."""

import asyncio
import base64
import json
import math
import re
import tempfile
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from copy import replace
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO, Literal, NamedTuple

from pydantic import Field

from ...cdp import pdf
from ...cdp.content.read import convert
from ...cdp.errors import ActionError, DeadlineError, UsageError
from ...cdp.network.addresses import origin_of
from ...cdp.network.charsets import decoded
from ...cdp.network.headers import parse_header
from ...cdp.network.proxy import Proxy
from ...cdp.timing import Deadline
from ..render.network import MAX_INLINE_BYTES
from ..results import Fetched, Pair
from ..runtime.call import Call
from ..runtime.dispatch import by_deadline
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
    policy, settings = call.engine.policy, call.engine.settings
    call.paging = _PAGE_TOKENS, "browser_read"
    if save_as is not None:
        policy.files.destination(save_as)
    if url.strip().startswith("blob:"):
        if method.upper() != "GET" or body is not None:
            raise UsageError("A blob: address can only be read. Leave out method and body.")
        return await _read_blob(call, url.strip(), tab, extract, save_as)
    if use_cookies:
        await call.turn.catch_up()
    address, login = policy.address(url)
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

    async with send(request, policy.addresses, proxy, jar, call.deadline.seconds) as (response, hops):
        received = [Pair(str(name), value) for name, value in policy.masks.headers(response.headers.items())]
        head = policy.masks.facts(
            (response.reason or "", [*map(policy.masks.traffic, hops)], received), partial(_hidden, call)
        )
        fetched = Fetched(response.status, *head, unsaved=save_as is not None and not response.ok)
        body_in = _Body(response.headers.get("Content-Type", ""), response.content.iter_chunked(1 << 20))
        return await _with_body(call, fetched, body_in, extract, save_as if response.ok else None)


class _Body(NamedTuple):
    content_type: str
    chunks: AsyncIterable[bytes]


def _hidden(call: Call, text: str) -> str:
    """Header bytes that are not UTF-8 come as lone surrogates."""
    return call.masks.known(text).encode(errors="replace").decode()


async def _read_blob(call: Call, url: str, tab: str | None, extract: Extract, save_as: str | None) -> Fetched:
    """Only a document of the origin that made it can read it."""
    await call.turn.catch_up()
    if not (open_tab := call.engine.tab_named(tab) if tab else call.caller.current):
        raise ActionError("A blob: address lives in the page that made it, and no page is open.", "not_found")
    documents, origin = (await open_tab.wake()).tab.documents(), origin_of(url.removeprefix("blob:"))
    document = next((each for each in documents if origin_of(each.frame.url) == origin), documents[0])
    call.turn.step_aside()
    with tempfile.TemporaryFile() as file:
        limit = pdf.MAX_BYTES if save_as is None else math.inf
        if not (blob := await by_deadline(document.driver.copy_address(url, file, limit), open_tab, call.deadline)):
            raise ActionError(
                f"{open_tab.id} cannot read that address. It was revoked, or another tab made it: give that as tab.",
                "not_found",
            )
        fetched = Fetched(200, "OK", [], [Pair("Content-Type", _hidden(call, blob.type))] if blob.type else [])
        if blob.size > limit:
            return fetched
        return await _with_body(call, fetched, _Body(blob.type, _chunks(file)), extract, save_as)


async def _chunks(file: BinaryIO) -> AsyncIterator[bytes]:
    file.seek(0)
    while chunk := await asyncio.to_thread(file.read, 1 << 20):
        yield chunk


async def _with_body(call: Call, fetched: Fetched, body: _Body, extract: Extract, save_as: str | None) -> Fetched:
    if save_as is not None:
        path = await _save(call, body, save_as, extract)
        return replace(fetched, size=path.stat().st_size, path=_hidden(call, str(path)))
    if (data := await _read(call, body)) is None:
        return fetched
    if (text := await _text(data, body.content_type, extract)) is not None:
        return replace(fetched, size=len(data), text=_hidden(call, text))
    encoded = _hidden(call, base64.b64encode(data).decode()) if len(data) <= _MAX_BASE64_BYTES else None
    return replace(fetched, size=len(data), base64=encoded)


async def _save(call: Call, body: _Body, save_as: str, extract: Extract) -> Path:
    deadline = Deadline(_MAX_DOWNLOAD_SECONDS)
    with call.engine.policy.files.writing(save_as) as new:
        if extract != "raw" and "html" in body.content_type.lower():
            if (data := await _read(call, body)) is None:
                raise ActionError("The page is too large to convert. Save it with extract=raw.", "unsupported")
            new.file.write((await _text(data, body.content_type, extract) or "").encode())
        else:
            async for chunk in body.chunks:
                new.file.write(chunk)
                if deadline.passed:
                    raise DeadlineError("The body had not ended after an hour, so nothing was saved.")
    return new.path


async def _read(call: Call, body: _Body) -> bytes | None:
    """None if it is too large."""
    data = bytearray()
    try:
        async with asyncio.timeout(call.deadline.left):
            async for chunk in body.chunks:
                data += chunk
                if len(data) > (pdf.MAX_BYTES if pdf.is_pdf(data) else MAX_INLINE_BYTES):
                    return None
    except TimeoutError:
        raise DeadlineError(f"The body did not end within {call.deadline.seconds:g} s. Use save_as.") from None
    return bytes(data)


async def _text(data: bytes, content_type: str, extract: Extract) -> str | None:
    """None for binary data."""
    if pdf.is_pdf(data):
        return (await pdf.read_pdf(data)).text()
    text = decoded(data, content_type)
    if text and extract != "raw" and ("html" in content_type.lower() or not content_type):
        return await asyncio.to_thread(convert, text, extract)
    return text


def _content_type(body: str) -> str:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(body), dict | list):
            return "application/json"
    is_form = re.fullmatch(r"[\w.~%+*\[\]-]+=\S*", body)
    return "application/x-www-form-urlencoded" if is_form else "text/plain; charset=utf-8"
