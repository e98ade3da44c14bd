"""Which option a value names. No I/O."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from difflib import get_close_matches

from ...errors import ActionError
from ...injected.records import Option
from ...snapshot.describe import ElementRef
from ...text import folded, one_line, quote

_PARTS = re.compile(r" [-\u2013\u2014|] |: |[()\"“”]")  # As in "CA - California", "Norway (+47)" and 'Create "x"'.


def is_same(text: str, other: str) -> bool:
    return folded(one_line(text)) == folded(one_line(other))


def matching(options: list[Option], value: str) -> list[int]:
    wanted = folded(one_line(value))
    tests = (
        lambda option: one_line(option.label) == one_line(value),
        lambda option: option.value == value,
        lambda option: wanted in (folded(one_line(option.label)), folded(option.value)),
        lambda option: bool(wanted) and wanted == folded(option.lead),
        lambda option: wanted in map(str.strip, _PARTS.split(folded(option.label))) and bool(wanted),
    )
    return next(filter(None, ([at for at, option in enumerate(options) if test(option)] for test in tests)), [])


def label_for(option: Option, value: str) -> str:
    """Without the description or shortcut below it, if the value leaves that out."""
    return option.lead if option.lead and is_same(option.lead, value) else option.label


def iso_date(value: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(value.strip()) if re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip()) else None
    return None


def require_one(name: ElementRef, values: Sequence[str]) -> None:
    if len(values) != 1:
        raise ActionError(f"{name} takes exactly one value.", "bad_argument")


def index_of(name: ElementRef, options: list[Option], value: str) -> int:
    """`name` is the field's, for errors."""
    found = matching(options, value)
    enabled = [at for at in found if not options[at].disabled]
    if len({options[at].value for at in enabled}) > 1:
        values = ", ".join(quote(options[at].value, 40) for at in enabled[:8])
        raise ActionError(f"{name} has several options {quote(value)}. Give one's value: {values}", "ambiguous")
    if len(labels := dict.fromkeys(options[at].label for at in enabled)) > 1:
        listed = ", ".join(quote(label, 80) for label in list(labels)[:8])
        raise ActionError(f"{name} has several options {quote(value)}. Give one in full: {listed}", "ambiguous")
    if enabled:
        return enabled[0]
    if found:
        raise ActionError(f"The option {quote(value)} of {name} is disabled. Choose another.", "disabled")
    raise no_option(name, options, value)


def no_option(name: ElementRef, options: list[Option], value: str) -> ActionError:
    labels = list(dict.fromkeys(option.label for option in options if option.label and not option.disabled))
    close = [label for label in labels if folded(value) in folded(label)]
    close += get_close_matches(value[:200], labels, n=5, cutoff=0.5)
    offer = list(dict.fromkeys(close + labels if len(labels) <= 10 else close or labels))[:10]
    listed = ", ".join(quote(label, 60) for label in offer)
    advice = f"Closest of {len(labels)}: {listed}" if offer else "It shows none."
    return ActionError(f"{name} has no option {quote(value)}. {advice}", "not_found")
