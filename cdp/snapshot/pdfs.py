"""A PDF that a tab or a frame shows: getting its text, and its pages as lines of the page model."""

import asyncio
import io
from contextlib import suppress
from weakref import WeakKeyDictionary

from ..driver.records import Accessible
from ..errors import DocumentGone, ProtocolError, ScriptError
from ..injected.constants import IN_VIEW, TEXT
from ..injected.records import Facts, Node
from ..page.document import Document, Element
from ..page.tab import Tab
from ..pdf import MAX_BYTES, MAX_PAGES, Pdf, is_pdf, read_pdf
from ..text import without_refs
from ..timing import Deadline, from_frame, unwatched
from .describe import Description
from .items import Item, Kind
from .pieces import SPACE

_VIEWER_SECONDS = 15
# A page or a line is no node of the document. Its number is the page's times this, plus the line's.
_PAGE = 1 << 32


class Pdfs:
    """Each is read once."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._readings: WeakKeyDictionary[Document, asyncio.Future[Pdf]] = WeakKeyDictionary()

    async def of(self, document: Document) -> Pdf | None:
        """None if the document is something else."""
        if not document.frame.is_pdf:
            return None
        last = self._readings.get(document)
        if not last or (last.done() and last.exception()):
            last = self._readings[document] = unwatched(self._read(document))
        return await asyncio.shield(last)

    def viewers(self) -> list[Document]:
        """The frames that the text of a PDF stands for, or may soon."""
        shown = [
            document
            for document, each in self._readings.items()
            if not document.frame.gone and (not each.done() or (not each.exception() and each.result().has_text))
        ]
        return [inner for document in shown for inner in self._tab.documents(document)[1:]]

    async def _read(self, document: Document) -> Pdf:
        """A server is asked again only if the viewer gives nothing."""
        ways = [self._from_viewer, self._from_address]
        for way in reversed(ways) if document.frame.url.startswith(("blob:", "data:")) else ways:
            match await way(document, file := io.BytesIO()):
                case "locked" | "damaged" | "too large" as flaw:
                    return Pdf(flaw=flaw)
                case "copied":
                    return await read_pdf(file.getvalue())
        return Pdf(flaw="unavailable")

    async def _from_address(self, document: Document, file: io.BytesIO) -> str | None:
        blob = await document.driver.copy_address(document.frame.url, file, MAX_BYTES)
        return "too large" if blob and blob.size > MAX_BYTES else "copied" if is_pdf(file.getvalue()) else None

    async def _from_viewer(self, document: Document, file: io.BytesIO) -> str | None:
        deadline = Deadline(_VIEWER_SECONDS)
        while not deadline.passed:
            if document.frame.gone:
                raise DocumentGone
            for frame in self._tab.frames.children(document.frame):
                with suppress(ProtocolError, ScriptError):
                    copying = self._tab.document(frame).driver.copy_viewed_pdf(file, MAX_BYTES)
                    if (outcome := await from_frame(copying, _VIEWER_SECONDS)) not in ("loading", None):
                        return outcome
            await asyncio.sleep(0.03)  # The viewer tells nobody that it has loaded.
        return None


def is_part(element: Element) -> bool:
    return element.id >= _PAGE


def page_range(root: int, last: int) -> tuple[int, int]:
    """The first and the last page of a region."""
    return (root // _PAGE, (last or root) // _PAGE) if root >= _PAGE else (1, MAX_PAGES)


def pdf_items(document: Document, pdf: Pdf, root: int, last: int) -> list[Item]:
    """A group for each page. Of a stretch of lines, only those."""
    start, end = page_range(root, last)
    items = []
    for number, texts in enumerate(pdf.pages[start - 1 : end], start):
        flags, name = IN_VIEW if number == start else 0, str(number)
        nodes = [Node(number * _PAGE + at, TEXT, flags, without_refs(text)) for at, text in enumerate(texts, 1)]
        if root > _PAGE and root % _PAGE:
            nodes = [node for node in nodes if root <= node.id <= last]
        # A search may span lines, which are only where the page was full.
        sentence = [piece for node in nodes for piece in (node, SPACE)]
        lines = [Item(Kind.TEXT, document, node, "text", node.text, sentence=sentence) for node in nodes]
        page = Item(Kind.GROUP, document, Node(number * _PAGE, "page", flags, name), "page", name, lines)
        facts = Facts("page", "", "", name, "", "", (), False, 0, (), True, "", 0, False)
        page.description = Description(facts, Accessible("page", name, ()), True)
        page.marks = () if texts else ("no text",)
        items.append(page)
    return items
