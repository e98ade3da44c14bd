"""Our isolated world in one document: the page-side scripts, and handles on elements."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from ..driver.chrome.input import ChromeInput
from ..driver.input import Input
from ..errors import Disconnected, DocumentGone, ProtocolError, ScriptError
from ..injected.scripts import CALL_MANY, CALL_ONE, Scripts, source
from ..protocol.codec import Json, decode
from ..protocol.connection import CDPSession
from ..text import clip
from ..timing import unwatched
from .console import describe_exception
from .frames import Frame

WORLD = "tabwire"
_GONE = ("context", "No frame", "not find object", "navigated or closed", "Session with given id", "collected")
_TURNS = 3  # Of the event loop: each level of `gather` takes one.

_Call = tuple[str, Sequence[object]]


class Document:
    """The page cannot see this world or tamper with it. Nodes go by the numbers that it gives them."""

    def __init__(self, frame: Frame, session: CDPSession) -> None:
        self.frame = frame
        self.session = session
        self.input: Input = ChromeInput(session)
        self.context_id = 0
        self.owner: Element | None = None  # The iframe element, once known.
        self._api: asyncio.Future[str] | None = None
        self._installed = self._root = ""
        self._backend_ids: dict[int, int] = {}
        self._batch: tuple[list[_Call], asyncio.Future[list[msgspec.Raw]]] | None = None

    @property
    def scripts(self) -> Scripts:
        return Scripts(self)

    async def call(self, kind: Any, name: str, *args: object) -> Any:
        """For `Scripts`, as are `tell`, `call_on_nodes` and `call_for_nodes`. The answer is decoded into `kind`."""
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
        calls: list[_Call] = []

        async def send() -> list[msgspec.Raw]:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
            self._batch = None
            return await self._send(calls) if calls else []

        self._batch = calls, unwatched(send())

    def tell(self, name: str, *args: object) -> None:
        """Call an entry point without waiting for it. Nothing happens where the scripts are not installed."""
        if self._installed and not self.frame.gone:
            arguments = [{"value": each} for each in (name, *args)]
            call = {"objectId": self._installed, "functionDeclaration": CALL_ONE, "arguments": arguments}
            self.session.tidy("Runtime.callFunctionOn", call)

    async def root(self, context_id: int) -> str:
        """The document as a remote object of the page's own world."""
        if not self._root:
            found = self.session.send("Runtime.evaluate", {"expression": "document", "contextId": context_id})
            self._root = result_of(await self.ask(found))["objectId"]
        return self._root

    async def call_for_nodes(self, name: str, *args: object) -> list[Json]:
        """Call an entry point that gives nodes, and have DevTools serialize them."""
        options = {"serializationOptions": {"serialization": "deep", "maxDepth": 1}}
        result = await self._invoke(CALL_ONE, [{"value": each} for each in (name, *args)], options)
        self.session.tidy("Runtime.releaseObject", {"objectId": result["objectId"]})
        return [each.get("value", {}) for each in result["deepSerializedValue"]["value"]]

    async def backend_ids(self, node_ids: Sequence[int]) -> list[int]:
        """0 for a node that no longer exists."""
        if len(self._backend_ids) > 50_000:
            self._backend_ids = {}
        known = self._backend_ids
        if missing := list({node_id for node_id in node_ids if node_id not in known}):
            for node_id, node in zip(missing, await self.scripts.nodes_of(missing), strict=True):
                known[node_id] = node.get("backendNodeId", 0)
        return [known[node_id] for node_id in node_ids]

    async def call_on_nodes(self, name: str, backend_ids: Sequence[int]) -> list[int]:
        """Call an entry point with nodes that DevTools found. It gets null for one that is gone."""
        await self.ready()
        group = f"tabwire {id(backend_ids)}"
        params = {"executionContextId": self.context_id, "objectGroup": group}
        sent = [self.session.send("DOM.resolveNode", {"backendNodeId": each, **params}) for each in backend_ids]
        answers = await asyncio.gather(*sent, return_exceptions=True)
        found = [answer["object"].get("objectId") if isinstance(answer, dict) else None for answer in answers]
        arguments: list[Json] = [{"objectId": each} if each else {"value": None} for each in found]
        try:
            result = await self._invoke(CALL_ONE, [{"value": name}, *arguments], {"returnByValue": True})
        finally:
            self.session.tidy("Runtime.releaseObjectGroup", {"objectGroup": group})
        return list(result["value"])

    async def ready(self) -> str:
        """The remote object that holds the scripts' entry points."""
        return self._installed or await asyncio.shield(self.prepare())

    def prepare(self) -> asyncio.Future[str]:
        """Start to install the scripts, once."""
        if not self._api or (self._api.done() and (self._api.cancelled() or self._api.exception())):
            self._api = unwatched(self._install())
        return self._api

    async def ask[T](self, command: Awaitable[T]) -> T:
        """Await a command, turning Chrome's several words for a lost document into one error."""
        try:
            return await command
        except ProtocolError as error:
            if self.frame.gone or any(words in error.reason for words in _GONE):
                raise DocumentGone from error
            raise
        except Disconnected as error:
            if self.frame.parent_id:
                raise DocumentGone from error
            raise

    async def _install(self) -> str:
        params = {"frameId": self.frame.id, "worldName": WORLD}
        world = await self.ask(self.session.send("Page.createIsolatedWorld", params))
        self.context_id = world["executionContextId"]
        script = {"expression": source(), "contextId": self.context_id}
        self._installed = str(result_of(await self.ask(self.session.send("Runtime.evaluate", script)))["objectId"])
        return self._installed

    async def _send(self, calls: list[_Call]) -> list[msgspec.Raw]:
        result = await self._invoke(CALL_MANY, [{"value": calls}], {"awaitPromise": True})
        return decode(result["value"].encode(), list[msgspec.Raw])

    async def _invoke(self, function: str, arguments: list[Json], options: Json) -> Json:
        if self.frame.gone and not self.session.blocker:
            raise DocumentGone
        params = {"objectId": await self.ready(), "functionDeclaration": function, "arguments": arguments, **options}
        return result_of(await self.ask(self.session.send("Runtime.callFunctionOn", params)))


def result_of(answer: Json) -> Json:
    """The remote object that a script gave, or its exception."""
    if details := answer.get("exceptionDetails"):
        raise ScriptError(f"The script threw {clip(describe_exception(details), 2000)}")
    result: Json = answer["result"]
    return result


@dataclass(frozen=True, slots=True)
class Element:
    document: Document
    id: int

    @property
    def scripts(self) -> Scripts:
        return Scripts(self.document, self.id)

    async def backend_id(self) -> int:
        return (await self.document.backend_ids([self.id]))[0]
