"""The frame tree of a tab, built from events. No I/O.

Each process reports the frames that live in it, in order. Between processes, and between a process and
the browser's attach and detach events, there is no order. So each one's reports are kept apart and the
tree is derived: a frame belongs to its own process if it has one, else to its parent's. A process swap
is then right in whichever order its halves arrive.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ..driver.records import Frame


@dataclass(frozen=True)
class _Root:
    """The outermost frame of a process."""

    process: str
    parent_id: str | None


class FrameTree:
    def __init__(self, main_id: str, process: str) -> None:
        self._main_id = main_id
        self._reported: dict[str, dict[str, Frame]] = {}
        self._roots: dict[str, _Root] = {}
        self.process_attached(process, main_id, None)
        self._last_main = self._reported[process][main_id]

    @property
    def main(self) -> Frame:
        self._last_main = self.get(self._main_id) or self._last_main
        return self._last_main

    @property
    def processes(self) -> list[str]:
        return list(self._reported)

    def get(self, frame_id: str) -> Frame | None:
        if root := self._roots.get(frame_id):
            return self._reported[root.process][frame_id]
        return next((frames[frame_id] for frames in self._reported.values() if frame_id in frames), None)

    def parent(self, frame: Frame) -> Frame | None:
        return self.get(frame.parent_id) if frame.parent_id else None

    def children(self, frame: Frame) -> list[Frame]:
        local = self._reported.get(frame.process, {}).values()
        ids = [child.id for child in local if child.parent_id == frame.id]
        ids += [child_id for child_id, root in self._roots.items() if root.parent_id == frame.id]
        return [child for child_id in dict.fromkeys(ids) if (child := self.get(child_id))]

    def walk(self, frame: Frame | None = None) -> Iterator[Frame]:
        """The frame, by default the main one, and all below it."""
        frame = frame or self.main
        yield frame
        for child in self.children(frame):
            yield from self.walk(child)

    def process_attached(self, process: str, frame_id: str, parent_id: str | None) -> None:
        self._roots[frame_id] = _Root(process, parent_id)
        self._reported[process] = {frame_id: Frame(frame_id, process, parent_id)}

    def process_detached(self, process: str) -> None:
        for frame in self._reported.pop(process, {}).values():
            frame.gone = True
        self._roots = {key: each for key, each in self._roots.items() if each.process != process}

    def attached(self, process: str, frame_id: str, parent_id: str) -> None:
        if (frames := self._reported.get(process)) is not None:
            frames.setdefault(frame_id, Frame(frame_id, process, parent_id))

    def detached(self, process: str, frame_id: str) -> None:
        """The frame left this process: it was removed, or it lives on in another."""
        root = self._roots.get(frame_id)
        if not root or root.process != process:
            self._remove(process, frame_id)

    def navigated(self, frame: Frame) -> None:
        if (frames := self._reported.get(frame.process)) is None:
            return
        if old := frames.get(frame.id):
            frame.parent_id = frame.parent_id or old.parent_id
        self._remove(frame.process, frame.id)
        frames[frame.id] = frame

    def listed(self, frame: Frame) -> None:
        """It was there before we listened. Parents come first."""
        known = self.reported(frame.process, frame.id)
        if not known or known.loader_id != frame.loader_id:
            self.navigated(frame)

    def reported(self, process: str, frame_id: str) -> Frame | None:
        """The frame as this process knows it."""
        return self._reported.get(process, {}).get(frame_id)

    def _remove(self, process: str, frame_id: str) -> None:
        frames = self._reported.get(process, {})
        if frame := frames.pop(frame_id, None):
            frame.gone = True
        for child in [child for child in frames.values() if child.parent_id == frame_id]:
            self._remove(process, child.id)
