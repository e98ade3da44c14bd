"""Where Chrome and its relatives are installed."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from ..errors import LaunchError

PORT_FILE = "DevToolsActivePort"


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
# Where each keeps its everyday profile, under the system's folder for application data.
_DATA_FOLDERS = {
    "linux": ("google-chrome*", "chromium", "microsoft-edge*", "BraveSoftware/Brave-Browser*"),
    "darwin": ("Google/Chrome*", "Chromium", "Microsoft Edge*", "BraveSoftware/Brave-Browser*"),
    "win32": ("Google/Chrome*/User Data", "Chromium/User Data", "Microsoft/Edge*/User Data", "Brave*/*/User Data"),
}


def everyday_profiles(platform: str = sys.platform) -> list[Path]:
    """The data folders of the browsers that this user has run, beta and other channels included."""
    home = Path.home()
    if platform == "darwin":
        roots = [home / "Library/Application Support"]
    elif platform == "win32":
        roots = [Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")]
    else:
        roots = [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"), home / "snap/chromium/common"]
        roots += home.glob(".var/app/*/config")
    patterns = _DATA_FOLDERS.get(platform, _DATA_FOLDERS["linux"])
    return [folder for root in roots for pattern in patterns for folder in sorted(root.glob(pattern))]


def read_debug_port(profile: Path) -> tuple[int, str] | None:
    """The port and path that a browser wrote into its profile. The file outlives the browser."""
    try:
        port, path = (profile / PORT_FILE).read_text(encoding="ascii").split()
        return (int(port), path) if 0 < int(port) < 65536 and path.startswith("/") else None
    except OSError, ValueError:  # Not there yet, or half written.
        return None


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
