"""The live page as markdown, an article, plain text or HTML."""

import asyncio
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Literal

lazy import html_to_markdown
lazy import trafilatura

from ..injected.constants import STAND_INS, STRUCK
from ..page.document import Element
from ..page.unseen import Unseen
from ..snapshot.pdfs import page_range
from ..snapshot.pieces import without_glyphs
from ..snapshot.reader import FRAME_SECONDS
from ..snapshot.sheets import share_foreign_sheets
from ..snapshot.view import Region, View
from ..text import printable
from ..timing import from_frame
from .editors import whole_text

Format = Literal["markdown", "readable", "text", "html"]
_RESTORED = str.maketrans({blank: text for text, blank in STAND_INS.items()})
_VALUE = re.compile(r'(?<=>)[^<]+|(?<==")[^"]+')  # In injected/js/content.js's markup, where all else is escaped.
_PLACE = f"verbatim{secrets.token_hex(4)}x"  # With a number and an x, it holds the place of an editor's text.


@dataclass
class _Aside:
    """What a reading gathers beside the markup."""

    unseen: list[Unseen] = field(default_factory=list)
    # The texts of editors and PDFs, which no converter may touch, each with whether it is code.
    verbatim: list[tuple[str, bool]] = field(default_factory=list)
    focus: asyncio.Lock = field(default_factory=asyncio.Lock)  # One editor at a time is lent it.


async def read_content(
    view: View, region: Region | None, form: Format, hide: Callable[[str], str]
) -> tuple[str, list[Unseen]]:
    """`hide` gets each text and attribute as it is, and then the result, in which tags no longer split a value."""
    aside = _Aside()
    html = await _html(view, region or Region(view.tab.main), form == "html", aside)
    if hide(html) != html:
        html = _VALUE.sub(lambda value: _hidden(value[0], hide), html)
    if form == "html":
        return printable(html), aside.unseen
    text = await asyncio.to_thread(convert, html, form)
    text = re.sub(rf"{_PLACE}(\d+)x", lambda place: _verbatim(*aside.verbatim[int(place[1])], form), text)
    return printable(hide(text)), list(dict.fromkeys(aside.unseen))


def _verbatim(text: str, is_code: bool, form: Format) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return text if form == "text" or not is_code else f"{fence}\n{text}\n{fence}"


def _hidden(escaped: str, hide: Callable[[str], str]) -> str:
    value = unescape(escaped)
    return escaped if (hidden := hide(value)) == value else escape(hidden)


def convert(html: str, form: Format) -> str:
    """`readable` is the main article, or everything if there is none."""
    return without_glyphs(_convert(html, form)).replace(STAND_INS[STRUCK] * 2, "").translate(_RESTORED)


def _convert(html: str, form: Format) -> str:
    if form == "readable":
        page = html if "<html" in html[:2000].lower() else f"<html>{html}</html>"
        if article := trafilatura.extract(page, output_format="markdown", include_comments=False):
            return article
    options = html_to_markdown.ConversionOptions(
        output_format="plain" if form == "text" else "markdown",
        extract_metadata=False,
        compact_tables=True,
        preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
    )
    return re.sub(r"\n{3,}", "\n\n", html_to_markdown.convert(html, options).content or "").strip()


async def _html(view: View, region: Region, source: bool, aside: _Aside) -> str:
    document, unseen = region.document, aside.unseen
    if pdf := await view.reader.pdfs.of(document):
        unseen += filter(None, [Unseen.of_pdf(document, pdf)])
        text = pdf.text(*page_range(region.root, region.last))
        if source:
            return f"<pre>{escape(text, quote=False)}</pre>"
        aside.verbatim.append((text, False))
        return f"<p>{_PLACE}{len(aside.verbatim) - 1}x</p>"
    await asyncio.gather(view.reader.learn_all_shadow_roots(document), share_foreign_sheets(document))
    scripts = document.scripts
    is_loading, parts = await asyncio.gather(scripts.is_loading(), scripts.html(region.root, region.last, source))
    if is_loading:
        unseen.append(Unseen.of(document, "loading"))

    async def frame_html(node_id: int) -> str:
        inner = await view.tab.content(Element(document, node_id))
        is_pdf = bool(inner and inner.frame.is_pdf)
        if not inner:
            missing = Unseen("loading", "")
        elif unreadable := view.reader.unreadable(inner):
            missing = unreadable
        elif (
            html := await from_frame(_html(view, Region(inner), source, aside), FRAME_SECONDS * (3 if is_pdf else 1))
        ) is not None:
            return html
        else:
            missing = Unseen.of(inner, "loading" if inner.frame.gone or is_pdf else "not responding")
        unseen.append(missing)
        return f"(a frame: {missing.reason})"

    async def editor_html(node_id: int) -> str:
        async with aside.focus:
            aside.verbatim.append((await whole_text(Element(document, node_id), unseen), True))
        return f"<p>{_PLACE}{len(aside.verbatim) - 1}x</p>"

    async def fill(part: str | int) -> str:
        return part if isinstance(part, str) else await (frame_html(part) if part > 0 else editor_html(-part))

    return "".join(await asyncio.gather(*map(fill, parts)))
