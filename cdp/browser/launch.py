"""Starting a browser and connecting to it."""

import asyncio
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import DeadlineError, Disconnected, LaunchError
from ..network.addresses import LINK_LOCAL_GLOBS
from ..network.proxy import BYPASS_NOTHING, Proxy
from ..protocol.connection import Connection, Tap
from ..protocol.transport import PipeTransport, WebSocketTransport
from .find import PORT_FILE, read_debug_port
from .process import BrowserProcess
from .prompts import environment_without_apps

START_SECONDS = 60

_SWITCHES = (
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--deny-permission-prompts",  # As a headless browser does. The page would wait for ever.
    # Tabs that an agent works in are often not the visible one.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-smooth-scrolling",  # A glide starts frames after its cause, and clicks have to wait for its end.
    "--restore-last-session",  # Keeps session cookies. Profile.prepare keeps it from reopening pages.
)
# Each of these costs time on every action, navigation or start, and an agent gains nothing from it.
_SLOW_FEATURES = (
    "BackForwardCache",
    "RenderDocument",
    "PaintHolding",
    "DeferRendererTasksAfterInput",
    "Translate",
    "OptimizationHints",
    "MediaRouter",
    "AutofillServerCommunication",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
)
# Chrome honours only the last of each of these switches, so the user's values join ours.
_LISTS = {
    "--disable-features": _SLOW_FEATURES,
    "--disable-blink-features": ("AutomationControlled",),  # It sets navigator.webdriver.
    "--host-resolver-rules": tuple(f"MAP {glob} ~NOTFOUND" for glob in LINK_LOCAL_GLOBS),  # Literals too.
}
SANDBOX_FIX = "Chrome's sandbox cannot start. Allow unprivileged user namespaces, or install its sandbox."
_REMEDIES = {
    r"X server|\$DISPLAY|Wayland": "There is no display to open a window on. Use --headless.",
    r"SingletonLock|ProcessSingleton|existing browser session|profile appears to be in use": (
        "Another browser is using this profile. Close it, or use --isolated."
    ),
    r"sandbox": SANDBOX_FIX,
    r"shared librar": "A system library is missing. Install the browser with your package manager.",
}


@dataclass(frozen=True)
class LaunchOptions:
    executable: str
    headless: bool = True
    debug_port: bool = True
    window: tuple[int, int] | None = None  # None: maximized
    args: Sequence[str] = ()
    proxy: Proxy | None = None
    opens_tab: bool = True


@dataclass(frozen=True)
class Launched:
    process: BrowserProcess
    connection: Connection
    port: int | None


def command_line(options: LaunchOptions, profile: Path) -> list[str]:
    command = [options.executable, f"--user-data-dir={profile}", *_SWITCHES]
    if options.headless:
        command += ["--headless", "--mute-audio", "--disable-gpu-compositing"]
        command.append("--disable-print-preview")  # Or after a page's `print()`, every PDF is refused.
    else:
        command.append("--test-type")  # Or a bar in every window would warn about our switches.
    if options.proxy:
        command += [f"--proxy-server={options.proxy.server}", f"--proxy-bypass-list={BYPASS_NOTHING}"]
    if options.debug_port:
        command.append("--remote-debugging-port=0")
    command.append("--window-size={},{}".format(*options.window) if options.window else "--start-maximized")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    lists = {switch: list(ours) for switch, ours in _LISTS.items()}
    for arg in options.args:
        switch, _, value = arg.partition("=")
        if switch in lists:
            lists[switch].append(value)
        else:
            command.append(arg)
    command += [f"{switch}={','.join(values)}" for switch, values in lists.items()]
    return [*command, "about:blank" if options.opens_tab else "--no-startup-window"]


async def launch(options: LaunchOptions, profile: Path, tap: Tap | None = None) -> Launched:
    (profile / PORT_FILE).unlink(missing_ok=True)
    process = BrowserProcess(command_line(options, profile), environment_without_apps(profile))
    connection = port = None
    try:
        async with asyncio.timeout(START_SECONDS):
            if options.debug_port:
                port, path = await _read_port(profile, process)
                connection = Connection(await WebSocketTransport.open(f"ws://127.0.0.1:{port}{path}"), tap)
            else:
                connection = Connection(PipeTransport(process.from_chrome, process.to_chrome), tap)
            await connection.root.send("Browser.getVersion", timeout=START_SECONDS)
    except BaseException as error:
        output = process.output()
        if connection:
            await connection.close()
        await process.stop(grace=0.5)
        if isinstance(error, Disconnected):
            raise _failure(f"{options.executable} exited with code {process.exit_code}", output) from error
        if isinstance(error, TimeoutError | DeadlineError):
            raise _failure(f"{options.executable} did not start in {START_SECONDS} s", output) from error
        raise
    return Launched(process, connection, port)


async def _read_port(profile: Path, process: BrowserProcess) -> tuple[int, str]:
    while process.exit_code is None:
        if found := read_debug_port(profile):
            return found
        await asyncio.sleep(0.005)
    raise Disconnected


def _failure(what: str, output: str) -> LaunchError:
    lines = [line[:300] for line in output.splitlines() if line.strip() and "dbus" not in line][-6:]
    said = "\n".join(lines)
    remedies = (remedy for sign, remedy in _REMEDIES.items() if re.search(sign, said, re.IGNORECASE))
    remedy = next(remedies, "Check --browser-path and --browser-arg.")
    return LaunchError(f"{what}.", fix=remedy, output=said and f"It said:\n{said}")
