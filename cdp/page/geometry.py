"""Points and boxes across frames, whatever border, padding, scale or rotation the iframes have."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from ..errors import DocumentGone, NotYet
from .document import Document, Element
from .tab import Tab


class Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def __str__(self) -> str:
        return f"x={self.x:.0f} y={self.y:.0f} {self.width:.0f}x{self.height:.0f}"

    def overlaps(self, other: Box) -> bool:
        return -self.width < self.x - other.x < other.width and -self.height < self.y - other.y < other.height

    def intersection(self, other: Box) -> Box:
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = map(min, self.at(1, 1), other.at(1, 1), strict=True)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def at(self, x: float, y: float) -> Point:
        """The point at these fractions of the width and height."""
        return Point(self.x + x * self.width, self.y + y * self.height)


@dataclass(frozen=True)
class Mapping:
    """An affine map: where the origin goes, and a step of one pixel along each axis."""

    origin: Point = Point(0, 0)  # noqa: RUF009
    across: Point = Point(1, 0)  # noqa: RUF009
    down: Point = Point(0, 1)  # noqa: RUF009

    def forward(self, point: Point) -> Point:
        return Point(
            *(o + point.x * a + point.y * d for o, a, d in zip(self.origin, self.across, self.down, strict=True))
        )

    def backward(self, point: Point) -> Point:
        x, y = point.x - self.origin.x, point.y - self.origin.y
        area = self.across.x * self.down.y - self.across.y * self.down.x
        return Point((x * self.down.y - y * self.down.x) / area, (y * self.across.x - x * self.across.y) / area)


@dataclass(frozen=True)
class Hop:
    """From a document's viewport to its parent's. Both are measured in the viewport of the parent's process."""

    owner: Element
    inner: Mapping
    outer: Mapping

    def up(self, point: Point) -> Point:
        return self.outer.backward(self.inner.forward(point))

    def down(self, point: Point) -> Point:
        return self.inner.backward(self.outer.forward(point))


async def hops(tab: Tab, document: Document) -> list[Hop]:
    """The way from a document up to the top one."""
    links: list[tuple[Document, Element]] = []
    while owner := await tab.owner(document):
        links.append((document, owner))
        document = owner.document
    mappings = await asyncio.gather(*(_mapping(inner, owner) for inner, owner in links))
    found = []
    for at, (_, owner) in enumerate(links):
        shares_process = at + 1 < len(links) and links[at + 1][1].document.frame.process == owner.document.frame.process
        found.append(Hop(owner, mappings[at], mappings[at + 1] if shares_process else Mapping()))
    return found


def to_top(path: Sequence[Hop], point: Point) -> Point:
    for hop in path:
        point = hop.up(point)
    return point


async def boxes(tab: Tab, elements: Sequence[Element]) -> list[Box | None]:
    """The upright box around each element, in the top viewport."""
    paths = await _paths(tab, elements)
    found = await asyncio.gather(*(element.scripts.element_box() for element in elements))
    return [local and _upright(paths[each.document], Box(*local)) for each, local in zip(elements, found, strict=True)]


async def drawn_part(tab: Tab, element: Element, box: Box) -> Box:
    """What the scrollers, clipping boxes and frames around an element leave of its `box` in the top viewport."""
    path = await hops(tab, element.document)

    async def limits(inner: Element, above: Sequence[Hop]) -> list[Box]:
        unclipped = await inner.scripts.unclipped_box()
        found = [Box(*unclipped)] if unclipped else []
        if above:
            found.append(Box(0, 0, *await inner.document.scripts.viewport_size()))
        return [_upright(above, each) for each in found]

    chain = [element, *(hop.owner for hop in path)]
    found = await asyncio.gather(*(limits(each, path[at:]) for at, each in enumerate(chain)))
    return reduce(Box.intersection, (limit for own in found for limit in own), box)


async def ink_boxes(tab: Tab, elements: Sequence[Element]) -> list[Box]:
    """Boxes that cover all that the elements draw, also where it overflows."""
    paths = await _paths(tab, elements)
    found = await asyncio.gather(*(element.scripts.ink_boxes() for element in elements))
    return [_upright(paths[each.document], Box(*box)) for each, own in zip(elements, found, strict=True) for box in own]


async def _paths(tab: Tab, elements: Sequence[Element]) -> dict[Document, list[Hop]]:
    documents = list({element.document for element in elements})
    return dict(zip(documents, await asyncio.gather(*(hops(tab, each) for each in documents)), strict=True))


def _upright(path: Sequence[Hop], local: Box) -> Box:
    xs, ys = zip(*(to_top(path, local.at(x, y)) for x in (0, 1) for y in (0, 1)), strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


async def _mapping(document: Document, owner: Element) -> Mapping:
    measured = owner.document.driver.content_quad(await owner.handle())
    quad, (width, height) = await asyncio.gather(measured, document.scripts.viewport_size())
    if not quad:
        raise DocumentGone() if document.frame.gone else NotYet("Its frame is hidden.", "unreachable")
    x0, y0, x1, y1, _, _, x3, y3 = quad
    if not (width and height and (x1 - x0) * (y3 - y0) - (y1 - y0) * (x3 - x0)):
        raise NotYet("Its frame has no size.", "unreachable")
    return Mapping(
        Point(x0, y0), Point((x1 - x0) / width, (y1 - y0) / width), Point((x3 - x0) / height, (y3 - y0) / height)
    )
