import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.actions.widgets.meaning import same_meaning


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("12.50", "12.5"),
        ("12,50", "12.50"),
        ("1250", "$1,250.00"),
        ("1,250", "1250"),
        ("1250000", "1.250.000"),
        ("5", "5 kg"),
        ("5551234567", "(555) 123-4567"),
        ("555-123-4567", "5551234567"),
        ("5551234567", "+1 (555) 123-4567"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("de89 3704 0044", "DE8937040044"),
        ("01022027", "01/02/2027"),
        ("1/2/2027", "01.02.2027"),
        ("1227", "12/27"),
        (" ada ", "Ada"),
    ],
)
def test_another_way_to_write_it(typed, held):
    assert same_meaning(typed, held)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("12.50", "1250"),
        ("12,50", "1,250"),
        ("1250", "12.50"),
        ("1.250", "1250"),
        ("-5", "5"),
        ("150", "100"),
        ("12.567", "12.57"),
        ("01234", "1234"),
        ("5k", "5"),
        ("1/2", "12"),
        ("1:30", "130"),
        ("2027-01-02", "20/27/0102"),
        ("2027-01-02", "2027-02-01"),
        ("192.168.1.1", "19216811"),
        ("ada@x.test", "adaxtest"),
        ("a_b", "ab"),
        ("Zoë", "Zo"),
        ("left", "lift"),
    ],
)
def test_another_meaning(typed, held):
    assert not same_meaning(typed, held)


def test_the_language_decides_what_three_decimals_are():
    assert same_meaning("1.250", "1250", ",")
    assert not same_meaning("1,250", "1250", ",")


@given(st.text("019.,-+ /:aZé$", max_size=12), st.text(max_size=8), st.sampled_from(".,"))
def test_any_text_means_itself(text, other, mark):
    assert same_meaning(text, text, mark)
    assert same_meaning(other, other, mark)
    assert same_meaning(text, other, mark) in (True, False)


@given(st.integers(1, 10**9), st.integers(0, 99))
def test_grouping_keeps_an_amount_and_a_lost_point_does_not(whole, cents):
    typed = f"{whole}.{cents:02}"
    assert same_meaning(typed, f"{whole:,}.{cents:02}")
    assert not same_meaning(typed, typed.replace(".", ""))
