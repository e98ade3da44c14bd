"""Watches one tab over a DevTools connection of its own, so that the server under test notices nothing."""

import asyncio
import itertools
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect

from .reading import STYLES, Document, Json, Reading

_WORLD = "oracle"
_ANSWER_SECONDS = 20
_STREAM_SECONDS = 5  # A request that is open for longer is a stream or a long poll.


class ProtocolError(Exception):
    pass


class Witness:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = itertools.count(1)
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self._sessions: dict[str, str] = {}
        self._requests: dict[str, float] = {}
        self._tab = ""
        self.passing: list[str] = []  # The texts that entered the page since this was cleared.
        self.alerts: list[str] = []  # Those that did so in a visible alert.

    async def watch_tab(self) -> None:
        (self._tab,) = await self.tabs()
        source = Path(__file__).with_name("passing.js").read_text()
        for domain in ("Page", "Runtime", "Network"):
            await self._send(f"{domain}.enable", self._tab)
        await self._send("Runtime.addBinding", self._tab, name="reportPassing", executionContextName=_WORLD)
        await self._send("Page.addScriptToEvaluateOnNewDocument", self._tab, source=source, worldName=_WORLD)

    async def tabs(self) -> list[str]:
        targets = (await self._send("Target.getTargets"))["targetInfos"]
        return [target["targetId"] for target in targets if target["type"] == "page"]

    def is_loading(self) -> bool:
        return any(time.monotonic() - start < _STREAM_SECONDS for start in self._requests.values())

    async def read(self) -> Reading:
        for _ in range(10):
            with suppress(ProtocolError):  # A navigation is replacing the document.
                return await self._read(self._tab, Reading())
            await asyncio.sleep(0.1)
        return await self._read(self._tab, Reading())

    async def _read(self, target: str, reading: Reading) -> Reading:
        snapshot = await self._send("DOMSnapshot.captureSnapshot", target, computedStyles=STYLES)
        document = Document(snapshot)
        if target == self._tab:
            reading.url, reading.document = document.url, document.id
        reading.source += snapshot["strings"]
        for frame in document.read(reading):
            owner = await self._send("DOM.describeNode", target, backendNodeId=frame.owner)
            if frame_id := owner["node"].get("frameId"):
                await self._read(frame_id, reading)
        return reading

    async def _send(self, method: str, target: str = "", /, **params: object) -> Json:
        if target and target not in self._sessions:
            attached = await self._send("Target.attachToTarget", targetId=target, flatten=True)
            self._sessions[target] = attached["sessionId"]
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        session = {"sessionId": self._sessions[target]} if target else {}
        await self._socket.send(json.dumps({"id": number, "method": method, "params": params} | session))
        message = await asyncio.wait_for(answer, _ANSWER_SECONDS)
        if "error" in message:
            raise ProtocolError(f"{method}: {message['error']['message']}")
        return message["result"]

    async def listen(self) -> None:
        async for raw in self._socket:
            match message := json.loads(raw):
                case {"id": number}:
                    if not (answer := self._answers.pop(number)).done():
                        answer.set_result(message)
                case {"method": "Runtime.bindingCalled", "params": {"name": "reportPassing", "payload": payload}}:
                    texts, alerts = json.loads(payload)
                    self.passing += texts
                    self.alerts += alerts
                case {"method": "Network.requestWillBeSent", "params": {"type": kind, "requestId": request}}:
                    # A worker's script has no loader, and its end is reported to the worker.
                    if kind in ("Document", "Script", "Stylesheet", "Fetch", "XHR") and message["params"]["loaderId"]:
                        self._requests[request] = time.monotonic()
                case {"method": "Network.loadingFinished" | "Network.loadingFailed", "params": {"requestId": request}}:
                    self._requests.pop(request, None)
                case {"method": "Target.detachedFromTarget", "params": {"targetId": target}}:
                    self._sessions.pop(target, None)


@asynccontextmanager
async def witness(profile: Path) -> AsyncIterator[Witness]:
    """For the browser that runs in this profile with a debugging port, and has one tab."""
    port, path = (profile / "DevToolsActivePort").read_text().split()
    async with connect(f"ws://127.0.0.1:{port}{path}", max_size=None, proxy=None, compression=None) as socket:
        watching = Witness(socket)
        listening = asyncio.create_task(watching.listen())
        try:
            await watching.watch_tab()
            yield watching
        finally:
            listening.cancel()
