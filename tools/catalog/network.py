"""Looking at a tab's traffic, changing it, and downloads."""

import json
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ...cdp.errors import UsageError
from ...cdp.masks.masks import Masks, Tally
from ...cdp.network.exchange import Exchange
from ...cdp.network.har import to_entry, to_har
from ...cdp.network.headers import parse_header
from ...cdp.network.intercept import Mock, Route, glob_pattern
from ...cdp.snapshot.tokens import estimate
from ...cdp.text import quote
from ..render.network import dropped_note
from ..results import Capturing, Cleared, Downloaded, Har, ListedRequest, ListedRoute, RequestDetail, Requests, Routes
from ..runtime.call import Call, PageCall
from ..runtime.cursors import MAX_CHARACTERS, MAX_TOKENS
from ..runtime.registry import AS_TEXT, LOAD_SECONDS, about, tool

Headers = Annotated[
    list[Annotated[str, AfterValidator(lambda line: parse_header(line) and line)]] | None,
    about("Name: value", max_length=200),
]
_TYPES = (
    *("document", "fetch", "script", "stylesheet", "image", "font", "media", "websocket", "eventsource", "manifest"),
    *("texttrack", "prefetch", "preflight", "ping", "signedexchange", "cspviolationreport", "fedcm", "other"),
)
# XHR, and the names on DevTools' filter buttons.
_SAME_TYPE = {"xhr": "fetch", "doc": "document", "js": "script", "css": "stylesheet", "img": "image", "ws": "websocket"}
_DETAIL_TOKENS = 4000


@tool("default", "changes", LOAD_SECONDS)
async def browser_network(
    call: PageCall,
    action: Literal["list", "detail", "start", "stop", "clear", "export_har"] = "list",
    id: str | None = None,
    url: Annotated[str | None, about("A part")] = None,
    method: str | None = None,
    status: Annotated[str | None, about("404, 4xx, failed")] = None,
    type: Annotated[str | None, about("document, fetch, websocket…")] = None,
    offset: Annotated[int | None, Field(ge=0)] = None,
    limit: Annotated[int, Field(ge=1, le=500)] = 50,
    path: str | None = None,
    reveal: bool = False,
) -> Requests | RequestDetail | Har | Capturing | Cleared:
    """The tab's latest requests; detail shows one by id. start also keeps bodies and WebSocket frames."""
    session, masks = call.open_tab.session, call.engine.policy.masks
    capture = session.traffic.capture
    if action in ("start", "stop"):
        capture.keeps_bodies = action == "start"
        await (await session.ready()).apply(capture)
        return Capturing(session.name, capture.keeps_bodies)
    if action == "detail":
        if not (hop := capture.find(f"r{(id or '').removeprefix('r')}")):
            raise UsageError("Give the `id` of a request from action=list, such as r12. Old ones are dropped.")
        await capture.read_bodies([hop])
        call.paging = _DETAIL_TOKENS, "browser_read"
        entry = masks.facts(to_entry(hop, masks, reveal), masks.secrets)
        return RequestDetail(_listed(hop, entry["request"]["url"], masks), entry)
    found = _filtered(capture.exchanges(call.tab.id), url, method, status, type)
    if action == "clear":
        capture.clear(found := [hop for hop in found if not id or hop.id == f"r{id.removeprefix('r')}"])
        return Cleared(len(found), filtered=bool(id or url or method or status or type))
    if action == "list":
        start = max(0, len(found) - limit) if offset is None else offset
        shown = [_listed(hop, masks.traffic(hop.url, reveal), masks) for hop in found[start : start + limit]]
        return Requests(shown, len(found), start, capture.dropped)
    await capture.read_bodies(found)
    har = to_har(found, tally := Tally(masks), reveal, dropped_note(capture.dropped))
    text = json.dumps(har)
    if path is None and len(text) < MAX_CHARACTERS - 5000 and estimate(text) < MAX_TOKENS - 2000:
        return Har(len(found), tally.count, har)
    with call.engine.policy.files.writing(path or "network.har", private=True) as new:
        new.file.write(text.encode())
    return Har(len(found), tally.count, path=masks.text(str(new.path)), too_large=path is None)


