"""What a patch changes in a baseline, and which lines show that. No browser is needed."""

from copy import deepcopy

from harness.nodes import DOCUMENT, HINTS, el, gap, items_of, pages, quick, table
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from tabwire.cdp.injected.constants import TEXT, TICKER
from tabwire.cdp.injected.records import Patch
from tabwire.cdp.page.document import Element
from tabwire.cdp.snapshot.baseline import Baseline
from tabwire.cdp.snapshot.diff import compare, keep_only
from tabwire.cdp.snapshot.items import flatten
from tabwire.cdp.snapshot.lines import line
from tabwire.cdp.snapshot.nodes import descend


def lines(items):
    return [line(item, "", HINTS) for item in flatten(items)]


def read(node, parent=0, rebuilt=False):
    return Patch(node.id, parent, [deepcopy(node)], rebuilt)


def diff(baseline, *patches, removed=(), reported=()):
    """The lines that are shown, and the texts of what was removed."""
    found = compare(DOCUMENT, baseline, list(patches), list(removed), {Element(DOCUMENT, each.id) for each in reported})
    return lines(found.shown) + [f"ticking {each}" for each in lines(found.ticking)], [
        item.text for item in found.removed
    ]


def shown(body):
    return Baseline([deepcopy(body)])


def texts(node):
    return [each for each in descend([node]) if each.tag == TEXT and each.text.strip().startswith("K")]


def words(*texts):
    return {word.strip('"[]:') for text in texts for word in text.split()}


@quick
@given(pages())
def test_no_patch_gives_no_diff(body):
    assert diff(shown(body)) == ([], [])


@quick
@given(pages(), st.data())
def test_a_part_that_is_rebuilt_alike_is_no_change(body, data):
    baseline, block = shown(body), data.draw(st.sampled_from(body.children))
    for node in descend(block.children):
        node.id += 10**9
    assert diff(baseline, read(data.draw(st.sampled_from([block, body])), rebuilt=True)) == ([], [])


@quick
@given(pages(), st.data())
def test_every_changed_text_is_shown_once(body, data):
    baseline, new = shown(body), set()
    for node in data.draw(st.lists(st.sampled_from(texts(body) or [el("p")]), unique_by=id, max_size=5)):
        if node.tag == TEXT:
            node.text = node.text.replace("K", "Changed")
            new.add(node.text.split()[0])
    patches = data.draw(st.sampled_from([[read(body)], [*map(read, body.children)]]))
    changed, removed = diff(baseline, *patches)
    assert new <= words(*changed)
    assert bool(changed) == bool(new)
    assert removed == []
    assert diff(baseline, *map(deepcopy, patches)) == ([], [])


@quick
@given(pages(), st.data())
def test_what_leaves_is_told_as_removed_and_what_comes_back_is_shown(body, data):
    baseline, whole = shown(body), read(body)
    gone = body.children.pop(data.draw(st.integers(0, len(body.children) - 1)))
    own = {node.text.split()[0] for node in texts(gone)}
    changed, removed = diff(baseline, read(body))
    assert changed == []
    assert own <= words(*removed)
    changed, removed = diff(baseline, whole)
    assert own <= words(*changed)
    assert removed == []


@quick
@given(pages(), st.data())
def test_patches_keep_a_baseline_equal_to_the_page(body, data):
    baseline = shown(body)
    for step in data.draw(st.lists(st.sampled_from(["append", "remove", "refill"]), max_size=6)):
        parent = data.draw(st.sampled_from([node for node in descend([body]) if node.tag != TEXT]))
        if step == "append":
            parent.children.append(el("p", el("a", "New")))
            baseline.apply(read(parent.children[-1], parent.id))
        elif parent.children:
            old = parent.children.pop(0)
            baseline.apply(Patch(old.id, 0, []) if step == "remove" else read(parent))
            assert not any(node.id in baseline for node in descend([old]))
        assert all(baseline.get(node.id) == node for node in descend([body]))


