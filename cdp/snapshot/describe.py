"""What an element is: Chrome's role and name for it, and the facts that a ref remembers."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

from ..driver.records import Accessible
from ..injected.constants import CODE_EDITOR, TERMINAL
from ..injected.records import Facts
from ..page.document import Document
from ..text import clip, one_line, quote, quote_value
from .pieces import as_drawn, clean_name
from .roles import likely_role

_FILLER = frozenset(
    """icon icons ico btn button fa fas far fab fal solid regular glyphicon material symbols outlined svg img
    image ui widget js css wrapper container inner link bi mdi lucide sm md lg xs xl default state
    corner has form control input field item items mod flex inline block basic tiny mini small large primary secondary
    disabled enabled active inactive selected checked focused hover hidden visible""".split()  # noqa: SIM905
)
_HOLDERS = {"canvas", "application", "group", "radiogroup", "tree"}
_PLAIN_TYPES = {"", "text", "search", "button", "submit", "reset", "image", "checkbox", "radio", "range", "for"}


class ElementRef(Struct, frozen=True):
    """An element as a reply names it. `title` has its role and name, or a guess where it has none."""

    ref: str
    role: str
    name: str
    title: str
    tag: str
    secret: bool  # It is a field for a password.
    row: str | None = None  # The text that the target gave as its scope.
    replaces: str | None = None  # The ref that was asked for, whose element it has taken the place of.

    def __str__(self) -> str:
        """`button "Pay" [ref=e7]`"""
        row = f" of {quote(self.row, 60)}" if self.row else ""
        return f"{self.title} [ref={self.ref}]{row}" + (f" (it has replaced {self.replaces})" if self.replaces else "")


@dataclass(frozen=True, slots=True)
class Description:
    facts: Facts
    accessible: Accessible | None
    container: bool  # Its content is not its name.

    @property
    def ax_role(self) -> str:
        """Empty where Chrome has only a word of its own, such as LabelText or DisclosureTriangle."""
        role = self.accessible.role if self.accessible else ""
        return role if role.islower() and role not in ("generic", "none") else ""

    @property
    def role(self) -> str:
        facts = self.facts
        fallback = "clickable" if facts.clickable else facts.tag
        return self.ax_role or likely_role(facts.tag, facts.role, facts.type) or fallback

    @property
    def is_editor(self) -> bool:
        return self.facts.role == "textbox" and self.facts.tag not in ("input", "textarea")

    @property
    def is_terminal(self) -> bool:
        return TERMINAL in self.facts.states

    @property
    def dom_name(self) -> str:
        return clean_name(self.facts.label or ("" if self.container else self.facts.text))

    @property
    def name(self) -> str:
        return as_drawn(self._given_name, self.facts.drawn)

    @property
    def _given_name(self) -> str:
        name = clean_name(self.accessible.name) if self.accessible else ""
        if not name and self.is_editor:  # Its label may be that of the hidden field which carries its value.
            return clean_name(self.facts.label)
        return name if name or (self.ax_role and self.facts.value is not None) else self.dom_name

    @property
    def states(self) -> tuple[str, ...]:
        if not (self.accessible and self.ax_role):
            return self.facts.states
        plain = "collapsed" if self.facts.tag == "select" else ""
        states = [state for state in self.accessible.states if state != plain]
        return (*states, *filter(_is_beyond_ax, self.facts.states))

    def is_same(self, earlier: Description) -> bool:
        """Whether role and name are unchanged. Behind a modal Chrome gives neither, and the DOM decides."""
        if CODE_EDITOR in self.facts.states:  # Its name may announce the caret's line.
            return re.sub(r"\d", "", self.dom_name) == re.sub(r"\d", "", earlier.dom_name)
        if self.role == earlier.role and self.role in _HOLDERS:  # Without a label, its name is its content.
            return self.facts.label == earlier.facts.label
        if self.accessible and earlier.accessible:
            return (self.ax_role, self._given_name) == (earlier.ax_role, earlier._given_name)
        return self.dom_name == earlier.dom_name

    def title(self, role: str = "") -> str:
        """`button "Pay"`"""
        is_prose = not (role or self.facts.clickable)
        return title(
            role or self.role, clip(self.name, 80) if is_prose else self.name, "" if self.container else self.facts.hint
        )

    def condition(self, extra: Sequence[str] = ()) -> str:
        """` [required]: "Ada"`"""
        input_type = self.facts.type if self.facts.tag == "input" else ""
        return condition([*self.states, *extra], input_type, self.facts.value)


def _is_beyond_ax(state: str) -> bool:
    """One with a colon is a formatted phrase of an editor."""
    return state.startswith(("current", "level", CODE_EDITOR, TERMINAL)) or ":" in state


def guess(hint: str) -> str:
    """The telling words among an element's class names, id and file name."""
    words = [
        word
        for word in re.findall(
            r"#[0-9a-f]{6}|\b(?:[a-z]{3,20}|up|ok|go|in|on|no)\b", hint.lower().replace("corner all", "")
        )
        if word not in _FILLER and not word.endswith(("icon", "icons"))
    ]
    return " ".join(list(dict.fromkeys(words))[:3])


def title(role: str, name: str, hint: str = "") -> str:
    if name and (not hint or any(map(str.isalnum, name))):
        return f"{role} {quote(name)}"
    guessed = "" if (words := guess(hint)) == role else words
    if name:
        return f"{role} {quote(name)}" + (f" (guess: {guessed})" if guessed else "")
    return f'{role} "{guessed}" (guess)' if guessed else role


def condition(states: Sequence[str], input_type: str, value: str | None) -> str:
    marks = states if input_type in _PLAIN_TYPES else [f"type={one_line(input_type[:20])}", *states]
    return "".join(f" [{_mark(mark)}]" for mark in marks) + (f": {quote_value(value)}" if value else "")


def _mark(state: str) -> str:
    formats, _, phrase = state.partition(": ")
    return f"{formats} {quote(phrase, 40)}" if phrase else formats.rstrip(":")


@dataclass(frozen=True, slots=True)
class Question:
    node_id: int
    container: bool = False
    needs_ax: bool = True
    needs_anchor: bool = True
    earlier: Facts | None = None  # Whose anchor to check.
    drawn: str | None = None  # Its text, if a walk has just read it.


async def describe(document: Document, questions: Sequence[Question]) -> list[Description | None]:
    """None for a node that has left the page."""
    asked = [
        (
            each.node_id,
            each.needs_anchor,
            each.drawn is None and not each.container,
            *((each.earlier.up, each.earlier.anchor) if each.earlier else (0, ())),
        )
        for each in questions
    ]
    ax_ids = [question.node_id for question in questions if question.needs_ax]
    found, facts = await asyncio.gather(document.accessibles(ax_ids), document.scripts.describe(asked))
    by_id = dict(zip(ax_ids, found, strict=True))
    for question, each in zip(questions, facts, strict=True):
        if each and question.drawn is not None:
            each.drawn = question.drawn
    return [
        Description(each, by_id.get(question.node_id), question.container) if each else None
        for question, each in zip(questions, facts, strict=True)
    ]
