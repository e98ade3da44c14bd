"""What a person can see of a page, from Chrome's DOMSnapshot. It shares no code with tabwire."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

STYLES = "display visibility opacity overflow-x overflow-y position clip content-visibility font-family".split()  # noqa: SIM905
EDITOR = "(editor)"  # Stands in the place of a fact for the tag that holds a code editor's lines.
_EDITOR = re.compile(r"\b(cm-content|CodeMirror-code|view-lines)\b")
_GUTTER = re.compile(r"\b(cm-gutters|CodeMirror-gutter-wrapper|line-numbers)\b")  # Of code editors.
_MARKER = re.compile(r"\d+\.\s*")
_ICON_FONT = re.compile(r"[^,]*(icon|symbols)", re.I)  # It draws a word such as "arrow_left" as a picture.
_LABELS = ("aria-label", "title", "alt", "placeholder")
_NO_VALUE = ("password", "hidden", "file", "image", "color", "range")
_TEXT_NODE = 3
type Json = dict[str, Any]


@dataclass(frozen=True)
class Fact:
    """A text, a field's value, or "checked" or "unchecked". Facts with the same content are equal."""

    kind: Literal["text", "value", "state"]
    text: str
    place: str = field(default="", compare=False)  # The tags and ids of its ancestors.
    block: int = field(default=0, compare=False)  # The node whose line or row it is in.


@dataclass
class Reading:
    url: str = ""
    document: int = 0
    facts: list[Fact] = field(default_factory=list)
    concealed: list[Fact] = field(default_factory=list)  # Laid out, but transparent, clipped or off the page.
    labels: list[str] = field(default_factory=list)  # Of the elements that are laid out.
    source: list[str] = field(default_factory=list)  # Every text and attribute, hidden ones too.


class Box(NamedTuple):
    left: float = -math.inf
    top: float = -math.inf
    right: float = math.inf
    bottom: float = math.inf

    def within(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2], strict=True), *map(min, self[2:], other[2:], strict=True))

    @property
    def has_area(self) -> bool:
        """Text for screen readers is kept in a box of one pixel."""
        return self.right - self.left > 1 and self.bottom - self.top > 1


class RemoteFrame(NamedTuple):
    """A visible frame that another process draws."""

    owner: int


class _Context(NamedTuple):
    """What a node takes from its ancestors."""

    place: str = ""
    block: int = 0
    in_row: bool = False
    opaque: bool = True
    skipped: bool = False
    clip: Box = Box(0, 0)
    absolute_clip: Box = Box(0, 0)  # For a descendant that is positioned absolutely.


