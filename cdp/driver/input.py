"""Trusted input: the mouse, touches, the keyboard, drags and files."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from ..injected.records import Handle

type Position = tuple[float, float]
Button = Literal["left", "right", "middle"]
MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class Key(NamedTuple):
    key: str
    code: str
    number: int  # Windows' virtual key code, which pages see as keyCode.
    text: str = ""
    shifted: bool = False


class KeyEvent(NamedTuple):
    key: Key
    down: bool
    modifiers: int = 0
    text: str = ""  # What it types.
    commands: Sequence[str] = ()  # Editing commands, such as selectAll.


class MouseEvent(Struct, frozen=True):
    kind: Literal["down", "up", "move", "wheel"]
    at: Position
    button: Button | None = None
    buttons: int = 0  # Those that are held, as pages see them.
    count: int = 0
    modifiers: int = 0
    delta: Position = (0, 0)


class FileChooser(NamedTuple):
    handle: Handle  # Of its input. 0 for a picker of the File System Access API.
    multiple: bool


class Drag(Protocol):
    @property
    def has_data(self) -> bool:
        """Whether it is an HTML drag, which a drop zone has to accept."""

    async def move(self, to: Position) -> None: ...

    def end(self, *, drop: bool) -> Awaitable[object]: ...


class Input(Protocol):
    """Of the frames that share a process, in the coordinates of the outermost. Theirs are equal.

    Each call queues all its events at once, so not even a cancelled call leaves a key or a button down.
    """

    def move(self, to: Position) -> Awaitable[object]: ...

    def click(self, at: Position, button: Button, count: int, modifiers: int) -> Awaitable[object]: ...

    def mouse(self, event: MouseEvent) -> Awaitable[object]:
        """One of a person's, who releases what they press."""

    def keys(self, events: Sequence[KeyEvent | str]) -> Awaitable[object]:
        """A string arrives as one edit, as from an input method."""

    def drag(self, start: Position, button: Button = "left", modifiers: int = 0) -> Drag:
        """Press a button there. The caller must end it."""

    def touch(self, start: Position) -> Drag:
        """Put a finger there. The caller must end it."""

    def drag_files(self, paths: Sequence[str]) -> Drag:
        """Needs FILE_DROP."""

    def catch_file_choosers(self, listener: Callable[[FileChooser], object]) -> Callable[[], None]:
        """Keep them from opening, until the returned function is called."""

    def set_files(self, handle: Handle, paths: Sequence[str]) -> Awaitable[object]: ...
