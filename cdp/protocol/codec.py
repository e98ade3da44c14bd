"""JSON as Chrome speaks it."""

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
