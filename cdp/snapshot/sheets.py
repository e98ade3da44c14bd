"""Style sheets of other origins. Scripts need their rules to find generated text, and may not read them."""

import asyncio
import re
from functools import lru_cache
from urllib.parse import urljoin

from ..page.document import Document

_MAX_IMPORT_DEPTH = 3
_TEXT = r"""(?:[^{};"'/\\]++|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|/\*.*?\*/|\\.|[/"'\\])"""
# A rule with none nested in it, or else what comes up to the next brace or semicolon.
_PIECE = re.compile(rf"({_TEXT}*+(?:(\{{)(?:{_TEXT}|;)*+\}}|[{{}};]|\Z))", re.DOTALL)
_WANTED = re.compile(r"(?<![\w-])(content|counter-\w+)\s*:")
_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"')\s]+)""")


async def share_foreign_sheets(document: Document) -> None:
    """Where a sheet cannot be had, the scripts ask every element instead, which is only slower."""
    if urls := await document.scripts.foreign_sheets():
        texts = await asyncio.gather(*(_rules(document, url) for url in urls))
        await document.scripts.adopt_sheets(list(zip(urls, texts, strict=True)))


async def _rules(document: Document, url: str, depth: int = 0) -> str | None:
    if depth > _MAX_IMPORT_DEPTH or (text := await document.driver.style_sheet(url)) is None:
        return None
    imported = [await _rules(document, urljoin(url, each), depth + 1) for each in _IMPORT.findall(text)]
    return None if None in imported else "".join(filter(None, [*imported, generating_rules(text)]))


@lru_cache(maxsize=16)
def generating_rules(text: str) -> str:
    """The sheet without the rules that neither generate content nor count."""
    return "".join(piece for piece, is_rule in _PIECE.findall(text) if not is_rule or _WANTED.search(piece))
