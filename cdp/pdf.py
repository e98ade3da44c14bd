"""The text of a PDF, by page. A process of its own reads it, so that no file can crash or hang the server."""

import asyncio
import subprocess
import sys
import time
from typing import Literal

import msgspec
from msgspec import Struct
lazy import pypdfium2

from .text import count, printable

MAX_BYTES = 50_000_000
MAX_PAGES = 2000
_MAX_CHARACTERS = 10_000_000
_SECONDS = 20
_NAMED = 10

Flaw = Literal["locked", "damaged", "too large", "unavailable"]
_FLAWS: dict[Flaw, str] = {
    "locked": "it is locked with a password",
    "damaged": "it is damaged",
    "too large": f"it is larger than {MAX_BYTES // 10**6} MB",
    "unavailable": "the browser did not hand it over",
}


class Pdf(Struct, frozen=True):
    """`pages` has the lines of each page that was read, of the `total`."""

    pages: list[list[str]] = []
    total: int = 0
    title: str = ""
    flaw: Flaw | None = None

    @property
    def has_text(self) -> bool:
        return any(self.pages)

    @property
    def summary(self) -> str:
        """What it is, and what of it was not read."""
        if self.flaw:
            return f"PDF, not read: {_FLAWS[self.flaw]}"
        parts = [f"PDF, {count(self.total, 'page')}"]
        blank = [str(number) for number, lines in enumerate(self.pages, 1) if not lines]
        if not self.has_text:
            parts.append("no text, as in a scan")
        elif blank:
            rest = f" and {len(blank) - _NAMED:,} more" if len(blank) > _NAMED else ""
            parts.append(f"no text on page {', '.join(blank[:_NAMED])}{rest}, as in a scan")
        if len(self.pages) < self.total:
            parts.append(f"only the first {len(self.pages):,} were read")
        return "; ".join(parts)

    @property
    def is_whole(self) -> bool:
        return not self.flaw and len(self.pages) == self.total and all(self.pages)

    def text(self, first: int = 1, last: int = MAX_PAGES) -> str:
        """Of the pages with these numbers."""
        pages = enumerate(self.pages[first - 1 : last], first)
        texts = ["\n".join([f"[Page {number}]", *lines]) for number, lines in pages if lines]
        return "\n\n".join([f"[{self.summary}]", *texts])


def is_pdf(data: bytes | bytearray) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


async def read_pdf(data: bytes) -> Pdf:
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = await asyncio.to_thread(
            subprocess.run, command, input=data, capture_output=True, timeout=1.5 * _SECONDS, check=True
        )
    except subprocess.SubprocessError:
        return Pdf(flaw="damaged")
    return msgspec.json.decode(done.stdout, type=Pdf)


def _read(data: bytes) -> Pdf:
    end = time.monotonic() + _SECONDS
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        return Pdf(flaw="locked" if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD else "damaged")
    pages: list[list[str]] = []
    room = _MAX_CHARACTERS
    while len(pages) < min(len(document), MAX_PAGES) and room > 0 and time.monotonic() < end:
        page = document[len(pages)]
        text = page.get_textpage().get_text_range(errors="replace")[:room]
        page.close()
        room -= len(text)
        # U+FFFE stands for a hyphen at which a word was broken.
        pages.append([*filter(None, (printable(line).strip() for line in text.replace("\ufffe", "").splitlines()))])
    return Pdf(pages, len(document), printable(document.get_metadata_value("Title")))


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_read(sys.stdin.buffer.read())))
