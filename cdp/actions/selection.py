"""Selecting a phrase, and telling what is selected."""

from ..errors import ActionError, NotYet
from ..injected.calls.editors import Phrase
from ..injected.records import Offset
from ..page.document import Document, Element
from ..targets.resolver import Found
from ..targets.syntax import parse
from ..text import folded, quote, quote_value
from .action import Action
from .outcomes import Highlighted

_STEERING_MS = 4000


async def select_once(scope: Element, name: object, text: str, ms: int = _STEERING_MS) -> Phrase:
    """Raises unless the text occurs exactly once. It may still not have been possible to select it."""
    phrase = await scope.scripts.select_phrase(text.replace("\r\n", "\n"), ms)
    if not phrase.is_readable:
        raise ActionError(f"{name} does not give its text, so no part of it can be picked out.", "not_editable")
    if not phrase.count:
        raise NotYet(f"{name} does not hold {quote_value(text, 80)}.", "not_found", "read")
    if phrase.count > 1:
        lines = [*map(str, dict.fromkeys(phrase.lines)), *(["…"] if phrase.count > len(phrase.lines) else [])]
        where = f", in line{'s' if len(lines) > 1 else ''} {', '.join(lines)}" if lines != ["1"] else ""
        raise ActionError(
            f"{name} has {quote_value(text, 80)} more than once{where}. Give more of the text around it.", "ambiguous"
        )
    return phrase


async def select_text(action: Action, target: str | None, text: str) -> None:
    """Without a target, in the field that has the focus, or else anywhere on the page."""

    async def attempt() -> tuple[Element, Phrase]:
        found = await (action.resolver.focused() if target is None else action.resolver.one(target, "field"))
        if not found or (target is None and found.description.facts.value is None):
            scope, name = Element(action.tab.main, 0), "The page"
        else:
            inner = await action.tab.content(found.element) if found.is_frame else None
            scope, name = Element(inner, 0) if inner else found.element, str(action.name(found))
        await action.enter(scope.document, scope.id)
        phrase = await select_once(scope, name, text)
        if not phrase.is_selected:
            raise ActionError(f"{name} holds {quote(text, 80)}, but would not have it selected.", "not_kept")
        return scope, phrase

    scope, phrase = await action.persist(attempt)
    action.record(Highlighted(phrase.found))
    action.before_input()
    await action.settle(last=True)
    if now := await action.ask(scope.document.scripts.selected_text(False)):
        action.amend(Highlighted(phrase.found, now.formats))


async def tell_selection(action: Action, document: Document, *, in_code: bool = False) -> None:
    if (selected := await action.ask(document.scripts.selected_text(in_code))) and selected.text.strip():
        action.record(Highlighted(selected.text, selected.formats))


def phrase_in(found: Found, target: str) -> str | None:
    """The words by which a target has found an editor, if they are of its text and not of its name."""
    if not found.description.is_editor:
        return None
    facts, step = found.description.facts, parse(target)[-1]
    if step.kind not in ("bare", "text") or not step.wanted or not step.wanted.text:
        return None
    return None if folded(step.wanted.text) in folded(facts.label) else step.wanted.text


async def phrase_offset(action: Action, editor: Found, phrase: str) -> Offset | None:
    """Where the mouse hits a phrase in an editor. None if that has no such text."""
    point = await editor.element.scripts.phrase_point(phrase)
    if point.count > 1:
        raise ActionError(
            f"Not clicked: {action.name(editor)} has {quote(phrase, 80)} more than once. Give more of the text.",
            "ambiguous",
        )
    return point.offset


async def after_clicks(action: Action, found: Found, phrase: str | None, count: int) -> None:
    """A double click selects a word. One that was aimed at a phrase is meant to select all of that."""
    if count == 1:
        return
    if phrase and count == 2:
        await action.ask(found.element.scripts.select_phrase(phrase, _STEERING_MS))
    await action.settle(last=True)
    if found.description.facts.value is not None or not found.description.facts.clickable:
        await tell_selection(action, found.element.document, in_code=found.description.facts.value is not None)
