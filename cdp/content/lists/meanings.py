"""Which of a card's fields is its title, its price, its rating or its date."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from ...injected.constants import STRUCK
from ...text import as_typed, folded
from .fields import Field, Parts
from .table import Row
from .values import decimal_mark, is_date, price_in, price_range, whole_price

MEANINGS = ("title", "url", "price", "image", "rating", "date", "old price")
type Score = Callable[[Field, Parts], float | None]

_TITLE_NAME = re.compile(r"(?<!sub)(?<!sub[-_])(title|headline|heading)|(?<!user)(?<!brand.)name|subject", re.I)
_PRICE_NAME = re.compile(r"price|preis|prix|precio|cost|amount|salary", re.IGNORECASE)
_FORMER = re.compile(
    r"(?<![a-z])(old|was|original|before|compare|list|rrp|msrp|uvp|statt|strike\w*|previous|avant|antes)(?![a-z])"
)
_OTHER_AMOUNT = re.compile(
    r"ship|deliver|postage|versand|livraison|env[ií]o|sav(e|ing)|spar|\boff\b|coupon|rebate|instal|/ ?(kg|l|oz|100)|^\+"
)
_RATING_NAME = re.compile(r"rating|stars?\b", re.IGNORECASE)
_RATING = re.compile(
    r"(?<![\d.,])(\d(?:[.,]\d\d?)?|10) ?(?:(?:/|out of|of|von|sur|de|su|van|av|z|из) ?(?:5|10)\b(?![/.-]\d)"
    r"|stars?\b|Sterne|★)"
    r"|★ ?(\d(?:[.,]\d\d?)?)\b"
)
_SMALL_NUMBER = re.compile(r"\d(?:[.,]\d\d?)?")


def _plain(field: Field) -> str:
    return as_typed(field.text.replace(STRUCK, ""))


def _words(field: Field, depth: int) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join([field.caption, *field.names[:depth]])).lower()


def _is_former(field: Field) -> bool:
    """One with a caption has a column of that name."""
    return not field.caption and bool(price_in(_plain(field)) and _FORMER.search(_words(field, 1)))


def _title_score(field: Field, card: Parts) -> float | None:
    text = field.text
    if field.is_unseen or field.in_control or (not any(map(str.isalpha, text)) and not field.in_heading):
        return None
    if (price := price_in(_plain(field))) and len(price[0]) > len(text) / 3:
        return None
    score = 4.0 * field.in_heading + 2 * bool(field.url) + min(len(text), 40) / 20 - min(2, len(text) // 160)
    score += 4 * (field.prop in ("name", "headline") or folded(text) == folded(card.facts.get("name", "")))
    score += 2 * bool(_TITLE_NAME.search(" ".join(field.names[:2])))
    score += 1.5 * (card.links.count(field.url) > 1) + 1.5 * any(text == each for _, _, each in card.images)
    score += 6 * (field.size / (max(each.size for each in card.fields) or 1)) if not field.is_label else 0
    return score - 3 * bool(field.caption) - 2 * field.is_label - min(2, 0.3 * card.fields.index(field))


def _price_score(field: Field, card: Parts) -> float | None:
    text = _plain(field)
    is_named = field.prop in ("price", "lowPrice") or bool(_PRICE_NAME.search(_words(field, 2)))
    price = price_in(as_typed(re.sub(f"{STRUCK}.*?{STRUCK}", "", field.text)))
    is_bare = (
        is_named and not field.is_struck and len(text) < 25 and (re.match(r"\d", text) or not re.search(r"\d", text))
    )
    if not price and not is_bare:
        return None
    rest = len(text) - len(price[0]) if price else 0
    if rest > 40 and not is_named:
        return None
    score = 3.0 * is_named + 3 * (field.prop == "price") + field.size / 8 - min(rest, 20) / 10 - 6 * (not price)
    score -= 5 * bool(_FORMER.search(f"{_words(field, 1)} {text.lower()}")) + 2 * field.in_control + field.is_label
    return score - 6 * bool(_OTHER_AMOUNT.search(text.lower()) or _OTHER_AMOUNT.search(_words(field, 1)))


class Ranking:
    """Scores a field also by how its slot does in the other cards, so that one odd card cannot shift a column."""

    def __init__(self, score: Score, cards: Sequence[Parts], variety: float) -> None:
        """`variety` is what it counts that a slot differs from card to card."""
        self._score = score
        scores: defaultdict[str, list[float]] = defaultdict(list)
        texts: defaultdict[str, set[str]] = defaultdict(set)
        holders: Counter[str] = Counter()
        for card in cards:
            scored = [(field, own) for field in card.fields if (own := score(field, card)) is not None]
            holders.update({field.slot for field, _ in scored})
            for field, own in scored:
                scores[field.slot].append(own)
                texts[field.slot].add(field.text)
        self._bonus = {
            slot: fmean(own) / 2 + 3 * holders[slot] / len(cards) + variety * (len(texts[slot]) - 1) / len(own)
            for slot, own in scores.items()
        }
        self._usual = min(self._bonus.values(), default=0)
        self._losers: set[str] = set()
        wins = Counter(best.slot for card in cards if (best := self.best(card)))
        self._losers = {slot for slot, count in holders.items() if count > 2 and 2 * wins[slot] < count}

    def best(self, card: Parts, *, or_else: bool = True) -> Field | None:
        """Without `or_else`, a field that is mostly something else, such as the postage, does not stand in."""
        scored = [
            (own + self._bonus.get(field.slot, self._usual), field)
            for field in card.fields
            if (own := self._score(field, card)) is not None
            and (or_else or (own > -2 and (field.slot not in self._losers or own > 3)))
        ]
        return max(scored, key=lambda each: each[0])[1] if scored else None


class Meanings:
    def __init__(self, cards: Sequence[Parts], language: str) -> None:
        self._language = language
        self._titles = Ranking(_title_score, cards, variety=5)
        self._prices = Ranking(_price_score, cards, variety=1)
        sources = Counter(source for card in cards for source in {each[1] for each in card.images})
        self._shared = {source for source, count in sources.items() if count > 2}  # Stand-ins and badges.

    def take(self, card: Parts) -> Row:
        """The fields that it uses leave the card."""
        title = self._titles.best(card)
        row = {"title": self._title(title, card), "url": self._url(title, card)}
        card.fields = [each for each in card.fields if each is not title]
        row |= self._take_prices(card)
        pictures = [each for each in card.images if each[1]]
        pictures = [each for each in pictures if each[1] not in self._shared] or pictures
        row["image"] = max(pictures, key=lambda each: each[0])[1] if pictures else card.facts.get("image", "")
        row["rating"] = self._take_rating(card) or card.facts.get("ratingValue", "")
        row["date"] = self._take_date(card) or card.facts.get("datePublished") or card.facts.get("startDate", "")
        return {name: value for name, value in row.items() if value}

    def _title(self, title: Field | None, card: Parts) -> str:
        if not title:
            return card.facts.get("name", "")
        start = re.sub(r"\s*(…|\.\.\.)$", "", title.text)
        wholes = (
            [title.full, card.facts.get("name", ""), *(each for _, _, each in card.images)]
            if start != title.text
            else []
        )
        return next((each for each in wholes if each.startswith(start)), title.text)

    def _url(self, title: Field | None, card: Parts) -> str:
        if title and title.url:
            return title.url
        # A link with a text of its own, such as an author's or a tag's, is about something else.
        worded = {each.url for each in card.fields if not each.is_label}
        counts = Counter(card.links)
        return card.facts.get("url") or max(counts, key=lambda url: counts[url] + (url not in worded), default="")

    def _take_prices(self, card: Parts) -> Row:
        prices: Row = {}
        if current := self._prices.best(card, or_else=False):
            prices["price"] = self._amount(re.sub(f"{STRUCK}.*?{STRUCK}", "", current.text))
        elif stated := card.facts.get("price") or card.facts.get("lowPrice"):
            prices["price"] = f"{stated} {card.facts.get('priceCurrency', '')}".strip()
        for field in card.fields[:]:
            struck = re.search(f"{STRUCK}(.*?){STRUCK}", field.text)
            if struck and price_in(as_typed(struck[1])):
                prices.setdefault("old price", self._amount(struck[1]))
            elif current and field is not current and _is_former(field):
                prices.setdefault("old price", self._amount(field.text))
            elif field is not current and not (
                current and self._amount(field.text) == prices["price"] and len(field.text) < 25
            ):
                continue
            card.fields.remove(field)
        return prices

    def _amount(self, text: str) -> str:
        """Without the words around it. A range stays whole."""
        text = as_typed(text).strip()
        if not (price := price_in(text)):
            return text
        return price_range(text) or whole_price(price[0], decimal_mark(self._language))

    def _take_rating(self, card: Parts) -> str:
        for field in sorted(
            card.fields, key=lambda each: not any(map(str.isdigit, each.text))
        ):  # A star may be an icon.
            is_named = field.prop == "ratingValue" or _RATING_NAME.search(" ".join(field.names[:2]))
            stated = _RATING.search(field.text) if len(field.text) < 60 else None
            if stated and (is_named or field.is_label or re.search(r"star|stern|★", field.text, re.IGNORECASE)):
                rating = stated[1] or stated[2]
            elif re.fullmatch(r"★+ ?☆*", field.text):
                rating = str(field.text.count("★"))
            elif is_named and _SMALL_NUMBER.fullmatch(field.text):
                rating = field.text
            else:
                continue
            card.fields = [each for each in card.fields if each is not field and each.text != rating]
            return rating
        return ""

    def _take_date(self, card: Parts) -> str:
        def is_stated(field: Field) -> bool:
            return "time" in field.tag or field.prop.startswith("date")

        dates = [each for each in card.fields if is_stated(each) or is_date(each.text, self._language)]
        if not dates:
            return ""
        card.fields.remove(date := next(filter(is_stated, dates), dates[0]))
        return date.full if is_stated(date) and re.match(r"\d{4}-\d\d", date.full) else date.text
