"""Web storage and the clipboard, and a context's logins as a whole."""

import json
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from ..errors import TabwireError
from ..network.addresses import origin_of
from ..network.state import Item, Origin, State, from_stored, to_stored
from ..page.document import Document, result_of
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
        await document.ready()
        return cls(document.session, document.context_id)

    @classmethod
    async def at(cls, scratch: CDPSession, origin: str) -> World:
        await scratch.send("Page.navigate", {"url": f"{origin}/"})
        return cls(scratch)

    async def call(self, function: str, *arguments: object) -> Any:
        params = {"expression": f"({function})(...{json.dumps(arguments)})", "awaitPromise": True, "userGesture": True}
        where = {"contextId": self.context_id} if self.context_id else {}
        answer = await self.session.send("Runtime.evaluate", params | where | {"returnByValue": True}, timeout=5)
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


async def save_state(context: Context, origins: Iterable[str]) -> State:
    """All cookies, and the local storage of these origins."""
    state = State([to_stored(cookie) for cookie in await context.cookies()])
    async with context.scratch_page() as scratch:
        for origin in origins:
            with suppress(TabwireError):  # Chrome opens no page at some ports, and so has nothing stored there.
                if items := await (await World.at(scratch, origin)).items("localStorage"):
                    state.origins.append(Origin(origin, [Item(*item) for item in items.items()]))
    return state


async def load_state(context: Context, state: State) -> list[str]:
    """Add a saved state to what the context has. Gives the names of what was left out."""
    rejected = []
    for cookie in state.cookies:
        if 0 <= cookie.expires <= time.time():  # Setting it would delete a newer one.
            rejected.append(f"the expired cookie {cookie.name}")
            continue
        try:
            await context.set_cookies([from_stored(cookie)])
        except TabwireError:
            rejected.append(f"the cookie {cookie.name}")
    rejected += [f"the IndexedDB of {each.origin}" for each in state.origins if each.indexed_db]
    async with context.scratch_page() as scratch:
        for each in state.origins:
            try:
                world = await World.at(scratch, origin_of(each.origin) or "about:blank#")
                await world.store("localStorage", [(item.name, item.value) for item in each.local_storage])
                await world.items("localStorage")
            except TabwireError:
                rejected.append(f"the storage of {each.origin}")
    return rejected
