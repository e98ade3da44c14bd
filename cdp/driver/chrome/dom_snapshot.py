"""The DOMSnapshot tier: a frame as it is laid out, whatever it tells assistive technology."""

from collections import defaultdict

from ...errors import DocumentGone
from ...injected import constants as flag
from ...injected.constants import BUTTON_INPUTS, LABEL_ATTRIBUTES, MAX_DEPTH, STRUCK, TEXT
from ...injected.records import Details, Handle, Node, Record
from ...protocol.connection import CDPSession

_STYLES = ["display", "visibility", "cursor", "white-space-collapse", "text-decoration-line", "vertical-align"]
_LEAVES = {"input", "select", "textarea", "iframe", "frame", "img", "head", "script", "style"}


class _Rare(Record):
    index: list[int] = []  # noqa: RUF012 - msgspec copies an empty default
    value: list[int] = []  # noqa: RUF012


class _Nodes(Record):
    parent_index: list[int]
    node_type: list[int]
    node_name: list[int]
    backend_node_id: list[int]
    attributes: list[list[int]]
    input_value: _Rare
    text_value: _Rare
    input_checked: _Rare
    is_clickable: _Rare


class _Layout(Record):
    node_index: list[int]
    styles: list[list[int]]
    bounds: list[tuple[float, float, float, float]]
    text: list[int]


class _Captured(Record):
    frame_id: int
    nodes: _Nodes
    layout: _Layout
    scroll_offset_x: float = 0
    scroll_offset_y: float = 0


class _Snapshot(Record):
    documents: list[_Captured]
    strings: list[str]


async def capture(session: CDPSession, frame_id: str, root: Handle | None, viewport: tuple[float, float]) -> list[Node]:
    snapshot = await session.send_as(_Snapshot, "DOMSnapshot.captureSnapshot", {"computedStyles": _STYLES})
    own = [each for each in snapshot.documents if snapshot.strings[each.frame_id] == frame_id]
    if not own:
        raise DocumentGone
    built = _build(own[0], [*snapshot.strings, ""], viewport)  # Index -1 means no string.
    return built[0].children if root is None else [node for node in built if node.id == -root]


def _build(captured: _Captured, strings: list[str], viewport: tuple[float, float]) -> list[Node]:
    """A Node for each DOM node, linked to its parent if it or something inside it is drawn."""
    dom, layout = captured.nodes, captured.layout
    boxes = {index: at for at, index in reversed(list(enumerate(layout.node_index)))}
    values = {
        index: strings[value]
        for rare in (dom.input_value, dom.text_value)
        for index, value in zip(rare.index, rare.value, strict=True)
    }
    checked, clickable = set(dom.input_checked.index), set(dom.is_clickable.index)
    built: list[Node] = []
    cursors: list[str] = []
    depths: list[int] = []
    parents = list(dom.parent_index)
    drawn, struck = set(), set()
    texts: defaultdict[int, str] = defaultdict(str)  # A pseudo-element has a box for each part of its content.
    for index, string in zip(layout.node_index, layout.text, strict=True):
        texts[index] += strings[string]
    for index, parent in enumerate(parents):
        depths.append(depths[parent] + 1 if index else 0)
        if depths[index] > MAX_DEPTH:
            parents[index], depths[index] = parents[parent], depths[parent]
        node = Node(-dom.backend_node_id[index], "div", 0, "", "", [])
        built.append(node)
        cursors.append(cursors[parent] if index else "")
        if parent in struck:
            struck.add(index)
        if (at := boxes.get(index)) is None or len(layout.styles[at]) < len(_STYLES):
            continue
        display, visibility, cursors[index], spaces, lines, align = (strings[style] for style in layout.styles[at])
        if visibility != "visible" or built[parent].tag in _LEAVES:
            continue
        drawn.add(index)
        x, y, width, height = layout.bounds[at]
        x, y = x - captured.scroll_offset_x, y - captured.scroll_offset_y
        node.flags = flag.IN_VIEW * (-width < x < viewport[0] and -height < y < viewport[1])
        if "line-through" in lines:
            struck.add(index)
        node.tag = strings[dom.node_name[index]].lower()
        if node.tag in (TEXT, "::before", "::after"):
            text = texts[index]
            if index in struck and text.strip():
                text = text.replace(text.strip(), f"{STRUCK}{text.strip()}{STRUCK}")
            if node.tag != TEXT:  # Generated text has the number of its element.
                node.id, text = built[parent].id, text if display == "inline" else f" {text} "
            node.tag, node.text = TEXT, text
            node.flags |= flag.PREFORMATTED * (spaces in ("preserve", "break-spaces"))
            continue
        is_block = not display.startswith("inline") or node.tag == "br"
        node.flags |= flag.BLOCK if is_block else flag.SPACED * (display != "inline" or align == "super")
        node.flags |= flag.POINTER * (cursors[index] == "pointer" != cursors[parent])
        node.flags |= flag.LISTENER * (index in clickable)
        pairs = [strings[each] for each in dom.attributes[index]]
        attributes = dict(zip(pairs[::2], pairs[1::2], strict=True))
        _describe(node, attributes, values.get(index), index in checked, (round(width), round(height)))
    for index in range(len(built) - 1, 0, -1):
        if index in drawn:
            drawn.add(parents[index])
    for index in sorted(drawn - {0}, key=lambda index: (strings[dom.node_name[index]] == "::after", index)):
        built[parents[index]].children.append(built[index])
    return built


def _describe(node: Node, attributes: dict[str, str], value: str | None, checked: bool, size: tuple[int, int]) -> None:
    input_type = attributes.get("type", "text").lower() if node.tag == "input" else ""
    labels = [attributes.get(name) for name in ("aria-label", *LABEL_ATTRIBUTES)]
    if input_type in BUTTON_INPUTS:
        labels.append(value)  # Other values come with an element's description, which knows what is secret.
    node.text = next(filter(None, labels), "")
    node.css_class = attributes.get("class", "").partition(" ")[0]
    node.flags |= flag.EDITABLE * (attributes.get("contenteditable", "false") != "false")
    node.details = Details(
        role=attributes.get("role"),
        type="for" if node.tag == "label" else input_type,
        states=("checked",) * checked + ("disabled",) * ("disabled" in attributes),
        hint=f"{attributes.get('id', '')} {attributes.get('class', '')}",
        url=attributes.get("href", attributes.get("src")),
        size=size,
    )
