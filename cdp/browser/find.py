"""Where Chrome and its relatives are installed."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from ..errors import LaunchError


class _Places(NamedTuple):
    commands: tuple[str, ...]
    mac_app: str
    windows_path: str


BROWSERS = {
    "chrome": _Places(
        ("google-chrome", "google-chrome-stable", "/opt/google/chrome/chrome"),
        "Google Chrome",
        "Google/Chrome/Application/chrome.exe",
    ),
    "chromium": _Places(("chromium", "chromium-browser"), "Chromium", "Chromium/Application/chrome.exe"),
    "edge": _Places(
        ("microsoft-edge", "microsoft-edge-stable"), "Microsoft Edge", "Microsoft/Edge/Application/msedge.exe"
    ),
    "brave": _Places(("brave-browser", "brave"), "Brave Browser", "BraveSoftware/Brave-Browser/Application/brave.exe"),
}


def candidates(name: str, platform: str = sys.platform) -> list[str]:
    """The commands and paths under which a browser is usually installed."""
    places = BROWSERS[name]
    if platform == "darwin":
        inside = f"{places.mac_app}.app/Contents/MacOS/{places.mac_app}"
        return [str(root / "Applications" / inside) for root in (Path("/"), Path.home())]
    if platform == "win32":
        roots = filter(None, map(os.environ.get, ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")))
        return [str(Path(root, places.windows_path)) for root in roots]
    return list(places.commands)


def find_browser(name: str | None = None, path: Path | None = None) -> str:
    """The executable at `path`, else the named browser, else the first one installed."""
    if path:
        if found := shutil.which(path.expanduser()):
            return found
        raise LaunchError(f"--browser-path {path} is not an executable file. Give the browser's program.")
    names = [name] if name else list(BROWSERS)
    for candidate in (place for each in names for place in candidates(each)):
        if found := shutil.which(candidate):
            return found
    raise LaunchError(f"Found no {' or '.join(names)}. Install it, or give its program with --browser-path.")
