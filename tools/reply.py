"""What a tool gives back, in every interface."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Image(NamedTuple):
    base64: str
    mime_type: str


@dataclass
class Reply:
    text: str
    images: list[Image] = field(default_factory=list)
    is_error: bool = False
