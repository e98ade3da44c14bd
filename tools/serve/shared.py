"""`tabwire mcp --shared`: MCP over stdio, with every call run by the background server."""

import secrets

from ...cdp.protocol.codec import Json
from ..config.settings import Settings
from .client_settings import ClientSettings
from .mcp_server import serve_backend
from .remote import Remote


async def serve_shared(settings: Settings, flags: Json) -> None:
    remote = Remote(f"mcp-{secrets.token_hex(4)}", None, None, ClientSettings.here(flags), settings.tools)
    await serve_backend(settings, remote, remote.close)
