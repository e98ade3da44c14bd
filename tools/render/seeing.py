"""What was read or pictured of a page."""

from ...cdp.page.unseen import not_seen
from ...cdp.text import count, quote
from ..results import Content, Excerpt, Found, Pictured
from .text import joined, render


@render.register
def _excerpt(excerpt: Excerpt) -> str:
    text = joined("\n".join(excerpt.lines), not_seen(excerpt.unseen))
    if excerpt.cursor:
        return f'{text}\n… There is more: call {excerpt.tool} with cursor="{excerpt.cursor}".'
    return text or "Nothing is there."


@render.register
def _content(content: Content) -> str:
    return render(Excerpt([content.text or "There is no text there."], content.cursor, content.tool, content.unseen))


@render.register
def _found(found: Found) -> str:
    head = f"{count(found.total, 'hit')} for {quote(found.pattern)}"
    if found.shown < found.total:
        head += f"; the first {found.shown} (narrow the pattern, or raise limit):"
    elif found.ignoring_case:
        head += f"; {found.ignoring_case} with ignore_case"
    elif found.scroller:
        head += f". Scrolling {found.scroller} may draw more."
    return joined(head, *found.lines, not_seen(found.unseen))


@render.register
def _pictured(picture: Pictured) -> str:
    shown = picture.shown
    dx, dy = shown.x - picture.viewport.x, shown.y - picture.viewport.y
    caption = f"{shown.width:.0f}x{shown.height:.0f} px, from x={shown.x:.0f} y={shown.y:.0f} of the page."
    if round(dx) or round(dy):
        caption += f" To click a pixel of it, add {dx:.0f} to its x and {dy:.0f} to its y."
    if picture.cropped:
        caption += (
            f" Cropped from {picture.width}x{picture.height}: for the next part, browser_scroll with "
            f"dy={dy + shown.height:.0f} and call again; save_as keeps the whole."
        )
    if whole := picture.cut_from:
        caption += (
            f" Cut: only {picture.width}x{picture.height} of the element's {whole.width:.0f}x{whole.height:.0f} px are "
            "drawn, as a box or frame around it hides the rest. If that scrolls, browser_scroll it and call again."
        )
    kept = picture.name and f"Kept as screenshot://{picture.name}"
    return joined(caption, covered_line(picture.covered), *picture.labels, picture.path and saved_line(picture), kept)


def saved_line(picture: Pictured) -> str:
    return f"Saved {picture.width}x{picture.height} px to {picture.path}"


def covered_line(fields: int) -> str:
    return f"Covered {count(fields, 'field')} that would show a secret." if fields else ""
