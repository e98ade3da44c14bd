"""Walked pages made by hand, for tests of the page model that need no browser."""

import itertools
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from tabwire.cdp.injected.constants import BLOCK, GAP, IN_VIEW, MODAL, SPACED, TEXT
from tabwire.cdp.injected.records import Details, Facts, Node
from tabwire.cdp.snapshot.build import build
from tabwire.cdp.snapshot.describe import Description
from tabwire.cdp.snapshot.lines import Hints
from tabwire.cdp.snapshot.nodes import Tree, descend
from tabwire.cdp.snapshot.refs import Refs
from tabwire.cdp.snapshot.view import View

DOCUMENT = "document"  # The model only compares it.
HINTS = Hints(canvas="look at it", cut="read it")
_INLINE = {"a": 0, "b": 0, "button": SPACED, "input": SPACED}
quick = settings(max_examples=25)
_ids = itertools.count(1)


def el(tag, *children, flags=0, label="", css_class="", **details):
    """An element. A string among its children is a text node."""
    nodes = [Node(next(_ids), TEXT, flags & IN_VIEW, each) if isinstance(each, str) else each for each in children]
    if tag == "a":
        details["url"] = "#"
    return Node(next(_ids), tag, flags | _INLINE.get(tag, BLOCK), label, css_class, nodes, Details(**details))


def gap(total):
    return Node(next(_ids), GAP, BLOCK, "", "", [], Details(total=total, last=next(_ids)))


def table(rows, head=()):
    header = [el("tr", *(el("th", each) for each in head))] if head else []
    return el("table", *header, *(el("tr", *(el("td", each) for each in row)) for row in rows))


def bring_into_view(*nodes):
    for node in descend(nodes):
        node.flags |= IN_VIEW


def items_of(*nodes):
    return build(Tree(DOCUMENT, list(nodes)))


class OfflineView(View):
    """Describes each element by what the walk saw of it."""

    def __init__(self, *nodes):
        super().__init__(SimpleNamespace(id="t1"), Refs(), HINTS)
        self._nodes = {node.id: node for node in descend(nodes)}

    async def describe(self, elements, kinds, drawn):
        return [self._description(self._nodes[each.id], kind) for each, kind in zip(elements, kinds, strict=True)]

    def _description(self, node, kind):
        text, details = " ".join(each.text for each in descend([node]) if each.tag == TEXT), node.details
        known = node.tag, details.type, details.role or "", node.text, text[:300], "", details.states
        facts = Facts(*known, False, 0, (), True, "", 0, False, details.value)
        return Description(facts, None, container=kind.name != "ELEMENT")


@st.composite
def pages(draw, most=12):
    """A body of random blocks. Each control and each text has a word of its own, K<number>."""
    numbers = itertools.count()

    def name():
        return f"K{next(numbers)}"

    def words():
        return name() + " alpha beta" * draw(st.sampled_from([0, 3, 20, 300]))

    def run(make):
        return [make() for _ in range(draw(st.sampled_from([1, 2, 3, 5, 40])))]

    def blocks(depth, size):
        return [draw(st.sampled_from(leaves + nests if depth < 2 else leaves))(depth + 1) for _ in range(size)]

    leaves = [
        lambda _: el("p", words()),
        lambda _: el("p", f"{words()} ", el("a", name()), f" {words()}"),
        lambda _: el("div", el("button", name())),
        lambda _: el("div", el("input", label=name(), type="text", value="")),
        lambda _: el("h2", name()),
        lambda _: el("h3", f"{name()} ", el("a", name())),
        lambda _: el("ul", *run(lambda: el("li", el("a", name())))),
        lambda _: el("div", *run(lambda: el("div", el("a", name()), el("p", name()), el("button", "Add")))),
        lambda _: table(run(lambda: [name(), el("button", name())])),
        lambda _: table(run(lambda: [name(), name()]), head=[name(), name()]),
    ]
    nests = [
        lambda depth, tag=tag: el(tag, *blocks(depth, draw(st.integers(1, 4))), flags=MODAL * (tag == "dialog"))
        for tag in ("nav", "main", "section", "form", "dialog")
    ]
    body = el("body", *blocks(0, draw(st.integers(1, most))))
    top = draw(st.integers(0, len(body.children) - 1))
    bring_into_view(*body.children[top : top + 2])
    return body
