"""From a tree of nodes to the page model: wrappers go, text joins up, and controls stand out."""

import gc
from itertools import islice

from ..injected.constants import (
    BLOCK,
    FOCUSABLE,
    GAP,
    IN_VIEW,
    LISTENER,
    MODAL,
    POINTER,
    PREFORMATTED,
    SCROLLER,
    SPACED,
    TEXT,
)
from ..injected.records import Node
from . import roles
from .describe import condition
from .fold import Block, as_item, fold_cards, fold_rows, is_simple
from .items import ACTIONABLE, Item, Kind, flatten
from .nodes import Tree, descend
from .pdfs import pdf_items
from .pieces import SPACE, clean_name, joined
from .roles import role_of
from .tables import as_indexed, cells_of

_PRESSABLE = POINTER | LISTENER | FOCUSABLE
_NEVER_CLICKABLE = {"html", "body", "ul", "ol", "table", "tbody", "pre"}
_SEPARATORS = " |,.;:()[]·•/-–—"
_DASHES = frozenset("-–—")
_MARKS = _DASHES | {"•"}


def build(tree: Tree, *, fold: bool = True, stretch: bool = False) -> list[Item]:
    """A `stretch` is the content of its tree's root, without that root's own line."""
    if tree.pdf and tree.pdf.has_text:
        return pdf_items(tree.document, tree.pdf, *tree.part)
    builder = _Builder(tree, fold)
    root = tree.nodes[0] if stretch and tree.nodes else Node(0, "html", 0, "", "", tree.nodes)
    collecting = gc.isenabled()
    gc.disable()  # The model has no cycles, and looking for some would double the time on a large page.
    try:
        return builder.table(root) if role_of(root) in {"rowgroup", *roles.TABLES} else builder.content(root)
    finally:
        if collecting:
            gc.enable()


