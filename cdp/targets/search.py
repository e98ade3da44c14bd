"""The elements that match one step of a target, in all the frames that it covers."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..errors import UsageError
from ..injected.constants import STRUCK
from ..injected.records import Match, MatchStep
from ..page.document import Document, Element
from ..page.tab import Tab
from ..snapshot.describe import guess
from ..snapshot.roles import selector_for
from ..snapshot.view import View
from ..text import one_line, quote
from ..timing import from_frame
from .syntax import Step
from .words import Grade, Wanted, has_words

_FRAME_SECONDS = 1.0
_MAX_DESCRIBED = 2000


@dataclass(slots=True)
class Candidate:
    element: Element
    match: Match
    grade: Grade = Grade.PART
    row: str = ""  # The text that was its scope.
    strays: bool = False  # It belongs to another item than that text.

    @property
    def fits(self) -> bool:
        return self.grade > Grade.NEAR


def forget_stalls(tab: Tab) -> None:
    """Call before a new search. Within one, a frame that has not answered is not waited for again."""
    for document in tab.documents():
        document.is_stalled = False


async def query(
    scopes: Sequence[Element], kind: str, value: str = "", selector: str = "", *, names: bool = False
) -> list[Candidate]:
    """Ask injected/js/match.js. Element 0 is a whole document. Buttons come with their `names` only on request."""
    by_document: defaultdict[Document, list[int]] = defaultdict(list)
    for scope in scopes:
        by_document[scope.document].append(scope.id)

    async def ask(document: Document, ids: list[int]) -> list[Candidate]:
        step = MatchStep(kind, value, selector, names)
        found = await document.scripts.match(ids, step)
        if isinstance(found, str):
            raise UsageError(f"Bad {kind} {quote(value)}: {one_line(found)[:200]} Correct it, or use a ref.")
        return [Candidate(Element(document, match.id), match) for match in found]

    async def ask_frame(document: Document, ids: list[int]) -> list[Candidate]:
        if len(by_document) == 1 or not document.frame.parent_id:
            return await ask(document, ids)
        found = None if document.is_stalled else await from_frame(ask(document, ids), _FRAME_SECONDS)
        document.is_stalled = found is None
        return found or []

    answers = await asyncio.gather(*map(ask_frame, by_document, by_document.values(), strict=True))
    return [each for found in answers for each in found]


async def search(view: View, scopes: Sequence[Element], step: Step, *, is_scope: bool = False) -> list[Candidate]:
    """Near matches come along. A button needs its whole name, unless it only `is_scope` for a later step."""
    match step.kind:
        case "dialog":
            return (await query(scopes, "dialog"))[:1]
        case "css" | "xpath":
            return await query(scopes, step.kind, step.value)
        case "role":
            return await _by_role(view, scopes, step)
    wanted = step.wanted
    assert wanted
    found = await _by_text(scopes, "label" if step.kind == "label" else "text", wanted)
    found = found if is_scope else _with_whole_names(found, wanted)
    if step.kind == "bare" and not _any_visible(found) and _may_be_css(step.value, found):
        with suppress(UsageError):  # Most text is not CSS.
            found = await query(scopes, "css", step.value) or found
    if step.kind != "label" and wanted.text and not _any_visible(found):
        others = await _by_hint(scopes, wanted)
        if not any(each.fits for each in others):
            others += await _by_any_name(view, scopes, step)
        if not any(each.fits for each in (*found, *others)):
            others += await _by_name(view, await query(scopes, "role", wanted.text, "option"), step)
        found = list({each.element: each for each in sorted(found + others, key=lambda each: each.grade)}.values())
    return found


def _any_visible(found: list[Candidate]) -> bool:
    return any(each.fits and each.match.visible for each in found)


def _may_be_css(text: str, found: list[Candidate]) -> bool:
    """`Select` and `Menu` are no tags, and nor is `select` beside a button "Select all"."""
    names = (name for each in found if each.match.visible for name in each.match.names)
    return not re.fullmatch(r"[A-Z][a-z]+( [A-Za-z]+)*", text) and not any(has_words(name, text) for name in names)


async def _by_text(scopes: Sequence[Element], kind: str, wanted: Wanted) -> list[Candidate]:
    found = await query(scopes, kind, wanted.text, names=not wanted.loose)
    for each in found:
        each.grade = max((wanted.grade(text, *each.match.adjoining) for text in each.match.texts), default=Grade.NONE)
    return [each for each in found if each.grade]


def _with_whole_names(found: list[Candidate], wanted: Wanted) -> list[Candidate]:
    for each in found:
        match = each.match
        if each.fits and match.names and not any(wanted.is_name(name, match.row) for name in match.names):
            each.grade = Grade.NEAR
    return found


async def _by_hint(scopes: Sequence[Element], wanted: Wanted) -> list[Candidate]:
    """An icon goes by the name that replies guess for it, or by all of one class, id or file."""
    text = wanted.text.removesuffix(" (guess)").lower()
    found = await query(scopes, "hint", text)
    for each in found:
        names = {name for hint in each.match.texts for name in (guess(hint), hint.lower())}
        each.grade = Grade.EXACT if text in names else Grade.PART if wanted.loose else Grade.NEAR
    return found


async def _by_role(view: View, scopes: Sequence[Element], step: Step) -> list[Candidate]:
    """The DOM's text narrows the search, and Chrome's roles and names decide."""
    selector = selector_for(step.value)
    text = step.wanted.text if step.wanted else ""
    likely = await query(scopes, "role", text, selector, names=bool(text))
    if len(likely) > _MAX_DESCRIBED:
        raise UsageError(f"Over {_MAX_DESCRIBED} elements could be that {step.value}. Add a name, or a step before it.")
    found = await _by_name(view, likely, step)
    if any(each.fits for each in found) or not text:
        return found
    return await _by_any_name(view, scopes, step, selector) or found


async def _by_any_name(view: View, scopes: Sequence[Element], step: Step, selector: str = "") -> list[Candidate]:
    """By a name that only Chrome knows. Of thousands of buttons, the page is asked about those that have it."""
    named = await _by_name(view, await query(scopes, "role", "", selector), step)
    fitting = [each.element for each in named if each.fits]
    return [each for each in named if not each.fits] + await _by_name(
        view, await query(fitting, "self", names=True), step
    )


async def _by_name(view: View, candidates: list[Candidate], step: Step) -> list[Candidate]:
    candidates = candidates[:_MAX_DESCRIBED]
    kept = []
    for candidate, about in zip(candidates, await view.describe([c.element for c in candidates]), strict=True):
        if about and (step.kind != "role" or about.role == step.value):
            candidate.grade = step.wanted.grade(about.name.replace(STRUCK, "")) if step.wanted else Grade.PART
            if candidate.match.names or about.role.startswith(("button", "menuitem")):
                candidate.match.names.append(about.name)
            if candidate.grade and all((state in about.states) == on for state, on in step.states):
                kept.append(candidate)
    return _with_whole_names(kept, step.wanted) if step.wanted else kept
