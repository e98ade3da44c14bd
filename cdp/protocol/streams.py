"""Large results that Chrome hands over in pieces."""

import base64
from typing import BinaryIO

from .connection import CDPSession


async def copy_stream(session: CDPSession, handle: str, file: BinaryIO) -> int:
    """Gives the number of bytes."""
    size = 0
    try:
        while True:
            piece = await session.send("IO.read", {"handle": handle, "size": 1 << 20})
            size += file.write(
                base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()
            )
            if piece["eof"]:
                return size
    finally:
        session.post("IO.close", {"handle": handle})
