"""Whether the browser of a profile is open for debugging now."""

import socket
from contextlib import suppress
from pathlib import Path

from ...cdp.browser.find import read_debug_port


def live_endpoint(profile: Path) -> str | None:
    """Only the port is tried: a WebSocket would make an everyday browser ask for consent."""
    if found := read_debug_port(profile):
        with suppress(OSError), socket.create_connection(("127.0.0.1", found[0]), 2):
            return "ws://127.0.0.1:{}{}".format(*found)
    return None
