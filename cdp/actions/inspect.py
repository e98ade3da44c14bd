"""Facts about a target or a point, for working out why an action does not land."""

from typing import Literal

from msgspec import Struct

from ..errors import NotYet
from ..injected.records import Offset
from ..page.document import Document, Element
from ..page.geometry import Box, Point, boxes
from ..snapshot.refs import RefKind
from ..snapshot.view import View
from ..targets.resolver import Resolver
from ..targets.search import Candidate, query
from ..text import clip, one_line
from .pointer import Spot, descend, explain, locate, viewport_spot

LISTED = 20


class Match(Struct, frozen=True):
    line: str
    box: Box | None = None
    hidden: Literal["itself", "frame"] | None = None
    enabled: bool | None = None
    reach: str | None = None  # In view, out of view, or what keeps a click from it.


class FrameReport(Struct, frozen=True):
    url: str
    title: str
    out_of_process: bool
    ready: str
    elements: int
    controls: int
    sample: str
    children: list[tuple[str, str | None]]  # Each frame's name, and its URL once it has loaded.
    canvases: list[Match]
    hosts: list[str]


class Inspected(Struct, frozen=True):
    """The first `matches` of a target's `total`, or what a click at `point` would hit; and the facts of a `frame`."""

    matches: list[Match]
    total: int = 0
    target: str | None = None
    point: Point | None = None
    frame: FrameReport | None = None
    covered: int = 0  # Fields that would show a secret in the picture.


async def inspect_target(view: View, target: str) -> Inspected:
    resolver = Resolver(view)
    found = await resolver.all(target)
    matches = [
        await _match(view, each, line) for each in found[:LISTED] for line in await resolver.listing([each.element])
    ]
    inner = await view.tab.content(found[0].element) if len(found) == 1 and found[0].match.is_frame else None
    return Inspected(matches, len(found), target, frame=await inspect_document(view, inner) if inner else None)


async def _match(view: View, candidate: Candidate, line: str) -> Match:
    element, match = candidate.element, candidate.match
    if not match.visible:
        return Match(line, hidden="itself")
    try:
        (box,) = await boxes(view.tab, [element])
    except NotYet:
        return Match(line, hidden="frame")
    aim = await element.scripts.peek()
    where = {"": "in view", "offscreen": "out of view"}.get(aim.problem) or await explain(view, aim, element.document)
    return Match(line, box, enabled=match.enabled, reach=" ".join(where.splitlines()))


async def inspect_document(view: View, document: Document) -> FrameReport:
    facts = await document.scripts.frame_facts()
    children = []
    for frame in (await query([Element(document, 0)], "frames"))[:LISTED]:
        inner = await view.tab.content(frame.element)
        children += [
            (name, inner.frame.url if inner else None) for name in await view.names([frame.element], RefKind.GROUP)
        ]
    canvases = [Element(document, each) for each in facts.canvases[:LISTED]]
    parent = view.tab.frames.parent(document.frame)
    return FrameReport(
        url=document.frame.url,
        title=facts.title,
        out_of_process=bool(parent and parent.process != document.frame.process),
        ready=facts.ready,
        elements=facts.elements,
        controls=facts.controls,
        sample=clip(one_line(facts.sample), 200),  # Masks recognize a secret that ends in our own cut.
        children=children,
        canvases=[*map(Match, await view.names(canvases), await boxes(view.tab, canvases), strict=False)],
        hosts=facts.hosts,
    )


async def inspect_point(view: View, target: str | None, offset: Offset) -> Inspected:
    """What a click there would hit, and where that is in the viewport."""
    resolver = Resolver(view)
    if target is None:
        spot = await viewport_spot(view, offset)
    else:
        element = (await resolver.one(target)).element
        await locate(view, element, offset)
        box = (await boxes(view.tab, [element]))[0] or Box(0, 0, 0, 0)
        point = box.at(offset.x, offset.y) if offset.relative else Point(box.x + offset.x, box.y + offset.y)
        spot = Spot(view.tab.main, point, [])
    _, hit = await descend(view, spot)
    (hit_box,) = await boxes(view.tab, [hit])
    return Inspected([Match(line, hit_box) for line in await resolver.listing([hit])], point=spot.point)
