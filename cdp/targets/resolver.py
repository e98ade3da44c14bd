"""From a target to its element. It never takes the first of several."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from ..errors import ActionError, Advice, NotYet
from ..injected.constants import APART
from ..page.document import Document, Element
from ..page.unseen import Unseen, not_seen
from ..snapshot.describe import Description, describe
from ..snapshot.pdfs import is_part
from ..snapshot.refs import RefKind, question
from ..snapshot.view import Region, View
from ..text import count, quote
from ..timing import from_frame
from .search import Candidate, forget_stalls, query, search
from .syntax import FILTERS, Step, parse, plain
from .words import Grade

Prefer = Literal["control", "field"]
_LISTED, _NEAR = 8, 3
_ASK_SECONDS = 0.2


@dataclass(frozen=True)
class Found:
    element: Element
    description: Description
    kind: RefKind = RefKind.ELEMENT
    last_id: int = 0  # The end of a stretch.
    replaces: str = ""  # The ref of an element that this one has taken the place of.
    row: str = ""  # The text that the target gave as its scope.

    @property
    def is_frame(self) -> bool:
        return self.description.facts.tag in ("iframe", "frame")


class Resolver:
    def __init__(self, view: View) -> None:
        self._view = view
        self._tab = view.tab

    async def one(self, target: str, prefer: Prefer = "control", *, hidden: bool = False) -> Found:
        """With `hidden`, a hidden match will do when there is no visible one."""
        steps = parse(target)
        if len(steps) == 1 and steps[0].kind == "ref":
            return await self._by_ref(steps[0].value)
        everything = await self._search(steps)
        allowed = hidden or any(step.kind == "hidden" for step in steps)
        fitting = _fitting(everything, steps[-1], prefer)
        if not (usable := [each for each in fitting if allowed or each.match.visible]):
            missing = await self._missing(target, steps, everything, len(fitting))
            if unseen := not_seen(await self.unseen()):
                raise NotYet(f"{missing.message}\n{unseen} Try again later.", missing.code)
            raise missing
        best = await self._best(usable, prefer)
        if len(best) > 1:
            lines = await self.listing([each.element for each in best])
            raise ActionError(
                f"{quote(target)} matches {len(best):,} elements. Use a ref, or add ` >> nth=0`:\n" + "\n".join(lines),
                "ambiguous",
            )
        if best[0].strays:
            (line,) = await self.listing([best[0].element])
            raise NotYet(
                f"Nothing matches {quote(target)}. The closest seems to belong to another item:\n{line}", "not_found"
            )
        return replace(await self.found(best[0].element), row=best[0].row)

    async def examine[T](
        self, target: str, look: Callable[[Element], Awaitable[T]], prefer: Prefer, hidden: bool
    ) -> tuple[Found, T]:
        """A target, and what `look` says of it. A ref nearly always holds, so the look goes out with its check."""
        ref = self._view.refs.get(target)
        finding = self.one(target, prefer, hidden=hidden)
        if not ref or ref.tab_id != self._tab.id:
            found = await finding
            found.element.document.batch_calls()
            return found, await look(found.element)
        ref.element.document.batch_calls()
        checked, seen = await asyncio.gather(finding, look(ref.element), return_exceptions=True)
        if isinstance(checked, BaseException):
            raise checked
        if checked.element != ref.element:
            return checked, await look(checked.element)
        if isinstance(seen, BaseException):
            raise seen
        return checked, seen

    async def all(self, target: str) -> list[Candidate]:
        """Every match, hidden ones too, the exact ones only if there are any."""
        steps = parse(target)
        return _closest([each for each in _fitting(await self._search(steps), steps[-1]) if not each.strays])

    async def all_near(self, target: str) -> list[Candidate]:
        """Like `all`, but if none of those is visible, whatever holds the text. For those who must miss nothing."""
        matches = await self.all(target)
        return matches if any(each.match.visible for each in matches) else await self._run(parse(target))

    async def with_text(self, text: str) -> list[Candidate]:
        """Everything that holds these whole words, which are not read as a target."""
        step = Step("text", wanted=plain(text))
        forget_stalls(self._tab)
        return [each for each in await search(self._view, self._documents(), step, is_scope=True) if each.fits]

    def stalled(self) -> list[Unseen]:
        """The frames that have not answered the latest search."""
        return [Unseen.of(each, "not responding") for each in self._tab.documents() if each.is_stalled]

    async def unseen(self) -> list[Unseen]:
        """Those, and the documents that are still to come."""

        async def coming(document: Document) -> Unseen | None:
            if document.frame.parent_id and (missing := self._view.reader.unreadable(document)):
                return missing if missing.reason == "loading" else None
            is_loading = not document.is_stalled and await from_frame(document.scripts.is_loading(), _ASK_SECONDS)
            return Unseen.of(document, "loading") if is_loading else None

        return [*self.stalled(), *filter(None, await asyncio.gather(*map(coming, self._tab.documents())))]

    async def region(self, target: str | None) -> Region | None:
        """The part of the page that a target stands for: a frame's is its document."""
        if target is None:
            return None
        if (ref := self._view.refs.get(target)) and is_part(ref.element) and not ref.element.document.frame.gone:
            return Region(ref.element.document, ref.element.id, ref.last_id)
        found = await self.one(target)
        if found.is_frame and not found.last_id and (document := await self._tab.content(found.element)):
            return Region(document)
        return Region(found.element.document, found.element.id, found.last_id)

    async def found(self, element: Element) -> Found:
        (description,) = await self._view.describe([element])
        if not description:
            raise NotYet("The element left the page.", "stale_ref", "look_again")
        return Found(element, description)

    async def replacement(self, found: Found) -> Found | None:
        """The one element that has taken the place of one that left."""
        if await found.element.scripts.element_box():
            return None
        alike = await self._alike(found.element.document, found.description, found.kind)
        return _replacement_among(alike, found.description)

    async def focused(self) -> Found | None:
        """Followed from the top: a frame that has lost the focus still names an active element."""
        document: Document | None = self._tab.main
        while document and (active := await query([Element(document, 0)], "focus")):
            if not active[0].match.is_frame:
                return await self.found(active[0].element)
            document = await self._tab.content(active[0].element)
        return None

    async def listing(self, elements: list[Element], limit: int = _LISTED) -> list[str]:
        """A line for each element, with what tells it from the others."""
        lines = []
        for element, about in zip(elements, await self._view.describe(elements[:limit]), strict=False):
            if about:
                context = " ".join(about.facts.anchor) or about.facts.place.replace("|", " ").strip()
                frame = element.document.frame
                near = f" near {quote(context, 60)}" if context else ""
                inside = f" in the frame {quote(frame.url, 60)}" if frame.parent_id else ""
                lines.append(f"- {self._view.name(element, about)}{about.condition()}{near}{inside}")
        return [*lines, f"- … {len(elements) - limit:,} more"] if len(elements) > limit else lines

    def _documents(self, below: Element | None = None) -> list[Element]:
        documents = self._tab.documents(below.document if below else None)
        navigating = self._tab.activity.navigations
        return [Element(each, 0) for each in documents if each is documents[0] or each.frame.id not in navigating]

    async def _search(self, steps: list[Step]) -> list[Candidate]:
        forget_stalls(self._tab)
        return await self._run(steps)

    async def _run(self, steps: list[Step], length: int | None = None) -> list[Candidate]:
        """What the steps lead to, or the first `length` of them, with the near matches of the last."""
        hidden = any(step.kind == "hidden" for step in steps)
        found: list[Candidate] = []
        before = steps[0]
        for at, step in enumerate(steps[:length]):
            usable = _closest([each for each in _fitting(found, before) if hidden or each.match.visible])
            is_scope = any(later.kind not in FILTERS for later in steps[at + 1 :])
            match step.kind:
                case "ref":
                    found = await query([(await self._by_ref(step.value)).element], "self")
                case "hidden":
                    found = _fitting(found, before)
                case "enabled":
                    found = [each for each in usable if each.match.enabled]
                case "nth":
                    found = usable[int(step.value) :][:1] if -int(step.value) <= len(usable) else []
                case _ if at:
                    scopes = [each for each in usable if not each.strays]
                    found = await self._inside(scopes, step, is_scope)
                    if before.wanted:
                        found = await self._in_rows(scopes, step, is_scope, found)
                case _:
                    found = await search(self._view, self._documents(), step, is_scope=is_scope)
            before = step
        return found

    async def _in_rows(
        self, scopes: list[Candidate], step: Step, is_scope: bool, inside: list[Candidate]
    ) -> list[Candidate]:
        """`Alice >> Delete` means in Alice's row, unless the text itself has matches `inside`."""
        texts = {each.element: each.match.texts[0] for each in scopes if each.match.texts and not each.match.is_frame}
        found = inside
        if not any(each.fits for each in inside):
            found = await self._inside(await query(list(texts), "row"), step, is_scope) or inside
        for document in {each.element.document for each in found} & {each.document for each in texts}:
            own = [each for each in found if each.element.document is document]
            ids = [each.id for each in texts if each.document is document], [each.element.id for each in own]
            for each, (text, strays) in zip(own, await document.scripts.scopes_of(*ids), strict=True):
                each.row, each.strays = texts.get(Element(document, text), "").replace(APART, " "), strays
        return found

    async def _inside(self, containers: list[Candidate], step: Step, is_scope: bool) -> list[Candidate]:
        """Frames further down are searched only if the containers themselves have no match."""
        scopes = [each.element for each in containers if not each.match.is_frame]
        for frame in (each for each in containers if each.match.is_frame):
            if document := await self._tab.content(frame.element):
                scopes.append(Element(document, 0))
        found = await search(self._view, scopes, step, is_scope=is_scope)
        if any(each.fits and each.match.visible for each in found):
            return found
        deeper: list[Element] = []
        for frame in await query(scopes, "frames"):
            if document := await self._tab.content(frame.element):
                deeper += self._documents(Element(document, 0))
        return found + await search(self._view, deeper, step, is_scope=is_scope)

    async def _best(self, candidates: list[Candidate], prefer: Prefer) -> list[Candidate]:
        if len({each.element.document for each in candidates}) > 1:
            await self._inherit_from_frames(candidates)
        candidates = _keep(candidates, lambda each: each.match.visible)
        if prefer == "field":
            candidates = _closest(_keep(candidates, _leads_to_field))
            candidates = _keep(candidates, lambda each: each.match.is_field)
            by_field = {(each.element.document, each.match.field or each.element.id): each for each in candidates}
            candidates = list(by_field.values())
        candidates = _keep(_closest(candidates), lambda each: not each.match.behind)
        candidates = _keep(candidates, lambda each: each.match.clickable)
        candidates = _keep(candidates, lambda each: each.match.enabled)
        return _keep(candidates, lambda each: each.grade is Grade.EXACT)

    async def _inherit_from_frames(self, candidates: list[Candidate]) -> None:
        """An element is hidden, or behind a modal, when a frame around it is."""
        for start in {each.element.document for each in candidates}:
            document = start
            while owner := await self._tab.owner(document):
                frames = await query([owner], "self")
                for each in (each for each in candidates if each.element.document is start):
                    each.match.visible &= any(frame.match.visible for frame in frames)
                    each.match.behind |= any(frame.match.behind for frame in frames)
                document = owner.document

    async def _missing(self, target: str, steps: list[Step], found: list[Candidate], hidden: int) -> NotYet:
        def failure(cause: str, near: str, otherwise: Advice | None) -> NotYet:
            return NotYet(f"{cause} {near}", "not_found") if near else NotYet(cause, "not_found", otherwise)

        if hidden:
            cause = f"{quote(target)} has {count(hidden, 'match')}, but hidden. Open what holds it first."
            return failure(cause, await self._near(found), None)
        for length in range(1, len(steps)):
            earlier = await self._run(steps, length)
            if not any(each.match.visible for each in _fitting(earlier, steps[length - 1])):
                return failure(f"Nothing matches step {length} of {quote(target)}.", await self._near(earlier), "look")
        near = await self._near(found)
        if not near and (wanted := steps[-1].wanted) and wanted.text:
            controls = await query(self._documents(), "role")
            names = {text: each.element for each in controls if each.match.visible for text in each.match.texts}
            if close := get_close_matches(wanted.text, list(names)[:2000], n=3):
                near = "Closest: " + ", ".join(await self._view.names([names[text] for text in close]))
        return failure(f"Nothing matches {quote(target)}.", near, "search")

    async def _near(self, found: list[Candidate]) -> str:
        """Those on show that hold the text and were not taken, controls first."""
        near = sorted((each for each in found if each.match.visible), key=lambda each: not each.match.clickable)
        names = await self._view.names([each.element for each in near[:_NEAR]])
        return f"Closest: {', '.join(names)}" if names else ""

    async def _by_ref(self, name: str) -> Found:
        ref = self._view.refs.look_up(name)
        if ref.tab_id != self._tab.id:
            raise ActionError(
                f"{name} belongs to another tab. Leave out `tab`, or use a ref of this one.", "bad_argument"
            )
        element = ref.element
        if element.document.frame.gone:
            raise ActionError(f"{name} is from a page that is no longer open.", "stale_ref", "look_again")
        (now,) = await describe(element.document, [question(element, ref.kind, ref.description)])
        if now and ref.stands_for(now):
            return Found(element, now, ref.kind, ref.last_id)
        if not ref.description:
            raise ActionError(f"The content that {name} stood for has changed.", "stale_ref", "look_again")
        alike = await self._alike(element.document, ref.description, ref.kind)
        if replacement := _replacement_among(alike, ref.description):
            return replace(replacement, replaces=name)
        was = ref.description.title() + "".join(f" of {quote(text, 60)}" for text in ref.description.facts.anchor)
        if not now and not alike:
            raise ActionError(f"{name} was {was}, but it has left the page.", "stale_ref", "look_again")
        fate = "that element is now:" if now else "it has left the page. Like it now:"
        lines = await self.listing([element] if now else [found.element for found in alike])
        raise ActionError("\n".join([f"{name} was {was}, but {fate}", *lines]), "stale_ref")

    async def _alike(self, document: Document, old: Description, kind: RefKind) -> list[Found]:
        """The visible elements with the role and name that one had."""
        text = " ".join(old.facts.anchor[:1]) if kind is RefKind.ITEM else old.dom_name[:60]
        candidates = await query([Element(document, 0)], "role", text, old.facts.tag)
        elements = [each.element for each in candidates if each.match.visible][:500]
        described = await describe(document, [question(each, kind, old) for each in elements])
        return [
            Found(element, now, kind)
            for element, now in zip(elements, described, strict=True)
            if now and now.is_same(old) and now.facts.hint == old.facts.hint
        ]


