"""The shortest line that still tells a card from the others: its title and its price."""

import re
from collections import Counter

from ..injected.constants import STRUCK
from ..text import clip
from .items import Item, Kind

_TITLE = 120
_PRICE_PART = 50
_CODES = "EUR|USD|GBP|CHF|CAD|AUD|JPY|CNY|INR|SEK|NOK|DKK|PLN|Rs|kr|zł|Kč|Ft|lei"
_CURRENCY = rf"(?:[$¢-¥\u20a0-\u20c0฿円元원￥]|\b(?:{_CODES})\b)"
_PRICE = re.compile(rf"{_CURRENCY}\.? ?\d[\d.,]*|\d[\d.,]*(?: ?[,.]-)? ?{_CURRENCY}")


def briefs(cards: list[Item]) -> list[str]:
    """Of a card's prices, those in the place where most cards have one."""
    prices = [[leaf for leaf in card.parts if _is_price(leaf.text)] for card in cards]
    places = Counter(slot for own in prices for slot in {leaf.slot for leaf in own})
    lines = []
    for card, own in zip(cards, prices, strict=True):
        title = clip(_title(card).label, _TITLE)
        usual = max((places[leaf.slot] for leaf in own), default=0)
        amounts = [leaf.text for leaf in own if places[leaf.slot] == usual] or _PRICE.findall(card.text)
        lines.append(" | ".join([title, *(amount for amount in amounts[:2] if amount not in title), "…"]))
    return lines


def _is_price(text: str) -> bool:
    return len(text) <= _PRICE_PART and any(map(_PRICE.search, text.split(STRUCK)[::2]))


def _title(card: Item) -> Item:
    """A heading, else the first link that says more than a badge does, else the first part."""
    named = [leaf for leaf in card.parts if leaf.text] or card.parts
    headings = (leaf for leaf in named if leaf.kind is Kind.HEADING or leaf.marks)
    links = (leaf for leaf in named if leaf.role == "link" and " " in leaf.text)
    return next(headings, None) or next(links, named[0])
