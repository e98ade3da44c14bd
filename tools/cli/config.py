"""`tabwire config`: the entry that makes an MCP client start this installation."""

import json
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

lazy import tomlkit

from ...cdp.protocol.codec import Json
from ..config.folders import home
from ..config.settings import OPPOSITES, flag, load_settings
from ..serve.background import MODULE_COMMAND


class _Client(NamedTuple):
    key: str
    place: str
    typed: bool = False


_DESKTOP_FOLDERS = {"darwin": "~/Library/Application Support/Claude/", "win32": "%APPDATA%\\Claude\\"}
CLIENTS = {
    "claude-desktop": _Client(
        "mcpServers", _DESKTOP_FOLDERS.get(sys.platform, "~/.config/Claude/") + "claude_desktop_config.json"
    ),
    "claude-code": _Client("mcpServers", ".mcp.json in your project", typed=True),
    "cursor": _Client("mcpServers", "~/.cursor/mcp.json, or .cursor/mcp.json in your project"),
    "vscode": _Client("servers", ".vscode/mcp.json in your project", typed=True),
    "codex": _Client("mcp_servers", "~/.codex/config.toml"),
}


def print_entry(name: str, flags: Json, *, shared: bool) -> None:
    """Only the entry goes to stdout. Paths are absolute, since clients have their own PATH and folder."""
    client, settings = CLIENTS[name], load_settings(**flags)
    words = [word for each in flags for word in _words(each, getattr(settings, each))]
    entry: Json = {"type": "stdio"} if client.typed else {}
    program, *start = _launcher()
    command = ["mcp", "--shared"] if shared else ["mcp"]
    entry |= {"command": program, "args": [*start, *command, *words]}
    if moved := home():
        entry["env"] = {"TABWIRE_HOME": str(moved)}
    document = {client.key: {"tabwire": entry}}
    print(f"Merge this into {client.place}, then restart the client:", file=sys.stderr)
    if name == "codex":
        print(tomlkit.dumps(document), end="")
    else:
        print(json.dumps(document, indent=2))


def _launcher() -> list[str]:
    """This program, the way it was started."""
    script = Path(sys.argv[0]).absolute()
    return MODULE_COMMAND if script.suffix == ".py" else [str(script)]


def _words(name: str, value: object) -> list[str]:
    if isinstance(value, list):
        return [word for each in value for word in _words(name, each)]
    if isinstance(value, bool):
        return [flag(name if value else OPPOSITES[name])]
    if name == "browser_path":
        value = Path(shutil.which(str(value)) or str(value))
    return [flag(name), str(value.absolute() if isinstance(value, Path) else value)]
