"""Cutting a card into its fields."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from ...injected.constants import BLOCK, SPACED, STRUCK, TEXT
from ...injected.list_records import Card, Traits
from ...injected.records import Node
from ...snapshot.pieces import clean_name, joined
from ...text import as_typed
from .grid import text_pieces
from .values import price_in, price_range

_PLAIN = Traits()
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_MARKUP = {"b", "i", "em", "strong", "mark", "u", "sup", "sub", "font", "wbr", "br", "bdi", "abbr", "code"}
_CONTROLS = {"button", "input", "select", "textarea"}
_SEPARATORS = " |·•,;/›»–—"
_FRAGMENT = re.compile(r"[^\d\s]{0,3}\s?[\d.,\s-]{0,12}[^\d\s]{0,3}")
_ICON = 24  # Pixels.
_PROSE = 50  # An element with this much text of its own is a sentence, whatever is marked up in it.


@dataclass(slots=True, eq=False)
class Field:
    """A text, and what the elements around it say of it."""

    text: str = ""
    slot: str = ""  # Its place in the card's structure.
    names: tuple[str, ...] = ()  # The classes around it, the nearest first.
    tag: str = ""
    parent: int = 0
    url: str = ""
    prop: str = ""
    full: str = ""
    size: float = 0
    in_heading: bool = False
    in_control: bool = False
    is_unseen: bool = False
    is_picture: bool = False  # It describes one that is more than an icon.
    is_label: bool = False  # It is not drawn, and names a picture or an icon.
    caption: str = ""

    @property
    def is_struck(self) -> bool:
        return self.text.startswith(STRUCK) and self.text.endswith(STRUCK) and self.text.count(STRUCK) == 2


@dataclass(slots=True)
class Parts:
    fields: list[Field] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    images: list[tuple[float, str, str]] = field(default_factory=list)  # Size, source and description.
    facts: dict[str, str] = field(default_factory=dict)  # By their names in schema.org.


def parts_of(card: Card, traits: Mapping[int, Traits]) -> Parts:
    parts = Parts(links=[card.url] if card.url else [])
    for names, value in card.microdata:
        for name in names.split():
            parts.facts.setdefault(name, value)
    cutter = _Cutter(parts, traits)
    for at, node in enumerate(card.nodes):
        cutter.cut(node, Field(slot=f"{at}" if at else "", url=card.url), is_root=True)
    return parts


def _text(nodes: list[Node]) -> str:
    return joined([piece for node in nodes for piece in text_pieces(node, labels=False)], "\n")


class _Cutter:
    def __init__(self, parts: Parts, traits: Mapping[int, Traits]) -> None:
        self._parts = parts
        self._traits = traits

    def cut(self, node: Node, around: Field, *, is_root: bool = False) -> None:
        traits = self._traits.get(node.id, _PLAIN)
        own = self._inside(node, traits, around, is_root)
        is_picture = node.tag == "img" and not 0 < traits.size <= _ICON
        if is_picture:
            self._parts.images.append((traits.size, traits.url, clean_name(node.text)))
        elif node.tag == "a" and traits.url:
            self._parts.links.append(traits.url)
        before = len(self._parts.fields)
        if node.details.value and node.details.type != "hidden":
            self._add(node.details.value, own)
        elif _is_price_range(node.children):
            self._add_run(node.children, own)
        else:
            self._cut_children(node, own)
        label = node.text or ("" if node.children else traits.full)
        if label and (
            len(self._parts.fields) == before or (re.search(r"\d", label) and len(label) < 60 and node.tag != "a")
        ):
            self._add(clean_name(label), replace(own, slot=f"{own.slot}@", is_label=True, is_picture=is_picture))

    def _inside(self, node: Node, traits: Traits, around: Field, is_root: bool) -> Field:
        """A class says where a field belongs, whatever wraps it. Without one, the way there does."""
        name = "" if is_root else re.sub(r"\d+", "", traits.prop or node.css_class)
        slot = around.slot if is_root else f"{node.tag}.{name}" if name else f"{around.slot}>{node.tag}"
        role = node.details.role
        return Field(
            "",
            slot,
            (traits.name, *around.names) if traits.name and not is_root else around.names,
            node.tag if around.tag not in ("dt", "th", "time") else around.tag,
            around.parent if len(node.children) < 2 else node.id,
            (node.tag == "a" and traits.url) or around.url,
            traits.prop or around.prop,
            traits.full or (around.full if len(node.children) < 2 else ""),
            traits.size or around.size,
            around.in_heading or node.tag in _HEADINGS or role == "heading",
            around.in_control
            or (not is_root and (node.tag in (*_CONTROLS, "label") or role == "button") and _is_small(node)),
            around.is_unseen or traits.unseen,
        )

    def _cut_children(self, node: Node, own: Field) -> None:
        letters = sum(len(child.text.strip()) for child in node.children if child.tag == TEXT)
        is_title = own.in_heading or bool(own.url)
        run: list[Node] = []
        for group, is_price in _with_prices(node.children):
            if is_price and letters < _PROSE:
                self._add_run(run, own)
                sizes = (self._traits.get(each.id, _PLAIN).size for each in group)
                self._add_run(group, replace(own, size=max(own.size, *sizes)))
                run = []
            elif is_price or self._runs_on(group[0], letters, is_title):
                run += group
            else:
                self._add_run(run, own)
                self.cut(group[0], own)
                run = []
        self._add_run(run, own)

    def _runs_on(self, child: Node, letters: int, is_title: bool) -> bool:
        """Whether it is a part of its parent's own text, of which there are so many `letters`."""
        if child.tag == TEXT:
            return True
        traits = self._traits.get(child.id, _PLAIN)
        if (
            not letters
            or child.flags & BLOCK
            or traits.unseen
            or traits.prop
            or child.tag in ("img", "time", *_CONTROLS)
        ):
            return False
        if letters >= _PROSE and not is_title:
            return True
        if child.tag == "a" or child.flags & SPACED:
            return False
        is_marked = bool(re.search(r"highl|mark|match|hit|keyword|\bhl\b", traits.name))
        return is_marked or (child.tag in _MARKUP and (is_title or not traits.name)) or (is_title and not traits.name)

    def _add_run(self, run: list[Node], own: Field) -> None:
        if run:
            self._parts.links += [
                url for node in run if node.tag == "a" and (url := self._traits.get(node.id, _PLAIN).url)
            ]
            self._add(_text(run), own)

    def _add(self, text: str, own: Field) -> None:
        text = text.strip(_SEPARATORS) if not own.in_heading and not own.url else text
        if any(map(str.isalnum, text)) or "★" in text:
            self._parts.fields.append(replace(own, text=text))


