"""Looking at a tab's traffic, changing it, and downloads."""

import json
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ...cdp.errors import UsageError
from ...cdp.masks.masks import Tally, masked_note
from ...cdp.network.exchange import Exchange
from ...cdp.network.har import to_entry, to_har
from ...cdp.network.headers import parse_header
from ...cdp.network.intercept import Mock, Route, glob_pattern
from ...cdp.protocol.codec import Json
from ...cdp.snapshot.tokens import estimate
from ...cdp.text import clip, count, one_line, quote
from ..render.text import render
from ..runtime.call import Call, PageCall
from ..runtime.cursors import MAX_CHARACTERS, MAX_TOKENS
from ..runtime.registry import AS_TEXT, LOAD_SECONDS, about, tool
from ..runtime.reply import Masked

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
_POST_CHARACTERS = 4000  # More would push the response off the first page.
_DOWNLOAD_BEGINS_SECONDS = 2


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
) -> str:
    """The tab's latest requests; detail shows one by id. start also keeps bodies and WebSocket frames."""
    session, masks = call.open_tab.session, call.engine.policy.masks
    capture = session.traffic.capture
    if action in ("start", "stop"):
        capture.keeps_bodies = action == "start"
        await (await session.ready()).apply(capture)
        return f"Bodies and messages are {'now' if capture.keeps_bodies else 'no longer'} kept in {session.name}."
    if action == "detail":
        if not (hop := capture.find(f"r{(id or '').removeprefix('r')}")):
            raise UsageError("Give the `id` of a request from action=list, such as r12. Old ones are dropped.")
        await capture.read_bodies([hop])
        lines = _detail(hop, to_entry(hop, masks, reveal))
        return Masked(render(await call.engine.cursors.first(lines, _DETAIL_TOKENS, "browser_read", masks.secrets)))
    found = _filtered(capture.exchanges(call.tab.id), url, method, status, type)
    if action == "clear":
        capture.clear(found := [hop for hop in found if not id or hop.id == f"r{id.removeprefix('r')}"])
        is_all = not (id or url or method or status or type)
        return "Cleared this tab's requests." if is_all else f"Cleared {count(len(found), 'request')}."
    dropped = f"{count(capture.dropped, 'older request')} dropped." if capture.dropped else ""
    if action == "list":
        start = max(0, len(found) - limit) if offset is None else offset
        shown = found[start : start + limit]
        part = f"; {len(shown)} from offset {start}" if len(shown) < len(found) else ""
        lines = [_line(hop, masks.traffic(hop.url, reveal)) for hop in shown]
        return Masked("\n".join([f"{count(len(found), 'request')}{part}. {dropped}".strip(), *lines]))
    await capture.read_bodies(found)
    har, masked = to_har(found, tally := Tally(masks), reveal, dropped), masked_note(tally.count)
    text = json.dumps(har)
    if path is None and len(text) < MAX_CHARACTERS - 5000 and estimate(text) < MAX_TOKENS - 2000:
        return Masked(text)
    with call.engine.policy.files.writing(path or "network.har", private=True) as new:
        new.file.write(text.encode())
    too_large = "It is too large for a reply. " if path is None else ""
    return f"{too_large}Saved {count(len(found), 'request')}{masked} to {new.path}"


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


def _line(hop: Exchange, url: str) -> str:
    facts = [
        hop.kind,
        "pending" if hop.milliseconds is None else f"{hop.milliseconds:.0f} ms",
        hop.transferred and f"{hop.transferred:,} B",
        hop.redirect and f"redirects to {hop.redirect.id}",
        hop.message_count and count(hop.message_count, "message"),
        hop.error and f"failed: {clip(one_line(hop.error), 200)}",
    ]
    described = ", ".join(str(fact) for fact in facts if fact)
    return f"- {hop.id} {hop.method} {clip(one_line(url), 200)} {hop.status or '-'} ({described})"


def _detail(hop: Exchange, entry: Json) -> list[str]:
    request, response = entry["request"], entry["response"]
    phases = ", ".join(f"{name} {value:.1f}" for name, value in entry["timings"].items() if value >= 0)
    lines = [_line(hop, request["url"]).removeprefix("- "), *[request["url"]] * (len(request["url"]) > 200)]
    lines.append(f"Timing in ms: {phases}")
    for title, message, content in [
        ("Request", request, request.get("postData")),
        ("Response", response, response["content"]),
    ]:
        lines += [f"{title} headers:", *(f"  {each['name']}: {one_line(each['value'])}" for each in message["headers"])]
        if content and "comment" in content:
            lines.append(f"No {title.lower()} body: {content['comment']}")
        elif content and content.keys() & {"encoding", "_encoding"}:
            lines.append(f"{title} body, binary, as base64 (export_har has all of it): {clip(content['text'], 400)}")
        elif content and message is request and len(content["text"]) > _POST_CHARACTERS:
            lines += ["Request body (export_har has all of it):", clip(one_line(content["text"]), _POST_CHARACTERS)]
        elif content:
            lines += [f"{title} body:", *(f"  {line}" for line in content["text"].splitlines())]
    if hop.message_count:
        messages = entry.get("_webSocketMessages") or entry.get("_eventSourceMessages") or []
        lines.append(f"Messages: {entry['comment']}{'' if messages else ' action=start keeps them.'}")
        lines += [f"  {each['type']}{' base64' * (each['opcode'] == 2)}: {one_line(each['data'])}" for each in messages]
    return lines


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
) -> str:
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
    return "\n".join(map(_route_line, interceptor.routes)) or "No routes."


def _route_line(route: Route) -> str:
    effect = f"answer {route.mock.status}" if route.mock else "abort" if route.abort else "go on"
    delay = f" after {route.delay * 1000:.0f} ms" if route.delay else ""
    return f"- {one_line(route.glob)}: {effect}{delay}, {count(route.hits, 'hit')}"


@tool("default", "reads", LOAD_SECONDS)
async def browser_downloads(call: Call, wait: bool = False, tab: str | None = None) -> str:
    """List downloads with their paths; wait lets them finish."""
    await call.turn.catch_up()
    session = call.engine.tab_named(tab).session if tab else call.caller.session
    downloads = session.downloads
    call.turn.step_aside()
    if wait:
        await downloads.signal.until(lambda: not all(each.listed for each in downloads.all), _DOWNLOAD_BEGINS_SECONDS)
        await downloads.signal.until(lambda: not any(each.running for each in downloads.all), call.deadline.left)
    lines = [f"- {each}" for each in downloads.all]
    for each in downloads.all:
        each.listed = True
    if wait and any(each.running for each in downloads.all):
        lines.append(f"Still in progress after {call.deadline.seconds:g} s. Call again to wait longer.")
    return "\n".join(lines) or "No downloads."
