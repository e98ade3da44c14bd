"""What a tool gives back, in every interface."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...cdp.errors import Code, TabwireError


class Image(NamedTuple):
    base64: str
    mime_type: str


class Failure(NamedTuple):
    code: Code
    message: str


@dataclass
class Reply[Result = Any]:
    """`text` is rendered from `data`. A failure has data only if the tool got far enough to have a result."""

    text: str
    data: Result
    images: list[Image] = field(default_factory=list)
    error: Failure | None = None

    @staticmethod
    def failure(code: Code, message: str) -> Reply[None]:
        return Reply(message, None, error=Failure(code, message))

    @property
    def is_error(self) -> bool:
        return self.error is not None


class ToolError(TabwireError):
    """A tool failed. The message is its reply, and `code` says how it failed."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.text, reply.error.code if reply.error else None)
        self.reply = reply
