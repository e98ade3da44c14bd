"""Whether a text names something, or is only a piece of it. No I/O."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..injected.constants import APART, STRUCK
from ..text import Pattern, as_typed, folded

NAME_LIMIT = 200  # Replies and recordings cut a name here.

_STRUCK_OUT = re.compile(rf"{STRUCK}([^\s~].*?){STRUCK}")
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u2e80-\ua4cf\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]")
# Over a text's shape, in which `a` is any letter and `0` any digit.
_WORD = re.compile(r"((?<![a0])[-.](?=0))?[a0](://|[-_.@/\\'+&#~]*[a0]|(?<=0)[,:]0)*((?<=a)[+#]+)?")
_KEY = r"(f\d\d?|esc|del|enter|return|tab|space|backspace|delete|home|end|up|down|left|right|\S)\b"
_MODIFIERS = r"((ctrl|control|strg|alt|option|shift|cmd|command|meta|win)\s*[-+]\s*|[⌘⌃⌥⇧]\s*)+"
_COUNTS_AND_SHORTCUTS = re.compile(rf"{_MODIFIERS}({_KEY})?|\b(f\d\d?|esc)\b|[(\[]\w[)\]]|\b\d[\d.,]*[km]?\b")
_WHAT_MAY_FOLLOW = re.compile(rf"[ :*]*| \(?{_MODIFIERS}{_KEY}\)?")


class Grade(IntEnum):
    NONE = 0
    NEAR = 1  # It holds the text, and is something else: "Unsubscribe" for `Subscribe`.
    PART = 2
    WHOLE = 3  # In another case, or before a colon or a shortcut.
    EXACT = 4


@dataclass(frozen=True)
class Wanted:
    """A text to look for. Unless `loose`, a part must be whole words."""

    text: str = ""
    exact: bool = False
    loose: bool = False
    pattern: Pattern | None = None

    def __post_init__(self) -> None:
        """A reply marks what is struck out, and the page's text does not."""
        object.__setattr__(self, "text", _STRUCK_OUT.sub(r"\1", self.text))

    def grade(self, candidate: str, before: str = "", after: str = "") -> Grade:
        """`before` and `after` are what the page draws right against the candidate."""
        grade = self._grade(candidate, before, after)
        if APART in candidate and grade < Grade.EXACT:  # A reply may have shown a space there.
            return max(grade, self._grade(" ".join(candidate.replace(APART, " ").split()), before, after))
        return grade

    def _grade(self, candidate: str, before: str, after: str) -> Grade:
        plain = candidate.replace(APART, "")
        if self.pattern:
            return Grade.PART if self.pattern.matches(plain) else Grade.NONE
        text, plain = as_typed(self.text), as_typed(plain)
        if folded(text) not in folded(plain):
            return Grade.NONE
        if len(text) >= NAME_LIMIT - 1 and plain != text and plain.startswith(text):
            return Grade.PART
        if not (self.loose or has_words(before + candidate + after, text)):
            return Grade.NEAR
        if plain == text:
            return Grade.EXACT
        if self.exact:
            return Grade.NEAR
        start, whole = folded(text), folded(plain)
        return Grade.WHOLE if whole.startswith(start) and _WHAT_MAY_FOLLOW.fullmatch(whole, len(start)) else Grade.PART

    def is_name(self, name: str, row: Sequence[str] = ()) -> bool:
        """Whether the text is all of a button's name, apart from counts, icons, shortcuts and the texts of its row."""
        if self.loose or folded(self.text) == folded(name)[:NAME_LIMIT].rstrip():
            return True
        return any(_is_decoration(rest, row) for rest in _remainders(name, self.text))


def has_words(text: str, words: str) -> bool:
    """Whether the words stand whole in the text. Scripts without spaces have a word's end everywhere."""
    return next(_remainders(text, words), None) is not None


def _remainders(text: str, words: str) -> Iterator[str]:
    """The rest of the text, for each place where the words stand whole in it."""
    text, words = folded(text), folded(words)
    inner = {at for word in _WORD.finditer("".join(map(_shape, text))) for at in range(word.start() + 1, word.end())}
    places = [at for at, character in enumerate(text) if character != APART]
    for found in re.finditer(f"(?={re.escape(words)})", text.replace(APART, "")) if words else ():
        start, end = places[found.start()], places[found.start() + len(words) - 1] + 1
        if start not in inner and end not in inner:
            yield f"{text[:start]} {text[end:]}".replace(APART, " ")


def _shape(character: str) -> str:
    if _UNSPACED.match(character) or character in "\ufe0e\ufe0f":
        return " "
    return {"L": "a", "M": "a", "N": "0"}.get(unicodedata.category(character)[0], character)


def _is_decoration(rest: str, row: Sequence[str]) -> bool:
    if not re.search(r"[^\W_]", _COUNTS_AND_SHORTCUTS.sub("", rest)):
        return True
    # "Delete Ann Lee" and "Add to cart: <the title>" say to a screen reader what the row shows.
    words, texts = set(re.findall(r"\w+", rest)), [set(re.findall(r"\w+", folded(text))) for text in row]
    known = words & set().union(*texts)
    if known == words:
        return len(words) > 2 or any(text and text <= words for text in texts)
    return len(known) > 3 and len(known) >= 2 * len(words - known)  # As with "Item:" before a title.
