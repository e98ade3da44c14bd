from typing import Literal, NamedTuple

from msgspec import Struct
from tabwire.cdp.masks.facts import Masked
from tabwire.cdp.masks.masks import Masks


class Revealed(Masked, frozen=True):
    url: str


class Link(NamedTuple):
    url: str


class Facts(Struct, frozen=True):
    level: Literal["admin", "guest"] | None
    lines: list[str]
    link: Link
    named: dict[str, str]
    revealed: Revealed


def test_every_text_is_masked_except_our_own_words_and_what_was_masked_by_its_own_rule():
    masks = Masks()
    masks.add_secret("admin", "{{USER}}")
    url = "/?token=abc"
    assert masks.facts(Facts("admin", ["hi", "hi admin"], Link(url), {"admin": "admin"}, Revealed(url))) == Facts(
        "admin", ["hi", "hi {{USER}}"], Link("/?token=[masked]"), {"admin": "{{USER}}"}, Revealed(url)
    )


def test_a_value_is_masked_as_its_text_would_show_it():
    masks = Masks()
    masks.add_secret("123", "{{CVV}}")
    masks.add_secret("opensesame", "{{WORD}}")
    assert masks.facts(["123 rows", "123", "1234"]) == ["123 rows", "{{CVV}}", "1234"]
    assert masks.facts(["open\u200bsesame", "a\u200bb"]) == ["{{WORD}}", "a\u200bb"]
