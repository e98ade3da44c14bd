"""Refs: short names for elements, never reused in a server's life."""

from dataclasses import dataclass
from enum import Enum

from ..errors import ActionError
from ..page.document import Element
from .describe import Description, Question

KEPT = 50_000


class RefKind(Enum):
    """What a ref stands for, which decides what retires it."""

    ELEMENT = 1  # A new role, name or row.
    ITEM = 2  # A row or card: new content.
    GROUP = 3  # A new role or label.
    STRETCH = 4  # Content that an outline left out: nothing.


@dataclass(slots=True, eq=False)
class Ref:
    name: str
    tab_id: str
    element: Element
    kind: RefKind
    description: Description | None
    last_id: int  # A stretch's last node.

    def stands_for(self, now: Description) -> bool:
        """`now` must have been described with this ref's question."""
        if not self.description:
            return True
        if self.kind is RefKind.ITEM:
            return now.facts.anchored
        return now.is_same(self.description) and (self.kind is RefKind.GROUP or now.facts.anchored)


def question(element: Element, kind: RefKind, earlier: Description | None, drawn: str | None = None) -> Question:
    facts = earlier.facts if earlier else None
    return Question(
        element.id, kind is not RefKind.ELEMENT, kind is not RefKind.ITEM, kind is not RefKind.GROUP, facts, drawn
    )


class Refs:
    def __init__(self) -> None:
        self._count = 0
        self._by_name: dict[str, Ref] = {}
        self._current: dict[tuple[Element, RefKind, int], Ref] = {}

    @property
    def sample(self) -> str:
        """A name as long as the next ones, for counting tokens."""
        return f"e{self._count + 500}"

    def question(self, element: Element, kind: RefKind, drawn: str | None) -> Question:
        ref = self._current.get((element, kind, 0))
        return question(element, kind, ref.description if ref else None, drawn)

    def issue(
        self, tab_id: str, element: Element, kind: RefKind, description: Description | None, last_id: int = 0
    ) -> str:
        """The element's ref: the one it has, if that still stands for it, else a new one."""
        ref = self._current.get((element, kind, last_id))
        if not ref and kind is RefKind.ELEMENT:  # An action names a group as the outline did.
            ref = self._current.get((element, RefKind.GROUP, 0))
        if ref and (not description or ref.stands_for(description)):
            del self._by_name[ref.name]  # Put back below, as the most recently shown.
        else:
            self._count += 1
            ref = Ref(f"e{self._count}", tab_id, element, kind, description, last_id)
            self._current[element, kind, last_id] = ref
        self._by_name[ref.name] = ref
        if len(self._by_name) > KEPT:
            self._drop(next(iter(self._by_name.values())))
        return ref.name

    def get(self, name: str) -> Ref | None:
        return self._by_name.get(name)

    def was_issued(self, name: str) -> bool:
        return 1 < len(name) < 12 and 0 < int(name[1:]) <= self._count

    def look_up(self, name: str) -> Ref:
        if ref := self.get(name):
            return ref
        if self.was_issued(name):
            raise ActionError(f"{name} is from a page that is no longer open.", "stale_ref", "look_again")
        raise ActionError(f'No reply has given the ref {name}. Write "{name}" in quotes for text.', "not_found", "look")

    def forget_closed_pages(self) -> None:
        for ref in [ref for ref in self._by_name.values() if ref.element.document.frame.gone]:
            self._drop(ref)

    def _drop(self, ref: Ref) -> None:
        del self._by_name[ref.name]
        key = ref.element, ref.kind, ref.last_id
        if self._current.get(key) is ref:
            del self._current[key]
