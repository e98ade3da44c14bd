"""Whether a field that rewrote a text has kept its meaning. No I/O."""

import re
from decimal import Decimal
from itertools import accumulate

_NUMBER = re.compile(r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?P<after>\D*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’\s])(\d{2,3}\1)*\d{3}")
_COUNTRY_CODE = re.compile(r"\+\d{1,3}[\s(-]+")
_LAYOUT = set("-()")  # Of telephone, card and account numbers.
_LONG_NUMBER = 7


def same_meaning(typed: str, held: str, decimal_mark: str = ".") -> bool:
    """Case, spaces, added punctuation and another way to write the same number are no change.

    `decimal_mark` is that of the page's language. It decides only what 1.250 and 1,250 are.
    """
    amounts = _amount(typed, decimal_mark), _amount(held, decimal_mark)
    if amounts[0] and amounts[1]:
        return amounts[0][0] == amounts[1][0] and amounts[0][1] in ("", amounts[1][1])
    if not re.search(r"[^\W\d]", typed + held) and len(groups := _groups(typed)) > 1 and groups == _groups(held):
        return True  # 1/2/2027 as 01.02.2027
    if (code := _COUNTRY_CODE.match(held)) and not typed.lstrip().startswith("+"):
        held = held[code.end() :]
    if essence(typed) != essence(held):
        return False
    kept, is_long_number = _marks(held), sum(map(str.isdigit, typed)) >= _LONG_NUMBER
    return all(
        set(marks) <= set(kept.get(at, "")) or (is_long_number and set(marks) <= _LAYOUT and not _is_date(typed, held))
        for at, marks in _marks(typed).items()
    )


def essence(text: str) -> str:
    """The letters and digits."""
    return "".join(filter(str.isalnum, text)).lower()


def _amount(text: str, decimal_mark: str) -> tuple[Decimal, str] | None:
    """A number with the letters of its unit. None for anything else, such as a code with leading zeros."""
    if not (found := _NUMBER.fullmatch(text.strip())) or re.match(r"0\d", digits := found["digits"]):
        return None
    whole, fraction = digits, "0"
    if parts := re.fullmatch(r"(.*)([.,])(\d+)", digits, re.DOTALL):
        may_be_thousands = _GROUPED.fullmatch(digits) and (parts[2] != decimal_mark or parts[2] in parts[1])
        if not may_be_thousands:
            whole, fraction = parts[1] or "0", parts[3]
    if not whole.isdecimal() and (not _GROUPED.fullmatch(whole) or (parts and whole != digits and parts[2] in whole)):
        return None
    sign = "-" if re.search(r"[-\u2212]", found["before"]) else ""
    return Decimal(f"{sign}{essence(whole)}.{fraction}"), essence(found["before"] + found["after"])


def _groups(text: str) -> list[str]:
    return [each.lstrip("0") for each in re.findall(r"\d+", text)] if not text.lstrip().startswith("-") else []


def _marks(text: str) -> dict[int, str]:
    """The punctuation, by the number of letters and digits before it."""
    marks = dict.fromkeys(range(sum(map(str.isalnum, text)) + 1), "")
    for at, character in zip(accumulate(map(str.isalnum, text)), text, strict=True):
        if not character.isalnum() and not character.isspace():
            marks[at] += character
    return marks


def _is_date(typed: str, held: str) -> bool:
    """One that a mask for another order has cut up anew, as 2027-01-02 into 20/27/0102."""
    return len(_groups(held)) > 1 and bool(re.fullmatch(r"\s*(\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4})\s*", typed))
