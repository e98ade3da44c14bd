"""`tabwire doctor`: what stands between this machine and a working browser, each with its fix."""

import asyncio
import json
import socket
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal, NamedTuple

import psutil
from rich.console import Console
from rich.text import Text

from ...cdp.browser.attach import connect_to
from ...cdp.browser.find import everyday_profiles, find_browser, read_debug_port
from ...cdp.browser.launch import SANDBOX_FIX, LaunchOptions, command_line, launch
from ...cdp.browser.profile import is_claimed, is_profile
from ...cdp.browser.space import require_space
from ...cdp.errors import TabwireError
from ...cdp.protocol.codec import Json
from ...cdp.protocol.connection import Connection
from ...cdp.text import printable
from ..config.accounts import this_machine, why_shared
from ..config.folders import Stored, state_dir
from ..config.settings import Settings, config_file, has_display, load_settings
from ..runtime.engine import Engine
from ..serve.locate import find_server
from .debug_port import live_endpoint

_ATTACH_SECONDS = 20
_COLOURS = {"ok": "green", "note": "yellow", "fail": "bold red"}
_TURN_ON = "For --attach auto, allow remote debugging at chrome://inspect/#remote-debugging (Chrome 144 or later)."


class Check(NamedTuple):
    name: str
    status: Literal["ok", "note", "fail"]
    found: str
    fix: str = ""


async def doctor(flags: Json, *, as_json: bool) -> int:
    checks = [check async for check in _checks(flags)]
    if as_json:
        print(json.dumps([check._asdict() for check in checks], indent=2))
    else:
        for check in checks:
            lines = printable(f"{check.found}\nFix: {check.fix}" if check.fix else check.found).splitlines()
            head = Text.assemble((f"{check.status:6}", _COLOURS[check.status]), (f"{check.name:10}", "bold"))
            Console().print(head + ("\n" + " " * len(head)).join(lines), soft_wrap=True)
    return int(any(check.status == "fail" for check in checks))


async def _checks(flags: Json) -> AsyncIterator[Check]:
    try:
        settings = load_settings(**flags)
        await Engine(settings).close()  # It reads the secrets file, and checks the profile's folder.
    except TabwireError as error:
        yield Check("settings", "fail", str(error), "Correct or remove that setting.")
        return
    yield Check(
        "settings",
        "ok",
        f"Valid, with {config_file()}" if config_file().exists() else f"Valid; there is no {config_file()}",
    )
    yield (state := _folder("state", state_dir(), "Set TABWIRE_HOME to a folder that you can write."))
    yield _folder("output", settings.output_dir, "Give --output-dir a folder that you can write.")
    if not settings.attach:
        if not settings.isolated:
            yield _space(settings.default_profile)
        yield _port(settings)
        yield (display := _display(settings))
        async for check in _browser(settings, settings.headless or display.status == "fail"):
            yield check
    if state.status == "ok":
        for check in _profiles(settings):
            yield check
    yield await _attach(settings)
    yield _server()


def _failed(name: str, error: TabwireError) -> Check:
    return Check(name, "fail", f"{error.cause.removesuffix('.')}\n{error.output}".strip(), error.fix)


def _folder(name: str, path: Path, fix: str) -> Check:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        return Check(name, "fail", f"Cannot write in {path}: {error.strerror}", fix)
    return Check(name, "ok", str(path))


def _space(profile: Path) -> Check:
    try:
        require_space(profile)
    except TabwireError as error:
        return _failed("space", error)
    return Check("space", "ok", "The profile's disk has room")


def _port(settings: Settings) -> Check:
    shared = why_shared(this_machine())
    if settings.debug_port and shared:
        found = f"The debugging port is open, and {shared}: others can take the browser's logins"
        return Check("port", "note", found, "Leave out --debug-port, or give --no-debug-port.")
    if settings.debug_port:
        return Check("port", "ok", "The debugging port is open; nobody else has an account here")
    why = "as the settings ask" if "debug_port" in settings.model_fields_set else f"because {shared}"
    return Check("port", "ok", f"A pipe is used instead of the debugging port, {why}; --debug-port opens it")


