"""The elements that match one step of a target, in all the frames that it covers."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from ..errors import DocumentGone, UsageError
from ..page.document import Document, Element
from ..snapshot.roles import selector_for
from ..snapshot.view import View
from ..text import one_line, quote
from .syntax import Step, Wanted

_FRAME_SECONDS = 1.0
_MAX_DESCRIBED = 2000


class _Match(msgspec.Struct, array_like=True, gc=False):
    id: int
    texts: list[str]
    visible: bool
    enabled: bool
    behind: bool  # A modal shuts it out, or it is in a closed drawer.
    clickable: bool
    is_field: bool
    field: int  # The field that it stands for, if it is or leads to one.
    is_frame: bool


@dataclass(slots=True)
class Candidate:
    element: Element
    match: _Match
    grade: int = 1


async def query(scopes: Sequence[Element], kind: str, value: str = "", selector: str = "") -> list[Candidate]:
    """Ask page/js/match.js. Element 0 is a whole document."""
    by_document: defaultdict[Document, list[int]] = defaultdict(list)
    for scope in scopes:
        by_document[scope.document].append(scope.id)

    async def ask(document: Document, ids: list[int]) -> list[Candidate]:
        step = {"kind": kind, "value": value, "selector": selector}
        found = await document.call(list[_Match] | str, "match", ids, step)  # type: ignore[arg-type]
        if isinstance(found, str):
            raise UsageError(f"Bad {kind} {quote(value)}: {one_line(found)[:200]} Correct it, or use a ref.")
        return [Candidate(Element(document, match.id), match) for match in found]

    async def ask_frame(document: Document, ids: list[int]) -> list[Candidate]:
        if len(by_document) == 1 or not document.frame.parent_id:
            return await ask(document, ids)
        with suppress(DocumentGone, TimeoutError):
            async with asyncio.timeout(_FRAME_SECONDS):
                return await ask(document, ids)
        return []

    return [
        each
        for found in await asyncio.gather(*map(ask_frame, by_document, by_document.values(), strict=True))
        for each in found
    ]


async def search(view: View, scopes: Sequence[Element], step: Step) -> list[Candidate]:
    match step.kind:
        case "dialog":
            return (await query(scopes, "dialog"))[:1]
        case "css" | "xpath":
            return await query(scopes, step.kind, step.value)
        case "role":
            return await _by_role(view, scopes, step)
    assert step.wanted
    found = await _by_text(scopes, "label" if step.kind == "label" else "text", step.wanted)
    if step.kind == "bare" and not _any_visible(found):
        with suppress(UsageError):  # Most text is not CSS.
            found = await query(scopes, "css", step.value) or found
    if step.kind != "label" and step.wanted.text and not _any_visible(found):
        guessed = await query(scopes, "hint", step.wanted.text.removesuffix(" (guess)"))
        found = guessed or await _by_name(view, await query(scopes, "role"), step) or found
        found = found or await _by_name(view, await query(scopes, "role", step.wanted.text, "option"), step)
    return found


def _any_visible(found: list[Candidate]) -> bool:
    return any(each.match.visible for each in found)


async def _by_text(scopes: Sequence[Element], kind: str, wanted: Wanted) -> list[Candidate]:
    found = await query(scopes, kind, wanted.text)
    for candidate in found:
        candidate.grade = max(map(wanted.grade, candidate.match.texts), default=0)
    return [candidate for candidate in found if candidate.grade]


async def _by_role(view: View, scopes: Sequence[Element], step: Step) -> list[Candidate]:
    """The DOM's text narrows the search, and Chrome's roles and names decide."""
    selector = selector_for(step.value)
    text = step.wanted.text if step.wanted else ""
    likely = await query(scopes, "role", text, selector)
    if len(likely) > _MAX_DESCRIBED:
        raise UsageError(f"Over {_MAX_DESCRIBED} elements could be that {step.value}. Add a name, or a step before it.")
    found = await _by_name(view, likely, step)
    return found if found or not text else await _by_name(view, await query(scopes, "role", "", selector), step)


async def _by_name(view: View, candidates: list[Candidate], step: Step) -> list[Candidate]:
    candidates = candidates[:_MAX_DESCRIBED]
    kept = []
    for candidate, about in zip(candidates, await view.describe([c.element for c in candidates]), strict=True):
        if about and (step.kind != "role" or about.role == step.value):
            candidate.grade = step.wanted.grade(about.name) if step.wanted else 1
            if candidate.grade and all((state in about.states) == on for state, on in step.states):
                kept.append(candidate)
    return kept