def test_a_text_that_is_replaced_in_its_place_is_not_also_removed():
    body = el("body", el("h1", "Cart"), el("p", "2 items"), el("button", "Pay"))
    baseline, body.children[1] = shown(body), el("p", "3 items")
    assert diff(baseline, read(body)) == (["text: 3 items"], [])


def test_a_row_that_moves_up_has_replaced_nothing():
    rows = table([[str(n), f"Name {n}"] for n in range(6)])
    baseline = shown(rows)
    del rows.children[2]
    assert diff(baseline, read(rows)) == ([], ["2", "Name 2"])


def test_a_changed_cell_comes_with_its_row_alone():
    rows = table([[f"Name {n}", "open"] for n in range(6)], head=["Who", "State"])
    baseline = shown(rows)
    rows.children[3].children[1].children[0].text = "paid"
    assert diff(baseline, read(rows)) == (["Name 2 | paid"], [])


def test_a_field_whose_value_was_told_is_not_repeated():
    first, second = (el("input", label=name, type="text", value="") for name in ("First", "Copy"))
    body = el("body", first, second)
    baseline = shown(body)
    first.details = second.details = replace(first.details, value="Ada")
    assert diff(baseline, read(body), reported=[first]) == (['textbox "Copy": "Ada"'], [])


def test_a_ticker_is_kept_apart():
    body = el("body", el("p", "Up 1"))
    baseline, text = shown(body), body.children[0].children[0]
    text.flags, text.text = TICKER, "Up 2"
    assert diff(baseline, read(body)) == (["ticking text: Up 2"], [])
    text.text = "Down 2"
    assert diff(baseline, read(body)) == (["ticking text: Down 2"], [])


def test_what_falls_into_a_gap_or_out_of_one_has_not_changed():
    rows = [el("p", f"Row {n}") for n in range(6)]
    feed = el("div", *rows[:3], gap(3))
    baseline, feed.children = shown(feed), [gap(2), *rows[2:]]
    assert diff(baseline, read(feed)) == ([], [])


def test_a_node_that_has_left_is_removed_by_its_number():
    note = el("p", "Note")
    baseline = shown(el("body", el("p", "Stays"), note))
    assert diff(baseline, removed=[note.id]) == ([], ["Note"])
    assert diff(baseline, removed=[note.id]) == ([], [])


def test_only_an_alert_or_a_list_of_changed_items_stays_around_a_change():
    def kept(node, *changed):
        items = items_of(node)
        leaves = [leaf for item in flatten(items) for leaf in item.parts or [item]]
        return lines(keep_only(items, {leaf for leaf in leaves if leaf.text in changed}))

    assert kept(el("nav", el("a", "Home"), el("a", "Away")), "Away") == ['link "Away"']
    assert kept(el("div", el("p", "Saved"), role="alert"), "Saved") == ["alert", "text: Saved"]
    rows = table([[letter, "x"] for letter in "ABCDE"])
    assert kept(rows, *"ABC") == ["A | x", "B | x", "C | x"]
    assert kept(rows, *"ABCD") == ["table, 5 rows", "A | x", "B | x", "C | x", "D | x"]


def test_a_control_that_was_built_anew_amid_a_change_is_shown_for_its_ref():
    body = el("body", box := el("div", el("p", "Ready"), el("button", "Merge")))
    form = replace(box, children=[el("input", type="text", label="Title"), el("button", "Merge")])
    assert diff(shown(body), read(form, body.id))[0] == ['textbox "Title"', 'button "Merge"']
    alike = replace(box, children=[el("p", "Ready"), el("button", "Merge")])
    assert diff(shown(body), read(alike, body.id)) == ([], [])


def test_a_nameless_field_that_gave_way_to_an_empty_one_is_removed():
    body = el("body", el("textarea", value="6 * 7"))
    lines, removed = diff(shown(body), read(replace(body, children=[el("textarea", value="")])))
    assert (len(lines), len(removed)) == (1, 1)
