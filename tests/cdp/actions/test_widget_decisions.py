"""What widgets decide from a field's state alone."""

from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.actions.widgets.kinds import widget_for
from tabwire.cdp.actions.widgets.options import index_of
from tabwire.cdp.actions.widgets.widget import Edit
from tabwire.cdp.errors import ActionError
from tabwire.cdp.injected.records import Option, State

BLANK = {field.name: "" if field.type is str else 0 for field in msgspec.structs.fields(State)}


def state(value="", **facts):
    return State(**BLANK | {"kind": "text", "decimal_mark": ".", "value": value, "length": len(value)} | facts)


def widget(value="", **facts):
    before = state(value, **facts)
    return widget_for(before)(SimpleNamespace(name=lambda found: "FIELD"), None, before)


def refusal(decide, *arguments):
    with pytest.raises(ActionError) as caught:
        decide(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("kind", "plain", "with_list"),
    [
        ("text", "TextField", "Combobox"),
        ("editor", "Editor", "EditorCombobox"),
        ("picked", "Picker", "Picker"),
        ("segments", "DateSegments", "DateSegments"),
        ("select", "Select", "Select"),
        ("listbox", "Listbox", "Listbox"),
        ("radios", "Listbox", "Listbox"),
        ("toggle", "Toggle", "Toggle"),
        ("radio", "Toggle", "Toggle"),
        ("slider", "Slider", "Slider"),
        ("file", "FileInput", "FileInput"),
        ("other", "Widget", "Listbox"),
    ],
)
def test_each_kind_has_its_widget(kind, plain, with_list):
    assert [widget_for(state(kind=kind, chooses=each)).__name__ for each in (False, True)] == [plain, with_list]


@pytest.mark.parametrize(
    ("kind", "advice"), [("select", "select"), ("file", "upload"), ("slider", "fill"), ("toggle", "click")]
)
async def test_what_takes_no_text_names_the_way(kind, advice):
    with pytest.raises(ActionError) as caught:
        await widget(kind=kind).type(Edit("x"))
    assert (caught.value.code, caught.value.advice) == ("not_editable", advice)


@pytest.mark.parametrize(
    ("field", "edit", "cause"),
    [
        ({}, Edit("a\r\nb"), "holds one line"),
        ({"type": "number"}, Edit("1_000"), "takes a number"),
        ({"type": "number"}, Edit("inf"), "takes a number"),
        ({"maxlength": "3"}, Edit("abcd"), "3 characters at most"),
        ({"maxlength": "3", "value": "ab"}, Edit("cd", append=True), "3 characters at most"),
    ],
)
def test_text_that_cannot_fit_is_refused_before_any_key(field, edit, cause):
    assert cause in refusal(widget(**field).planned, edit).message


@pytest.mark.parametrize(
    ("field", "text", "by_keys"),
    [
        ({}, "abc", False),
        ({"keyed": True}, "abc", True),
        ({"keyed": True}, "a" * 101, False),
        ({"maxlength": "1"}, "123", True),
    ],
)
def test_which_text_goes_key_by_key(field, text, by_keys):
    assert widget(**field).planned(Edit(text)).slowly == by_keys


@pytest.mark.parametrize(
    ("field", "edit", "after", "verdict"),
    [
        ({}, Edit("Ada"), state("Ada"), "kept"),
        ({"value": "A"}, Edit("da", append=True), state("Ada"), "kept"),
        ({}, Edit("pa😀ss1"), state("•" * 6, secret=True), "kept"),
        ({}, Edit("ada"), state("ADA"), "rewritten"),
        ({}, Edit("12.50"), state("1250"), "rewritten"),
        ({}, Edit("1250", submit=True), state("1,250"), "rewritten"),
        ({"chooses": True}, Edit("Oslo", submit=True), state("Oslo, Norway"), "rewritten"),
        ({"kind": "editor"}, Edit("*bold*", submit=True), state("bold"), "rewritten"),
        ({"kind": "picked", "type": "time"}, Edit("10:30:00", submit=True), state("10:30"), "rewritten"),
        ({}, Edit("Ada"), None, "gone"),
    ],
)
def test_what_the_page_made_of_a_text(field, edit, after, verdict):
    assert widget(**field).judge(edit, after).verdict == verdict


@pytest.mark.parametrize(
    ("field", "edit", "held", "cause"),
    [
        ({"value": "old"}, Edit("new"), "old", "did not keep the text"),
        ({}, Edit("new"), "", "or type slowly"),
        ({}, Edit("12.50", submit=True), "1250", "was not submitted"),
        ({}, Edit("Oslo", submit=True), "Oslo, Norway", "changed the text to"),
        ({"kind": "editor"}, Edit("one two", submit=True), "one", "kept only"),
    ],
)
def test_a_text_that_was_not_kept_is_a_failure(field, edit, held, cause):
    error = refusal(widget(**field).judge, edit, state(held))
    assert error.code == "not_kept"
    assert cause in error.message


@given(st.text(min_size=1), st.text(), st.booleans())
def test_a_field_that_holds_the_text_has_kept_it_and_needs_no_second_try(text, old, submit):
    field, edit, after = widget(old), Edit(text, submit=submit), state(text)
    assert field.judge(edit, after).verdict == "kept"
    assert not field.is_masked(edit, after)
    assert not field.kept_old_text(edit, after)


def test_when_a_text_is_typed_again():
    assert widget().is_masked(Edit("5551234"), state("(4"))
    assert widget().is_masked(Edit("5551234"), state("4555-1234"))
    assert not widget().is_masked(Edit("5551234", slowly=True), state("(4"))
    assert not widget(chooses=True).is_masked(Edit("5551234"), state("(4"))
    assert widget("old").kept_old_text(Edit("new"), state("oldnew"))
    assert not widget("old", kind="editor").kept_old_text(Edit("new"), state("oldnew"))


def test_the_values_of_toggles_and_sliders():
    assert [widget(kind="toggle").wanted_state(each) for each in (" Yes", "off", "")] == [True, False, False]
    assert "true or false" in refusal(widget(kind="toggle").wanted_state, "maybe").message
    assert "cannot be unchecked" in refusal(widget(kind="radio", checked=True).wanted_state, "no").message
    slider = widget(kind="slider", now="1", min="0", max="10")
    assert slider.goal("10") == 10
    assert "from 0 to 10" in refusal(slider.goal, "11").message
    assert refusal(widget(kind="slider").goal, "1").code == "unsupported"


def test_which_option_a_value_names():
    labels = {"ca": "CA - California", "no": "Norway (+47)", "a": "Twin", "b": "Twin", "Norway (+47)": "Other"}
    options = [*(Option(label, value, False) for value, label in labels.items()), Option("Off", "off", True)]
    assert [index_of("FIELD", options, each) for each in ("california", "Norway (+47)", "+47", "b")] == [0, 1, 1, 3]
    codes = [refusal(index_of, "FIELD", options, each).code for each in ("Twin", "Off", "Nor")]
    assert codes == ["ambiguous", "disabled", "not_found"]


def test_an_option_is_found_by_its_text_as_a_keyboard_types_it():
    options = [Option("Chad", "td", False), Option("Côte d\u2019Ivoire", "ci", False)]
    assert index_of("FIELD", options, "côte d'ivoire") == 1
