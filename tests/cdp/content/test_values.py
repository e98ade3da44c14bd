"""Filtering and sorting as a locale writes its values, and choosing a pager. No browser is needed."""

from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.content.lists.pager import find_pager
from tabwire.cdp.content.lists.query import Found, Query
from tabwire.cdp.content.lists.values import Scale
from tabwire.cdp.injected.list_records import Control

MONEY = {
    "en-US": "USD",
    "de": "EUR",
    "fr": "EUR",
    "de-CH": "CHF",
    "pt-BR": "BRL",
    "en-IN": "INR",
    "sv": "SEK",
    "nl": "EUR",
    "pl": "PLN",
}


def answer(values, language="", **query):
    return Query(**query).answer(Found(["v"], [], [{"v": each} for each in values], language))


def kept(values, language="", **query):
    return [row["v"] for row in answer(values, language, **query).table.rows]


@given(st.sampled_from([*MONEY]), st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5))
def test_any_amount_is_read_back(language, cents):
    amounts = [Decimal(each) / 100 for each in cents]
    texts = [format_currency(each, MONEY[language], locale=language.replace("-", "_")) for each in amounts]
    assert [*map(Scale(texts, language).number, texts)] == amounts


@pytest.mark.parametrize(
    ("language", "ascending"),
    [
        ("", ["99,90 €", "999 €", "1.234 €", "1.234,50 €"]),
        ("de", ["$99.90", "$999", "$1,234", "$1,234.50"]),
        ("de", ["2", "900", "1.234"]),
        ("en", ["1.234", "2", "900"]),
        ("en", ["($5.00)", "−$2.00", "$0.00", "~~$1.00~~ $3.00"]),
        ("en", ["950", "1.2k", "3M"]),
        ("en", ["900 B", "12 KB", "3 MB"]),
        ("ja", ["980円", "1,200円", "12,000円"]),
        ("en-US", ["01/02/2026", "02/01/2026", "01/01/2027"]),
        ("en-GB", ["02/01/2026", "01/02/2026", "01/01/2027"]),
        ("de", ["3. März 2026", "1. Mai 2026", "2. Januar 2027"]),
        ("en", ["September 23, 2016", "April 1, 2017", "Aug 2, 2017"]),
        ("en", ["2 days ago", "3 hours ago", "5 minutes ago"]),
        ("en", ["apple", "Éclair", "Item 2", "item 10"]),
    ],
)
def test_sorting(language, ascending):
    assert kept(ascending[::-1], language, sort="v") == ascending
    assert kept(ascending, language, sort="-v") == ascending[::-1]


def test_bounds():
    prices = ["999,00 €", "1.234,50 €", "12,00 €"]
    assert kept(prices, "de", where=["v>1000"]) == kept(prices, "de", where=["v>=1.234,50 €"]) == ["1.234,50 €"]
    assert kept(prices, "de", where=["v<19.99"]) == ["12,00 €"]
    days = ["31.01.2026 18:00", "01.02.2026 08:00"]
    assert kept(days, "de", where=["v>2026-01-31"]) == days[1:]


def test_what_cannot_be_read_is_counted():
    values = ["$5", "Call us", "€2", "$1"]
    for query, rows in [({"sort": "-v"}, ["$5", "€2", "$1", "Call us"]), ({"where": ["v>1"]}, ["$5", "€2"])]:
        result = answer(values, **query)
        assert [row["v"] for row in result.table.rows] == rows
        assert ([(each.count, each.example) for each in result.unread], result.currencies) == (
            [(1, "Call us")],
            ["$", "€"],
        )


@pytest.mark.parametrize(
    ("control", "is_pager"),
    [
        *(
            (Control(1, words), True)
            for words in ["Next »", "Nächste Seite", "次へ", "التالي", "Показать ещё", "Load 20 more"]
        ),
        (Control(1, "Ilisoma", rel="next"), True),
        (Control(1, "Ilisoma", url="http://shop.test/all?page=2"), True),
        (Control(1, "Next", around="carousel"), False),
        (Control(1, "Next", posts=True), False),
        (Control(1, "Next day delivery"), False),
        (Control(1, "More filters"), False),
        (Control(1, "See more", url="http://shop.test/blog"), False),
        (Control(1, "Delete all"), False),
    ],
)
def test_only_a_pager_is_taken_for_one(control, is_pager):
    assert bool(find_pager([control], "http://shop.test/all").next) == is_pager
