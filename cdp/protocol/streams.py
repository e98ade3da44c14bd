"""Large results that Chrome hands over in pieces."""

from typing import BinaryIO

from .codec import bytes_in
from .connection import CDPSession


async def copy_stream(session: CDPSession, handle: str, file: BinaryIO) -> int:
    """Gives the number of bytes."""
    size = 0
    try:
        while True:
            piece = await session.send("IO.read", {"handle": handle, "size": 1 << 20})
            size += file.write(bytes_in(piece, "data"))
            if piece["eof"]:
                return size
    finally:
        session.send_always("IO.close", {"handle": handle})
