"""Why an action does or does not land."""

from collections.abc import Iterator

from ...cdp.actions.inspect import LISTED, FrameReport, Inspected, Match
from ...cdp.text import clip, count, one_line, quote
from .seeing import covered_line
from .text import joined, render


@render.register
def _inspected(result: Inspected) -> str:
    lines = []
    if point := result.point:
        lines.append(f"A click at x={point.x:.0f}, y={point.y:.0f} of the viewport would hit:")
    elif result.target is not None:
        lines.append(f"{count(result.total, 'match')} for {quote(result.target)}")
    lines += map(_match_line, result.matches)
    if result.total > LISTED:
        lines.append(f"- … {result.total - LISTED:,} more")
    return joined(*lines, *(_frame_lines(result.frame) if result.frame else ()), covered_line(result.covered))


def _match_line(match: Match) -> str:
    if match.hidden:
        return f"{match.line}; {'hidden with its frame' if match.hidden == 'frame' else 'hidden'}"
    state = f"; {'enabled' if match.enabled else 'disabled'}; {match.reach}" if match.reach else ""
    return f"{match.line}; box {match.box}{state}"


def _frame_lines(frame: FrameReport) -> Iterator[str]:
    yield f"URL: {clip(one_line(frame.url), 500)}{' (out of process)' if frame.out_of_process else ''}"
    yield f"Title: {clip(one_line(frame.title), 200)}"
    yield f"Ready state: {frame.ready}; {count(frame.elements, 'element')}, {count(frame.controls, 'control')}"
    yield f"Text: {quote(frame.sample)}"
    for name, url in frame.children:
        yield f"Child frame: {name} {'(loading)' if url is None else clip(one_line(url), 200)}"
    yield from (f"Canvas: {each.line} box {each.box}" for each in frame.canvases)
    if frame.hosts:
        yield f"Shadow hosts ({len(frame.hosts)}): {one_line(', '.join([*dict.fromkeys(frame.hosts)][:LISTED]))}"
