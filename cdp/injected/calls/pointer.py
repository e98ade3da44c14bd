"""Aiming, dragging and scrolling."""

from typing import Literal

from ..records import Aim, AimOptions, Offset, Position, Rect, ScrollStart
from .channel import Call, Calls


class PointerCalls(Calls):
    __slots__ = ()

    # The mouse

    def element_box(self) -> Call[Rect | None]:
        return self._channel.call(Rect | None, "elementBox", self._id)

    def unclipped_box(self) -> Call[Rect | None]:
        """What the boxes around the element leave of it. None if they cannot clip it."""
        return self._channel.call(Rect | None, "unclippedBox", self._id)

    def ink_boxes(self) -> Call[list[Rect]]:
        """Boxes that cover all that the element draws."""
        return self._channel.call(list[Rect], "inkBoxes", self._id)

    def aim(self, options: AimOptions) -> Call[Aim]:
        return self._channel.call(Aim, "aim", self._id, options)

    def peek(self) -> Call[Aim]:
        """Aim without scrolling."""
        return self._channel.call(Aim, "peek", self._id)

    def reveal(self) -> Call[bool]:
        """Scroll only as far as it takes to show the element. True if that moved it."""
        return self._channel.call(bool, "reveal", self._id)

    def hit_test(self, x: float, y: float, expected_id: int) -> Call[Aim]:
        """What is at a point. Unless `expected_id` is 0, anything else there is a cover."""
        return self._channel.call(Aim, "hitTest", x, y, expected_id)

    def bring_into_view(self, point: Offset) -> Call[tuple[float, float, bool]]:
        """Where the point then is in the viewport, and whether that took a scroll."""
        return self._channel.call(tuple[float, float, bool], "bringIntoView", point)

    def press_verdict(self) -> Call[Literal["unseen", "hit", "missed", "slipped"]]:
        """What became of the press that `aim` guarded."""
        return self._channel.call(Literal["unseen", "hit", "missed", "slipped"], "pressVerdict")

    def dom_click(self) -> Call[bool]:
        """False if the element is gone or disabled."""
        return self._channel.call(bool, "domClick", self._id)

    def main_link(self) -> Call[int]:
        """What a click on a row or card means."""
        return self._channel.call(int, "mainLink", self._id)

    def controls_in(self) -> Call[list[int]]:
        return self._channel.call(list[int], "controlsIn", self._id)

    def tooltip(self) -> Call[str]:
        return self._channel.call(str, "tooltip", self._id)

    # Dragging

    def start_drop(self, source_id: int) -> Call[None]:
        """Call on the goal before the press. 0 is a source in another document."""
        return self._channel.call(None, "startDrop", self._id, source_id)

    def is_draggable(self) -> Call[bool]:
        """Whether the page has left dragging it to the browser, which follows only the mouse."""
        return self._channel.call(bool, "isDraggable", self._id)

    def drop_point(
        self, position: Literal["on", "before", "after"], point: Offset | None
    ) -> Call[tuple[float, float] | None]:
        """The root's `point` is one in the viewport."""
        return self._channel.call(tuple[float, float] | None, "dropPoint", self._id, position, point)

    def nudge(self, after: bool) -> Call[tuple[float, float] | None]:
        """A step that brings a list's open slot nearer to this goal's side. None if it is there."""
        return self._channel.call(tuple[float, float] | None, "nudge", self._id, after)

    def has_landed(self, after: bool) -> Call[bool | None]:
        """Whether the source is right beside this goal. None if they are in no list."""
        return self._channel.call(bool | None, "hasLanded", self._id, after)

    def drop_accepted(self) -> Call[bool]:
        """Whether anything took up the drag since the last call."""
        return self._channel.call(bool, "dropAccepted")

    # Scrolling

    def is_scroller(self) -> Call[bool]:
        return self._channel.call(bool, "isScroller", self._id)

    def frame_to_scroll(self) -> Call[int]:
        """The largest frame in view, on a page that has nothing of its own to scroll; else 0."""
        return self._channel.call(int, "frameToScroll")

    def scroll_from(
        self, to: Literal["top", "bottom", "view"] | None, dx: float | None, dy: float | None
    ) -> Call[ScrollStart]:
        """Scroll the nearest thing around the element that can go that way."""
        return self._channel.call(ScrollStart, "scrollFrom", self._id, {"to": to, "dx": dx, "dy": dy})

    def scroll_position(self) -> Call[Position]:
        return self._channel.call(Position, "scrollPosition", self._id)
