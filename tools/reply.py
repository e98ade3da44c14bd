"""What a tool gives back, in every interface."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Masked(str):
    """Text whose values were masked before they were written into it. Any other text is masked as a whole."""


class Image(NamedTuple):
    base64: str
    mime_type: str


@dataclass
class Reply:
    text: str
    images: list[Image] = field(default_factory=list)
    is_error: bool = False
