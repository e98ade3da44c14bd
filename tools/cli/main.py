"""The `tabwire` command."""

import argparse
import asyncio
import sys
from importlib.metadata import version

from ...cdp.errors import TabwireError
from .flags import add_setting_flags, join_browser_args, settings_from


def main() -> None:
    parser = argparse.ArgumentParser(prog="tabwire", description="Lets AI agents use Chrome.")
    parser.add_argument("--version", action="version", version=f"tabwire {version('tabwire')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    about_mcp = "Serve MCP over stdio. Chrome starts on the first call that needs it."
    add_setting_flags(commands.add_parser("mcp", help=about_mcp, description=about_mcp, allow_abbrev=False))
    parsed = parser.parse_args(join_browser_args(sys.argv[1:]))
    try:
        settings = settings_from(parsed)
    except TabwireError as error:
        parser.exit(2, f"tabwire: {error}\n")
    from ..serve.mcp_server import serve_stdio

    asyncio.run(serve_stdio(settings))
