"""Selections, and what a terminal has printed."""

from ...cdp.actions.outcomes import Displayed, Highlighted
from ...cdp.text import clip, printable, quote_value, without_refs
from .text import joined, render


@render.register
def _highlighted(selection: Highlighted) -> str:
    size = f" ({len(selection.text):,} characters)" if len(selection.text) > 200 else ""
    formats = f" [{', '.join(selection.formats)}]" if selection.formats else ""
    return f"Selected text: {quote_value(selection.text)}{size}{formats}"


@render.register
def _displayed(screen: Displayed) -> str:
    if screen.lines is None:
        return "The terminal's text cannot be read back. It shows only in a screenshot."
    running = "No prompt has followed, so the command may still run." if screen.lacks_prompt else None
    if not screen.lines:
        return joined("The terminal shows nothing new.", running)
    lines = (f"  {clip(without_refs(printable(line)), 400)}" for line in screen.lines)
    cut = " (earlier lines have left its screen)" if screen.lacks_start else ""
    return joined("\n".join([f"The terminal shows{cut}:", *lines]), running)
