"""What the rest needs of an engine. In the other direction, a driver reports events to its `Tab`.

A method that gives an `Awaitable` has sent its command by the time it returns, so nobody has to await it.
"""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from enum import StrEnum
from typing import BinaryIO, Protocol

from ..errors import TabwireError
from ..injected.records import Handle, Node, RemoteNode
from .input import Input
from .records import Accessible, Blob, Clip, Format, Frame, Metrics, Navigated, Picture

type ScriptCall = tuple[str, Sequence[object]]  # An entry point of our scripts, and its arguments.


class Capability(StrEnum):
    """What an engine may lack. Each value ends the sentence "This engine cannot …"."""

    CDP = "take DevTools commands"
    DOM_SNAPSHOT = "read a page with the DOMSnapshot tier"
    FILE_DROP = "drop files on a page"
    LISTENERS = "tell which elements have listeners"
    PDF = "print to PDF"
    SCREENCAST = "stream its pictures"
    TRACING = "record a trace"


class DocumentDriver(Protocol):
    """One document. Once that is lost, its methods raise DocumentGone."""

    input: Input

    # Our scripts, in a world that the page cannot see

    async def install(self) -> object:
        """Once. The calls below wait for it themselves."""

    async def call(self, calls: Sequence[ScriptCall]) -> bytes:
        """Run the calls in one round trip. Gives their results as a JSON array."""

    def call_nowait(self, name: str, *args: object) -> None:
        """Call without waiting. Nothing happens where the scripts are not installed."""

    async def call_for_nodes(self, name: str, *args: object) -> list[RemoteNode]: ...

    async def call_on_nodes(self, name: str, handles: Sequence[Handle]) -> list[int]:
        """The entry point gets null for a node that is gone."""

    # Other scripts

    async def run_in_page(self, script: str) -> None:
        """In the page's own world, if it has one, and once our scripts are there. Failures are ignored."""

    async def evaluate(self, script: str, argument: Handle | None, isolated: bool, limit: int) -> str:
        """A user's script. Gives its result as JSON, cut at about `limit` characters."""

    # What scripts cannot see

    async def accessibles(self, handles: Sequence[Handle]) -> list[Accessible | None]:
        """Roles, names and states. None for a node that the accessibility tree leaves out."""

    async def prepare_accessibles(self) -> None:
        """They will soon be asked for."""

    async def frame_owner(self, frame_id: str) -> Handle:
        """The iframe element of a child frame."""

    async def content_quad(self, handle: Handle) -> list[float] | None:
        """The x and y of each corner, clockwise, in the viewport of the process. None if it is not drawn."""

    async def listeners(self) -> list[tuple[Handle, str]]:
        """Each listener's node and event. Needs LISTENERS."""

    async def may_have_closed_roots(self) -> bool:
        """One question for the whole document, which costs less than one for each of its elements."""

    async def style_sheet(self, url: str) -> str | None:
        """The text of a style sheet that the document has loaded, if the engine can give it."""

    async def copy_address(self, url: str, file: BinaryIO, limit: float) -> Blob | None:
        """What the document gets for an address, unless that is over `limit` bytes. None if it gets nothing."""

    async def copy_viewed_pdf(self, file: BinaryIO, limit: int) -> str:
        """Of a frame in a PDF's document. `copied`, `loading` until it is the viewer and ready, or the file's flaw."""

    async def dom_snapshot(self, root: Handle | None, viewport: tuple[float, float]) -> list[Node]:
        """The drawn nodes of the document, or of an element. Needs DOM_SNAPSHOT."""


class Screencast(Protocol):
    def acknowledge(self, frame: int) -> None:
        """A picture was drawn, so the next may come."""

    def close(self) -> None: ...


class PageDriver(Protocol):
    """One tab."""

    engine: str
    capabilities: frozenset[Capability]

    @property
    def closed(self) -> bool: ...

    @property
    def connected(self) -> bool:
        """Whether its browser is still there."""

    @property
    def blocker(self) -> TabwireError | None:
        """Why calls to its documents fail now."""

    def block(self, error: TabwireError | None) -> None:
        """Fail pending and later calls with `error`, until called with None."""

    def document(self, frame: Frame) -> DocumentDriver: ...

    def close(self) -> Awaitable[object]: ...

    # Navigation

    async def navigate(self, url: str, seconds: float) -> Navigated: ...

    def reload(self, ignore_cache: bool, seconds: float) -> Awaitable[object]: ...

    async def traverse(self, steps: int, seconds: float) -> bool:
        """Go through the history. False if it has no such entry."""

    async def came_from_form(self) -> bool:
        """Whether the history says that a form has led to the page."""

    def stop_loading(self) -> None: ...

    def answer_dialog(self, accept: bool, text: str) -> Awaitable[object]: ...

    # Scripts, by `Frame.process`

    def ping(self, process: str) -> Awaitable[object]:
        """Done once the main thread is free."""

    def stop_script(self, process: str) -> None: ...

    def preload(self, process: str, script: str, reported: Callable[[Hashable, str], None]) -> None:
        """Run in our world at the start of each document. `reported` gets its calls of `tabwireReport`, by document."""

    def run_in_pages(self, process: str, script: str) -> Callable[[], None]:
        """Run in the own world of each document, now and at the start of each new one until the result is called."""

    # Pictures

    def bring_to_front(self) -> Awaitable[object]: ...

    async def metrics(self) -> Metrics: ...

    async def screenshot(self, form: Format, quality: int, part: Clip | None = None) -> str:
        """In base64. Without `part`, of the viewport in the device's pixels."""

    async def screencast(self, painted: Callable[[Picture], object]) -> Screencast:
        """Needs SCREENCAST."""

    async def print_pdf(self, file: BinaryIO, inches: tuple[float, float], landscape: bool) -> int:
        """Gives the number of bytes. Needs PDF."""
