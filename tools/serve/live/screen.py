"""A stream of pictures of one tab."""

from collections.abc import Callable
from typing import Self

from ....cdp.protocol.codec import Json
from ....cdp.protocol.connection import CDPSession
from ...runtime.session import OpenTab

_PICTURES = {"format": "jpeg", "quality": 80, "maxWidth": 1920, "maxHeight": 1920}
_MOST_UNSEEN = 3  # With this many pictures unacknowledged, Chrome skips the next ones.


class Screen:
    """Has a CDP session of its own, so viewers do not disturb each other and leave nothing behind.

    Chrome sends a picture only when the page has changed and the last ones were acknowledged.
    """

    def __init__(self, open_tab: OpenTab, session: CDPSession, send: Callable[[Json], None]) -> None:
        self.open_tab = open_tab
        self._session = session
        self._send = send
        self._unseen = 0
        self._skipping = False
        session.on("Page.screencastFrame", self._painted)
        session.post("Page.startScreencast", _PICTURES)

    @classmethod
    async def open(cls, open_tab: OpenTab, send: Callable[[Json], None]) -> Self:
        connection = open_tab.tab.session.connection
        attached = await connection.root.send("Target.attachToTarget", {"targetId": open_tab.tab.id, "flatten": True})
        return cls(open_tab, connection.sessions[attached["sessionId"]], send)

    def acknowledge(self, frame: int) -> None:
        self._session.post("Page.screencastFrameAck", {"sessionId": frame})
        self._unseen = max(0, self._unseen - 1)
        if self._skipping and not self._unseen:  # The page's last change may have been skipped.
            self._skipping = False
            self._session.post("Page.stopScreencast")
            self._session.post("Page.startScreencast", _PICTURES)

    def close(self) -> None:
        self._session.connection.root.post("Target.detachFromTarget", {"sessionId": self._session.id})

    def _painted(self, event: Json) -> None:
        self._unseen += 1
        self._skipping |= self._unseen >= _MOST_UNSEEN
        facts = event["metadata"]  # The mouse takes CSS pixels, and a mobile page may be zoomed out.
        size = {side: facts[f"device{side.title()}"] / facts["pageScaleFactor"] for side in ("width", "height")}
        self._send(
            {"kind": "picture", "tab": self.open_tab.id, "frame": event["sessionId"], "jpeg": event["data"]} | size
        )
