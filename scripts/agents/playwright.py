"""Playwright MCP. An action's reply has a diff if that is short; a snapshot costs the same call as reading its file."""

import re
from typing import override

from benchmark.servers import Request, Server

from .agent import Agent, Exchange, as_text
from .targets import Named, Target


class Playwright(Agent):
    prefix = "browser_"

    @override
    async def open(self, url: str) -> None:
        self.step("navigate", url=url)
        self.forget()

    @override
    async def click(self, target: Target, *, double: bool = False, right: bool = False) -> None:
        options = {"doubleClick": double or None, "button": "right" if right else None}
        self.step("click", target=await self.locate(target), **options)

    @override
    async def fill(self, target: Target, value: str | bool, *, enter: bool = False, kind: str = "textbox") -> None:
        if enter:
            self.step("type", target=await self.locate(target), text=value, submit=True)
        else:
            field = {"target": await self.locate(target), "name": "", "value": as_text(value)}
            self._add_field("fields", field | {"type": "checkbox" if isinstance(value, bool) else kind})

    @override
    async def type(self, text: str, into: Target, *, enter: bool = False) -> None:
        self.step("type", target=await self.locate(into), text=text, slowly=True, submit=enter or None)

    @override
    async def focus(self, target: Target) -> None:
        await self.type("", target)

    @override
    async def upload(self, target: Target, path: str) -> None:
        await self.click(target)
        self.step("file_upload", paths=[path])

    @override
    @classmethod
    async def leave(cls, server: Server) -> None:
        await server.call(("browser_tabs", {"action": "new"}))
        await server.call(("browser_tabs", {"action": "close", "index": 0}))

    @override
    def _by_name(self, target: Named) -> str:
        if not target.role:
            return f'text="{target.name}" >> visible=true >> nth=0'
        return f'role={target.role}[name="{target.name}"]' if target.name else f"role={target.role}"

    @override
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        return steps

    @override
    def _snapshot(self) -> Request:
        if self.next_look.words:
            return "browser_find", {"regex": f"/{self.next_look.words}/i"}
        return "browser_snapshot", {}

    @override
    def _read(self, exchange: Exchange) -> None:
        if exchange.request[0] == "browser_snapshot":
            self.view = exchange.reply
        elif exchange.request[0] == "browser_find":
            self.view = f"{exchange.reply}\n{self.view}"
        elif diff := re.search(r"```diff\n(.*)```", exchange.reply, re.DOTALL):
            self.view = re.sub(r"(?m)^-.*\n", "", diff[1]) + self.view
