"""One document, the scripts that we run in it, and its elements."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from ..driver.interface import DocumentDriver, ScriptCall
from ..driver.records import Accessible, Frame
from ..errors import DocumentGone
from ..injected.records import Handle
from ..injected.scripts import Scripts
from ..protocol.codec import decode
from ..timing import unwatched

_TURNS = 3  # Of the event loop: each level of `gather` takes one.


class Document:
    """Nodes go by the numbers that our scripts give them."""

    def __init__(self, frame: Frame, driver: DocumentDriver) -> None:
        self.frame = frame
        self.driver = driver
        self.input = driver.input
        self.owner: Element | None = None  # The iframe element, once known.
        self.is_stalled = False  # It has not answered in the latest search for a target.
        self.call_nowait, self.call_on_nodes, self.call_for_nodes = (
            driver.call_nowait,
            driver.call_on_nodes,
            driver.call_for_nodes,
        )
        self._handles: dict[int, Handle] = {}
        self._batch: tuple[list[ScriptCall], asyncio.Future[list[msgspec.Raw]]] | None = None

    @property
    def scripts(self) -> Scripts:
        return Scripts(self)

    async def call(self, kind: Any, name: str, *args: object) -> Any:
        """For `Scripts`, as are the other `call_…` methods. The answer is decoded into `kind`."""
        if self._batch:
            calls, answers = self._batch
            at = len(calls)
            calls.append((name, args))
            answer = (await asyncio.shield(answers))[at]
        else:
            (answer,) = await self._send([(name, args)])
        try:
            return decode(answer, kind)
        except msgspec.ValidationError:
            if bytes(answer) == b"null":  # The scripts' word for a node that has left the page.
                raise DocumentGone from None
            raise

    def batch_calls(self) -> None:
        """The calls of the `gather` that follows travel as one command, and so wait for the slowest."""
        calls: list[ScriptCall] = []

        async def send() -> list[msgspec.Raw]:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
            self._batch = None
            return await self._send(calls) if calls else []

        self._batch = calls, unwatched(send())

    async def handles(self, node_ids: Sequence[int]) -> list[Handle]:
        """0 for a node that no longer exists."""
        if len(self._handles) > 50_000:
            self._handles = {}
        known = self._handles
        if missing := list({node_id for node_id in node_ids if node_id not in known}):
            for node_id, node in zip(missing, await self.scripts.nodes_of(missing), strict=True):
                known[node_id] = node.handle
        return [known[node_id] for node_id in node_ids]

    async def accessibles(self, node_ids: Sequence[int]) -> list[Accessible | None]:
        return await self.driver.accessibles(await self.handles(node_ids))

    async def _send(self, calls: list[ScriptCall]) -> list[msgspec.Raw]:
        return decode(await self.driver.call(calls), list[msgspec.Raw])


@dataclass(frozen=True, slots=True)
class Element:
    document: Document
    id: int

    @property
    def scripts(self) -> Scripts:
        return Scripts(self.document, self.id)

    async def handle(self) -> Handle:
        return (await self.document.handles([self.id]))[0]
