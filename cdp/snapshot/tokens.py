"""An estimate of a text's tokens that errs on the high side, with no tokenizer.

It counts the pieces that a byte-pair vocabulary such as o200k_base has single tokens for.
"""

import re

_PIECES = re.compile(
    r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\d{1,3}| (?=\d)|[!-/:-@\[-`{-~]{1,2}|\n| {2,16}|\t"
    r"|[\u0400-\u045f\u0620-\u064a]{1,2}"  # Common Cyrillic and Arabic letters.
    r"|[^\x00-\x7f]",
    re.ASCII,
)
# Scripts that the vocabulary barely knows cost up to a token for each byte.
_RARE = re.compile(
    r"[^\x00-\u06ff\u0900-\u0e7f\u1e00-\u1eff\u2010-\u2027\u20ac\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff00-\uff5f]"
)
_HAN = re.compile(r"[\u4e00-\u9fff\uac00-\ud7a3]")


def estimate(text: str) -> int:
    pieces = len(_PIECES.findall(text))
    if text.isascii():
        return pieces
    rare = "".join(_RARE.findall(text))
    return pieces + len(rare.encode()) - len(rare) + len(_HAN.findall(text)) // 8


def fit(text: str, tokens: int) -> int:
    """The length of a start of `text` that has at most this many tokens."""
    length = min(len(text), tokens * 8)
    while length > 1 and (cost := estimate(text[:length])) > tokens:
        length = min(length - 1, length * tokens // cost)
    return length
