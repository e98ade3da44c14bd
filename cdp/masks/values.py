"""Values that we know to be secret, and where a text holds them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from ..text import printable
from .escapes import Span, layers
from .names import MASK, is_password_name

_CUT = "…"
_EDGE = r"(?!(?<=[^\W_])[^\W_]|(?<=\d[.,])\d|(?<=\d)[.,]\d)"  # Not inside a word or a number.
_HALF_AN_ESCAPE = re.compile(r"[^\x00-\x7f]{0,3}([%\\&][\w#%\\]{0,9})?")
_NAME_BEFORE = re.compile(r'(?:([\w.$\[\]-]+)("?\s?[:=]\s?"?|"\r\n\r\n)|[\[,]\s?")$')
_VALUE_END = re.compile(r'[\s&#"<)}\];]|[.,](?!\w)|$')


@dataclass(eq=False)
class Secret:
    """One that is hidden wherever it stands: inside other text if it is distinctive, else as a whole word."""

    value: str
    shown_as: str = MASK

    @cached_property
    def is_distinctive(self) -> bool:
        """Whether other data is unlikely to be the same by chance."""
        value = self.value.strip()
        is_plain = value.isascii() and (value.isalpha() or bool(re.fullmatch(r"[\d.,]+", value)))
        return len(value) >= (12 if is_plain else 6)

    def spans(self, text: str) -> Iterator[Span]:
        is_small_number = self.value.isdigit() and len(self.value) <= 3  # Pages are full of those.
        for found in (each for each, _, _ in self._as_values(text)) if is_small_number else self._occurrences(text):
            yield Span(*found.span(), self.shown_as)
        if _CUT in text and self.is_distinctive:
            yield from self._cut_spans(text)

    def _occurrences(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(text) if any(anchor in text for anchor in self._anchors) else iter(())

    def _as_values(self, text: str) -> Iterator[tuple[re.Match[str], str, bool]]:
        """Each place where it is a whole value, its name there, and whether it is a JSON number."""
        for found in self._occurrences(text):
            named = _NAME_BEFORE.search(text, max(0, found.start() - 100), found.start())
            if named and _VALUE_END.match(text, found.end()):
                yield found, named[1] or "", bool(named[2] and re.fullmatch(r'"\s?:\s?', named[2]))

    @cached_property
    def _forms(self) -> list[str]:
        """A value may hold what looks like an escape, and then loses it along with the text's real ones."""
        lines = [line for line in self.value.splitlines() if len(line) >= 20 and not line.startswith("---")]
        forms = [layer.text for each in (self.value, printable(self.value), *lines) for layer in layers(each)]
        forms += [form.rstrip("\\") for form in forms if len(form.rstrip("\\")) > 3]
        return sorted({" ".join(form.split()) for form in forms} - {""}, key=len, reverse=True)

    @cached_property
    def _anchors(self) -> set[str]:
        return {max(re.split(r'[ "]', form), key=len) for form in self._forms}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Lines get wrapped, forms write a space as a plus, and CSV doubles a quote."""
        forms = "|".join(re.escape(form).replace(r"\ ", r"[\s+]+").replace('"', '"{1,2}?') for form in self._forms)
        if self.is_distinctive:
            return re.compile(forms)
        return re.compile(f"{_EDGE}(?:{forms}){_EDGE}")

    def _cut_spans(self, text: str) -> Iterator[Span]:
        """Its start or its end, where we have shortened a text."""
        text = text.replace("+", " ")
        for form in (form.replace("+", " ") for form in self._forms):
            for cut in re.finditer(_CUT, text) if form[:4] in text or form[-4:] in text else ():
                before, after = (
                    text[max(0, cut.start() - len(form)) : cut.start()],
                    text[cut.end() : cut.end() + len(form)],
                )
                if length := _start_at_end(before, form):
                    yield Span(cut.start() - length, cut.start(), self.shown_as)
                if length := _start_at_end(after[::-1], form[::-1]):
                    yield Span(cut.end(), cut.end() + length, self.shown_as)


def _start_at_end(text: str, value: str) -> int:
    """How much of a text's end is the start of a value. The cut may have left half an escape."""
    for found in re.finditer(re.escape(value[:4]), text):
        part = text[found.start() :]
        same = "".join(own for own, _ in takewhile(lambda pair: pair[0] == pair[1], zip(part, value, strict=False)))
        if _tells(same) and _HALF_AN_ESCAPE.fullmatch(part, len(same)):
            return len(part)
    return 0


def _tells(part: str) -> bool:
    return len(part) >= (8 if part.isalpha() or part.isdigit() else 4)


@dataclass(eq=False)
class Password(Secret):
    """Text from a password field. An ordinary one, such as 1234, is hidden only under a name that it goes by."""

    names: set[str] = field(default_factory=set)  # Its field's, and those under which the page has sent it.
    is_on_page: Callable[[], bool] = bool
    was_sent: bool = False

    def spans(self, text: str) -> Iterator[Span]:
        if self.is_distinctive:
            yield from super().spans(text)
            return
        for found, name, is_number in self._as_values(text):
            if name in self.names or is_password_name(name):
                yield Span(*found.span(), MASK, text.rindex('"', 0, found.start()) if is_number else None)

    def note_request(self, text: str) -> None:
        if self.is_distinctive:
            self.was_sent |= any(self._occurrences(text))
        elif names := {name for _, name, is_number in self._as_values(text) if not is_number}:
            if not any(name in self.names or is_password_name(name) for name in names):  # Else the rest is other data.
                self.names |= names
            self.was_sent = True
