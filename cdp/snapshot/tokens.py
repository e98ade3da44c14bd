"""An estimate of a text's tokens that errs on the high side, with no tokenizer.

It counts the pieces that a byte-pair vocabulary such as o200k_base has single tokens for, and adds
one wherever such a vocabulary is likely to need another.
"""

import re

_PIECES = re.compile(
    r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\d{1,3}| (?=\d)|[!-/:-@\[-`{-~]{1,2}|\n| {2,16}|\t"
    # Common letters of Greek, Cyrillic, Arabic, Devanagari and Thai.
    r"|[\u03ac-\u03ce\u0400-\u045f\u0620-\u064a\u0900-\u094f\u0e01-\u0e4d]{1,2}"
    r"|[^\x00-\x7f]",
    re.ASCII,
)
# The letters that often follow each letter in English. Another pair marks a language or a code with shorter tokens.
_FOLLOWERS = """a:bcdgilmnprstuvy b:aeiloruy c:acehiklortu d:adeiorsuy e:acdefglmnpqrstvwxy f:aefilortu g:aehilorsu
    h:aeiortu i:abcdefglmnoprstvz j:eou k:eis l:adeilostuy m:abeimopsu n:acdefgiknostuy o:bcdfgilmnoprstuvwx
    p:aehiloprstu q:u r:acdegikmnorstuvy s:acehiopstuy t:aehilorstuwy u:abcdegilmnprst v:aeio w:aehino x:pt y:eos z:e"""
_ODD_PAIRS = re.compile("|".join(f"{each[0]}(?=[^{each[2:]}\\W\\dA-Z_])" for each in _FOLLOWERS.split()))
# Scripts that the vocabulary barely knows cost up to a token for each byte.
_RARE = re.compile(
    r"[^\x00-\u017f\u0370-\u06ff\u0900-\u0aff\u0b80-\u0e7f\u1e00-\u1eff\u2010-\u2027\u20ac\u3000-\u30ff"
    r"\u4e00-\u9fff\uac00-\ud7a3\uff00-\uff5f]"
)
_HAN = re.compile(r"[\u4e00-\u9fff]")


def estimate(text: str) -> int:
    pieces = len(_PIECES.findall(text)) + len(_ODD_PAIRS.findall(text))
    if text.isascii():
        return pieces
    rare, han = "".join(_RARE.findall(text)), "".join(_HAN.findall(text))
    uncommon_han = len(han) - len(han.encode("gb2312", "ignore")) // 2
    return pieces + len(rare.encode()) - len(rare) + len(han) // 8 + uncommon_han


def fit(text: str, tokens: int) -> int:
    """The length of a start of `text` that has at most this many tokens."""
    length = min(len(text), tokens * 8)
    while length > 1 and (cost := estimate(text[:length])) > tokens:
        length = min(length - 1, length * tokens // cost)
    return length
