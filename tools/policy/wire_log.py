"""--log-cdp: every CDP message as a line of JSON, without credentials."""

import os
import time
from pathlib import Path
from typing import Any

import msgspec

from ...cdp.errors import UsageError
from ...cdp.masks.masks import Masks
from ...cdp.masks.names import MASK
from ...cdp.protocol.codec import decode

# Raw or base64 copies of headers and bodies, in which nothing could be found and masked.
_OPAQUE = {"headersText", "requestHeadersText", "cookieLine", "bytes", "password", "body", "postData", "payloadData"}
_PROTOCOL_IDS = {"sessionId"}  # Named like a credential.
_COOKIES = {"cookie", "cookies"}
_HEADERS = {"headers", "requestHeaders", "responseHeaders"}
_KEY_FIELDS = ("text", "unmodifiedText", "key", "code", "windowsVirtualKeyCode")


class WireLog:
    """A tap for a connection."""

    def __init__(self, path: Path, masks: Masks) -> None:
        self._masks = masks
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab", buffering=0)
            if path.is_file():
                path.chmod(0o600)  # It may have been there before.
        except OSError as error:
            raise UsageError(f"Cannot write the CDP log {path}: {error.strerror}. Check --log-cdp.") from None

    def __call__(self, direction: str, data: bytes) -> None:
        message = decode(data, dict)
        params = message.get("params", {})
        # A password is typed in pieces that no mask would know.
        if message.get("method") == "Input.insertText" or (
            message.get("method") == "Input.dispatchKeyEvent" and len(params.get("key", "")) == 1
        ):
            params.update({name: MASK for name in _KEY_FIELDS if name in params})
        if message.get("method") == "Runtime.bindingCalled":  # What a password field holds.
            params["payload"] = MASK
        line = {"time": round(time.time(), 4), "direction": direction, "message": self._masked(message, "")}
        if not self._file.closed:
            self._file.write(msgspec.json.encode(line) + b"\n")

    def close(self) -> None:
        self._file.close()

    def _masked(self, value: Any, key: str) -> Any:
        if isinstance(value, str):
            return MASK if key in _OPAQUE else self._masks.named(key, value) if key not in _PROTOCOL_IDS else value
        if isinstance(value, list):
            return [self._masked(each, key) for each in value]
        if not isinstance(value, dict):
            return value
        if key in _COOKIES:
            return value | {"value": MASK}
        if key in _HEADERS and value.keys() == {"name", "value"}:
            return value | {"value": self._header(value["name"], value["value"])}
        if key in _HEADERS:
            return {name: self._header(name, each) for name, each in value.items()}
        return {name: self._masked(each, name) for name, each in value.items()}

    def _header(self, name: str, lines: object) -> str:
        return "\n".join(self._masks.header(name, line) for line in str(lines).split("\n"))