def _filtered(
    hops: list[Exchange], url: str | None, method: str | None, status: str | None, kind: str | None
) -> list[Exchange]:
    if url:
        pattern = glob_pattern(f"*{url}*")
        hops = [hop for hop in hops if pattern.matches(hop.url)]
    if method:
        hops = [hop for hop in hops if hop.method == method.upper()]
    if kind:
        if (wanted := _SAME_TYPE.get(kind.lower(), kind.lower())) not in _TYPES:
            raise UsageError(f"type is one of {', '.join(_TYPES)}.")
        hops = [hop for hop in hops if _SAME_TYPE.get(hop.kind, hop.kind) == wanted]
    match status and status.lower():
        case "failed":
            return [hop for hop in hops if hop.error or hop.status >= 400]
        case "pending":
            return [hop for hop in hops if hop.ended is None]
        case str(code) if code:
            if not re.fullmatch(r"[1-5][0-9x]{2}", code):
                raise UsageError("status is a code such as 404, a class such as 4xx, failed or pending.")
            return [hop for hop in hops if re.fullmatch(code.replace("x", "."), str(hop.status))]
    return hops


def _listed(hop: Exchange, masked_url: str, masks: Masks) -> ListedRequest:
    return ListedRequest(
        id=hop.id,
        method=hop.method,
        url=masked_url,
        status=hop.status or None,
        type=hop.kind,
        milliseconds=hop.milliseconds,
        transferred=hop.transferred,
        redirect=hop.redirect.id if hop.redirect else None,
        messages=hop.message_count,
        error=masks.text(hop.error) or None,
    )


@tool("all", "changes")
async def browser_route(
    call: PageCall,
    action: Literal["add", "list", "remove"] = "list",
    url: Annotated[str | None, about("A glob for the whole URL; * matches anything", max_length=2000)] = None,
    status: Annotated[int | None, Field(ge=200, le=599)] = None,
    body: Annotated[str | None, AS_TEXT] = None,
    headers: Headers = None,
    abort: bool = False,
    delay_ms: Annotated[int, Field(ge=0, le=600_000)] = 0,
) -> Routes:
    """Mock, delay or abort the session's requests, in frames and workers too. remove without url removes all."""
    session = call.open_tab.session
    interceptor = session.traffic.interceptor
    if url and re.fullmatch(r"https?://[^/*]+", url):
        url += "/"  # No request's URL is without a path.
    others = [route for route in interceptor.routes if url is not None and route.glob != url]
    if action == "add":
        mocks = (status, body, headers) != (None, None, None)
        if not url or not url.startswith(("*", "http")):
            raise UsageError("Give a `url` glob that covers the whole URL, such as */api/items*.")
        if (mocks and abort) or not (mocks or abort or delay_ms):
            raise UsageError("Give either a response (status, body, headers) or abort, or just delay_ms.")
        mock = Mock(status or 200, [parse_header(each) for each in headers or []], body or "") if mocks else None
        interceptor.routes = [*others, Route(url, mock, abort, delay_ms / 1000)]
    elif action == "remove":
        if url is not None and others == interceptor.routes:
            raise UsageError(f"There is no route {quote(url)}. action=list shows them.")
        interceptor.routes = others
    if action != "list":
        await (await session.ready()).apply(interceptor)
    return Routes(
        [
            ListedRoute(
                each.glob, each.mock.status if each.mock else None, each.abort, round(each.delay * 1000), each.hits
            )
            for each in interceptor.routes
        ]
    )


@tool("default", "reads", LOAD_SECONDS)
async def browser_downloads(call: Call, wait: bool = False, tab: str | None = None) -> Downloaded:
    """List downloads with their paths; wait lets them finish."""
    await call.turn.catch_up()
    session = call.engine.tab_named(tab).session if tab else call.caller.session
    call.turn.step_aside()
    downloads = await session.downloads.listing(call.deadline if wait else None)
    return Downloaded(downloads, call.deadline.seconds if wait and any(each.running for each in downloads) else None)
