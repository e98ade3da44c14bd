"""tabwire, with its default settings. It claims to wait by itself, so it gets no pause and no second try."""

import re
from collections.abc import Callable
from typing import override

from benchmark.servers import Request, Server

from .agent import Agent, Exchange, Look, as_text
from .targets import Named, Seen, Target

_CONFIRMATION = 200  # Tokens, as the description of `max_tokens` advises for a last step.


class Tabwire(Agent):
    prefix = "browser_"
    _is_behind = False
    _is_ending = False

    @override
    async def open(self, url: str) -> None:
        self.step("navigate", url=url)
        self.forget()

    @override
    async def click(self, target: Target, *, double: bool = False, right: bool = False) -> None:
        options = {"count": 2 if double else None, "button": "right" if right else None}
        self.step("click", target=await self.locate(target), **options)

    @override
    async def fill(self, target: Target, value: str | bool, *, enter: bool = False) -> None:
        self._add_field("fields", {"target": await self.locate(target), "value": as_text(value)})
        if enter:
            self._steps[-1][1]["submit"] = True

    def choose(self, target: str, values: list[str]) -> None:
        self._add_field("fields", {"target": target, "values": values})

    @override
    async def type(self, text: str, into: Target, *, enter: bool = False) -> None:
        self.step("type", text=text, append=True, submit=enter or None)

    @override
    async def upload(self, target: Target, path: str) -> None:
        self.step("upload_file", target=await self.locate(target), paths=[path])

    @override
    async def write_code(self, editor: Target, code: str, *, append: bool = False, focused: bool = False) -> None:
        self.step("type", target=await self.locate(editor), text=code, append=append or None)

    @override
    def forget(self) -> None:
        """Its replies keep the view true, so the steps only have to be sent."""
        self._is_behind = True

    @override
    async def _look_for[T](self, find: Callable[[], T | None], what: str) -> T:
        if self._is_behind:
            await self.flush(look=True)
            self.next_look = Look()
        return await super()._look_for(find, what)

    @override
    async def pause(self, seconds: float) -> None:
        pass

    @override
    async def until(self, pattern: str) -> None:
        pass

    @override
    def _by_name(self, target: Named) -> str:
        if not target.role:
            return target.name
        return f'role={target.role}[name="{target.name}"]' if target.name else f"role={target.role}"

    @override
    def _in_view(self, target: Seen) -> str | None:
        """A control that a bar lists without a ref is reached by its name."""
        if (ref := super()._in_view(target)) or not target.name or target.after or target.nth:
            return ref
        listed = re.search(rf'(?m)(?:- |: )({target.role or r"\w+"})s (?:.*, )?"(?P<name>{target.name})"', self.view)
        return listed and self._by_name(Named(listed["name"], listed[1]))

    @override
    @classmethod
    async def leave(cls, server: Server) -> None:
        if "beforeunload" in await server.call(server.kind.open("about:blank")):
            await server.call(("browser_handle_dialog", {"accept": True}))

    @override
    async def finish(self) -> None:
        self._is_ending = True
        await super().finish()

    @override
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        if searches := look and self.next_look.words and steps[-1][0] != "browser_find":
            steps = [*steps, ("browser_find", {"pattern": self.next_look.words, "ignore_case": True})]
        is_brief = searches or self._is_ending
        if len(steps) == 1 and not is_brief:
            return steps
        listed = [{"tool": tool.removeprefix(self.prefix), "args": arguments} for tool, arguments in steps]
        return [("browser_run_steps", {"steps": listed} | ({"max_tokens": _CONFIRMATION} if is_brief else {}))]

    @override
    def _snapshot(self) -> Request:
        return "browser_snapshot", {}

    @override
    def _read(self, exchange: Exchange) -> None:
        self._is_behind = False
        is_whole = re.search(r"^URL: .*\nTitle: ", exchange.reply, re.MULTILINE)
        self.view = exchange.reply if is_whole else f"{exchange.reply}\n{self.view}"

    @override
    async def _act(self, request: Request) -> None:
        self._finish(await self._send(request))
