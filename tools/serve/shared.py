"""`tabwire mcp --shared`: MCP over stdio, with every call run by the background server."""

import secrets

from ...cdp.protocol.codec import Json
from .mcp_server import serve_backend
from .remote import Remote
from .wishes import Wishes


async def serve_shared(tool_set: str, flags: Json) -> None:
    remote = Remote(f"mcp-{secrets.token_hex(4)}", None, None, Wishes.here(flags), tool_set)
    await serve_backend(tool_set, remote, remote.close)
