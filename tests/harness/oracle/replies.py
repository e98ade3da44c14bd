"""What the text of a reply shows and claims."""

import re
import unicodedata
from functools import cached_property, lru_cache

from .reading import Fact

_TOKEN = re.compile(r"\d+|[^\W\d_]+|[+−✓✔]")
_QUOTED = r'"((?:[^"\\\n]|\\.)*)"'
# The server's own numbers and words, which must not pass for the page's.
_OWN = re.compile(
    r"\[ref=e\d+\]|\[(h\d|level \d+|transparent)\]|\[scrolls[^\]]*\]|^(URL|Title|Viewport|Still pending): .*| -> \S+$",
    re.M,
)
_REMOVED = re.compile(r"^Removed: .*", re.M)
_LEFT_OUT = re.compile(r"^.*… (?:\d|\(cut|as before|\(no |\[ref=).*", re.M)
_NO_CHANGE = re.compile(r"Nothing (else )?changed\.|[Nn]o text or control changed")
# A line with such a control. A folded row has its controls in brackets, and no roles.
_TOGGLE = re.compile(r'^ *- (?:\w*(?:checkbox|radio|switch) |.*\[checked\]|[^"\n]*\[(?!ref=).*\[ref=).*', re.M)
_CLIPPED_CHARACTERS = 12


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=20_000)
def squash(text: str) -> str:
    """Without case, spaces and punctuation. Numbers keep their ends, so that 12 is no part of 120."""
    return "".join(f"<{token}>" if token.isdigit() else token for token in tokens(text))


def without_numbers(squashed: str) -> str:
    return re.sub(r"\d+", "", squashed)


def _without_escapes(text: str) -> str:
    return re.sub(r"\\[nrt]", " ", text)


class Reply:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names_pending = bool(re.search(r"^Still pending: ", text, re.M))
        self.claims_no_change = bool(_NO_CHANGE.search(text))
        self.tells_removal = bool(_REMOVED.search(text) or re.search(r"^ *- tabpanel .*\[transparent\]", text, re.M))
        self.tells_move = bool(re.search(r"^Moved: ", text, re.M))
        self.has_lines = bool(re.search(r"^ *- ", text, re.M))
        self.left_out = [ref for line in _LEFT_OUT.findall(text) for ref in re.findall(r"\[ref=(e\d+)\]", line)[-1:]]
        self.cut_values = re.findall(r'\[ref=(e\d+)\].*: ".*…(?:"| \(cut)', text)
        self._content = _REMOVED.sub("", _OWN.sub("", text))

    @cached_property
    def squashed(self) -> str:
        """Twice, since a backslash in it may be the page's own."""
        return "\n".join(map(squash, dict.fromkeys([self._content, _without_escapes(self._content)])))

    @cached_property
    def _clipped(self) -> list[str]:
        ends = [
            squash(_without_escapes(start))[-_CLIPPED_CHARACTERS:] for start in re.findall(r"([^\n…]+)…", self._content)
        ]
        return [end for end in ends if len(end) == _CLIPPED_CHARACTERS]

    def shows(self, fact: Fact) -> bool:
        if fact.kind == "state":
            return any(("[checked]" in line) == (fact.text == "checked") for line in _TOGGLE.findall(self.text))
        wanted = squash(fact.text)
        return wanted in self.squashed or any(end in wanted for end in self._clipped)

    def texts(self) -> list[str]:
        """What it presents as text on the page."""
        return re.findall(r"^ *- text: (.*?)(?:\w*….*)?$", _without_escapes(self._content), re.M)

    def names(self) -> list[str]:
        """The names and values that it quotes for elements."""
        lines = re.findall(r"^(?: *- (?!text: )|Typed into |Selected in ).*", self._content, re.M)
        quoted = [name for line in lines for name, guess in re.findall(_QUOTED + r"( \(guess\))?", line) if not guess]
        return [re.sub(r"\w*…\w*", " ", _without_escapes(name)) for name in quoted]
