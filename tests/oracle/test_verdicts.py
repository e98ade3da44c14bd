"""Each verdict fires on a wrong reply, and none on the right one."""

import pytest
from harness.oracle.reading import Fact, Reading
from harness.oracle.replies import Reply
from harness.oracle.verdicts import Step, changes, judge, shape

CLICKED = 'Clicked button "Go" [ref=e1].\n'
NOTHING = "Nothing changed."


def page(*lines, concealed=(), document=1):
    facts = [
        Fact(*line, block=at) if isinstance(line, tuple) else Fact("text", line, block=at)
        for at, line in enumerate(lines)
    ]
    return Reading(document=document, facts=facts, concealed=[Fact("text", text) for text in concealed])


def verdicts(reply, before, at_reply, quiet=None, *, then=NOTHING, expanded="", **seen):
    quiet = quiet or at_reply
    earlier = seen.pop("earlier", "\n".join(f"- text: {fact.text}" for fact in before.facts))
    step = Step(Reply(CLICKED + reply), before, at_reply, quiet, Reply(earlier), **seen)
    return set(judge(step, Reply(then), Reply(expanded), quiet))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("- text: Seats left: 12", set()),
        (NOTHING, {"false", "silent"}),
        ("No text or control changed; styles or attributes did.", {"false", "silent"}),
        ("- text: Hall", {"silent"}),
        ("- text: Seats left: 13", {"silent"}),
        ("- text: Seats left: 120", {"false", "silent"}),
        ("- text: Seats left: [ref=e12]", {"silent"}),
        ("- text: Seats left: 12\n- text: Sold out", {"false"}),
        ('- text: Seats left: 12\n- button "Refund" [ref=e2]', {"false"}),
        ('- text: Seats left: 12\n- button "cart" (guess) [ref=e2]', set()),
    ],
)
def test_a_changed_number(reply, expected):
    assert verdicts(reply, page("Hall", "Seats left: 13"), page("Hall", "Seats left: 12")) == expected


def test_numbers_that_run_together_were_never_on_the_page():
    assert verdicts("- text: $1999", page(), page("$19", "99")) == {"false", "silent"}


def test_a_late_change_is_early_unless_something_was_pending():
    pages = page("Cart"), page("Cart"), page("Cart", "Ordered")
    assert verdicts(NOTHING, *pages, then="- text: Ordered") == {"early"}
    assert verdicts("Still pending: a request to /order.", *pages, then="- text: Ordered") == set()
    assert verdicts("Still pending: a request to /order.", *pages) == {"silent"}


def test_a_change_just_before_our_reading_is_early_if_the_next_reply_has_it():
    assert verdicts(NOTHING, page(), page("Ordered"), then="- text: Ordered") == {"early"}


def test_a_reply_that_shows_a_spinner_is_early():
    pages = page("Cart"), page("Cart", "Saving"), page("Cart")
    assert verdicts("- text: Saving", *pages, then='Removed: text "Saving"') == {"early"}


def test_a_clock_is_not_early_but_its_value_is_owed():
    pages = [page(f"Up for {seconds} s") for seconds in (1, 2, 3)]
    ticking = {"restless": {shape(pages[0].facts[0])}, "overdue": pages[0].facts}
    assert verdicts("- text: Up for 2 s", *pages, **ticking) == set()
    assert verdicts("- text: Up for 2 s", *pages, then="- text: Up for 3 s") == {"early"}
    assert verdicts(NOTHING, *pages, **ticking) == {"false", "silent"}


def test_an_age_is_not_early():
    assert verdicts(NOTHING, page("now"), page("now"), page("1 minute ago")) == set()


def test_a_removal_must_be_told_if_it_was_shown():
    pages = page("Tea", "Jam"), page("Tea")
    assert verdicts('Removed: text "Jam"', *pages) == set()
    assert verdicts(NOTHING, *pages) == {"false", "silent"}
    assert verdicts(NOTHING, *pages, earlier="- text: Tea") == set()
    # It came after the last reply, and went before this one. What was shown is another with its words.
    assert verdicts(NOTHING, *pages, overdue=pages[0].facts[1:]) == set()


def test_a_new_order_must_be_told():
    pages = page("Tea", "Jam"), page("Jam", "Tea")
    assert verdicts("- text: Jam", *pages) == set()
    assert verdicts(NOTHING, *pages) == {"false", "silent"}


def test_values_and_states():
    before, after = page(("value", ""), ("state", "unchecked")), page(("value", "Oslo"), ("state", "checked"))
    field, box = '- textbox [ref=e2]: "Oslo"\n', "- checkbox [ref=e3]"
    assert verdicts(f"{field}{box} [checked]", before, after) == set()
    assert verdicts(f"{field}{box}", before, after) == {"silent"}
    assert verdicts(f"{box} [checked]", before, after) == {"silent"}


def test_what_is_left_out_must_be_behind_the_ref():
    reply, pages = "- text: Tea\n- … 1 more item [ref=e9]", (page(), page("Tea", "Jam", document=2))
    assert Reply(reply).left_out == ["e9"]
    assert verdicts(reply, *pages, expanded="- text: Jam") == set()
    assert verdicts(reply, *pages, expanded="- text: Tea") == {"silent"}


def test_a_clipped_text_is_shown():
    assert verdicts("- text: The night train to Berg…", page(), page("The night train to Bergen is late")) == set()


def test_a_line_break_may_be_escaped():
    assert verdicts(r'- text: "if late:\nfine()"', page(), page("if late: fine()")) == set()


def test_what_fades_in_may_have_been_shown_before():
    pages = page(concealed=["Edit"]), page("Edit")
    assert verdicts(NOTHING, *pages, earlier='- button "Edit" [ref=e2]') == set()
    assert verdicts(NOTHING, *pages) == {"false", "silent"}


def test_an_alert_that_came_and_went():
    seen = {"alerts": ["Save failed"], "passing": ["Save failed"]}
    assert verdicts('- alert "Save failed" (gone again)', page(), page(), **seen) == set()
    assert verdicts(NOTHING, page(), page(), **seen) == {"false", "silent"}


def test_a_new_tab_is_a_change():
    assert verdicts(NOTHING, page(), page(), opened_tab=True) == {"false"}


def test_a_line_that_is_only_split_anew_is_no_change():
    split = Reading(document=1, facts=[Fact("text", "let"), Fact("text", "tea")])
    assert verdicts(NOTHING, page("let tea"), split) == set()
    assert verdicts(NOTHING, page("let jam"), split) == {"false", "silent"}


def test_equal_values_do_not_seem_to_move():
    before, after = page(*[("value", each) for each in ("", "a", "")]), page(*[("value", each) for each in "aab"])
    assert not [each for each in changes(before, after) if each.how == "moved"]
    swapped = Reading(document=1, facts=[before.facts[1], before.facts[0], before.facts[2]])
    assert verdicts(NOTHING, before, swapped) == {"false", "silent"}


def test_an_editors_new_value_stands_for_its_old_lines():
    def editor(*lines):
        return page(*[("text", each, "div (editor) div") for each in lines])

    pages = editor("import os", "import re", "pass"), editor("maple")
    assert verdicts('- textbox [ref=e2] [code editor]: "maple"', *pages) == set()
    assert verdicts("- text: maple", *pages) == {"silent"}
