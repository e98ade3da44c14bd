"""What the page sends. Chrome's own field names are kept, so input passes through as it is."""

from typing import Literal

from msgspec import Struct


class _Message(Struct, tag_field="kind"):
    pass


class Watch(_Message, tag="watch"):
    tab: str | None  # None: whichever tab was last worked in.


class Control(_Message, tag="control"):
    wanted: bool


class Seen(_Message, tag="seen"):
    """A picture was drawn, so the next may come."""

    frame: int


class Mouse(_Message, tag="mouse"):
    type: Literal["mousePressed", "mouseReleased", "mouseMoved", "mouseWheel"]
    x: float
    y: float
    button: Literal["none", "left", "middle", "right"] = "none"
    buttons: int = 0
    clickCount: int = 0
    modifiers: int = 0
    deltaX: float = 0
    deltaY: float = 0


class Press(_Message, tag="press"):
    key: str  # Such as Control+A.


class Text(_Message, tag="text"):
    text: str


class Open(_Message, tag="open"):
    url: str


class Go(_Message, tag="go"):
    where: Literal["back", "forward", "reload"]


class Answer(_Message, tag="answer"):
    accept: bool
    text: str


Input = Mouse | Press | Text | Open | Go | Answer
Message = Watch | Control | Seen | Input
