"""Web storage and the clipboard."""

import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from ..driver.chrome.document import chrome_document
from ..driver.chrome.evaluate import result_of
from ..page.document import Document
from ..protocol.connection import CDPSession
from .context import Context

# The permission goes to an origin of our own, so that no site gains it.
_CLIPBOARD_ORIGIN = "https://clipboard.tabwire.invalid"


class World(NamedTuple):
    """Somewhere to run a script, out of the page's reach."""

    session: CDPSession
    context_id: int | None = None

    @classmethod
    async def of(cls, document: Document) -> World:
        chrome = await chrome_document(document)
        return cls(chrome.session, chrome.context_id)

    @classmethod
    async def at(cls, scratch: CDPSession, origin: str) -> World:
        await scratch.send("Page.navigate", {"url": f"{origin}/"})
        return cls(scratch)

    async def call(self, function: str, *arguments: object, timeout: float = 5) -> Any:
        params = {"expression": f"({function})(...{json.dumps(arguments)})", "awaitPromise": True, "userGesture": True}
        where = {"contextId": self.context_id} if self.context_id else {}
        answer = await self.session.send("Runtime.evaluate", params | where | {"returnByValue": True}, timeout=timeout)
        return result_of(answer).get("value")

    async def items(self, area: str) -> dict[str, str]:
        """`area` is localStorage or sessionStorage."""
        read = "(area, s = self[area]) => Array.from({ length: s.length }, (_, n) => [s.key(n), s.getItem(s.key(n))])"
        return dict(sorted(map(tuple, await self.call(read, area))))

    async def store(self, area: str, items: Iterable[tuple[str, str]]) -> None:
        await self.call("(area, items) => items.forEach((item) => self[area].setItem(...item))", area, list(items))


@asynccontextmanager
async def clipboard(context: Context) -> AsyncIterator[World]:
    for name in ("clipboard-read", "clipboard-write"):
        await context.allow(name, _CLIPBOARD_ORIGIN)
    async with context.scratch_page() as scratch:
        yield await World.at(scratch, _CLIPBOARD_ORIGIN)
