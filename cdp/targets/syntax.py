"""The target syntax: one string that says which element. No I/O."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import UsageError
from ..text import Pattern, quote
from .words import Wanted

MAX_LENGTH = 2000
MAX_STEPS = 20
STATES = ("checked", "disabled", "expanded", "pressed", "selected")

_TEST_IDS = ("data-testid", "data-test", "data-cy")
FILTERS = ("nth", "enabled", "hidden")
_QUOTED = r'"(?:\\.|[^"\\])*"'
# A quote opens only where a value can start, so that `15" monitor` is plain text.
_SEPARATOR = re.compile(rf"(?<![^\s=(,\[]){_QUOTED}|(?<=\s)(>>)(?=\s)", re.DOTALL)
_PREFIXED = re.compile(r"(text|role|label|css|xpath|testid|nth)=(.*)", re.DOTALL)
_ROLE = re.compile(r"([a-zA-Z-]+)\s*(.*)", re.DOTALL)
_ATTRIBUTE = re.compile(rf"\[\s*(\w+)\s*(?:=\s*({_QUOTED}|'[^']*'|/.*/i?|[^\]]*?))?\s*\]\s*", re.DOTALL)

Kind = Literal["ref", "dialog", "enabled", "hidden", "nth", "bare", "text", "label", "role", "css", "xpath"]


@dataclass(frozen=True)
class Step:
    kind: Kind
    value: str = ""  # The ref, index, role or selector.
    wanted: Wanted | None = None
    states: tuple[tuple[str, bool], ...] = ()


def parse(target: str) -> list[Step]:
    if len(target) > MAX_LENGTH:
        raise UsageError(f"A target may have {MAX_LENGTH} characters at most. Use a ref, or a part of the text.")
    cuts = [match.span(1) for match in _SEPARATOR.finditer(target) if match[1]]
    edges = [0, *(edge for cut in cuts for edge in cut), len(target)]
    parts = [target[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if not all(parts):
        raise UsageError(f"The target {quote(target)} has an empty step. Give a ref, a text or a selector.")
    if len(parts) > MAX_STEPS:
        raise UsageError(f"A target may have {MAX_STEPS} steps at most. Use a ref.")
    steps = [_step(part) for part in parts]
    if steps[0].kind in FILTERS:
        raise UsageError(f"{parts[0]} filters the step before it, as in `button >> {parts[0]}`. Quote it to mean text.")
    if any(step.kind == "ref" for step in steps[1:]):
        raise UsageError("A ref says all there is to say, so it can only be a target's first step.")
    return steps


def leading_ref(target: str) -> str:
    match = re.match(r"\s*(e[0-9]+)\s*(>>|$)", target)
    return match[1] if match else ""


def _step(part: str) -> Step:
    if re.fullmatch(r"e[0-9]+", part):
        return Step("ref", part)
    match part:
        case "dialog" | "enabled" | "hidden":
            return Step(part)
    if not (prefixed := _PREFIXED.fullmatch(part)):
        return Step("text", wanted=_wanted(part)) if _is_quoted(part) else Step("bare", part, plain(part))
    prefix, value = prefixed[1], prefixed[2].strip()
    if not value:
        raise UsageError(f"Nothing follows {prefix}= in the target. Give what to look for.")
    match prefix:
        case "text":
            return Step(prefix, wanted=replace(_wanted(value), loose=True))
        case "label":
            return Step(prefix, wanted=_wanted(value))
        case "css" | "xpath":
            return Step(prefix, value)
        case "role":
            return _role(value)
        case "testid":
            return Step("css", _by_test_id(_unquoted(value) if _is_quoted(value) else value))
    if not re.fullmatch(r"-?[0-9]{1,9}", value):
        raise UsageError(f"nth= takes an index from 0, not {quote(value)}.")
    return Step("nth", value)


def _by_test_id(name: str) -> str:
    escaped = "".join(each if each.isalnum() else f"\\{ord(each):06x} " for each in name)
    return ", ".join(f'[{attribute}="{escaped}"]' for attribute in _TEST_IDS)


def _role(value: str) -> Step:
    wrong = UsageError(f'Cannot read role={quote(value)}. Write it like role=button[name="Next"].')
    if not (match := _ROLE.fullmatch(value)):
        raise wrong
    role, rest = match[1].lower(), match[2]
    wanted, states = None, []
    while rest:
        if not (attribute := _ATTRIBUTE.match(rest)):
            raise wrong
        name, given, rest = attribute[1], attribute[2], rest[attribute.end() :]
        if name == "name" and given:
            found = _wanted(f'"{given[1:-1]}"' if given[0] == given[-1] == "'" else given)
            wanted = replace(found, exact=False)  # Quotes only delimit it here.
        elif name in STATES and given in (None, "true", "false"):
            states.append((name, given != "false"))
        else:
            raise UsageError(f"role= knows [name=…] and {', '.join(f'[{s}]' for s in STATES)}, not [{name}].")
    return Step("role", "image" if role == "img" else role, wanted, tuple(states))


def _is_quoted(value: str) -> bool:
    return bool(re.fullmatch(_QUOTED, value, re.DOTALL))


def _unquoted(value: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", value[1:-1])


def plain(text: str, exact: bool = False) -> Wanted:
    if not text.split():
        raise UsageError("The target's text is empty. Give what to look for.")
    return Wanted(" ".join(text.split()), exact)


def _wanted(value: str) -> Wanted:
    if _is_quoted(value):
        return plain(_unquoted(value), exact=True)
    if regex := re.fullmatch(r"/(.+)/(i?)", value, re.DOTALL):
        return Wanted(loose=True, pattern=Pattern(regex[1], ignore_case=bool(regex[2])))
    return plain(value)
