"""Toolbars and menus of links on one line. Their controls go by name, since a ref costs more than the name does."""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import batched, groupby, islice

from ..text import folded
from . import roles
from .items import ACTIONABLE, Item, Kind, flatten, unfolded
from .runs import Run

_PAGE_LINES = 40
_BARS = roles.SURROUNDINGS | {"toolbar", "menubar", "tablist"}
_ROLES = ("link", "button", "menuitem", "tab")
_SHORTEST = {Kind.CONTROL: 2, Kind.TEXT: 4}
_UNMARKED = 5  # So many short names in a row are a bar, whatever the markup says.
_LONGEST = 20
_NAME_CHARACTERS, _UNMARKED_CHARACTERS, _TEXT_CHARACTERS = 50, 25, 12


def is_long(page: list[Item]) -> bool:
    """A short page keeps all its refs."""
    return next(islice(flatten(page), _PAGE_LINES, None), None) is not None


def bars(items: list[Item], page: list[Item], taken: Container[Item] = ()) -> Iterator[Run]:
    """The runs to list among some items of a page, apart from those that are `taken` by other runs."""
    names = Counter(folded(name_of(item)) for item in unfolded(page) if item.kind in ACTIONABLE)

    def within(siblings: list[Item], in_bar: bool) -> Iterator[Run]:
        def role(item: Item) -> str | None:
            if item in taken or item.children or item.marks:
                return None
            if item.kind is Kind.TEXT:
                return item.role if len(item.text) <= _TEXT_CHARACTERS and _is_label(item.text) else None
            is_target = (in_bar or _suits_a_bar(item)) and _goes_by_name(item) and names[folded(name_of(item))] == 1
            return item.role if is_target else None

        for shared, group in groupby(siblings, role):
            for run in batched(group, _LONGEST, strict=False) if shared else ():
                if len(run) >= (_SHORTEST[run[0].kind] if in_bar or run[0].kind is Kind.TEXT else _UNMARKED):
                    yield Run([*run], "listed")
        for item in siblings:
            if item.kind in (Kind.GROUP, Kind.FRAME) and item not in taken:
                is_bar = item.role in _BARS or (in_bar and item.role in ("group", "form", "region", "scroller"))
                yield from within(item.children, is_bar)

    return within(items, False)


def name_of(control: Item) -> str:
    return control.node.text or control.text


def _suits_a_bar(item: Item) -> bool:
    """Titles, numbered things and the items of an open menu are content."""
    return item.role != "menuitem" and len(item.text) <= _UNMARKED_CHARACTERS and not any(map(str.isdigit, item.text))


def _goes_by_name(item: Item) -> bool:
    """Not so if its label differs from its text, or would be read as another kind of target."""
    name = item.text
    is_plain = name == name_of(item) and _is_label(name) and not any(sign in name for sign in ("=", ">>", '"'))
    return item.role in _ROLES and is_plain and len(name) <= _NAME_CHARACTERS


def _is_label(text: str) -> bool:
    """Code, numbers and signs keep their own lines."""
    return text[:1].isalpha() and text.isprintable() and not any(sign in text for sign in "|\\{};")
