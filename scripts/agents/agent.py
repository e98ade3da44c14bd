"""A scripted agent. It holds its steps back until it has to see something, so that a server can batch them."""

import asyncio
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from benchmark.servers import Failed, Request, Server

from .rule import Rule
from .targets import Named, Seen, Target, ref_in

_RETRY_SECONDS = 0.25


@dataclass
class Exchange:
    request: Request
    reply: str
    seconds: float
    failed: bool
    is_call: bool = True  # False for the rest of a batch that went ahead of the page.

    @property
    def has_picture(self) -> bool:
        return "screenshot" in self.request[0]

    @property
    def texts(self) -> list[str]:
        """What a model would write and read."""
        return [json.dumps(self.request[1], ensure_ascii=False, separators=(",", ":")), self.reply]


@dataclass(frozen=True)
class Look:
    """What the agent is after, so that each server can use its cheapest look that has it."""

    words: str = ""  # Alternatives to search for, where the task's own words lead to everything that is needed.
    text: bool = False  # More than the controls.
    shapes: bool = False  # The parts of a drawing.


class Agent(ABC):
    prefix: ClassVar[str]  # Of its tools' names.

    def __init__(self, server: Server, task: str, patience: float) -> None:
        self.server = server
        self.rule = Rule(task)
        self.patience = patience  # Seconds for a page to get ready.
        self.exchanges: list[Exchange] = []  # Those that count.
        self.view = ""  # What the replies have shown of the present page, the latest first.
        self.next_look = Look()
        self._steps: list[Request] = []

    @abstractmethod
    async def open(self, url: str) -> None: ...

    @abstractmethod
    async def click(self, target: Target, *, double: bool = False, right: bool = False) -> None: ...

    @abstractmethod
    async def fill(self, target: Target, value: str | bool, *, enter: bool = False) -> None:
        """Replace a field's value, or set a checkbox."""

    @abstractmethod
    async def type(self, text: str, into: Target, *, enter: bool = False) -> None:
        """Type at the caret. A server that must be told the focused field gets `into`."""

    @abstractmethod
    async def upload(self, target: Target, path: str) -> None: ...

    async def focus(self, target: Target) -> None:
        await self.click(target)

    async def write_code(self, editor: Target, code: str, *, append: bool = False, focused: bool = False) -> None:
        """Into an editor that draws its own text, and that indents by itself."""
        editor = await self.locate(editor)
        if not focused:
            await self.focus(editor)
        self.press("Control+End" if append else "Control+a")
        await self.type(re.sub(r"(?m)^ +", "", code), editor)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.step("press_key", key=key)

    def step(self, tool: str, /, **arguments: Any) -> None:
        """Add a step in the server's own terms. Arguments that are None are left out."""
        self._steps.append((self.prefix + tool, {name: each for name, each in arguments.items() if each is not None}))

    def forget(self) -> None:
        """The steps so far replace what is on the page."""
        self.view = ""

    def carry_on(self) -> None:  # noqa: B027
        """The next steps do not depend on the last look, so a batch may hold both."""

    async def pause(self, seconds: float) -> None:
        """Let the page catch up where nothing would tell that it has. A model's turn gives it that time for free."""
        await self.flush()
        await asyncio.sleep(seconds)

    async def until(self, pattern: str) -> None:
        """The same, by snapshots that neither count nor teach the agent anything."""
        await self.pause(0)
        await self.poll(pattern)

    async def poll(self, pattern: str) -> str:
        await self.flush()
        deadline = time.monotonic() + self.patience
        while not (found := re.search(pattern, (await self._send(self.server.kind.snapshot)).reply)):
            if time.monotonic() > deadline:
                raise Failed(f"never showed {pattern}")
            await asyncio.sleep(_RETRY_SECONDS)
        return found[0]

    async def screenshot(self, ready: str) -> None:
        """Lets the script use pixels."""
        await self.until(ready)
        self._steps.append(self.server.kind.screenshot)
        await self.flush()

    async def locate(self, target: Target) -> str:
        match target:
            case str():
                return target
            case Named():
                return self._by_name(target) or await self.locate(Seen(target.role, re.escape(target.name)))
            case Seen():
                return await self._look_for(lambda: self._in_view(target), str(target))

    async def see(self, pattern: str, words: str = "") -> re.Match[str]:
        """Have a reply show this text."""
        self.next_look = Look(words, text=True)
        return await self._look_for(lambda: re.search(pattern, self.view), pattern)

    async def flush(self, *, look: bool = False) -> None:
        steps, self._steps = self._steps, []
        for request in self._requests(steps, look) if steps else []:
            await self._act(request)

    @classmethod
    async def leave(cls, server: Server) -> None:
        """Between jobs, also if the page asks to stay."""
        await server.call(server.kind.open("about:blank"))

    async def finish(self) -> None:
        """Take the last steps, whose replies nobody needs."""
        await self.flush()

    @abstractmethod
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        """The fewest calls that take these steps and, if the server can, look afterwards."""

    @abstractmethod
    def _snapshot(self) -> Request: ...

    @abstractmethod
    def _read(self, exchange: Exchange) -> None:
        """Bring `view` up to date."""

    def _by_name(self, target: Named) -> str | None:
        return None

    def _in_view(self, target: Seen) -> str | None:
        return ref_in(line) if (line := target.line(self.view)) else None

    async def _look_for[T](self, find: Callable[[], T | None], what: str) -> T:
        if not (found := find()):
            await self.flush(look=True)
            deadline = time.monotonic() + self.patience
            while not (found := find()):
                if time.monotonic() > deadline:
                    raise Failed(f"never showed {what}")
                await self._look_again(find, is_last=time.monotonic() > deadline - 1)
            self.next_look = Look()
        return found

    async def _look_again(self, find: Callable[[], object], *, is_last: bool) -> None:
        """A look that comes before the page is ready does not count."""
        exchange = await self._send(self._snapshot())
        self._read(exchange)
        if find() or is_last:
            self._count_look(exchange)
        if not find():
            await asyncio.sleep(_RETRY_SECONDS)

    def _count_look(self, exchange: Exchange) -> None:
        self._count(exchange)

    async def _act(self, request: Request) -> None:
        """Nor does a step that fails because the page is not ready."""
        deadline = time.monotonic() + self.patience
        while (exchange := await self._send(request)).failed and time.monotonic() < deadline:
            await asyncio.sleep(_RETRY_SECONDS)
        self._finish(exchange)

    def _finish(self, exchange: Exchange) -> None:
        self._count(exchange)
        self._read(exchange)
        if exchange.failed:
            raise Failed(exchange.reply)

    def _count(self, exchange: Exchange) -> None:
        self.exchanges.append(exchange)
        self.rule.learn(*exchange.request, exchange.reply)

    async def _send(self, request: Request) -> Exchange:
        self.rule.check(*request)
        start = time.perf_counter()
        try:
            reply, failed = await self.server.call(request), False
        except Failed as error:
            reply, failed = str(error), True
        return Exchange(request, reply, time.perf_counter() - start, failed)

    def _add_field(self, key: str, field: dict[str, Any]) -> None:
        """Fields in a row share one `fill_form`."""
        tool, arguments = self._steps[-1] if self._steps else ("", {})
        if tool.endswith("fill_form") and list(arguments) == [key]:
            arguments[key].append(field)
        else:
            self.step("fill_form", **{key: [field]})


def as_text(value: str | bool) -> str:
    return value if isinstance(value, str) else str(value).lower()
