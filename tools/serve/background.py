"""The server that this user's commands share: starting it, being it, and stopping it."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...cdp.errors import LaunchError
from ...cdp.protocol.codec import Json
from ..config.folders import Stored, state_dir
from .locate import Link, Record, find_server, stuck

MODULE_COMMAND = [sys.executable, "-P", "-m", "tabwire.tools.cli"]  # -P: import nothing from the current folder.
_START_SECONDS = 60
_STOP_SECONDS = 20


def ensure_server(flags: Json) -> Link:
    """The running server, else a new one with these setting flags."""
    if link := find_server():
        return link
    with _lock("starting"):
        return find_server() or _start(flags)


def stop_server() -> list[str] | None:
    """Returns once its browser has closed, with what that cut short. None if no server was running."""
    link = find_server()
    notices: list[str] | None = link.post("/api/stop", {}).get("notices", []) if link else None
    try:
        with _lock("server").acquire(_STOP_SECONDS):
            Stored.SERVER_RECORD.path.unlink(missing_ok=True)
    except Timeout:
        if not find_server():  # Else a client has started the next one already.
            raise stuck() from None
    return notices


@contextmanager
def published(record: Record, *, required: bool) -> Iterator[bool]:
    """Be the server that commands find, unless another is. One that is still closing is waited for if `required`."""
    lock = _lock("server")
    try:
        lock.acquire(_STOP_SECONDS if required else 0)
    except Timeout:
        if required:
            raise stuck() from None
    if not lock.is_locked:
        yield False
        return
    try:
        _write_private(Stored.SERVER_RECORD.path, json.dumps(record._asdict()))
        yield True
    finally:
        Stored.SERVER_RECORD.path.unlink(missing_ok=True)
        lock.release()


def lasting_token() -> str:
    """TABWIRE_TOKEN, else the one in the user's file, which is generated the first time."""
    if given := os.environ.get("TABWIRE_TOKEN", "").strip():
        return given
    path = Stored.TOKEN.path
    with _lock("token"):
        if not path.exists() or not path.read_bytes().strip():
            _write_private(path, secrets.token_urlsafe(32))
        path.chmod(0o600)
        return path.read_text(encoding="utf-8").strip()


def _start(flags: Json) -> Link:
    log = Stored.SERVER_LOG.path
    # The flags may hold credentials, which a command line would show to other users.
    with log.open("wb") as output, tempfile.TemporaryFile() as given:
        given.write(json.dumps(flags).encode())
        given.seek(0)
        command = [*MODULE_COMMAND, "serve", "--background", "--port", "0"]
        if sys.platform == "win32":
            detached = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            process = subprocess.Popen(command, stdin=given, stdout=output, stderr=output, creationflags=detached)
        else:
            process = subprocess.Popen(command, stdin=given, stdout=output, stderr=output, start_new_session=True)
    end = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < end:
        if link := find_server():
            return link
        time.sleep(0.02)
    process.kill()
    said = log.read_text(encoding="utf-8", errors="replace").strip()[-1000:]
    raise LaunchError(f"The background server did not start. {said or 'Run `tabwire serve` to see why.'}")


def _lock(name: str) -> FileLock:
    try:
        state_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LaunchError(
            f"Cannot create {state_dir()}: {error.strerror}. Set TABWIRE_HOME to another folder."
        ) from None
    return FileLock(state_dir() / f"{name}.lock")


def _write_private(path: Path, text: str) -> None:
    """Whole or not at all, and never readable by others."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)
