"""Numbers, prices and dates, as a page's locale writes them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any, Literal

lazy import babel
lazy import babel.numbers
lazy from dateparser.date import DateDataParser
lazy from price_parser import parser as price_parser

from ...injected.constants import STRUCK
from ...text import as_typed, folded

Kind = Literal["number", "date", "text"]

_SAMPLE = 40
# The library's other signs are also ordinary words.
_CODES = "USD GBP JPY CNY INR CAD AUD NZD SEK NOK PLN CZK HUF RUB BRL MXN TRY KRW ZAR SGD HKD AED SAR"
_MORE_SIGNS = "円,元,원,US $,C $,AU $,kr,kr.,Ft,Rs,Rs.,RM,TL"
_DIGITS = r"\d+(?:[.,'\u066b\u066c]\d+|[ \u2009]\d{3}(?!\d))*"
_NUMBER = re.compile(rf"({_DIGITS}|(?<!\w)[.,]\d+)(e[-+]?\d{{1,3}}\b)?", re.IGNORECASE)
_VERSION = re.compile(r"[.,]\d{1,2}[.,]\d{1,2}(?!\d)|[.,]\d[.,]")
_LAKHS = re.compile(r"\d\d?(,\d\d)+,\d{3}(\.\d+)?")
_MARKS = str.maketrans({"\u066b": ".", "\u066c": "", "'": "", " ": "", "\u2009": ""})
_FACTORS = {"k": 10**3, "K": 10**3, "thousand": 10**3, "M": 10**6, "million": 10**6, "Mio": 10**6, " B": 1}
_FACTORS |= {"B": 10**9, "bn": 10**9, "billion": 10**9, "Mrd": 10**9, "kB": 10**3}
_FACTORS |= {"万": 10**4, "萬": 10**4, "億": 10**8, "亿": 10**8}
_FACTORS |= {f"{unit}B": 1000**power for power, unit in enumerate("KMGT", 1)}
_FACTORS |= {f"{unit}iB": 1024**power for power, unit in enumerate("KMGT", 1)}
_FACTOR = re.compile(rf"( B)\b| ?({'|'.join(sorted(_FACTORS, key=len, reverse=True))})(?![A-Za-z])")
_STRUCK_OUT = re.compile(f"{STRUCK}.*?{STRUCK}")
_NUMERIC_DATE = re.compile(r"(?<![\d.,])(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d]|[.,]\d)")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b)?", re.IGNORECASE)
_AGO = re.compile(
    r"\b(ago|yesterday|today|vor|gestern|heute|il y a|hier|hace|ayer|fa|ieri|há|atrás|geleden|temu|sedan|siden|önce"
    r"|назад|вчера|сегодня|منذ|قبل)\b|前$|전$",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\d.,])(?:1[5-9]|2[01])\d\d(?!\d)")


@cache
def price_pattern() -> re.Pattern[str]:
    """An amount with its currency. Cents may stand apart, as they do when they are raised."""
    signs = {*map(str.strip, price_parser.SAFE_CURRENCY_SYMBOLS), *_MORE_SIGNS.split(","), *_CODES.split()}
    sign = "|".join(map(re.escape, sorted((as_typed(each) for each in signs), key=len, reverse=True)))
    amount = rf"{_DIGITS}(?:[.,][-–—]| ?[.,] ?\d\d(?!\d)| \d\d(?![\d.,%]| ?[^\W\d]{{4}}))?"
    return re.compile(
        rf"-?(?<![^\W\d])(?:{sign}) ?-?{amount}|-?{amount} ?(?:{sign})(?![^\W\d])(?:\d\d\b)?|\b\d+,[-–](?!\w)"
    )


def price_in(text: str) -> re.Match[str] | None:
    return price_pattern().search(text) if len(text) < 120 and any(map(str.isdigit, text)) else None


def price_range(text: str) -> str | None:
    """Its first price with the next, if they are the ends of a range."""
    if not (first := price_in(text)) or not (second := price_in(rest := text[first.end() :])):
        return None
    between = rest[: second.start()] + "-" * second[0].startswith("-")
    is_range = re.fullmatch(r" ?([-–—~]|to|bis|à|a) ?", between)
    return text[first.start() : first.end() + second.end()] if is_range else None


def whole_price(price: str, decimal_mark: str) -> str:
    """With cents that were drawn apart put in their place: `$19 99` is `$19.99`."""
    price = re.sub(r"(?<=\d) ?([.,]) ?(?=\d\d(?!\d))", r"\1", price)
    mark = "." if re.search(r"\d,\d{3}", price) else "," if re.search(r"\d\.\d{3}", price) else decimal_mark
    price = re.sub(r"^(\d+) ?([€$£])(\d\d)$", rf"\1{mark}\3 \2", price)
    return re.sub(r"(?<=\d) (?=\d\d(?!\d))", mark, price)


@cache
def locale_of(language: str) -> babel.Locale:
    for name in (language.replace("-", "_"), re.split(r"[-_]", language)[0]):
        with suppress(ValueError, TypeError, babel.UnknownLocaleError):
            return babel.Locale.parse(name)
    return babel.Locale("en", "US")


@cache
def decimal_mark(language: str) -> str:
    return "," if language and babel.numbers.get_decimal_symbol(locale_of(language)) == "," else "."


def _evident_mark(digits: str) -> str | None:
    """The decimal mark, if a number shows which it is. `1.234` does not."""
    marks = re.findall(r"[.,]", digits)
    if not marks:
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return None if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits) else marks[-1]


@dataclass(frozen=True)
class _Written:
    """A number in a text."""

    digits: str
    factor: Decimal
    before: str
    after: str
    is_price: bool


def _written(text: str) -> _Written | None:
    """The price, or else the first number. What is struck out counts only if there is nothing else."""
    text = as_typed(text)
    if STRUCK in text:
        text = rest if _NUMBER.search(rest := _STRUCK_OUT.sub("", text)) else text.replace(STRUCK, "")
    price = None if _NUMBER.fullmatch(text) else price_in(text)
    if price:
        text = text[price.start() - (text[: price.start()][-1:] == "(") :]
        text = text.replace(price[0], whole_price(price[0], "."), 1)
    if not (found := _NUMBER.search(text)):
        return None
    digits, before, after = found[1].translate(_MARKS), text[: found.start()], text[found.end() :]
    if (_VERSION.search(digits) and not _LAKHS.fullmatch(digits)) or re.match(r":\d\d", after):  # Or a time.
        return None
    factor = Decimal(f"1{found[2] or ''}")
    if scale := _FACTOR.match(after):
        factor, after = factor * _FACTORS[scale[1] or scale[2]], after[scale.end() :]
    is_owed = before.startswith("(") and after.endswith(")") and (price or "." in digits)
    if is_owed or re.search(r"[-–](?:\D{1,4} ?)?$" if price else r"(?:^|\s)[-–]$", before):
        factor = -factor
    return _Written(digits if digits.isascii() else _in_ascii(digits), factor, before, after, bool(price))


def _in_ascii(digits: str) -> str:
    return "".join(str(unicodedata.digit(each)) if each.isdigit() else each for each in digits)


class Scale:
    """How the values of one column compare. They tell its kind and its conventions; the language settles the rest."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._language = language
        self._now = datetime.now()
        values = [*dict.fromkeys(filter(None, texts))]
        sample = values[:: len(values) // _SAMPLE + 1]
        self._order = self._date_order(values)
        marks = Counter(_evident_mark(each.digits) for each in map(_written, values[:: len(values) // 500 + 1]) if each)
        self._mark = max(".,", key=marks.__getitem__) if marks["."] != marks[","] else decimal_mark(language)
        self.kind = self._kind(sample)
        self.key: Callable[[str], Any] = cache({"number": self.number, "date": self.date, "text": _natural}[self.kind])

    def _kind(self, sample: list[str]) -> Kind:
        sample = (
            [text for text in sample if any(map(str.isdigit, text)) or _AGO.search(text)] if _has_digits(sample) else []
        )
        if 2 * sum(self.date(text) is not None for text in sample if looks_like_date(text)) > len(sample):
            return "date"
        numbers = [each for each in map(_written, sample) if each]
        starts = Counter("" if each.is_price or len(each.before) < 3 else each.before for each in numbers)
        is_short = 2 * sum(each.is_price or len(each.after) < 25 for each in numbers) > len(sample)
        return "number" if is_short and 2 * max(starts.values()) > len(sample) else "text"

    def number(self, text: str) -> Decimal | None:
        if not (written := _written(text)):
            return None
        number: Decimal | None = price_parser.parse_number(written.digits, _evident_mark(written.digits) or self._mark)
        return None if number is None else number * written.factor

    def date(self, text: str) -> datetime | None:
        text = as_typed(text).strip()
        if not text or (_NUMBER.fullmatch(text) and not _NUMERIC_DATE.fullmatch(text)) or len(text) > 80:
            return None
        with suppress(ValueError, OverflowError):
            return _naive(datetime.fromisoformat(text))
        with suppress(ValueError, OverflowError):
            if found := _NUMERIC_DATE.search(text):
                return self._numeric_date(found, _TIME.search(text, found.end()))
            parsed = _date_parser(self._language, self._now).get_date_data(text).date_obj
            return parsed and _naive(parsed)
        return None

    def _numeric_date(self, found: re.Match[str], time: re.Match[str] | None) -> datetime:
        """The library takes a millisecond for each, and guesses the order anew for each."""
        order = "ymd" if len(found[1]) == 4 else self._order
        parts = dict(zip(order, map(int, found.group(1, 3, 4)), strict=True))
        year = parts["y"] + (0 if parts["y"] > 99 else 2000 if parts["y"] < 69 else 1900)
        hour, minute, second = (int(each or 0) for each in time.group(1, 2, 3)) if time else (0, 0, 0)
        if time and time[4]:
            hour = hour % 12 + 12 * (time[4].lower() == "p")
        return datetime(year, parts["m"], parts["d"], hour, minute, second)

    def _date_order(self, values: list[str]) -> str:
        dates = [found for found in map(_NUMERIC_DATE.search, values[:5000]) if found and len(found[1]) < 4]
        if not dates or any(int(each[1]) > 12 for each in dates):
            return "dmy"
        if any(int(each[3]) > 12 for each in dates):
            return "mdy"
        pattern = locale_of(self._language).date_formats["short"].pattern
        return "mdy" if dates[0][2] != "." and pattern.find("M") < pattern.find("d") else "dmy"


def _has_digits(sample: list[str]) -> bool:
    """Among numbers there may be many a "Free" or "n/a"."""
    return 3 * sum(any(map(str.isdigit, text)) for text in sample) >= len(sample)


def looks_like_date(text: str) -> bool:
    """Cheap, and generous."""
    if len(text) > 60 or price_in(text):
        return False
    has_month = re.search(r"\d\.?[ -]?[^\W\d]{3}|[^\W\d]{3}\.?[ -]\d|\d[年月년월]", text)
    return bool(
        _NUMERIC_DATE.search(text) or _AGO.search(text) or (has_month and (_YEAR.search(text) or _month().search(text)))
    )


def is_date(text: str, language: str) -> bool:
    """Whether all of a text is a date, give or take a word."""
    if not looks_like_date(text):
        return False
    if found := _NUMERIC_DATE.search(text):
        return len(_TIME.sub("", text)) - len(found[0]) < 8
    if _AGO.search(text):
        return len(text.split()) <= 4 and len(text) < 25 and (any(map(str.isdigit, text)) or len(text.split()) == 1)
    rest = _TIME.sub("", _month(language).sub("", text))
    return bool(_month(language).search(text) or re.search(r"\d[月월]", text)) and sum(map(str.isalpha, rest)) < 8


@cache
def _month(language: str = "") -> re.Pattern[str]:
    names = {
        name.rstrip(".")
        for locale in (locale_of(language), locale_of("en"))
        for width in ("wide", "abbreviated")
        for name in locale.months["format"][width].values()
    }
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b", re.IGNORECASE)


def _naive(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _date_parser(language: str, now: datetime) -> Any:
    settings: Any = {"RELATIVE_BASE": now, "PREFER_DAY_OF_MONTH": "first", "PREFER_MONTH_OF_YEAR": "first"}
    # Many a page says nothing of its language, or the wrong thing. Trying all languages takes seconds.
    languages = [*dict.fromkeys([locale_of(language).language, "en", "de", "fr", "es", "it", "pt", "nl", "ru", "zh"])]
    try:
        return DateDataParser(languages, settings=settings, use_given_order=True)
    except ValueError:
        return DateDataParser(languages[1:], settings=settings, use_given_order=True)


def _natural(text: str) -> tuple[str | int, ...] | None:
    """Without case and accents, and with `Item 2` before `Item 10`."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", folded(text)) if not unicodedata.combining(each))
    parts = re.split(r"(\d{1,18})", plain)
    return tuple(int(part) if at % 2 else part for at, part in enumerate(parts)) if text else None


def currencies(texts: Sequence[str]) -> list[str]:
    """The different ones that prices are in."""
    prices = filter(None, map(price_in, map(as_typed, dict.fromkeys(texts))))
    signs = (re.sub(r"[-–—\d.,' ]", "", each[0]) for each in prices)
    return [*dict.fromkeys({"EUR": "€", "USD": "$", "US$": "$", "GBP": "£"}.get(each, each) for each in signs if each)]
