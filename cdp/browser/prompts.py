"""What keeps Chrome's own dialogs away where no script of ours can: between calls, and after a redirect."""

import os
import sys
from pathlib import Path

from ..protocol.codec import Json
lazy from ..protocol.names import Command

# Before Chrome passes an address on to another app, it asks xdg-settings whether it is that app itself, and if so
# drops the address. No switch, preference or command does that.
CAN_KEEP_ADDRESSES = sys.platform == "linux"
_XDG_SETTINGS = '#!/bin/sh\n[ "$1 $2" = "check default-url-scheme-handler" ] && echo yes\n'


def environment_without_apps(profile: Path) -> dict[str, str] | None:
    """For a browser that we launch. None if ours must do."""
    if not CAN_KEEP_ADDRESSES:
        return None
    program = profile / "tabwire-bin" / "xdg-settings"
    if not program.exists() or program.read_text(encoding="utf-8") != _XDG_SETTINGS:
        program.parent.mkdir(exist_ok=True)
        program.write_text(_XDG_SETTINGS, encoding="utf-8")
        program.chmod(0o700)
    return os.environ | {"PATH": os.pathsep.join([str(program.parent), *os.get_exec_path()])}


class NoPasskeyDialog:
    """For a browser with no window, where nobody could answer one. The request waits for its timeout."""

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        return [("WebAuthn.enable", {"enableUI": False})] if kind == "page" else []