def _display(settings: Settings) -> Check:
    if has_display():
        return Check("display", "ok", f"There is one; the browser runs {'headless' if settings.headless else 'headed'}")
    if settings.headless:
        return Check("display", "ok", "None, so the browser runs headless; `tabwire view` shows it")
    return Check("display", "fail", "A window is asked for, and there is no display", "Use --headless, or set DISPLAY.")


async def _browser(settings: Settings, headless: bool) -> AsyncIterator[Check]:
    """Really starts it: only that shows a missing library or a sandbox that cannot run."""
    try:
        program = find_browser(settings.browser, settings.browser_path)
    except TabwireError as error:
        yield Check("browser", "fail", str(error), "Run `tabwire install-browser`.")
        return
    options = LaunchOptions(program, headless=headless, debug_port=False, args=settings.browser_arg)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        try:
            launched = await launch(options, Path(profile))
        except TabwireError as error:
            yield _failed("sandbox" if error.fix == SANDBOX_FIX else "browser", error)
            return
        try:
            product = await _product(launched.connection)
        finally:
            await launched.process.stop()
    yield Check("browser", "ok", f"{product} starts, from {program}")
    if "--no-sandbox" in command_line(options, Path(profile)):
        fix = "Run tabwire as an ordinary user, not as root, and without --browser-arg --no-sandbox."
        yield Check("sandbox", "note", "Off, so a page that breaks out of its tab has your rights", fix)
    else:
        yield Check("sandbox", "ok", "On")


def _profiles(settings: Settings) -> list[Check]:
    folders = [*sorted(Stored.PROFILES.path.glob("*")), *filter(None, [settings.profile_dir])]
    checks = [check for folder in folders if is_profile(folder) and (check := _profile(folder))]
    return checks or [Check("profiles", "ok", "None is locked")]


def _profile(folder: Path) -> Check | None:
    if is_claimed(folder):
        fix = "Other servers get a throwaway profile meanwhile. To share this one, use `tabwire mcp --shared` in all."
        return Check("profiles", "note", f"A running tabwire holds {folder}", fix)
    if (lock := folder / "SingletonLock").is_symlink():  # Chrome's own, which names a machine and a process.
        host, _, pid = str(lock.readlink()).rpartition("-")
        if host != socket.gethostname():
            fix = f"If no browser on {host} is using it, delete {lock}."
            return Check("profiles", "note", f"{folder} was locked on another machine", fix)
        if pid.isdecimal() and psutil.pid_exists(int(pid)):
            return Check(
                "profiles", "fail", f"Process {pid} has {folder} open", "Close that browser, or use --isolated."
            )
    return None


async def _attach(settings: Settings) -> Check:
    if settings.attach not in (None, "auto"):
        return await _endpoint(settings)
    stale = None
    for profile in filter(read_debug_port, everyday_profiles()):
        if live_endpoint(profile):
            return Check("attach", "ok", f"--attach auto finds the browser of {profile}")
        stale = f"The browser of {profile} is closed, or its debugging is off"
    status: Literal["fail", "note"] = "fail" if settings.attach else "note"
    return Check("attach", status, stale or "No everyday browser has debugging turned on", _TURN_ON)


async def _endpoint(settings: Settings) -> Check:
    try:
        async with asyncio.timeout(_ATTACH_SECONDS):
            connection = await connect_to(settings.attach or "", settings.attach_headers)
            product = await _product(connection)
    except TimeoutError:
        return Check("attach", "fail", "The browser did not answer", "If it asks for consent, press Allow.")
    except TabwireError as error:
        return _failed("attach", error)
    return Check("attach", "ok", f"{product} answers")


async def _product(connection: Connection) -> str:
    """Ask for the browser's name and version, and hang up."""
    try:
        return str((await connection.root.send("Browser.getVersion"))["product"])
    finally:
        await connection.close()


def _server() -> Check:
    try:
        link = find_server()
    except TabwireError as error:
        return _failed("server", error)
    if not link:
        return Check("server", "ok", "None is running; a command starts one")
    link.close()
    return Check("server", "ok", f"Process {link.record.pid} at {link.record.url}; `tabwire stop` ends it")
