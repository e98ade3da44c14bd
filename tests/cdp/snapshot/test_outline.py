"""Which lines an outline has for its budget. No browser is needed."""

import asyncio
import re
from collections import Counter

import pytest
from harness.nodes import HINTS, OfflineView, bring_into_view, el, gap, items_of, pages, quick, table
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.injected.constants import MODAL
from tabwire.cdp.snapshot.items import Kind, flatten
from tabwire.cdp.snapshot.outline import Planner
from tabwire.cdp.snapshot.tokens import estimate

budgets = st.sampled_from([150, 200, 400, 1000, 4000])


def outline(*nodes, budget=4000, in_order=False):
    fitting = OfflineView(*nodes).fit(items_of(*nodes), budget, in_order=in_order)
    return "\n".join(asyncio.run(fitting, loop_factory=asyncio.new_event_loop))  # The other tests' loop stays current.


def without_refs(text):
    return re.sub(r" \[ref=e\d+\]", "", text).splitlines()


def plan(items, budget, in_order):
    return Planner(items, budget, "e500", HINTS, in_order=in_order).plan(budget)


def hidden_by(entry, entries):
    """The items that the entry's ref expands to. A list with no line below it stands for all of its own."""
    is_closed = entry.item and entry.item.kind is Kind.LIST
    if is_closed and not any(each.item in entry.item.children for each in entries):
        return entry.item.children
    return entry.omitted


def sections(count):
    return [
        el("section", el("h2", f"Part {n}"), el("p", f"Words of part {n}. " * 40, el("a", f"Link {n}")))
        for n in range(count)
    ]


@quick
@given(pages(), budgets, st.booleans())
def test_an_outline_fits_its_budget_and_counts_nothing_without_a_ref(body, budget, in_order):
    text = outline(body, budget=budget, in_order=in_order)
    assert 0 < estimate(text) <= budget
    assert all("[ref=e" in line for line in text.splitlines() if re.search(r"… (\d|\(cut)", line))


@quick
@given(pages(), budgets, st.booleans())
def test_each_item_is_shown_or_counted_once_and_in_order(body, budget, in_order):
    items = items_of(body)
    entries = plan(items, budget, in_order)
    accounted = [each for entry in entries for each in (entry.item, *flatten(hidden_by(entry, entries))) if each]
    assert Counter(accounted) == Counter(flatten(items))
    if in_order or not any(item.node.flags & MODAL for item in accounted):
        assert accounted == list(flatten(items))


@quick
@given(pages(), budgets)
def test_expanding_what_is_left_out_always_shows_more(body, budget):
    entries = plan(items_of(body), budget, in_order=False)
    for omitted in filter(None, (hidden_by(entry, entries) for entry in entries)):
        assert plan(omitted, budget, in_order=True)[0].item is omitted[0]


@quick
@given(pages(most=3))
def test_a_page_that_fits_is_shown_whole(body):
    text = outline(body, budget=1_000_000)
    assert len(text.splitlines()) == len(list(flatten(items_of(body))))
    assert "more" not in text


@pytest.mark.parametrize("text", ["word ", "漢字かな", "አማርኛ ", "🙂👩‍👩‍👧", "q8Zx3Kp0", "كلمة "])
@pytest.mark.parametrize("budget", [200, 1000, 4000])
def test_the_budget_holds_in_any_script(text, budget):
    nodes = [el("p", text * 20_000), *(el("p", text * 30, el("button", text * 60)) for _ in range(200))]
    bring_into_view(*nodes[:3])
    assert budget // 4 < estimate(outline(*nodes, budget=budget)) <= budget


def test_a_modal_comes_first_then_the_viewport():
    parts, dialog = sections(200), el("dialog", el("p", "Cookies?"), el("button", "Accept"), flags=MODAL)
    bring_into_view(parts[150])
    text = outline(*parts, dialog, budget=1200)
    assert without_refs(text)[:3] == ["- dialog", "  - text: Cookies?", '  - button "Accept"']
    assert text.count("Accept") == 1
    assert '"Link 150"' in text
    assert '"Link 100"' not in text


def test_a_part_that_was_asked_for_starts_at_its_top():
    parts = sections(50)
    bring_into_view(parts[40])
    text = outline(*parts, budget=1200, in_order=True)
    assert '"Link 0"' in text
    assert '"Link 40"' not in text


def test_a_heading_counts_what_is_left_out_below_it():
    parts = sections(10)
    bring_into_view(parts[0])
    assert '- heading "Part 9" [h2] … 1 control, 160 words' in without_refs(outline(*parts, budget=1000))


def test_controls_in_view_come_before_text_in_view():
    nodes = [el("p", f"Words of part {n}. " * 10, el("button", f"Go {n}")) for n in range(12)]
    bring_into_view(*nodes)
    text = outline(*nodes, budget=500)
    assert text.count("- button") == 12
    assert text.count("- text") < 12


def test_rows_that_were_not_read_are_counted():
    orders = table([[str(n), f"Customer {n}"] for n in range(120)], head=["No", "Name"])
    orders.children.append(gap(9880))
    lines = without_refs(outline(orders))
    assert (lines[0], lines[1], lines[-1]) == (
        "- table, 10,000 rows: No | Name",
        "  - 0 | Customer 0",
        "  - … 9,880 more rows",
    )


def test_what_a_line_cannot_show_has_its_hint():
    long, canvas = without_refs(outline(el("p", "word " * 1000), el("canvas", size=(300, 150)), budget=600))
    assert long.endswith("… (cut: read it)")
    assert estimate(long) < 220
    assert canvas == "- canvas 300x150: look at it"


def test_a_field_that_is_cut_keeps_the_start_of_its_value():
    field = outline(el("textarea", value="word " * 300), budget=150)
    assert re.fullmatch(r'- textbox \[ref=e\d+\]: "word word .*… \(cut: read it\)', field)


def test_menus_and_form_fields_are_never_folded():
    links = el("ul", *(el("li", el("a", f"Section {n}")) for n in range(12)))
    fields = [el("div", f"Question {n}", el("input", type="text", value=""), el("button", "Help")) for n in range(12)]
    text = outline(links, el("form", *fields))
    assert text.count('- link "Section') == text.count("- textbox") == 12
