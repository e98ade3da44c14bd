"""Captured traffic as HAR 1.2, with credentials masked."""

import base64
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from urllib.parse import parse_qsl

from ..masks.masks import Masks, Tally, is_credential_header, masked_note
from ..protocol.codec import Json
from ..text import count
from .exchange import Exchange, Message

_VERSIONS = {"h2": "HTTP/2", "h3": "HTTP/3"}


def to_har(exchanges: Sequence[Exchange], masks: Tally, reveal: bool, comment: str = "") -> Json:
    creator = {"name": "tabwire", "version": version("tabwire")}
    entries = [to_entry(each, masks, reveal) for each in exchanges]
    comment = f"{count(len(entries), 'request')}{masked_note(masks.count)}. {comment}".strip()
    return {"log": {"version": "1.2", "creator": creator, "entries": entries, "comment": comment}}


def to_entry(hop: Exchange, masks: Masks, reveal: bool) -> Json:
    """Fields that begin with an underscore are extensions, under DevTools' names where it has them."""
    headers = [] if reveal else [*hop.request_headers, *hop.response_headers]
    echoes = list({each for header in headers for each in _credentials(*header)})

    def hide(text: str) -> str:
        return masks.traffic(text, reveal, echoes)

    def hide_in(data: bytes) -> bytes:
        return hide(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def content(data: bytes) -> Json:
        masked = hide_in(data)
        try:
            return {"text": masked.decode()}
        except UnicodeDecodeError:
            return {"text": base64.b64encode(masked).decode(), "encoding": "base64"}

    def message(each: Message) -> Json:
        data = base64.b64encode(hide_in(base64.b64decode(each.data))).decode() if each.binary else hide(each.data)
        return {"type": each.kind, "time": each.time, "opcode": 2 if each.binary else 1, "data": data}

    sent, received = masks.headers(hop.request_headers, reveal), masks.headers(hop.response_headers, reveal)
    protocol = hop.response.protocol
    shared = {"httpVersion": _VERSIONS.get(protocol, protocol.upper()), "headersSize": -1}
    request = shared | {
        "method": hop.method,
        "url": (url := hide(hop.url)),
        "headers": _named(sent),
        "cookies": _cookies([pair for value in _values(sent, "cookie") for pair in value.split(";")]),
        "queryString": _named(parse_qsl(url.partition("?")[2], keep_blank_values=True)),
        "bodySize": len(hop.post_data) if hop.post_data is not None else -1 if hop.request.has_post_data else 0,
    }
    if hop.request.has_post_data:
        posted = content(hop.post_data) if hop.post_data is not None else {"text": "", "comment": "It was not kept."}
        posted = {"_encoding" if key == "encoding" else key: each for key, each in posted.items()}
        request["postData"] = {"mimeType": "".join(_values(sent, "content-type")[:1]), **posted}
    body = {"size": 0, "comment": hop.no_body} if hop.body is None else {"size": len(hop.body), **content(hop.body)}
    response = shared | {
        "status": hop.status,
        "statusText": hop.response.status_text if hop.status == hop.response.status else "",
        "headers": _named(received),
        "cookies": _cookies([value.partition(";")[0] for value in _values(received, "set-cookie")]),
        "content": {"mimeType": hop.response.mime_type, **body},
        "redirectURL": hide(hop.redirect.url) if hop.redirect else "",
        "bodySize": -1,
        "_transferSize": hop.transferred,
        "_error": hide(hop.error) or None,
    }
    timings = hop.timings()
    entry = {
        "startedDateTime": datetime.fromtimestamp(hop.wall_time, UTC).isoformat(timespec="milliseconds"),
        "time": round(sum(value for name, value in timings.items() if name != "ssl" and value > 0), 3),
        "request": request,
        "response": response,
        "cache": {},
        "timings": timings,
        "_resourceType": hop.kind,
    }
    if server := hop.response.server:
        # The public schema rejects every serverIPAddress unless its validator checks formats.
        entry["_serverIPAddress"] = server.strip("[]")
    if hop.message_count:
        key = "_webSocketMessages" if hop.kind == "websocket" else "_eventSourceMessages"
        entry[key] = [message(each) for each in hop.messages or ()]
        entry["comment"] = f"{len(hop.messages or ()):,} of {hop.message_count:,} messages were kept."
    return entry


def _credentials(name: str, value: str) -> list[str]:
    """The values that masking hides in a header. A server may echo them in its body."""
    if name.lower() in ("cookie", "set-cookie"):
        pairs = value.split(";")[: 1 if name.lower() == "set-cookie" else None]
        found = [pair.partition("=")[2].strip() for pair in pairs]
    else:
        found = [value.rpartition(" ")[2]] if is_credential_header(name) else []
    return [each for each in found if len(each) >= 12]


def _values(headers: list[tuple[str, str]], wanted: str) -> list[str]:
    return [value for name, value in headers if name.lower() == wanted]


def _named(pairs: Sequence[tuple[str, str]]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in pairs]


def _cookies(pairs: list[str]) -> list[Json]:
    return _named([(name.strip(), value) for name, _, value in (pair.partition("=") for pair in pairs)])