class _Builder:
    def __init__(self, tree: Tree, fold: bool) -> None:
        self._tree = tree
        self._document = tree.document
        self._fold = fold
        self._out: list[Item] = []
        self._pieces: list[Node] = []  # The text of the line being gathered.
        self._sentence: list[Node] = []  # The same, with the text of the controls in it.
        self._slot = self._text_slot = ""
        self._menus = self._sections = self._tables = 0  # How many of each are around us.

    def content(self, node: Node) -> list[Item]:
        self._end_line()
        outer, self._out = self._out, []
        self._children(node)
        self._end_line()
        inner, self._out = self._out, outer
        return _without_repeated_labels(inner) if len(inner) > 1 else inner

    def table(self, node: Node) -> list[Item]:
        self._tables += 1
        rows = self.content(as_indexed(node) if node.details.role else node)
        self._tables -= 1
        return fold_rows(self._item(Kind.LIST, node, "table", clean_name(node.text)), rows, self._fold)

    def _children(self, parent: Node) -> None:
        blocks: list[Block] = []
        outer_slot = self._slot
        for node in parent.children:
            if node.tag == TEXT:
                if not self._text_slot and node.id:
                    self._text_slot = outer_slot
                self._gather(node)
                continue
            self._slot = node.css_class or outer_slot
            if node.flags & BLOCK or node.tag == "label":
                self._end_sentence()
                start = len(self._out)
                self._element(node)
                self._end_sentence()
                if len(self._out) > start:
                    blocks.append(Block(node, start, len(self._out)))
            elif node.flags & SPACED:
                self._gather(SPACE)
                self._element(node)
                self._gather(SPACE)
            else:
                self._element(node)
        self._slot = outer_slot
        if len(blocks) > 1 and not self._menus:
            fold_cards(self._out, blocks, self._item(Kind.LIST, parent, "list"), self._fold)

    def _gather(self, piece: Node) -> None:
        self._pieces.append(piece)
        self._sentence.append(piece)

    def _end_sentence(self) -> None:
        self._end_line(is_alone=len(self._pieces) == len(self._sentence))
        self._sentence = []

    def _end_line(self, *, is_alone: bool = False) -> None:
        """Separators are dropped. A dash that `is_alone` in its block is a sign or a value."""
        if not (pieces := self._pieces):
            return
        self._pieces, slot, self._text_slot = [], self._text_slot, ""
        if not (real := [piece for piece in pieces if piece.id]):
            return
        text = joined(pieces)
        is_code = text and any(piece.flags & PREFORMATTED for piece in pieces)
        if text.strip(_SEPARATORS) or is_code or (is_alone and text in _DASHES):
            flags = 0
            for piece in real:
                flags |= piece.flags
            node = Node(real[0].id, TEXT, flags, text)
            item = self._item(Kind.TEXT, node, "text", text)
            item.last_id, item.slot = real[-1].id, slot
            self._out.append(item)

    def _item(self, kind: Kind, node: Node, role: str, text: str = "") -> Item:
        return Item(kind, self._document, node, role, text, slot=self._slot, sentence=self._sentence)

    def _add(self, *items: Item) -> None:
        self._end_line()
        self._out += items

    def _element(self, node: Node) -> None:
        role = role_of(node)
        if node.flags & MODAL and role not in roles.DIALOGS:
            role = "dialog"
        if node.tag == GAP:
            self._add(Item(Kind.GAP, self._document, node, last_id=node.details.last))
        elif role in roles.CONTROLS or role in roles.FIELDS:
            self._add(self._control(node, role, self.content(node)))
        elif role == "iframe":
            self._frame(node)
        elif role == "canvas":
            self._add(self._item(Kind.CONTROL, node, role, clean_name(node.text)))
            for table in (each for each in node.children if role_of(each) in roles.TABLES):
                self._add(*self.table(table))
        elif role == "row":
            self._row(node)
        elif node.flags & SCROLLER and role not in roles.GROUPS | roles.TABLES and not self._scrolls_rows(node):
            self._group(node, "scroller")
        elif role in roles.TABLES or (role == "rowgroup" and not self._tables):
            self._add(*self.table(node))
        elif role in roles.GROUPS:
            self._group(node, role)
        elif node.flags & _PRESSABLE and node.tag not in _NEVER_CLICKABLE and node.details.type != "for":
            self._clickable(node)
        elif role == "heading":
            self._heading(node)
        elif role in roles.GAUGES or (role == "image" and node.text):
            self._add(self._item(Kind.IMAGE, node, role, clean_name(node.text)))
            if node.tag == "svg":  # A chart or a map may have controls in it.
                self._add(*_split(self.content(node))[1])
        else:
            self._sections += node.tag in ("article", "section")
            self._children(node)
            self._sections -= node.tag in ("article", "section")

    def _scrolls_rows(self, node: Node) -> bool:
        """Then it is part of its table, which scrolls for it."""
        return bool(self._tables) and any(each.details.role == "row" for each in islice(descend(node.children), 20))

    def _control(self, node: Node, role: str, inner: list[Item]) -> Item:
        """Its text becomes its name; the controls inside it stay as lines below it."""
        words, nested = _split(inner)
        text = clean_name(node.text if node.text and (role in roles.FIELDS or not words) else words)
        if role in ("button", *roles.TOGGLES, "slider"):  # An icon in it is no control of its own.
            own = LISTENER * (node.tag != "button")  # Unless it listens, as the cross on a chip does.
            nested = [each for each in nested if each.role != "clickable" or each.text or each.node.flags & own]
        holds_value = role in roles.FIELDS and role not in roles.TOGGLES
        text = text or (nested[0].text if len(nested) == 1 and not holds_value else "")
        item = self._item(Kind.FIELD if role in roles.FIELDS else Kind.CONTROL, node, role, text)
        if role in ("combobox", "textbox") and not node.details.value:
            item.drawn = clean_name(words)
        elif role in roles.TOGGLES:  # Chrome prefers its label's own label, such as a tooltip.
            item.drawn = text
        item.children = [each for each in nested if each.kind is not Kind.CONTROL or each.text != text or not text]
        return item

    def _clickable(self, node: Node) -> None:
        """Something without a role that takes presses, unless it only listens on behalf of its content."""
        inner = self.content(node)
        words, nested = _split(inner)
        if node.flags & POINTER:
            is_one_thing = is_simple(inner) and len(words) < 400 and bool(words or not nested)
        else:
            is_one_thing = not nested and len(inner) <= 3 and len(words) < 200
        self._add(*([self._control(node, "clickable", inner)] if is_one_thing else inner))

    def _heading(self, node: Node) -> None:
        inner = self.content(node)
        words, nested = _split(inner)
        level = (node.tag,) if node.tag in roles.TAG_ROLES else ()
        if words:
            heading = self._item(Kind.HEADING, node, "heading", " ".join(each.text for each in inner))
            heading.marks, heading.children = level, nested
            self._add(heading)
        elif nested:
            nested[0].marks = level
            self._add(*nested)

    def _group(self, node: Node, role: str) -> None:
        if role == "group" and roles.TAG_ROLES.get(node.tag) in roles.SURROUNDINGS:
            role = roles.TAG_ROLES[node.tag]
        is_local = role in ("banner", "contentinfo") and self._sections and not node.details.role
        is_section = role == "main"
        self._menus += role in roles.MENUS
        self._sections += is_section
        inner = self.content(node)
        self._sections -= is_section
        self._menus -= role in roles.MENUS
        if node.flags & _PRESSABLE and _is_closed(node, role, inner):
            self._add(self._control(node, role, inner))
            return
        is_button = role == "form" and len(inner) < 4 and all(each.kind is Kind.CONTROL for each in inner)
        is_plain = is_local or (role in ("group", "region", "form") and not node.text and (len(inner) < 2 or is_button))
        is_plain |= len(inner) == 1 and inner[0].role == role and not node.text
        if role in roles.DIALOGS or (inner and (node.flags & SCROLLER or not is_plain)):
            group = self._item(Kind.GROUP, node, role, clean_name(node.text))
            group.children = inner
            inner = [group]
        self._add(*inner)

    def _frame(self, node: Node) -> None:
        frame = self._item(Kind.FRAME, node, "iframe", clean_name(node.text))
        if tree := self._tree.frames.get(node.id):
            frame.children = build(tree, fold=self._fold)
            frame.marks = (tree.note,) if tree.note else ()
            if not frame.in_view:
                for item in flatten(frame.children):
                    item.node.flags &= ~IN_VIEW
        if frame.children or min(node.details.size) > 2 or node.tag == "frame":
            self._add(frame)

    def _row(self, node: Node) -> None:
        cells = []
        for child in cells_of(node, keep=roles.CONTROLS):
            if child.tag != TEXT or child.id:
                self._slot = child.css_class
                content = self.content(Node(0, "tr", 0, "", "", [child])) or self._mark(child)
                is_plain = content and child.details.role in ("cell", "gridcell") and content[0].node is not child
                cells.append(content + self._states(child) if is_plain else content)
        inner = [item for cell in cells for item in cell]
        if len(cells) > 1 and inner and is_simple(inner):
            cells[0] += self._states(node)
            self._add(as_item(self._item(Kind.ITEM, node, "row"), cells))
        else:
            self._add(*inner)

    def _states(self, node: Node) -> list[Item]:
        """Those of a row or cell are a part of its line, so that they are folded, found and compared with it."""
        if not (states := node.details.states):
            return []
        text = condition(states, "", None).lstrip()
        return [self._item(Kind.TEXT, Node(node.id, TEXT, node.flags, text), "text", text)]

    def _mark(self, cell: Node) -> list[Item]:
        """A dash that is all of a cell is its value, and no separator."""
        marks = [node for node in descend(cell.children) if node.tag == TEXT and node.text.strip() in _MARKS]
        return [self._item(Kind.TEXT, node, "text", node.text.strip()) for node in marks[:1]]


