"""Requests, with a page and without."""

import json
from collections.abc import Iterator

from ...cdp.masks.masks import masked_note
from ...cdp.protocol.codec import Json
from ...cdp.text import clip, count, one_line
from ..results import Capturing, Cleared, Fetched, Har, ListedRequest, ListedRoute, RequestDetail, Requests, Routes
from .text import joined, render

MAX_INLINE_BYTES = 10_000_000
_POST_CHARACTERS = 4000  # More would push the response off the first page.


@render.register
def _capturing(result: Capturing) -> str:
    return f"Bodies and messages are {'now' if result.keeps_bodies else 'no longer'} kept in {result.session}."


@render.register
def _cleared(result: Cleared) -> str:
    return f"Cleared {count(result.requests, 'request')}." if result.filtered else "Cleared this tab's requests."


@render.register
def _requests(result: Requests) -> str:
    shown = result.requests
    part = f"; {len(shown)} from offset {result.offset}" if len(shown) < result.total else ""
    head = f"{count(result.total, 'request')}{part}. {dropped_note(result.dropped)}".strip()
    return joined(head, *(f"- {_request_line(each)}" for each in shown))


def dropped_note(requests: int) -> str:
    return f"{count(requests, 'older request')} dropped." if requests else ""


def _request_line(request: ListedRequest) -> str:
    facts = [
        request.type,
        "pending" if request.milliseconds is None else f"{request.milliseconds:.0f} ms",
        request.transferred and f"{request.transferred:,} B",
        request.redirect and f"redirects to {request.redirect}",
        request.messages and count(request.messages, "message"),
        request.error and f"failed: {clip(one_line(request.error), 200)}",
    ]
    described = ", ".join(str(fact) for fact in facts if fact)
    return f"{request.id} {request.method} {clip(one_line(request.url), 200)} {request.status or '-'} ({described})"


@render.register
def _detail(detail: RequestDetail) -> str:
    entry, url = detail.entry, detail.request.url
    phases = ", ".join(f"{name} {value:.1f}" for name, value in entry["timings"].items() if value >= 0)
    lines = [_request_line(detail.request), url if len(url) > 200 else "", f"Timing in ms: {phases}"]
    lines += _message_lines("Request", entry["request"], entry["request"].get("postData"))
    lines += _message_lines("Response", entry["response"], entry["response"]["content"])
    if detail.request.messages:
        messages = entry.get("_webSocketMessages") or entry.get("_eventSourceMessages") or []
        lines.append(f"Messages: {entry['comment']}{'' if messages else ' action=start keeps them.'}")
        for each in messages:
            lines.append(f"  {each['type']}{' base64' if each['opcode'] == 2 else ''}: {one_line(each['data'])}")
    return joined(*lines)


def _message_lines(title: str, message: Json, content: Json | None) -> Iterator[str]:
    yield f"{title} headers:"
    yield from (f"  {each['name']}: {one_line(each['value'])}" for each in message["headers"])
    if content and "comment" in content:
        yield f"No {title.lower()} body: {content['comment']}"
    elif content and content.keys() & {"encoding", "_encoding"}:
        yield f"{title} body, binary, as base64 (export_har has all of it): {clip(content['text'], 400)}"
    elif content and title == "Request" and len(content["text"]) > _POST_CHARACTERS:
        yield f"Request body (export_har has all of it):\n{clip(one_line(content['text']), _POST_CHARACTERS)}"
    elif content:
        yield from (f"{title} body:", *(f"  {line}" for line in content["text"].splitlines()))


@render.register
def _har(result: Har) -> str:
    if result.har:
        return json.dumps(result.har)
    saved = f"Saved {count(result.requests, 'request')}{masked_note(result.masked)} to {result.path}"
    return f"It is too large for a reply. {saved}" if result.too_large else saved


@render.register
def _routes(result: Routes) -> str:
    return joined(*map(_route_line, result.routes)) or "No routes."


def _route_line(route: ListedRoute) -> str:
    effect = f"answer {route.status}" if route.status else "abort" if route.abort else "go on"
    delay = f" after {route.delay_ms} ms" if route.delay_ms else ""
    return f"- {one_line(route.url)}: {effect}{delay}, {count(route.hits, 'hit')}"


@render.register
def _fetched(response: Fetched) -> str:
    head = joined(
        f"HTTP {response.status} {clip(one_line(response.reason), 60)}".rstrip(),
        *(f"Redirected: {clip(one_line(hop), 300)}" for hop in response.redirects),
        *(f"{each.name}: {clip(one_line(each.value), 300)}" for each in response.headers),
        "Nothing was saved, because of the status." if response.unsaved else "",
    )
    return f"{head}\n\n{_body(response)}"


def _body(response: Fetched) -> str:
    if response.path:
        return f"Saved {response.size:,} bytes to {response.path}"
    if response.text is not None:
        return response.text
    if response.size is None:
        return f"The body is larger than {MAX_INLINE_BYTES:,} bytes. Use save_as."
    rest = f", as base64: {response.base64}" if response.base64 else ". Use save_as to keep them."
    return f"{response.size:,} bytes of binary data{rest}"
