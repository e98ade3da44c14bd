"""Facts about a target or a point, for working out why an action does not land."""

from ..errors import NotYet
from ..injected.records import Offset
from ..page.document import Document, Element
from ..page.geometry import Box, Point, boxes
from ..snapshot.refs import Sort
from ..snapshot.view import View
from ..targets.resolver import Resolver
from ..targets.search import Candidate, query
from ..text import clip, count, one_line, quote
from .pointer import Spot, descend, explain, locate, viewport_spot

_LISTED = 20


async def inspect_target(view: View, target: str) -> list[str]:
    resolver = Resolver(view)
    matches = await resolver.all(target)
    lines = [f"{count(len(matches), 'match')} for {quote(target)}"]
    for candidate, line in zip(matches, await resolver.listing([m.element for m in matches], _LISTED), strict=False):
        lines.append(line + (f"; {await _state(view, candidate)}" if len(lines) <= _LISTED else ""))
    if len(matches) == 1 and matches[0].match.is_frame and (inner := await view.tab.content(matches[0].element)):
        lines += await inspect_document(view, inner)
    return lines


async def _state(view: View, candidate: Candidate) -> str:
    element, match = candidate.element, candidate.match
    if not match.visible:
        return "hidden"
    try:
        (box,) = await boxes(view.tab, [element])
    except NotYet:
        return "hidden with its frame"
    aim = await element.scripts.peek()
    where = {"": "in view", "offscreen": "out of view"}.get(aim.problem) or await explain(view, aim, element.document)
    return f"box {box}; {'enabled' if match.enabled else 'disabled'}; {' '.join(where.splitlines())}"


async def inspect_document(view: View, document: Document) -> list[str]:
    facts = await document.scripts.frame_facts()
    root = [Element(document, 0)]
    frames = [each.element for each in await query(root, "frames")]
    parent = view.tab.frames.parent(document.frame)
    is_remote = parent and parent.process != document.frame.process
    lines = [
        f"URL: {clip(one_line(document.frame.url), 500)}" + (" (out of process)" if is_remote else ""),
        f"Title: {clip(one_line(facts.title), 200)}",
        f"Ready state: {facts.ready}; {count(facts.elements, 'element')}, {count(facts.controls, 'control')}",
        f"Text: {quote(facts.sample)}",
    ]
    for frame in frames[:_LISTED]:
        inner = await view.tab.content(frame)
        url = clip(one_line(inner.frame.url), 200) if inner else "(loading)"
        lines += [f"Child frame: {name} {url}" for name in await view.names([frame], Sort.GROUP)]
    canvases = [Element(document, each) for each in facts.canvases[:_LISTED]]
    for name, box in zip(await view.names(canvases), await boxes(view.tab, canvases), strict=False):
        lines.append(f"Canvas: {name} box {box}")
    if facts.hosts:
        lines.append(
            f"Shadow hosts ({len(facts.hosts)}): {one_line(', '.join(list(dict.fromkeys(facts.hosts))[:_LISTED]))}"
        )
    return lines


async def inspect_point(view: View, target: str | None, offset: Offset) -> tuple[list[str], Point]:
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
    head = f"A click at x={spot.point.x:.0f}, y={spot.point.y:.0f} of the viewport would hit:"
    return [head, *(f"{line}; box {hit_box}" for line in await resolver.listing([hit]))], spot.point