class Document:
    """One document of a snapshot, whose tables are columns of indexes into `strings`."""

    def __init__(self, snapshot: Json, index: int = 0) -> None:
        self._snapshot, self._strings = snapshot, [*snapshot["strings"], ""]  # An absent string is -1.
        document = snapshot["documents"][index]
        self._nodes, self._layout = document["nodes"], document["layout"]
        self.url, self.id = self._strings[document["documentURL"]], self._nodes["backendNodeId"][0]
        self._boxes: dict[int, list[int]] = {}
        for box, node in enumerate(self._layout["nodeIndex"]):
            self._boxes.setdefault(node, []).append(box)
        self._values = self._sparse("inputValue") | self._sparse("textValue")
        self._frames = self._sparse("contentDocumentIndex")
        self._checked = set(self._nodes["inputChecked"]["index"])
        self._selected = set(self._nodes["optionSelected"]["index"])
        x, y = document.get("scrollOffsetX", 0), document.get("scrollOffsetY", 0)
        _, _, width, height = self._layout["bounds"][0] if self._boxes else (0, 0, 0, 0)
        self._viewport = Box(x, y, x + width, y + height)

    def read(self, into: Reading) -> Iterator[RemoteFrame]:
        """Add the facts in document order, and pause at each frame that the caller has to read."""
        contexts = {-1: _Context()}
        for node, parent in enumerate(self._nodes["parentIndex"]):
            outer = contexts[parent]
            tag, attributes = self._tag(node), self._attributes(node)
            if node not in self._boxes or outer.skipped:
                contexts[node] = outer
                continue
            style = self._style(node)
            if self._nodes["nodeType"][node] == _TEXT_NODE or not style:
                inner, clip = outer, outer.clip
            else:
                clip = {"fixed": self._viewport, "absolute": outer.absolute_clip}.get(style["position"], outer.clip)
                inner = self._enter(node, outer, style, clip)
            contexts[node] = inner
            if style.get("visibility") != "visible":
                continue
            into.labels += [attributes[name] for name in _LABELS if name in attributes]
            is_seen = inner.opaque and any(self._box(each).within(clip).has_area for each in self._boxes[node])
            for kind, text in self._content(node, tag, attributes):
                fact = Fact(kind, " ".join(text.split()), inner.place, inner.block)
                # A styled checkbox hides its input, and draws the state beside it.
                (into.facts if is_seen or kind == "state" else into.concealed).append(fact)
            if is_seen and node in self._frames:
                yield from Document(self._snapshot, self._frames[node]).read(into)
            elif is_seen and tag == "iframe":
                yield RemoteFrame(self._nodes["backendNodeId"][node])

    def _enter(self, node: int, outer: _Context, style: dict[str, str], clip: Box) -> _Context:
        tag, attributes, box = self._tag(node), self._attributes(node), self._box(self._boxes[node][0])
        overflow = {style["overflow-x"], style["overflow-y"]}
        if style["clip"].startswith(("rect(0px, 0px, 0px", "rect(1px, 1px, 1px")):
            clip = Box(0, 0, 0, 0)
        elif overflow != {"visible"} and tag not in ("html", "body") and style["display"] != "inline":
            clip = box.within(clip)
            if clip.has_area and overflow & {"auto", "scroll"}:
                clip = Box()  # A person can scroll to all of it.
        is_block = not (outer.in_row or style["display"].startswith("inline"))
        if _EDITOR.search(attributes.get("class", "")):
            tag = EDITOR
        return _Context(
            place=f"{outer.place} {tag}{'#' + attributes['id'] if 'id' in attributes else ''}",
            block=self._nodes["backendNodeId"][node] if is_block else outer.block,
            in_row=outer.in_row or tag == "tr",
            opaque=outer.opaque and float(style["opacity"]) > 0,
            skipped=style["content-visibility"] == "hidden" or bool(_GUTTER.search(attributes.get("class", ""))),
            clip=clip,
            absolute_clip=outer.absolute_clip if style["position"] == "static" else clip,
        )

    def _content(self, node: int, tag: str, attributes: dict[str, str]) -> Iterator[tuple[Any, str]]:
        if tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            yield "state", "checked" if node in self._checked else "unchecked"
        elif attributes.get("role", "").endswith(("checkbox", "radio", "switch")) and "aria-checked" in attributes:
            yield "state", "checked" if attributes["aria-checked"] == "true" else "unchecked"
        elif tag in ("input", "textarea") and attributes.get("type") not in _NO_VALUE:
            yield "value", self._strings[self._values.get(node, -1)]
        elif tag == "select":
            yield from (("value", text) for text in self._chosen(node))
        elif tag != "::marker":
            text = "".join(self._strings[self._layout["text"][box]] for box in self._boxes[node])
            is_marker = (
                tag == "::before" and self._tag(self._nodes["parentIndex"][node]) == "li" and _MARKER.fullmatch(text)
            )
            if text.strip() and not is_marker and not _ICON_FONT.match(self._style(node)["font-family"]):
                yield "text", text

    def _chosen(self, select: int) -> Iterator[str]:
        parents = self._nodes["parentIndex"]
        for option in sorted(self._selected):
            if select in (parents[option], parents[parents[option]]):
                yield self._strings[self._nodes["nodeValue"][option + 1]] if option + 1 < len(parents) else ""

    def _sparse(self, column: str) -> dict[int, int]:
        return dict(zip(self._nodes[column]["index"], self._nodes[column]["value"], strict=True))

    def _tag(self, node: int) -> str:
        return self._strings[self._nodes["nodeName"][node]].lower()

    def _attributes(self, node: int) -> dict[str, str]:
        flat = [self._strings[each] for each in self._nodes["attributes"][node]]
        return dict(zip(flat[::2], flat[1::2], strict=True))

    def _style(self, node: int) -> dict[str, str]:
        values = self._layout["styles"][self._boxes[node][0]]
        return {name: self._strings[value] for name, value in zip(STYLES, values, strict=False)}

    def _box(self, box: int) -> Box:
        x, y, width, height = self._layout["bounds"][box]
        return Box(x, y, x + width, y + height)
