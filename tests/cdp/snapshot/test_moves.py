"""Moves and new orders, however a framework brings them about. Only the last tests need a browser."""

import re
from copy import deepcopy

import pytest
from harness.nodes import DOCUMENT, HINTS, el, gap, table
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from tabwire.cdp.injected.records import Patch
from tabwire.cdp.snapshot.baseline import Baseline
from tabwire.cdp.snapshot.diff import PageChanges, compare
from tabwire.cdp.snapshot.items import flatten
from tabwire.cdp.snapshot.lines import line
from tabwire.cdp.snapshot.nodes import descend
from tabwire.cdp.snapshot.places import Moved, Reordered
from tabwire.tools.render.groups import render

LANES = {
    "heading": lambda name, cards: el("section", el("header", el("h2", name)), el("ul", *cards)),
    "text": lambda name, cards: el("div", el("div", name, css_class="title"), *cards),
    "label": lambda name, cards: el("div", *cards, label=name),
    "nothing": lambda name, cards: el("div", *cards),
}


def card(name):
    return el("li", el("b", name), el("button", "Edit"), css_class="card")


def board(kind, *lanes):
    made = (LANES[kind](name, map(card, cards)) for name, cards in zip(("To do", "Done"), lanes, strict=True))
    return el("body", el("h1", "Board"), el("div", *made))


def keep_places(old, new):
    """As a framework does that has no keys: elements stay, and get other texts."""
    new.id = old.id
    for a, b in zip(old.children, new.children, strict=False):
        if (a.tag, a.css_class) == (b.tag, b.css_class):
            keep_places(a, b)


def keep_records(old, new):
    """As one does that moves its elements."""

    def records(top):
        found = (each for each in descend([top]) if each.tag in ("li", "tr"))
        return {" ".join(node.text for node in descend([each])): each for each in found}

    keep_places(old, new)
    former = records(old)
    for text, node in records(new).items():
        keep_places(former[text], node)


WAYS = {"rebuilt": lambda old, new: None, "rewritten": keep_places, "moved": keep_records}


def changes(old, new, way="rebuilt"):
    WAYS[way](old, new)
    return compare(DOCUMENT, Baseline([deepcopy(old)]), [Patch(old.id, 0, [replace(new, id=old.id)])], [], set())


def lines(items):
    return [line(item, "", HINTS) for item in flatten(items)]


def text(diff):
    listings = [Reordered(name, lines(items)) for name, items in diff.reordered]
    facts = {"moved": diff.moved, "moved_count": diff.moved_count, "sorted_by": diff.sorted_by}
    return render(PageChanges("", [], reordered=listings, **facts))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", LANES)
@pytest.mark.parametrize(
    ("before", "after", "neighbour"),
    [
        ((["Ant", "Bee"], ["Cat"]), (["Bee"], ["Cat", "Ant"]), ', after "Cat Edit"'),
        ((["Bee", "Ant"], ["Cat"]), (["Bee"], ["Ant", "Cat"]), ', before "Cat Edit"'),  # The texts keep their order.
        ((["Ant"], []), ([], ["Ant"]), ""),
        (
            (["Bee", "Ant", "Cat", "Dog", "Eel"], ["Fox"]),
            (["Bee", "Cat", "Dog", "Eel"], ["Fox", "Ant"]),
            ', after "Fox Edit"',
        ),
    ],
)
def test_a_card_goes_to_another_lane(kind, way, before, after, neighbour):
    diff = changes(board(kind, *before), board(kind, *after), way)
    lane = "container 2 of 2" if kind == "nothing" else '"Done"'
    assert text(diff) == f'Moved: "Ant Edit" is now in {lane}{neighbour}.'
    assert diff.removed == []
    assert bool(diff.shown) == (way != "moved")  # Its new refs.


@pytest.mark.parametrize("way", WAYS)
def test_a_card_moves_within_its_lane(way):
    diff = changes(board("heading", "ABC", "D"), board("heading", "BCA", "D"), way)
    assert diff.moved == [Moved("A Edit", "To do", None, "C Edit", None)]


def test_a_rebuilt_card_that_changes_on_its_way_and_replaces_a_placeholder():
    old, new = board("heading", "AB", "C"), board("heading", "B", "CA")
    [*descend([new])][-1].text = "Reopen"
    assert text(changes(old, new)) == 'Moved: "A Reopen" is now in "Done", after "C Edit".'
    old = board("label", "AB", "")
    old.children[1].children[1].children = [el("li", "No cards", css_class="card")]
    diff = changes(old, board("label", "B", "A"))
    assert (text(diff), [each.text for each in diff.removed]) == ('Moved: "A Edit" is now in "Done".', ["No cards"])


