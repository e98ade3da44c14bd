"""A stream of pictures of one tab."""

from collections.abc import Callable

from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ..records import Picture

_PICTURES = {"format": "jpeg", "quality": 80, "maxWidth": 1920, "maxHeight": 1920}
_MOST_UNSEEN = 3  # With this many pictures unacknowledged, Chrome skips the next ones.


class ChromeScreencast:
    """Has a CDP session of its own, so viewers do not disturb each other and leave nothing behind.

    Chrome sends a picture only when the page has changed and the last ones were acknowledged.
    """

    def __init__(self, session: CDPSession, painted: Callable[[Picture], object]) -> None:
        self._session = session
        self._listener = painted
        self._unseen = 0
        self._skipping = False
        session.on("Page.screencastFrame", self._painted)
        session.send_always("Page.startScreencast", _PICTURES)

    def acknowledge(self, frame: int) -> None:
        self._session.send_always("Page.screencastFrameAck", {"sessionId": frame})
        self._unseen = max(0, self._unseen - 1)
        if self._skipping and not self._unseen:  # The page's last change may have been skipped.
            self._skipping = False
            self._session.send_always("Page.stopScreencast")
            self._session.send_always("Page.startScreencast", _PICTURES)

    def close(self) -> None:
        self._session.connection.root.send_always("Target.detachFromTarget", {"sessionId": self._session.id})

    def _painted(self, event: Json) -> None:
        self._unseen += 1
        self._skipping |= self._unseen >= _MOST_UNSEEN
        facts = event["metadata"]  # The mouse takes CSS pixels, and a mobile page may be zoomed out.
        width, height = (facts[side] / facts["pageScaleFactor"] for side in ("deviceWidth", "deviceHeight"))
        self._listener(Picture(event["sessionId"], event["data"], width, height))
