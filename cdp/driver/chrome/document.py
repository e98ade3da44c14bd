"""A document in Chrome: our isolated world in it, and what only DevTools can tell of its nodes."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import BinaryIO

from ...errors import Disconnected, DocumentGone, ProtocolError, ScriptError
from ...injected.records import Handle, Node, Record, RemoteNode
from ...injected.scripts import CALL_MANY, CALL_ONE, source
from ...page.document import Document
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ...timing import unwatched
from ..input import Input
from ..interface import ScriptCall
from ..records import Accessible, Blob, Frame
from . import accessibility, blobs, dom_snapshot
from .evaluate import evaluate, result_of
from .input import ChromeInput
from .style_sheets import StyleSheets

WORLD = "tabwire"
_USERS_WORLD = "tabwire scripts"
_FETCHING_WORLD = "tabwire fetches"
_GONE = ("context", "No frame", "not find object", "navigated or closed", "Session with given id", "collected")


class _Listener(Record):
    type: str
    backend_node_id: int = 0


class _Listeners(Record):
    listeners: list[_Listener]


class ChromeDocument:
    """A node's handle is its backend id."""

    def __init__(
        self, frame: Frame, session: CDPSession, contexts: dict[str, Json], sheets: StyleSheets | None
    ) -> None:
        self.session = session
        self.input: Input = ChromeInput(session)
        self.context_id = 0  # Of our world.
        self._frame = frame
        self._contexts = contexts
        self._sheets = sheets
        self._installing: asyncio.Future[str] | None = None
        self._api = ""  # The remote object that holds the scripts' entry points.
        self._root = ""

    async def install(self) -> str:
        if self._api:
            return self._api
        last = self._installing
        if not last or (last.done() and (last.cancelled() or last.exception())):
            last = self._installing = unwatched(self._install())
        return await asyncio.shield(last)

    async def call(self, calls: Sequence[ScriptCall]) -> bytes:
        return str((await self._invoke(CALL_MANY, [{"value": calls}], {"awaitPromise": True}))["value"]).encode()

    def call_nowait(self, name: str, *args: object) -> None:
        if self._api and not self._frame.gone:
            arguments = [{"value": each} for each in (name, *args)]
            call = {"objectId": self._api, "functionDeclaration": CALL_ONE, "arguments": arguments}
            self.session.send_later("Runtime.callFunctionOn", call)

    async def call_for_nodes(self, name: str, *args: object) -> list[RemoteNode]:
        options = {"serializationOptions": {"serialization": "deep", "maxDepth": 1}}
        result = await self._invoke(CALL_ONE, [{"value": each} for each in (name, *args)], options)
        self.session.send_later("Runtime.releaseObject", {"objectId": result["objectId"]})
        return [_remote_node(each.get("value", {})) for each in result["deepSerializedValue"]["value"]]

    async def call_on_nodes(self, name: str, handles: Sequence[Handle]) -> list[int]:
        await self.install()
        group = f"tabwire {id(handles)}"
        params = {"executionContextId": self.context_id, "objectGroup": group}
        sent = [self.session.send("DOM.resolveNode", {"backendNodeId": each, **params}) for each in handles]
        answers = await asyncio.gather(*sent, return_exceptions=True)
        found = [answer["object"].get("objectId") if isinstance(answer, dict) else None for answer in answers]
        arguments: list[Json] = [{"objectId": each} if each else {"value": None} for each in found]
        try:
            result = await self._invoke(CALL_ONE, [{"value": name}, *arguments], {"returnByValue": True})
        finally:
            self.session.send_later("Runtime.releaseObjectGroup", {"objectGroup": group})
        return list(result["value"])

    async def run_in_page(self, script: str) -> None:
        if context := self._main_world:
            await self.install()  # Only our world can stop what it starts.
            with suppress(ProtocolError):
                await self.session.send(
                    "Runtime.evaluate", {"expression": script, "contextId": context, "silent": True}
                )

    async def evaluate(self, script: str, argument: Handle | None, isolated: bool, limit: int) -> str:
        if not (context := await self._new_world(_USERS_WORLD) if isolated else self._main_world):
            raise ScriptError("This frame runs no scripts of its own. Use world=isolated.")
        return await self._ask(evaluate(self.session, context, script, argument, limit))

    async def accessibles(self, handles: Sequence[Handle]) -> list[Accessible | None]:
        return await accessibility.accessibles(self.session, handles)

    async def prepare_accessibles(self) -> None:
        """Chrome builds the tree on the first question."""
        if root := await self._page_document():
            self.session.send_always("Accessibility.getPartialAXTree", {"objectId": root, "fetchRelatives": False})
            await asyncio.sleep(0)

    async def frame_owner(self, frame_id: str) -> Handle:
        try:
            return int(
                (await self._ask(self.session.send("DOM.getFrameOwner", {"frameId": frame_id})))["backendNodeId"]
            )
        except ProtocolError as error:
            raise DocumentGone from error

    async def content_quad(self, handle: Handle) -> list[float] | None:
        try:
            answer = await self._ask(self.session.send("DOM.getBoxModel", {"backendNodeId": handle}))
        except ProtocolError:
            return None
        return list(answer["model"]["content"])

    async def listeners(self) -> list[tuple[Handle, str]]:
        # Asked about an object of our own world, Chrome answers, and crashes on a later navigation.
        if not (root := await self._page_document()):
            return []
        params = {"objectId": root, "depth": -1, "pierce": True}
        found = await self._ask(self.session.send_as(_Listeners, "DOMDebugger.getEventListeners", params))
        return [(each.backend_node_id, each.type) for each in found.listeners]

    async def may_have_closed_roots(self) -> bool:
        if not (root := await self._page_document()):
            return True
        markup = await self._ask(self.session.send("DOM.getOuterHTML", {"objectId": root, "includeShadowDOM": True}))
        return 'shadowrootmode="closed"' in markup["outerHTML"]

    async def style_sheet(self, url: str) -> str | None:
        return await self._sheets.text(url) if self._sheets else None

    async def copy_address(self, url: str, file: BinaryIO, limit: float) -> Blob | None:
        # With a policy of its own, a world is not bound by the page's, which seldom lists blob: addresses.
        context = await self._new_world(_FETCHING_WORLD, contentSecurityPolicy="connect-src * blob: data: file:")
        blob = await self._ask(blobs.copy_blob(self.session, context, blobs.fetching(url), file, limit))
        return blob if isinstance(blob, Blob) else None

    async def copy_viewed_pdf(self, file: BinaryIO, limit: int) -> str:
        if not self._frame.url.startswith(blobs.VIEWER) or not (context := self._main_world):
            return "loading"
        blob = await self._ask(blobs.copy_blob(self.session, context, blobs.viewing(limit), file, limit))
        return "copied" if isinstance(blob, Blob) else blob

    async def dom_snapshot(self, root: Handle | None, viewport: tuple[float, float]) -> list[Node]:
        return await self._ask(dom_snapshot.capture(self.session, self._frame.id, root, viewport))

    @property
    def _main_world(self) -> int | None:
        """The execution context of the page's own scripts."""
        return self._contexts.get(self._frame.id, {}).get("id")

    async def _page_document(self) -> str | None:
        """The document as a remote object of the page's own world, if it has one."""
        if not (context := self._main_world):
            return None
        if not self._root:
            found = self.session.send("Runtime.evaluate", {"expression": "document", "contextId": context})
            self._root = result_of(await self._ask(found))["objectId"]
        return self._root

    async def _new_world(self, name: str, **options: str) -> int:
        params = {"frameId": self._frame.id, "worldName": name, **options}
        return int((await self._ask(self.session.send("Page.createIsolatedWorld", params)))["executionContextId"])

    async def _install(self) -> str:
        self.context_id = await self._new_world(WORLD)
        script = {"expression": source(), "contextId": self.context_id}
        self._api = str(result_of(await self._ask(self.session.send("Runtime.evaluate", script)))["objectId"])
        return self._api

    async def _invoke(self, function: str, arguments: list[Json], options: Json) -> Json:
        if self._frame.gone and not self.session.blocker:
            raise DocumentGone
        params = {"objectId": await self.install(), "functionDeclaration": function, "arguments": arguments, **options}
        return result_of(await self._ask(self.session.send("Runtime.callFunctionOn", params)))

    async def _ask[T](self, command: Awaitable[T]) -> T:
        """Await a command, turning Chrome's several words for a lost document into one error."""
        try:
            return await command
        except ProtocolError as error:
            if self._frame.gone or any(words in error.reason for words in _GONE):
                raise DocumentGone from error
            raise
        except Disconnected as error:
            if self._frame.parent_id:
                raise DocumentGone from error
            raise


async def chrome_document(document: Document) -> ChromeDocument:
    """For what only Chrome has, once our world is there."""
    assert isinstance(document.driver, ChromeDocument)
    await document.driver.install()
    return document.driver


def _remote_node(node: Json) -> RemoteNode:
    root = (node.get("shadowRoot") or {}).get("value", {})
    return RemoteNode(node.get("backendNodeId", 0), root["backendNodeId"] if root.get("mode") == "closed" else 0)
