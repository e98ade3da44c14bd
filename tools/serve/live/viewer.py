"""One open live view. Nothing here runs, listens or is kept while there is none."""

import asyncio
from contextlib import suppress
from functools import partial

import msgspec
from starlette.websockets import WebSocket

from ....cdp.driver.interface import Capability, Screencast
from ....cdp.driver.records import Picture
from ....cdp.errors import TabwireError
from ....cdp.masks.names import MASK
from ....cdp.network.login import with_password
from ....cdp.protocol.codec import Json
from ....cdp.text import clip, one_line
from ....cdp.timing import Signal
from ...runtime.engine import Caller
from ...runtime.reply import Reply
from ...runtime.session import OpenTab
from ..hub import Hub
from ..sockets import first_of, texts, write_from
from .messages import Control, Message, Seen, Watch
from .takeover import Takeover

_REFRESH_SECONDS = 0.3  # Chrome announces no change of a title.
_BACKLOG = 500
# What is typed, sent or run may be a password, so only the arguments that say where and what kind are shown.
_SHOWN_ARGUMENTS = ("action", "kind", "go", "mode", "method", "url", "target", "to", "pattern")
_decode = msgspec.json.Decoder(Message).decode


class Viewer:
    def __init__(self, hub: Hub, socket: WebSocket) -> None:
        self._hub = hub
        self._engine = hub.engine
        self._socket = socket
        self._outbox: asyncio.Queue[Json] = asyncio.Queue()
        self._changed = Signal()
        self._stale = False
        self._following = True
        self._wanted: OpenTab | None = None
        self._shown: OpenTab | None = None
        self._screen: Screencast | None = None
        self._wants_control = False
        self._controlled: OpenTab | None = None
        self._takeover = Takeover()
        self._known = set(hub.engine.tabs)

    async def run(self) -> None:
        self._engine.on_call.append(self._called)
        try:
            await first_of(self._read(), write_from(self._outbox, self._socket), self._keep_up())
        finally:
            self._engine.on_call.remove(self._called)
            self._takeover.hand_back()
            if self._screen:
                self._screen.close()

    async def _read(self) -> None:
        async for text in texts(self._socket):
            try:
                await self._handle(_decode(text))
            except (TabwireError, msgspec.DecodeError) as error:
                self._report(error)

    async def _handle(self, message: Message) -> None:
        match message:
            case Seen(frame):
                if self._screen:
                    self._screen.acknowledge(frame)
            case Watch(tab):
                self._following = tab is None
                self._wanted = self._engine.tab_named(tab) if tab else self._wanted
                self._refresh()
            case Control(wanted):
                self._wants_control = wanted
                self._refresh()
            case _ if self._controlled:
                await self._takeover.apply(self._controlled, message)

    async def _keep_up(self) -> None:
        """The one place that changes which tab is shown and held."""
        sent = None
        while True:
            self._stale = False
            try:
                await self._show(self._choose())
                await self._hold()
            except TabwireError as error:
                self._wanted, self._wants_control = self._shown, False
                self._report(error)
            for browser in {each.session.browser for each in self._engine.tabs if each.session.browser}:
                with suppress(TabwireError):
                    await browser.refresh_titles()
            if (state := self._state()) != sent:
                self._outbox.put_nowait(sent := state)
            await self._changed.until(lambda: self._stale, _REFRESH_SECONDS)

    def _choose(self) -> OpenTab | None:
        """A popup of the tab on show takes its place, and gives it back on closing."""
        tabs, wanted = self._engine.tabs, self._wanted
        if wanted and wanted not in tabs:
            wanted = next((each for each in tabs if each.tab is wanted.tab.opener), None)
        elif wanted and (self._following or self._wants_control):
            wanted = next((each for each in tabs if each not in self._known and each.tab.opener is wanted.tab), wanted)
        self._known = set(tabs)
        if not wanted:
            self._wants_control = False
        # A tab that no client has used may be the user's own, and watching it would wake it.
        self._wanted = wanted or next((each.current for each in self._hub.callers if each.current in tabs), None)
        return self._wanted

    async def _show(self, open_tab: OpenTab | None) -> None:
        if self._screen and self._shown is not open_tab:
            self._screen.close()
            self._screen = self._shown = self._controlled = None
        if open_tab and not self._screen:
            open_tab.tab.require(Capability.SCREENCAST)
            await open_tab.wake()
            self._screen = await open_tab.tab.driver.screencast(partial(self._painted, open_tab))
            self._shown = open_tab

    def _painted(self, open_tab: OpenTab, picture: Picture) -> None:
        self._outbox.put_nowait({"kind": "picture", "tab": open_tab.id, **picture._asdict()})

    async def _hold(self) -> None:
        if self._wants_control and self._shown:
            await self._takeover.take(self._shown)
            self._controlled = self._shown
        else:
            self._controlled = None
            self._takeover.hand_back()

    def _state(self) -> Json:
        shown = self._shown
        dialog, hide = shown and shown.tab.dialog, self._engine.policy.masks.text
        return {
            "kind": "state",
            "tabs": [self._describe(each) for each in self._engine.tabs],
            "shown": shown and shown.id,
            "following": self._following,
            "control": bool(self._controlled),
            "dialog": dialog
            and {"text": hide(str(dialog)), "prompt": hide(dialog.default) if dialog.kind == "prompt" else None},
        }

    def _describe(self, open_tab: OpenTab) -> Json:
        hide = self._engine.policy.masks.text
        return {
            "id": open_tab.id,
            "session": open_tab.session.name,
            "name": one_line(open_tab.name),
            "title": clip(one_line(hide(open_tab.tab.title)), 200),
            "url": clip(one_line(hide(open_tab.tab.url)), 2000),
            "taken": open_tab.taken,
        }

    def _called(self, caller: Caller, name: str, arguments: Json, reply: Reply, seconds: float) -> None:
        if isinstance(url := arguments.get("url"), str):  # Without its scheme, no mask takes it for a URL.
            arguments = arguments | {"url": with_password(url, MASK)}
        said = [str(arguments[key]) for key in _SHOWN_ARGUMENTS if arguments.get(key)]
        call = {
            "kind": "call",
            "client": self._hub.labels.get(caller, ""),
            "tool": clip(one_line(name.removeprefix("browser_")), 40),
            "about": clip(one_line(" ".join(said)), 200),
            "reply": clip(reply.text, 4000),
            "failed": reply.is_error,
            "ms": round(seconds * 1000),
        }
        if self._outbox.qsize() < _BACKLOG:
            self._outbox.put_nowait(call)
        if self._following and not self._wants_control:
            named = (each for each in self._engine.tabs if arguments.get("tab") in (each.id, each.name or each.id))
            self._wanted = next(named, caller.current) or self._wanted
        self._refresh()

    def _report(self, error: Exception) -> None:
        self._outbox.put_nowait({"kind": "problem", "text": self._engine.policy.masks.text(str(error))})

    def _refresh(self) -> None:
        self._stale = True
        self._changed.wake()