def _is_small(node: Node) -> bool:
    """A whole card may be a button."""
    return len(_text(node.children)) < 200 and not any(
        child.flags & BLOCK and len(child.children) > 1 for child in node.children
    )


def _is_price_range(children: list[Node]) -> bool:
    if not 2 < len(children) < 8 or any(each.tag != TEXT and len(each.children) != 1 for each in children):
        return False
    return not any(each.flags & BLOCK for each in children) and price_range(text := as_typed(_text(children))) == text


def _is_fragment(node: Node) -> bool:
    """Whether it could be the sign, the units or the cents of a price."""
    if node.tag == TEXT:
        return bool(_FRAGMENT.fullmatch(node.text.strip().replace(STRUCK, "")))
    return node.tag not in ("a", "img") and len(node.children) < 4 and all(map(_is_fragment, node.children))


def _with_prices(children: list[Node]) -> Iterator[tuple[list[Node], bool]]:
    """Each child by itself, except for those that make one price together."""
    for are_fragments, members in groupby(children, _is_fragment if len(children) > 1 else lambda _: False):
        group = [*members]
        if are_fragments and sum(bool(each.children or each.text.strip()) for each in group) > 1:
            text = as_typed(_text(group).replace(STRUCK, ""))
            if (price := price_in(text)) and price[0] == text:
                yield group, True
                continue
        yield from (([each], False) for each in group)