def _is_closed(group: Node, role: str, inner: list[Item]) -> bool:
    """A menu that shows none of its items is the button that opens it, and so is any named group with only an icon."""
    if role in roles.DIALOGS or group.flags & SCROLLER:
        return False
    if role in ("menu", "listbox"):
        return len(inner) <= 3 and not _split(inner)[1]
    return not inner and bool(group.text)


def _split(items: list[Item]) -> tuple[str, list[Item]]:
    """The plain words among some items, and the items that are more than words."""
    words, nested = [], []
    for item in items:
        if item.kind is Kind.GROUP and item.role not in roles.MENUS | roles.DIALOGS:
            inner_words, inner = _split(item.children)
            words.append(inner_words)
            nested += inner
        elif item.kind in ACTIONABLE or item.kind in (Kind.GROUP, Kind.FRAME, Kind.LIST, Kind.GAP):
            nested.append(item)
        else:
            words.append(item.text)
            nested += item.children
    return " ".join(words), nested


def _without_repeated_labels(items: list[Item]) -> list[Item]:
    """Drop the text that a field beside it already has as its name."""
    repeated = {
        id(neighbour)
        for at, item in enumerate(items)
        if item.kind is Kind.FIELD and item.text
        for neighbour in items[max(0, at - 1) : at + 2]
        if (neighbour.kind is Kind.TEXT or (neighbour.role == "clickable" and neighbour.node.tag == "label"))
        and neighbour.text.strip(" :*") == item.text.strip(" :*")
    }
    return [item for item in items if id(item) not in repeated] if repeated else items
