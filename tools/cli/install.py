"""`tabwire install-browser`: download Chrome for Testing, and make it the configured browser."""

import os
import platform
import re
import stat
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

import aiohttp
import tomlkit
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

from ...cdp.errors import LaunchError
from ...cdp.files import real_path
from ..config.folders import Stored, state_dir
from ..config.settings import config_file, read_config

INDEX = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"
_BUILDS = {
    ("linux", "x86_64"): "linux64",
    ("linux", "aarch64"): "linux-arm64",
    ("darwin", "x86_64"): "mac-x64",
    ("darwin", "arm64"): "mac-arm64",
    ("win32", "x86"): "win32",
    ("win32", "amd64"): "win64",
    ("win32", "arm64"): "win64",
}
_PROGRAMS = {"darwin": "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing", "win32": "chrome.exe"}
_ELSE = "Try again, or install Chrome or Chromium with your package manager."


def build_name() -> str:
    machine = (sys.platform, platform.machine().lower())
    return _BUILDS.get(machine, "-".join(machine))


async def install_browser(channel: str, index: str | None) -> None:
    timeout = aiohttp.ClientTimeout(sock_connect=30, sock_read=60)
    try:
        async with aiohttp.ClientSession(timeout=timeout, raise_for_status=True, trust_env=True) as http:
            version, url = await _look_up(http, index or INDEX, channel)
            folder = Stored.BROWSERS.path / version
            program = folder / f"chrome-{build_name()}" / _PROGRAMS.get(sys.platform, "chrome")
            if program.exists():
                print(f"Chrome for Testing {version} is installed already.")
            else:
                await _install(http, url, folder, program)
                print(f"Installed Chrome for Testing {version}.")
        _configure(program)
    except (aiohttp.ClientError, TimeoutError) as error:
        raise LaunchError(f"The download failed: {str(error) or 'timed out'}. {_ELSE}") from None
    except (zipfile.BadZipFile, zlib.error) as error:
        raise LaunchError(f"The download is damaged: {error}. {_ELSE}") from None
    except OSError as error:
        raise LaunchError(f"Cannot write {error.filename or state_dir()}: {error.strerror}.") from None


async def _look_up(http: aiohttp.ClientSession, index: str, channel: str) -> tuple[str, str]:
    async with http.get(index) as response:
        try:
            release = (await response.json(content_type=None))["channels"][channel.title()]
            urls = {each["platform"]: each["url"] for each in release["downloads"]["chrome"]}
            if not re.fullmatch(r"[0-9]+(\.[0-9]+)+", release["version"]):  # It becomes a folder's name.
                raise ValueError
        except ValueError, KeyError, TypeError:
            raise LaunchError(f"{index} does not list a {channel} Chrome for Testing. Check --index.") from None
    if build_name() not in urls:
        raise LaunchError(f"Chrome for Testing has no build for {build_name()}. Use your package manager's Chromium.")
    return release["version"], urls[build_name()]


async def _install(http: aiohttp.ClientSession, url: str, folder: Path, program: Path) -> None:
    """The folder appears only once it is whole."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    columns = (f"Chrome {folder.name}", BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, "chrome.zip"), Path(scratch, "unpacked").resolve()
        async with http.get(url) as response:
            with archive.open("wb") as file, Progress(*columns, console=Console(stderr=True)) as progress:
                task = progress.add_task("", total=response.content_length)
                async for chunk in response.content.iter_any():
                    progress.advance(task, file.write(chunk))
        _unpack(archive, unpacked)
        if not (unpacked / program.relative_to(folder)).is_file():
            raise zipfile.BadZipFile(f"it has no {program.name}")
        unpacked.replace(folder)


def _unpack(archive: Path, folder: Path) -> None:
    """zipfile drops permissions and links, and the macOS bundle needs both."""
    with zipfile.ZipFile(archive) as packed:
        for member in packed.infolist():
            mode, path = member.external_attr >> 16, folder / member.filename
            link = os.fsdecode(packed.read(member)) if stat.S_ISLNK(mode) else ""
            if not all(real_path(each).is_relative_to(folder) for each in (path, path.parent / link)):
                raise zipfile.BadZipFile(f"{member.filename!r} leads out of its folder")
            if link:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(link)
            else:
                Path(packed.extract(member, folder)).chmod(0o755 if mode & 0o100 or member.is_dir() else 0o644)


def _configure(program: Path) -> None:
    """A browser that the user chose stays; one that this command chose earlier is replaced."""
    path = config_file()
    stored = read_config()
    key = "browser-path" if "browser-path" in stored else "browser_path"
    chosen = stored.get(key) or stored.get("browser")
    if chosen and not Path(str(chosen)).is_relative_to(Stored.BROWSERS.path):
        print(f"{path} names another browser, which stays. To use this one, give --browser-path {program}")
        return
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document[key] = str(program)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_text(tomlkit.dumps(document), encoding="utf-8")
    print(f"{key} in {path} now names it. `tabwire doctor` checks that it starts.")