@pytest.mark.parametrize("way", ["rebuilt", "rewritten"])
@given(st.lists(st.tuples(st.sampled_from(["twin", ""]), st.sampled_from(["stays", "goes", "comes"])), max_size=8))
def test_adding_and_removing_moves_nothing(way, fates):
    names = [(name or f"Card {at}", fate) for at, (name, fate) in enumerate(fates) if not name or fate == "stays"]
    old, new = ([name for name, fate in names if fate != absent] for absent in ("comes", "goes"))
    diff = changes(board("label", old, ["Other"]), board("label", new, ["Other"]), way)
    assert (diff.moved, diff.reordered) == ([], [])


def test_counters_that_trade_their_numbers_have_not_moved():
    diff = changes(el("body", el("p", "2"), el("p", "3")), el("body", el("p", "3"), el("p", "2")))
    assert (diff.moved, diff.reordered) == ([], [])


def test_a_sorted_list_of_numbers():
    diff = changes(*(el("body", el("ul", *(el("li", each) for each in order))) for order in ("2413", "1234")))
    assert text(diff) == "New order:\ntext: 1\ntext: 2\ntext: 3\ntext: 4"


def test_patches_of_a_large_page_in_either_order():
    for source, goal in ((0, 1), (1, 0)):
        old = board("label", "AB", "CD")
        lanes = old.children[1].children
        baseline, moving = Baseline([deepcopy(old)]), lanes[source].children.pop(0)
        patches = {
            source: Patch(lanes[source].id, old.children[1].id, [lanes[source]]),
            goal: Patch(moving.id, lanes[goal].id, [moving], follows=[lanes[goal].children[0].id, 0]),
        }
        diff = compare(DOCUMENT, baseline, [patches[0], patches[1]], [], set())
        assert [(each.container, each.after) for each in diff.moved] == [(lanes[goal].text, f"{'AC'[goal]} Edit")]
        assert baseline.get(lanes[goal].id).children[1] is baseline.get(moving.id) is moving


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("order", ["CAB", "EDCBA"])
def test_a_sorted_table(way, order):
    old, new = (table([[name, f"{ord(name)}"] for name in names], ["Name", "Code"]) for names in (sorted(order), order))
    header = new.children[0].children[0]
    header.details = replace(header.details, states=("sorted descending",))
    diff = changes(el("body", old), el("body", new), way)
    assert text(diff).replace("row: ", "").split("\n") == [
        'Sorted by "Name", descending.',
        "New order:",
        f"table, {len(order)} rows: Name [sorted descending] | Code",
        *(f"{name} | {ord(name)}" for name in order),
    ]
    assert (diff.shown, diff.removed) == ([], [])


def test_a_sort_that_brings_rows_that_were_never_read():
    old, new = (table([[f"Row {at}", "x"] for at in rows]) for rows in (range(120), range(999, 879, -1)))
    new.id = old.id
    for each in (old, new):
        each.children.append(gap(880))
    diff = changes(el("body", old), el("body", new))
    assert text(diff).startswith("New order:\ntable, 1,000 rows\nRow 999 | x\nRow 998 | x")
    assert diff.removed == []


@pytest.mark.parametrize("size", [2, 150])
async def test_lanes_in_a_browser(agent, show, size):
    cards = "".join(f"<li><b>Task {at}</b> <i>soon</i> <button>Move</button>" for at in range(size))
    await show(f"""<main onclick="done.firstChild.after(event.target.closest('li'))">
        <ul aria-label=Open>{cards}</ul><ul aria-label=Done id=done>{cards.replace("Task", "Old")}</ul></main>""")
    for at in (1, 0):
        reply = await agent.click(target=f"Task {at} >> Move")
        assert reply.split("\n")[1:] == [f'Moved: "Task {at} soon Move" is now in "Done", after "Old 0 soon Move".']
    assert await agent.js("done.children[1].firstChild.textContent") == "Task 0"


@pytest.mark.parametrize(
    ("size", "script"),
    [
        (3, "rows.append(...[...rows.children].reverse())"),
        (1000, "rows.append(...[...rows.children].reverse())"),
        (1000, "rows.innerHTML = [...rows.children].reverse().map((row) => row.outerHTML).join('')"),
        (110, "[...rows.children].forEach((row, at) => (row.cells[0].firstChild.data = `Row ${109 - at}`))"),
    ],
)
async def test_a_table_in_a_browser(agent, show, size, script):
    rows = "".join(f"<tr><td>Row {at}<td>a<td>b" for at in range(size))
    await show(f"""<table><thead><tr><th onclick="this.ariaSort = 'descending'; {script}">Name<th>A<th>B
        <tbody id=rows>{rows}</table>""")
    reply = await agent.click(target="Name")
    assert 'Sorted by "Name", descending.\nNew order:' in reply
    assert re.findall(r"Row (\d+)", reply)[:3] == [str(size - at) for at in (1, 2, 3)]
    assert "Removed" not in reply
    assert len(reply) < 6000
    assert "Name [sorted descending] | A | B" in await agent.snapshot()
