"""agent-browser, with all its tools. A batch takes the fewest calls, and single calls the fewest tokens."""

import asyncio
import copy
import json
import time
from typing import Any, override

from benchmark.servers import Request

from .agent import Agent, Exchange
from .rule import Rule
from .targets import Named, Seen, Target

_SNAPSHOT, _BATCH = "agent_browser_snapshot", "agent_browser_batch"
_COMMANDS = {"keyboard_insert_text": ["keyboard", "inserttext"], "wait_for_text": ["wait", "--text"]}


class AgentBrowser(Agent):
    prefix = "agent_browser_"

    @override
    async def open(self, url: str) -> None:
        self.step("open", url=url)
        self.forget()

    @override
    async def click(self, target: Target, *, double: bool = False, right: bool = False) -> None:
        if right:
            await self._on(target, "hover")
            self.step("mouse_down", button="right")
            self.step("mouse_up", button="right")
        elif double:
            self.step("dblclick", selector=await self.locate(target))
        else:
            await self._on(target, "click")

    @override
    async def focus(self, target: Target) -> None:
        self.step("focus", selector=await self.locate(target))

    @override
    async def fill(self, target: Target, value: str | bool, *, enter: bool = False) -> None:
        await (self._on(target, "check") if value is True else self._on(target, "fill", text=value))
        if enter:
            self.press("Enter")

    @override
    async def type(self, text: str, into: Target, *, enter: bool = False) -> None:
        self.step("keyboard_type", text=text)
        if enter:
            self.press("Enter")

    @override
    async def write_code(self, editor: Target, code: str, *, append: bool = False, focused: bool = False) -> None:
        editor = await self.locate(editor)
        if not focused:
            await self.focus(editor)
        self.press("Control+End" if append else "Control+a")
        self.step("keyboard_insert_text", text=code)

    @override
    async def upload(self, target: Target, path: str) -> None:
        self.step("upload", selector=await self.locate(target), files=[path])

    @override
    def press(self, *keys: str) -> None:
        for key in keys:
            self.step("press", key=key)

    async def _on(self, target: Target, action: str, **arguments: object) -> None:
        if not isinstance(target, Named):
            self.step(action, selector=await self.locate(target), **arguments)
        elif target.role:
            self.step(
                "find",
                locator="role",
                value=target.role,
                action=action,
                **arguments,
                name=target.name,
                exact=target.whole or None,
            )
        else:
            self.step("find", locator="text", value=target.name, action=action, **arguments, exact=True)

    @override
    def _in_view(self, target: Seen) -> str | None:
        return (ref := super()._in_view(target)) and f"@{ref}"

    @override
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        return steps

    @override
    def _snapshot(self) -> Request:
        return ("agent_browser_read" if self.next_look.text else _SNAPSHOT), {}

    @override
    def _read(self, exchange: Exchange) -> None:
        tool, _ = exchange.request
        if tool == _SNAPSHOT:
            self.view = exchange.reply
        elif tool.endswith("_read"):
            self.view = f"{exchange.reply}\n{self.view}"


class BatchingAgentBrowser(AgentBrowser):
    """A batch does not wait for the page. It is resumed until the page is ready, as if it had held the perfect wait."""

    _continues = False  # The next batch is the rest of the last.
    _pauses = False  # The next batch has a rest.
    _has_just_looked = False
    _before: Rule  # What was known when the present batch began.

    @override
    def carry_on(self) -> None:
        self._continues = True

    @override
    async def pause(self, seconds: float) -> None:
        self._pauses = bool(self._steps)
        await super().pause(seconds)
        self._continues, self._pauses = self._continues or self._pauses, False

    @override
    async def screenshot(self, ready: str) -> None:
        """In a batch it would give only a path."""
        await self.flush()
        await super().screenshot(ready)

    @override
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        steps = [*steps, super()._snapshot()] if look else steps
        return [_batch(list(map(_command, steps)))] if len(steps) > 1 or self._continues or self._pauses else steps

    @override
    async def _act(self, request: Request) -> None:
        if request[0] != _BATCH:
            return await super()._act(request)
        deadline = time.monotonic() + self.patience
        while (exchange := await self._send(request)).failed and time.monotonic() < deadline:
            commands, done = request[1]["commands"], [row for row in _rows(exchange) if row["success"]]
            if done:
                self._count(Exchange(_batch(commands[: len(done)]), _text(done), exchange.seconds, failed=False))
                request, self._continues = _batch(commands[len(done) :]), True
            await asyncio.sleep(0.25)
        self._finish(exchange)

    @override
    async def _look_again(self, find: Any, *, is_last: bool) -> None:
        last = self.exchanges[-1]
        if self._has_just_looked:
            last.request, last.reply = _batch(last.request[1]["commands"][:-1]), _text(_rows(last)[:-1])
            self._continues, self._has_just_looked = True, False
        await super()._look_again(find, is_last=is_last)

    @override
    async def flush(self, *, look: bool = False) -> None:
        self._has_just_looked = look and bool(self._steps)
        await super().flush(look=look)

    @override
    def _snapshot(self) -> Request:
        return _batch([_command(super()._snapshot())]) if self._continues else super()._snapshot()

    @override
    def _count(self, exchange: Exchange) -> None:
        exchange.is_call, self._continues = not self._continues, False
        if exchange.is_call:
            self._before = copy.deepcopy(self.rule)
        else:
            self._before.check(*exchange.request)
        super()._count(exchange)

    @override
    def _read(self, exchange: Exchange) -> None:
        if exchange.request[0] != _BATCH:
            return super()._read(exchange)
        for result in (row["result"] for row in _rows(exchange) if row["success"]):
            if "snapshot" in result:
                self.view = result["snapshot"]
            elif shown := result.get("content"):
                self.view = f"{shown}\n{self.view}"


def _command(step: Request) -> list[str]:
    """A tool's call as the words of its command."""
    tool, arguments = step[0].removeprefix(AgentBrowser.prefix), dict(step[1])
    if tool == "snapshot":
        return [tool, "-i"]
    words = list(_COMMANDS.get(tool) or tool.split("_"))
    for name, value in arguments.items():
        if name in ("name", "exact", "steps", "human"):
            words.append(f"--{name}")
        if value is not True:
            words += value if isinstance(value, list) else [str(value)]
    return words


def _batch(commands: list[list[str]]) -> Request:
    return _BATCH, {"commands": commands, "bail": True, "omitCommand": True}


def _rows(exchange: Exchange) -> list[dict[str, Any]]:
    return json.JSONDecoder().raw_decode(exchange.reply, exchange.reply.index("["))[0]


def _text(rows: list[dict[str, Any]]) -> str:
    """As the server prints them."""
    return json.dumps(rows, indent=2, ensure_ascii=False)
