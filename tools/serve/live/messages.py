"""What the page sends."""

from typing import Literal

from msgspec import Struct

from ....cdp.driver.input import MouseEvent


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
    event: MouseEvent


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
