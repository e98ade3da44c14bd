"""An outline spends its budget on content, and its short forms lose no difference. No browser is needed."""

import asyncio
import re

from harness.nodes import OfflineView, bring_into_view, el, gap, items_of, table
from tabwire.cdp.injected.constants import POINTER
from tabwire.cdp.snapshot.baseline import Baseline
from tabwire.cdp.snapshot.items import flatten
from tabwire.cdp.snapshot.unchanged import LastPage


def outline(*nodes, budget=4000, in_order=False, after=None, url="/next"):
    """`after` are the nodes of the page before."""
    items, old = items_of(*nodes), items_of(*after or ())
    last = LastPage("/first", old, Baseline([]), {item.node.id for item in flatten(old)})
    fitting = OfflineView(*nodes).plan(items, budget, last.unchanged(url, items), in_order=in_order)
    lines, _ = asyncio.run(fitting, loop_factory=asyncio.new_event_loop)
    return [re.sub(r" \[ref=e\d+\]", "", line) for line in lines]


def links(*names, current=None):
    return [el("a", name, states=("current",) * (name == current)) for name in names]


def box(checked):
    return el("input", type="checkbox", states=("checked",) * checked)


def test_each_tick_stays_in_its_column():
    ticks = [(1, 0), (0, 1), (1, 0), (0, 1), (1, 1)]
    rights = table([[f"User {n}", *map(box, row)] for n, row in enumerate(ticks)], head=["Name", "Read", "Write"])
    assert outline(rights)[1:3] == ["  - User 0 | [☑] | [☐]", "  - User 1 | [☐] | [☑]"]


def test_the_boxes_of_a_short_table_are_marked_with_their_column():
    rights = table([["Ann", box(0), box(1)], ["Bo", box(1), box(0)]], head=["Name", "Read", "Write"])
    assert outline(rights)[2:4] == ["    - checkbox [under Read]", "    - checkbox [under Write] [checked]"]


def test_equal_numbers_in_a_card_are_no_echo():
    cards = [el("li", el("a", f"Team {n}"), *(el("p", str(each)) for each in (n, n, n + 10))) for n in range(5)]
    assert outline(el("ul", *cards))[1] == "  - Team 0 | 0 | 0 | 10"


def days():
    return [el("rect", flags=POINTER, label=f"{n % 5} commits on day {n}") for n in range(365)]


def test_a_heat_map_a_gutter_and_empty_dialogs_take_one_line_each():
    gutter = [el("div", str(n)) for n in range(1, 41)]
    assert outline(*days(), *gutter, el("p", "print(1)"), *(el("dialog") for _ in range(18))) == [
        '- … 365 alike: clickable "0 commits on day 0" to clickable "4 commits on day 364"',
        '- … 40 alike: text "1" to text "40"',
        "- text: print(1)",
        "- … 18 alike: dialog",
    ]


def test_a_run_shows_when_asked_for_and_ends_at_a_difference():
    assert "day 20" in outline(*days(), in_order=True)[20]
    seats = [el("button", label=f"Seat {n}", states=("disabled",) * (n == 30)) for n in range(60)]
    assert outline(*seats)[1] == '- button "Seat 30" [disabled]'


def test_a_toolbar_and_other_numbers_are_no_runs():
    tools = [el("button", label=f"Tool {chr(97 + n)}x") for n in range(26)]
    assert len(outline(*tools, *(el("div", str(n * n)) for n in range(12)))) == 38


def test_wordy_cards_are_cut_to_title_and_price():
    def card(n):
        words = [el("p", f"{topic} {n} is described at great length. " * 9) for topic in ("Size", "Light", "Care")]
        price = el("p", f"{n},99 €", css_class="price")
        extra = [el("p", "Save 5 €", css_class="deal")] if n % 2 else []
        buy = [el("button", "Add")] if n != 25 else []
        return el("li", el("p", f"New {n}"), el("h3", el("a", f"Lamp {n}")), *words, *extra, price, *buy)

    lines = outline(el("ul", *map(card, range(26))))
    assert lines[1:] == [f"  - Lamp {n} | {n},99 € | …" + " (no Add)" * (n == 25) for n in range(26)]


def test_content_comes_before_navigation():
    menu = el("nav", *links(*(f"Section {n}" for n in range(200))))
    main = el("main", *(el("p", f"Paragraph {n} says something of use.") for n in range(30)))
    bring_into_view(menu, main)
    text = "\n".join(outline(menu, main, budget=1000))
    assert text.count("Paragraph") == 30
    assert 2 < text.count("Section") <= 20


NAMES = "Home", "Shop", "Blog", "Jobs", "Help", "About", "Terms"


def test_what_is_as_before_takes_one_line():
    def page(title):
        return el("header", *links(*NAMES)), el("main", el("h1", title)), el("div", *links(*NAMES))

    assert outline(*page("Two"), after=page("One")) == [
        "- banner … as before",
        "- main",
        '  - heading "Two" [h1]',
        '- … as before: link "Home" to link "Terms"',
    ]
    assert len(outline(*page("Two"), after=page("One"), url="/first")) == 17


def test_no_difference_is_as_before():
    def menu(*names, **options):
        return el("nav", *links(*names, **options))

    assert outline(menu(*NAMES, current="Shop"), after=[menu(*NAMES, current="Home")]) == [
        "- navigation",
        '  - link "Home"',
        '  - link "Shop" [current]',
        '  - … as before: link "Blog" to link "Terms"',
    ]
    assert outline(menu(*NAMES[1:]), after=[menu(*NAMES)]) == ['- navigation … as before: link "Shop" to link "Terms"']
    assert "- navigation … as before" not in outline(
        el("nav", *links(*NAMES), gap(9)), after=[el("nav", *links(*NAMES), gap(9))]
    )


def test_content_that_is_as_before_still_shows():
    def form():
        return el("main", el("p", "Wrong password"), *(el("input", type="text", label=name) for name in NAMES))

    assert len(outline(form(), after=[form()])) == 9


def long_page(*bar):
    prose = (el("p", f"Paragraph {word} of a long page.") for word in "abcdefghij" * 4)
    return el("nav", *bar), el("main", el("div", el("button", "Save")), *prose)


def test_a_bar_is_one_line_that_keeps_names_and_states():
    page = long_page(*links("Code", "Issues", "Wiki", current="Issues"))
    assert outline(*page)[0] == '- navigation: links "Code", "Issues" [current], "Wiki"'
    assert outline(*page, in_order=True)[1] == '  - link "Code"'
    assert outline(page[0])[1] == '  - link "Code"'


def test_a_row_of_short_names_is_a_bar_without_the_markup():
    def first_line(*names):
        return outline(el("div", *links(*names)), long_page()[1])[0]

    assert first_line("Code", "Wiki", "News", "Files", "Help") == '- links "Code", "Wiki", "News", "Files", "Help"'
    assert first_line("Code", "Wiki", "News", "Files") == '- link "Code"'
    assert first_line(*(f"Order {number}" for number in range(5))) == '- link "Order 0"'


def test_a_name_that_is_no_sure_target_keeps_its_ref():
    lines = outline(*long_page(*links("Code", "Wiki", "save", "a=b", "12")))
    assert lines[1:5] == ['  - links "Code", "Wiki"', '  - link "save"', '  - link "a=b"', '  - link "12"']
