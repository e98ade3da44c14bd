"""The frame tree of a tab, built from events. No I/O.

Each session reports the frames that live in its process, in order. Between sessions, and between a
session and the browser's attach and detach events, there is no order. So each session's reports are
kept apart and the tree is derived: a frame belongs to its own target if it has one, else to its
parent's session. A process swap is then right in whichever order its halves arrive.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..protocol.codec import Json


@dataclass(eq=False)
class Frame:
    """One document in a frame. A navigation replaces the object."""

    id: str
    session_id: str
    parent_id: str | None
    url: str = ""  # Empty until the first navigation commits.
    loader_id: str = ""
    failed_url: str = ""  # Set on Chrome's error page.
    stages: set[str] = field(default_factory=set)  # Lifecycle events seen.
    gone: bool = False


@dataclass(frozen=True)
class _Target:
    session_id: str
    parent_id: str | None


class FrameTree:
    def __init__(self, main_id: str, session_id: str) -> None:
        self._main_id = main_id
        self._reported: dict[str, dict[str, Frame]] = {}
        self._targets: dict[str, _Target] = {}
        self.target_attached(session_id, main_id, None)
        self._last_main = self._reported[session_id][main_id]

    @property
    def main(self) -> Frame:
        self._last_main = self.get(self._main_id) or self._last_main
        return self._last_main

    def get(self, frame_id: str) -> Frame | None:
        if target := self._targets.get(frame_id):
            return self._reported[target.session_id][frame_id]
        return next((frames[frame_id] for frames in self._reported.values() if frame_id in frames), None)

    def parent(self, frame: Frame) -> Frame | None:
        return self.get(frame.parent_id) if frame.parent_id else None

    def children(self, frame: Frame) -> list[Frame]:
        local = self._reported.get(frame.session_id, {}).values()
        ids = [child.id for child in local if child.parent_id == frame.id]
        ids += [child_id for child_id, target in self._targets.items() if target.parent_id == frame.id]
        return [child for child_id in dict.fromkeys(ids) if (child := self.get(child_id))]

    def walk(self, frame: Frame | None = None) -> Iterator[Frame]:
        """The frame, by default the main one, and all below it."""
        frame = frame or self.main
        yield frame
        for child in self.children(frame):
            yield from self.walk(child)

    def target_attached(self, session_id: str, frame_id: str, parent_id: str | None) -> None:
        self._targets[frame_id] = _Target(session_id, parent_id)
        self._reported[session_id] = {frame_id: Frame(frame_id, session_id, parent_id)}

    def target_detached(self, session_id: str) -> None:
        for frame in self._reported.pop(session_id, {}).values():
            frame.gone = True
        self._targets = {key: each for key, each in self._targets.items() if each.session_id != session_id}

    def attached(self, session_id: str, frame_id: str, parent_id: str) -> None:
        if (frames := self._reported.get(session_id)) is not None:
            frames.setdefault(frame_id, Frame(frame_id, session_id, parent_id))

    def detached(self, session_id: str, frame_id: str) -> None:
        """The frame left this session: it was removed, or it lives on in another process."""
        target = self._targets.get(frame_id)
        if not target or target.session_id != session_id:
            self._remove(session_id, frame_id)

    def navigated(self, session_id: str, info: Json) -> None:
        """`info` is a Page.Frame."""
        if (frames := self._reported.get(session_id)) is None:
            return
        old = frames.get(info["id"])
        self._remove(session_id, info["id"])
        frames[info["id"]] = Frame(
            info["id"],
            session_id,
            info.get("parentId") or (old.parent_id if old else None),
            info["url"] + info.get("urlFragment", ""),
            info["loaderId"],
            info.get("unreachableUrl", ""),
        )

    def listed(self, session_id: str, tree: Json) -> None:
        """`tree` is a Page.FrameTree: what the session held before we listened."""
        known = self.reported(session_id, tree["frame"]["id"])
        if not known or known.loader_id != tree["frame"]["loaderId"]:
            self.navigated(session_id, tree["frame"])
        for child in tree.get("childFrames", ()):
            self.listed(session_id, child)

    def reported(self, session_id: str, frame_id: str) -> Frame | None:
        """The frame as this session knows it."""
        return self._reported.get(session_id, {}).get(frame_id)

    def _remove(self, session_id: str, frame_id: str) -> None:
        frames = self._reported.get(session_id, {})
        if frame := frames.pop(frame_id, None):
            frame.gone = True
        for child in [child for child in frames.values() if child.parent_id == frame_id]:
            self._remove(session_id, child.id)
