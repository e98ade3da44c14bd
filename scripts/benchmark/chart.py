"""The timed rows as an SVG chart: tabwire beside the best peer."""

from html import escape

_ROW, _LEFT, _WIDEST = 44, 270, 360


def chart(rows: list[tuple[str, float, str, float]]) -> str:
    """Each row is a label, our time, the best peer and its time. Each has its own scale."""
    parts = []
    for at, (label, ours, peer, theirs) in enumerate(rows):
        top = 12 + at * _ROW
        parts.append(f'<text x="{_LEFT - 10}" y="{top + 20}" text-anchor="end">{escape(label)}</text>')
        for offset, name, value, color in ((0, "tabwire", ours, "#1a6fb5"), (17, peer, theirs, "#b4b9c0")):
            width = _WIDEST * value / max(ours, theirs)
            parts.append(f'<rect x="{_LEFT}" y="{top + offset}" width="{width:.0f}" height="14" fill="{color}"/>')
            parts.append(f'<text x="{_LEFT + width + 6:.0f}" y="{top + offset + 12}">{value:,.0f} ms, {name}</text>')
    size = f'width="840" height="{len(rows) * _ROW + 14}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