def _replacement_among(alike: list[Found], old: Description) -> Found | None:
    replacements = [found for found in alike if _succeeds(found, old)]
    return replacements[0] if len(replacements) == 1 else None


def _succeeds(found: Found, old: Description) -> bool:
    """Whether an element is a replacement, and not a twin that was there all along or a day of another month."""
    new = found.description.facts
    if new.type == "radio" and new.place != old.facts.place:  # The same answer, to the next question.
        return False
    if old.facts.anchor:
        return new.anchored and new.place.partition("|")[0] == old.facts.place.partition("|")[0]
    is_new = found.element.id > old.facts.newest
    return is_new and not new.anchor and new.place == old.facts.place and not old.name.isdigit()


def _keep(candidates: list[Candidate], test: Callable[[Candidate], bool]) -> list[Candidate]:
    return [each for each in candidates if test(each)] or candidates


def _leads_to_field(candidate: Candidate) -> bool:
    return candidate.match.is_field or bool(candidate.match.field)


def _fitting(candidates: list[Candidate], step: Step, prefer: Prefer = "control") -> list[Candidate]:
    """Without the near matches, and without the partial ones if a whole one exists in any state."""
    rivals = [each for each in candidates if prefer != "field" or _leads_to_field(each)]
    has_whole = step.wanted and not step.wanted.loose and any(each.grade >= Grade.WHOLE for each in rivals)
    return [each for each in candidates if each.grade >= (Grade.WHOLE if has_whole else Grade.PART)]


def _closest(candidates: list[Candidate]) -> list[Candidate]:
    """Whole matches before partial ones, among those of equal visibility."""
    visible = _keep(candidates, lambda each: each.match.visible)
    if any(each.grade >= Grade.WHOLE for each in visible):
        return [each for each in candidates if each.grade >= Grade.WHOLE]
    return candidates
