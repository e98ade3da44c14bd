"""The style sheets that a session has loaded. `Page.getResourceContent` would ask the server for some of them again."""

from base64 import b64decode

from ...errors import ProtocolError
from ...protocol.codec import Json
from ...protocol.connection import CDPSession


class StyleSheets:
    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._requests: dict[str, str] = {}  # By URL. Empty for one that failed.
        session.on("Network.requestWillBeSent", self._requested)
        session.on("Network.loadingFailed", self._failed)
        session.on("Runtime.executionContextsCleared", lambda _: self._requests.clear())

    async def text(self, url: str) -> str | None:
        """None if it was loaded before we listened, or Chrome has let go of it."""
        if not (request_id := self._requests.get(url.partition("#")[0])):
            return request_id
        try:
            found = await self._session.send("Network.getResponseBody", {"requestId": request_id})
        except ProtocolError:
            return None
        return b64decode(found["body"]).decode(errors="replace") if found["base64Encoded"] else str(found["body"])

    def _requested(self, event: Json) -> None:
        if event.get("type") == "Stylesheet":
            self._requests[event["request"]["url"]] = event["requestId"]

    def _failed(self, event: Json) -> None:
        if event.get("type") == "Stylesheet":
            self._requests.update({url: "" for url, each in self._requests.items() if each == event["requestId"]})
