"""Going to pages, and waiting on them."""

from ...cdp.problem import Problem
from ...cdp.text import clip
from ..results import Navigated, Waited
from .actions import still_pending
from .advice import failure_text
from .text import joined, render


@render.register
def _navigated(page: Navigated) -> str:
    if page.download:
        return "That address is a download, so the page stays as it was."
    if page.problem and page.problem.code == "dialog_open":
        return render(page.problem)
    return joined(render(page.problem), *(page.lines or [f"Opened {clip(page.url, 200)}"]), still_pending(page.pending))


@render.register
def _waited(result: Waited) -> str:
    return joined("Done waiting.", render(result.changes))


render.register(Problem, failure_text)
