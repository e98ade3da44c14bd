"""JSON as Chrome speaks it."""

import base64
import re
from typing import Any

import msgspec

Json = dict[str, Any]

# Escaped backslashes and whole pairs are matched first, so that only a lone half is captured.
_SURROGATE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


def decode[T](data: bytes | msgspec.Raw, kind: type[T]) -> T:
    """Decode into `kind`. Half an emoji, which Chrome sends and msgspec rejects, becomes U+FFFD."""
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError:
        mended = _SURROGATE.sub(lambda match: rb"\ufffd" if match[1] else match[0], bytes(data))
        return msgspec.json.decode(mended, type=kind)


def bytes_in(answer: Json, key: str) -> bytes:
    """A body or a piece of a stream, which Chrome sends as text if it can."""
    return base64.b64decode(answer[key]) if answer.get("base64Encoded") else str(answer[key]).encode()
