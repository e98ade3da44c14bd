"""Paths and file: URLs, judged as text. On Windows, merely looking at a share logs in to its host."""

import ntpath
import os
import re
from collections.abc import Iterable
from pathlib import PureWindowsPath
from urllib.parse import unquote, unquote_to_bytes

from ...cdp.network.addresses import canonical, is_loopback, trimmed


def windows_refusal(given: str, allowed: Iterable[str]) -> str | None:
    """What a path is, if Windows must not be asked about it. `allowed` are the folders that the user chose."""
    text = given.replace("/", "\\")
    if re.match(r"\\(\\+[?.]|\?\?)(\\|$)", text):
        return "a device path"
    if ntpath.isreserved(text):
        return "a name that Windows reserves for a device or a stream"
    path = PureWindowsPath(ntpath.normpath(text))
    if text.startswith("\\\\") and not any(path.is_relative_to(folder) for folder in allowed):
        return "on a network share, outside the allowed folders"
    return None


def file_url_path(url: str, *, windows: bool) -> str:
    """The path that Chrome opens for a file: URL. ValueError if that is not certain."""
    rest = re.split(r"[?#]", trimmed(url).partition(":")[2])[0].replace("\\", "/")
    if windows:
        return _windows_path(rest).replace("/", "\\")
    if rest.startswith("//"):
        host, _, rest = rest[2:].partition("/")
        if host and not is_loopback(canonical(host)):
            raise ValueError("it names another machine")
    return "/" + _decoded(rest).lstrip("/")


def _windows_path(rest: str) -> str:
    if drive := re.match(r"/*(?:localhost/+)?([a-z])(?::|\||%3a|%7c)(?=/|$)", rest, re.IGNORECASE):
        return f"{drive[1]}:{_decoded(rest[drive.end() :])}"
    if re.match(r"(/|///)[^/]", rest):
        raise ValueError("it names no drive or share")
    host, _, path = rest.lstrip("/").partition("/")
    return f"//{unquote(host)}{_decoded(path)}"


def _decoded(path: str) -> str:
    """Chrome drops dot segments as text, before the system follows any link."""
    names: list[str] = []
    for segment in path.removeprefix("/").split("/"):
        name = os.fsdecode(unquote_to_bytes(segment))
        if re.search(r"[/\\\0]", name):
            raise ValueError("it has an escaped slash or NUL")
        if name == "..":
            del names[-1:]
        elif name != ".":
            names.append(name)
    return "/" + "/".join(names)
