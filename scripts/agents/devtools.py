"""Chrome DevTools MCP. It acts only on the uids of its latest snapshot, which an action can bring along."""

from typing import override

from benchmark.servers import Failed, Request

from .agent import Agent, Exchange, as_text
from .targets import Target

_SNAPSHOT = "## Latest page snapshot"
_CAN_LOOK = {"click", "click_at", "drag", "fill", "fill_form", "hover", "press_key", "upload_file"}


class DevTools(Agent):
    prefix = ""

    @override
    async def open(self, url: str) -> None:
        self.step("navigate_page", url=url)
        self.forget()

    @override
    async def click(self, target: Target, *, double: bool = False, right: bool = False) -> None:
        if right:
            raise Failed("has no right click")
        self.step("click", uid=await self.locate(target), dblClick=double or None)

    @override
    async def fill(self, target: Target, value: str | bool, *, enter: bool = False) -> None:
        self._add_field("elements", {"uid": await self.locate(target), "value": as_text(value)})
        if enter:
            self.press("Enter")

    @override
    async def type(self, text: str, into: Target, *, enter: bool = False) -> None:
        self.step("type_text", text=text, submitKey="Enter" if enter else None)

    @override
    async def upload(self, target: Target, path: str) -> None:
        self.step("upload_file", uid=await self.locate(target), filePaths=[path])

    @override
    def _requests(self, steps: list[Request], look: bool) -> list[Request]:
        tool, arguments = steps[-1]
        if look and tool in _CAN_LOOK and not self.next_look.shapes:
            return [*steps[:-1], (tool, arguments | {"includeSnapshot": True})]
        return steps

    @override
    def _snapshot(self) -> Request:
        return "take_snapshot", {"verbose": True} if self.next_look.shapes else {}

    @override
    def _read(self, exchange: Exchange) -> None:
        self.view = exchange.reply.partition(_SNAPSHOT)[2] or self.view

    @override
    def _count_look(self, exchange: Exchange) -> None:
        """An action's snapshot that came too early is not counted either."""
        if (last := self.exchanges[-1]).request[1].get("includeSnapshot"):
            last.reply = last.reply.partition(_SNAPSHOT)[0]
        self._count(exchange)
