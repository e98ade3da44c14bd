"""Screenshots in which one pixel is one CSS pixel."""

import asyncio
import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

lazy from PIL import Image, ImageDraw, ImageFont

from ..driver.records import Clip, Format
from ..errors import UsageError
from ..page.geometry import Box, Point
from ..page.tab import Tab

INLINE_SIDE = 2000
MAX_PIXELS = 100_000_000
_TILE = 8000  # Chrome draws nothing past its largest texture.
_JPEG_SIDE = 65_500
_QUALITY = 80


@dataclass(frozen=True)
class Layout:
    """In CSS pixels from the page's corner."""

    viewport: Box
    page: Box
    zoom: float
    density: float  # Device pixels for each CSS pixel.

    def in_page(self, box: Box) -> Box:
        """A box that is given from the viewport's corner."""
        return box._replace(x=box.x + self.viewport.x, y=box.y + self.viewport.y)


@dataclass
class Overlay:
    """Boxes are from the viewport's corner."""

    masks: Sequence[Box] = ()
    labels: Sequence[tuple[str, Box]] = ()
    marks: Sequence[Point] = ()

    def __bool__(self) -> bool:
        return bool(self.masks or self.labels or self.marks)


async def layout_of(tab: Tab) -> Layout:
    metrics, (width, height, density) = await asyncio.gather(tab.driver.metrics(), tab.main.scripts.screen_size())
    return Layout(Box(*metrics.scroll, width, height), Box(0, 0, *metrics.size), metrics.zoom, density)


async def capture(tab: Tab, layout: Layout, area: Box, form: Format, overlay: Overlay) -> str:
    """An area of the page as a base64 image."""
    size = round(area.width), round(area.height)
    if size[0] * size[1] > MAX_PIXELS or (form == "jpeg" and max(size) > _JPEG_SIDE):
        raise UsageError(f"{size[0]}x{size[1]} px is too large for one {form} image. Capture a part with target.")
    if not overlay and size[1] <= _TILE and layout.density == layout.zoom == 1:
        return await _grab(tab, layout, area, form)
    tiles = [
        await _grab(tab, layout, Box(area.x, area.y + top, area.width, min(_TILE, area.height - top)), "png")
        for top in range(0, size[1], _TILE)
    ]
    shift = Point(layout.viewport.x - area.x, layout.viewport.y - area.y)
    return await asyncio.to_thread(_compose, tiles, size, overlay, shift, form)


async def _grab(tab: Tab, layout: Layout, area: Box, form: Format) -> str:
    view = layout.viewport
    corner, limit = area.at(1, 1), view.at(1, 1)
    inside = area.x >= view.x and area.y >= view.y and corner.x <= limit.x and corner.y <= limit.y
    clip = Clip(area, inside, layout.zoom, layout.density) if area != view else None
    return await tab.driver.screenshot(form, _QUALITY, clip)


def whole_pixels(box: Box, page: Box) -> Box:
    """The box grown to whole pixels and cut to the page."""
    left, top = max(0, math.floor(box.x)), max(0, math.floor(box.y))
    right, bottom = (min(page.width, math.ceil(box.x + box.width)), min(page.height, math.ceil(box.y + box.height)))
    return Box(left, top, right - left, bottom - top)


def _compose(tiles: list[str], size: tuple[int, int], overlay: Overlay, shift: Point, form: Format) -> str:
    image = Image.new("RGB", size)
    for top, data in zip(range(0, size[1], _TILE), tiles, strict=True):
        with Image.open(io.BytesIO(base64.b64decode(data))) as tile:
            image.paste(tile.resize((size[0], min(_TILE, size[1] - top))), (0, top))
    _draw(image, overlay, shift)
    out = io.BytesIO()
    image.save(out, form, quality=_QUALITY, compress_level=3)
    return base64.b64encode(out.getvalue()).decode()


def _draw(image: Image.Image, overlay: Overlay, shift: Point) -> None:
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(11)

    def corners(box: Box) -> tuple[float, float, float, float]:
        x, y = box.x + shift.x, box.y + shift.y
        return math.floor(x), math.floor(y), math.ceil(x + box.width), math.ceil(y + box.height)

    for box in overlay.masks:
        pen.rectangle(corners(box), fill="#ff00ff")
    for _, box in overlay.labels:
        pen.rectangle(corners(box), outline="#d7263d")
    for label, box in overlay.labels:
        left, top, *_ = corners(box)
        place = max(0, left), max(0, top - 11)
        pen.rectangle((*place, place[0] + pen.textlength(label, font) + 3, place[1] + 11), fill="#d7263d")
        pen.text((place[0] + 2, place[1] - 1), label, fill="white", font=font)
    for point in overlay.marks:
        x, y = point.x + shift.x, point.y + shift.y
        pen.ellipse((x - 9, y - 9, x + 9, y + 9), outline="#d7263d", width=2)
        pen.line((x - 15, y, x + 15, y), fill="#d7263d")
        pen.line((x, y - 15, x, y + 15), fill="#d7263d")
