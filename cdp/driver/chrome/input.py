"""Input through the Input domain."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from ...injected.records import Handle
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ..input import Button, Drag, FileChooser, KeyEvent, MouseEvent, Position

_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4, "none": 0}
_MOUSE_TYPES = {"down": "mousePressed", "up": "mouseReleased", "move": "mouseMoved", "wheel": "mouseWheel"}


@dataclass(frozen=True)
class ChromeInput:
    session: CDPSession

    def move(self, to: Position) -> Awaitable[object]:
        return _mouse(self.session, "mouseMoved", to)

    def click(self, at: Position, button: Button, count: int, modifiers: int) -> Awaitable[object]:
        """Queued together, the events take 2 ms; awaited one by one, 16."""
        sent = [_mouse(self.session, "mouseMoved", at, modifiers=modifiers)]
        for number in range(1, count + 1):
            for kind in ("mousePressed", "mouseReleased"):
                sent.append(_mouse(self.session, kind, at, button, clickCount=number, modifiers=modifiers))
        return asyncio.gather(*sent)

    def mouse(self, event: MouseEvent) -> Awaitable[object]:
        more = {"buttons": event.buttons, "clickCount": event.count, "modifiers": event.modifiers}
        wheel = {"deltaX": event.delta[0], "deltaY": event.delta[1]}
        return _mouse(self.session, _MOUSE_TYPES[event.kind], event.at, event.button or "none", **more, **wheel)

    def keys(self, events: Sequence[KeyEvent | str]) -> Awaitable[object]:
        return asyncio.gather(*map(self._key, events))

    def drag(self, start: Position, button: Button = "left", modifiers: int = 0) -> Drag:
        return _MouseDrag(self.session, start, button, modifiers)

    def touch(self, start: Position) -> Drag:
        return _Touch(self.session, start)

    def drag_files(self, paths: Sequence[str]) -> Drag:
        return _DataDrag(self.session, {"items": [], "files": paths, "dragOperationsMask": 1})

    def catch_file_choosers(self, listener: Callable[[FileChooser], object]) -> Callable[[], None]:
        def opened(event: Json) -> None:
            listener(FileChooser(event.get("backendNodeId", 0), event["mode"] == "selectMultiple"))

        def stop() -> None:
            stop_listening()
            self.session.send_later("Page.setInterceptFileChooserDialog", {"enabled": False})

        stop_listening = self.session.on("Page.fileChooserOpened", opened)
        self.session.send_always("Page.setInterceptFileChooserDialog", {"enabled": True})
        return stop

    def set_files(self, handle: Handle, paths: Sequence[str]) -> Awaitable[object]:
        return self.session.send("DOM.setFileInputFiles", {"files": paths, "backendNodeId": handle})

    def _key(self, event: KeyEvent | str) -> asyncio.Future[Json]:
        if isinstance(event, str):
            return self.session.send_always("Input.insertText", {"text": event})
        key, kind = event.key, "keyUp" if not event.down else "keyDown" if event.text else "rawKeyDown"
        params = {"type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number}
        effect = {"modifiers": event.modifiers, "text": event.text, "commands": event.commands}
        return self.session.send_always("Input.dispatchKeyEvent", params | effect)


class _DataDrag:
    has_data = True

    def __init__(self, session: CDPSession, data: Json) -> None:
        self._session, self._data = session, data
        self._at: Position | None = None

    async def move(self, to: Position) -> None:
        has_entered, self._at = self._at is not None, to
        if not has_entered:
            await self._send("dragEnter")
        await self._send("dragOver")

    def end(self, *, drop: bool) -> Awaitable[object]:
        return self._send("drop" if drop else "dragCancel")

    def _send(self, kind: str) -> asyncio.Future[Json]:
        x, y = self._at or (0, 0)
        return self._session.send_always("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": self._data})


class _MouseDrag:
    """Once Chrome starts an HTML drag, moves become drag events."""

    def __init__(self, session: CDPSession, start: Position, button: Button, modifiers: int) -> None:
        self._session, self._at, self._button, self._modifiers = session, start, button, modifiers
        self._html: _DataDrag | None = None
        self._stop_listening = session.on("Input.dragIntercepted", self._intercepted)
        session.send_always("Input.setInterceptDrags", {"enabled": True})
        _mouse(session, "mouseMoved", start)
        self._pressed = self._send("mousePressed", clickCount=1)

    @property
    def has_data(self) -> bool:
        return bool(self._html)

    async def move(self, to: Position) -> None:
        await self._pressed
        self._at = to
        await (self._html.move(to) if self._html else self._send("mouseMoved"))

    def end(self, *, drop: bool) -> Awaitable[object]:
        self._stop_listening()
        sent = [self._html.end(drop=drop)] if self._html else []
        sent.append(self._send("mouseReleased", clickCount=1))
        self._session.send_always("Input.setInterceptDrags", {"enabled": False})
        return asyncio.gather(*sent)

    def _intercepted(self, event: Json) -> None:
        self._html = self._html or _DataDrag(self._session, event["data"])

    def _send(self, kind: str, **more: float) -> asyncio.Future[Json]:
        return _mouse(self._session, kind, self._at, self._button, modifiers=self._modifiers, **more)


class _Touch:
    """Chrome makes taps, long presses and scrolls of it."""

    has_data = False

    def __init__(self, session: CDPSession, start: Position) -> None:
        self._session = session
        self._started = self._send("touchStart", start)

    async def move(self, to: Position) -> None:
        await self._started
        await self._send("touchMove", to)

    def end(self, *, drop: bool) -> Awaitable[object]:
        return asyncio.gather(self._started, self._send("touchEnd" if drop else "touchCancel"))

    def _send(self, kind: str, *points: Position) -> asyncio.Future[Json]:
        params = {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]}
        return self._session.send_always("Input.dispatchTouchEvent", params)


def _mouse(session: CDPSession, kind: str, at: Position, button: str = "none", **more: float) -> asyncio.Future[Json]:
    held = _BUTTON_BITS[button] if kind != "mouseReleased" else 0
    params = {"type": kind, "x": at[0], "y": at[1], "button": button, "buttons": held, **more}
    return session.send_always("Input.dispatchMouseEvent", params)
