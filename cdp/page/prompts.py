"""The browser's own dialogs, such as those for printing and passkeys. One that is open takes all of a tab's input."""

import asyncio
import secrets
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from ..driver.interface import PageDriver
from ..injected.constants import BROWSER_SCHEMES
from ..injected.linker import linked
from ..injected.records import Record
from ..protocol.codec import decode
from ..timing import Signal

PromptKind = Literal["app", "print", "passkey", "screen", "device", "payment", "share", "permission"]

_CHANNEL = secrets.token_hex(8)
_ANSWER_SECONDS = 0.5
_LINGER = 0.05  # A program's next call comes sooner, and then saves a third of its time.


class Prompted(Struct, frozen=True):
    """The page wanted one of the browser's dialogs, or a permission that it does not have."""

    kind: PromptKind
    subject: str = ""  # The address for another app, or the permission.
    prevented: bool = True


class _Report(Record):
    prompt: PromptKind
    subject: str
    stage: Literal["asked", "granted", "refused"]


class PromptGuard:
    """While it is armed, injected/js/prompts.js runs in each document of a tab, and in each new one."""

    def __init__(self, driver: PageDriver, tell: Callable[[Prompted], object]) -> None:
        self.opens_apps = True  # Whether the browser itself would pass an address on to another app.
        self.may_linger = False  # Not in a browser that outlives us, whose page could be left guarded.
        self._lingering: asyncio.TimerHandle | None = None
        self._driver = driver
        self._tell = tell
        self._withdraw: dict[str, Callable[[], None]] = {}  # By process.
        self._popups: list[PromptGuard] = []
        self._undecided = 0  # Permissions whose state is being looked up.
        self._signal = Signal()

    def watch(self, process: str, opener: PromptGuard | None) -> None:
        """Call while the process is paused. A popup is guarded for as long as its opener."""
        self._driver.preload(process, f"{linked('prompt_relay.js')}.relayPrompts('{_CHANNEL}')", self._reported)
        if opener and opener._withdraw and not self._withdraw:
            opener._popups.append(self)
            self.arm([process])
        elif self._withdraw:
            self._guard(process)

    def arm(self, processes: list[str]) -> None:
        self._stop_lingering()
        for process in processes:
            self._guard(process)

    def release(self) -> None:
        """At the end of a call."""
        if not self.may_linger or self._popups:
            self.disarm()
        elif self._withdraw and not self._lingering:
            self._lingering = asyncio.get_running_loop().call_later(_LINGER, self.disarm)

    def vacate(self) -> None:
        """Leave nothing of an earlier call for a script to see."""
        if self._lingering:
            self.disarm()

    def disarm(self) -> None:
        self._stop_lingering()
        while self._withdraw:
            process, withdraw = self._withdraw.popitem()
            withdraw()
            self._run(process, "announce.js", f"announce('{_CHANNEL} unguard')")()
        while self._popups:
            self._popups.pop().disarm()

    async def settle(self) -> None:
        """Until all that the page has asked for is told."""
        if self._undecided and not await self._signal.until(lambda: not self._undecided, _ANSWER_SECONDS):
            self._undecided = 0

    def address_requested(self, url: str) -> None:
        """The browser was asked to open it. No script could stop a redirect, for one."""
        scheme, colon, _ = url.partition(":")
        if colon and scheme not in BROWSER_SCHEMES:
            self._tell(Prompted("app", url, prevented=not self.opens_apps))

    def _guard(self, process: str) -> None:
        if process not in self._withdraw:
            self._withdraw[process] = self._run(process, "prompts.js", f"guardPrompts('{_CHANNEL}')")

    def _stop_lingering(self) -> None:
        if self._lingering:
            self._lingering.cancel()
            self._lingering = None

    def _run(self, process: str, module: str, call: str) -> Callable[[], None]:
        """A failure of ours must not count as an error of the page."""
        return self._driver.run_in_pages(process, f"try {{ {linked(module)}.{call} }} catch {{}}")

    def _reported(self, _: Hashable, payload: str) -> None:
        with suppress(msgspec.DecodeError):
            report = decode(payload.encode(), _Report)
            if report.prompt == "permission":
                self._undecided = max(0, self._undecided + (1 if report.stage == "asked" else -1))
                self._signal.wake()
            if report.stage == "refused":
                self._tell(Prompted(report.prompt, report.subject))
