import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.injected.constants import APART
from tabwire.cdp.targets.words import Grade, Wanted, has_words


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("successful", "Payment unsuccessful"),
        ("Count: 1", "Count: 10"),
        ("Count: 1", "Count: 1.5"),
        ("1", "1,000 rows"),
        ("10", "at 10:30"),
        ("5", "Change: -5"),
        ("5", "about .5"),
        ("prod-db", "prod-db-backup"),
        ("prod", "prod_db"),
        ("ann@x.test", "jo.ann@x.test"),
        ("10.0.0.1", "10.0.0.1:8080"),
        ("repo", "owner/repo"),
        ("Don", "Don’t"),
        ("C", "C++"),
        ("писать", "Подписать"),
        ("कम", "कमी"),
    ],
)
def test_a_piece_of_a_word_or_number_is_no_word(words, text):
    assert not has_words(text, words)
    assert Wanted(words).grade(text) is Grade.NEAR
    assert Wanted(words, loose=True).grade(text) is Grade.PART


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("successful", "Payment successful."),
        ("Count: 1", "Count: 1, of 10"),
        ("prod-db", "(prod-db)"),
        ("OK", "Status:OK"),
        ("19", "$19"),
        ("田中", "田中さん"),
        ("Issues", f"Issues{APART}12"),
        ("it's", "It’s here"),
        ("Saved", "✔️Saved"),
    ],
)
def test_whole_words(words, text):
    assert has_words(text, words)


@pytest.mark.parametrize(
    "name",
    ["Save (3)", "Save 99+", "Save 1.2k", "💾 Save", "Save…", "Save Ctrl+Shift+S", "Save ⇧⌘S", "Save (F2)", "+ SAVE"],
)
def test_counts_icons_and_shortcuts_are_no_part_of_a_name(name):
    assert Wanted("Save").is_name(name)


@pytest.mark.parametrize("name", ["Save all", "Save as…", "Don't save", "Save 3 items", "Save全部"])
def test_anything_else_is(name):
    assert not Wanted("Save").is_name(name, row=["Ann Lee", "all of them"])


def test_a_name_may_repeat_its_row():
    assert Wanted("Delete").is_name("Delete Ann Lee", row=["Ann Lee", "Admin"])
    assert Wanted("Add").is_name("Add - Item: Red wool hat, large", row=["Red wool hat, large", "$9"])
    assert not Wanted("Delete").is_name("Delete Ann Lee")
    assert not Wanted("Delete").is_name("Delete all but Ann Lee", row=["Ann Lee"])


WORDS = st.text("abcxyzéж019", min_size=1, max_size=6)


@given(WORDS, WORDS, st.sampled_from(["", "-", "_", ".", "@", "/", "'"]))
def test_joined_words_are_one(first, second, joint):
    for part in (first, second):
        assert not has_words(first + joint + second, part)
        assert has_words(f"{first} {second}", part)


@given(st.text(max_size=8), st.text(max_size=20))
def test_any_text_has_a_grade(words, text):
    assert Wanted(words).grade(text) <= Wanted(words, loose=True).grade(text)
