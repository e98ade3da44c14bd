"""The debugger's prompt."""

import asyncio
import re
import shlex
import signal
import sys
import time
from collections.abc import Awaitable

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.history import FileHistory
from prompt_toolkit.patch_stdout import patch_stdout
from rich.text import Text

from ....cdp.errors import Disconnected, TabwireError, UsageError
from ....cdp.text import printable, quote
from ...config.folders import Stored, state_dir
from .completer import ProtocolCompleter
from .events import Watcher
from .output import Output
from .protocol import Protocol, dom_params
from .targets import BROWSER, Place, Targets, is_for_browser

_VERBS = {
    ".targets": "Show the tree of targets",
    ".frames": "Show the tree of frames",
    ".use": "TARGET: send to browser, a tab such as t2, the start of an id, or a part of a URL",
    ".watch": "[PATTERN ...]: enable domains, and show only their events",
    ".unwatch": "Show no events",
    ".js": "EXPRESSION: evaluate it in the page",
    ".ax": "Print the raw accessibility tree",
    ".dom": "[STYLE ...]: print the raw DOMSnapshot",
    ".help": "[NAME]: explain a domain, command, event or type; so does NAME?",
    ".exit": "Leave; so does Ctrl-D",
}
_SYNTAX = 'Send a command as `Page.navigate url=https://example.com` or `Page.navigate {"url": "..."}`.'


class Repl:
    def __init__(self, targets: Targets, place: Place, output: Output, protocol: Protocol) -> None:
        self._targets = targets
        self._place = place
        self._output = output
        self._protocol = protocol
        self._watcher = Watcher(targets, output.event, ["*"])  # Whatever the user enables.

    async def run(self) -> None:
        """From a pipe, the lines are a script, and the first failure ends it."""
        if not sys.stdin.isatty():
            while (line := await asyncio.to_thread(sys.stdin.readline)) and line.strip() != ".exit":
                await self._run_line(line.strip())
            return
        product = (await self._targets.root.send("Browser.getVersion"))["product"]
        self._say(f"{product}. Tab completes, and `.help` explains.", "dim")
        if not self._protocol.domains:
            self._say("This browser does not publish its protocol, so there is no completion or help for it.", "dim")
        with patch_stdout(raw=True):  # Events appear above the line being typed.
            await self._converse()

    async def _converse(self) -> None:
        state_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        (history := Stored.DEBUGGER_HISTORY.path).touch(mode=0o600)
        completer = ProtocolCompleter(self._protocol, _VERBS)
        prompt = PromptSession[str](
            history=FileHistory(history), completer=completer, auto_suggest=AutoSuggestFromHistory()
        )
        while not self._targets.root.closed:
            infos = await self._targets.infos()
            completer.places = {BROWSER: ""} | {self._targets.label(each["targetId"]): each["url"] for each in infos}
            try:
                name = self._targets.label(self._place.frame_id or self._place.target_id)
                if (line := (await prompt.prompt_async([("bold ansicyan", f"{name}> ")])).strip()) == ".exit":
                    return
                await _interruptible(self._run_line(line))
            except EOFError:
                return
            except KeyboardInterrupt:
                continue
            except Disconnected:
                self._say("That target is gone. `.targets` lists the others, and `.use` picks one.", "red")
            except TabwireError as error:
                self._say(str(error), "red")
        raise Disconnected("The browser has closed.")

    async def _run_line(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        targets, output, rest = self._targets, self._output, rest.strip()
        if verb.endswith("?"):
            verb, rest = ".help", verb[:-1]
        match verb:
            case "" | "#":
                pass
            case ".targets":
                output.targets(await targets.with_sessions())
            case ".frames":
                output.frames(await targets.frames(self._place))
            case ".use":
                self._place = await targets.place(rest or None)
            case ".watch":
                await self._watcher.watch(self._place, _split(rest))
            case ".unwatch":
                self._watcher.patterns = []
            case ".js":
                how = {"returnByValue": True, "awaitPromise": True, "replMode": True}
                await self._send("Runtime.evaluate", {"expression": rest, **how})
            case ".ax":
                await self._send("Accessibility.getFullAXTree", {})
            case ".dom":
                await self._send("DOMSnapshot.captureSnapshot", dom_params(_split(rest)))
            case ".help":
                self._help(rest)
            case _ if re.fullmatch(r"\w+\.\w+", verb):
                await self._send(verb, self._protocol.parse(verb, [rest] if rest[:1] == "{" else _split(rest)))
            case _:
                raise UsageError(f"{quote(verb, 60)} is neither a Domain.method nor one of `.help`'s commands.")

    async def _send(self, method: str, params: dict[str, object]) -> None:
        place = await self._targets.place(BROWSER) if is_for_browser(method) else self._place
        start = time.monotonic()
        result = await self._targets.send(place, method, params)
        taken = time.monotonic() - start
        self._output.value(result)
        if sys.stdin.isatty():
            self._say(f"{taken * 1000:.1f} ms", "dim")

    def _help(self, name: str) -> None:
        if name:
            for line in self._protocol.explain(name.rstrip(".")):
                self._output.line(line)
            return
        self._say(_SYNTAX)
        for verb, about in _VERBS.items():
            self._output.line(Text.assemble((f"  {verb:9}", "cyan"), about))

    def _say(self, text: str, style: str = "") -> None:
        self._output.line(Text(printable(text), style))


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{error}. Quote values as in a shell, or give JSON.") from None


async def _interruptible(work: Awaitable[None]) -> None:
    """Ctrl-C gives up on the command, and not on the session."""
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await asyncio.wait([task])
    finally:
        signal.signal(signal.SIGINT, before)
    if not task.cancelled():
        task.result()
