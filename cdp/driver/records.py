"""What crosses the driver interface."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..injected.records import Rect

Format = Literal["png", "jpeg"]


@dataclass(eq=False)
class Frame:
    """One document in a frame. A navigation replaces the object."""

    id: str
    process: str  # Shared by the frames whose events come in one order, and whose input has one origin.
    parent_id: str | None
    url: str = ""  # Empty until the first navigation commits.
    loader_id: str = ""
    failed_url: str = ""  # Set on the browser's error page.
    is_pdf: bool = False
    stages: set[str] = field(default_factory=set)  # Reached so far, such as domcontentloaded, load and networkidle.
    gone: bool = False


class Blob(NamedTuple):
    type: str
    size: int


class Navigated(NamedTuple):
    """What the browser has made of an address."""

    is_download: bool = False
    error: str = ""


@dataclass(frozen=True, slots=True)
class Accessible:
    role: str
    name: str
    states: tuple[str, ...]


class Metrics(NamedTuple):
    """Of the whole page, in CSS pixels."""

    scroll: tuple[float, float]
    size: tuple[float, float]
    zoom: float


class Clip(NamedTuple):
    """A part of the page to picture, with one pixel for each CSS pixel."""

    area: Rect  # From the page's corner.
    in_viewport: bool
    zoom: float
    density: float


class Picture(NamedTuple):
    """Of a screencast. Its size is in the CSS pixels that the mouse takes."""

    frame: int
    jpeg: str  # In base64.
    width: float
    height: float
