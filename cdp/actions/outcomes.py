"""What an action did, as facts."""

from typing import Any, Literal, Self

from msgspec import Struct

from ..driver.input import Button
from ..errors import Code
from ..injected.records import Offset, Position, State
from ..page.pending import Pending
from ..problem import Problem
from ..snapshot.describe import ElementRef
from ..snapshot.diff import PageChanges
from ..text import clip, one_line, quote_value


class FieldValue(Struct, frozen=True):
    """What a field holds. `text` may be the start of a longer one, and is dots for a password."""

    text: str
    length: int
    state: Literal["checked", "unchecked", "mixed"] | None  # Of a checkbox, switch or radio button.
    complaint: str | None  # The browser's, if it finds the value invalid.
    edited_line: int = 1  # Where the edit began.

    @classmethod
    def of(cls, field: State, edited_line: int = 1) -> Self:
        complaint = field.complaint if field.complaint and not field.secret else None
        if field.kind not in ("toggle", "radio"):
            return cls(field.value, field.length, None, complaint, edited_line)
        return cls("", 0, "mixed" if field.mixed else "checked" if field.checked else "unchecked", complaint)

    def __str__(self) -> str:
        text, size, lines = self.text, "", self.text.split("\n")
        if len(text) > 200:
            first = min(self.edited_line, len(lines))
            shown = lines[first - 1 :]
            text = "\n".join(shown[:3]) + ("…" if any(shown[3:]) else "")
            size = f"{len(lines):,} lines, " if len(lines) > 1 else ""
            size = f"{f' from line {first:,}' if first > 1 else ''} ({size}{self.length:,} characters)"
        invalid = f" [invalid: {clip(one_line(self.complaint), 150)}]" if self.complaint else ""
        return f"{self.state or quote_value(text)}{size}{invalid}"


class ReadBack(Struct, frozen=True):
    """What the page made of a value.

    It was `taken` out of the field, as a tag is, or an editor gives no more than it has `drawn`.
    Keys were `sent` to what has no value, or `passed_on` by a terminal.
    Options were `chosen`, `used` by the page and withdrawn, or clicked and still `not_shown` by the field.
    The field may be `gone`.
    """

    verdict: Literal["kept", "rewritten", "taken", "drawn", "sent", "passed_on", "chosen", "used", "not_shown", "gone"]
    value: FieldValue | None = None
    options: list[str] = []
    dropped: list[str] = []  # Options that were chosen before, where no change of the page would name them.


class _Outcome(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Clicked(_Outcome, frozen=True):
    element: ElementRef
    button: Button = "left"
    count: int = 1
    at: Offset | None = None
    method: Literal["mouse", "touch", "keyboard", "dom"] = "mouse"
    hold_ms: int = 0


class Hovered(_Outcome, frozen=True):
    element: ElementRef
    tooltip: str | None = None
    at: Offset | None = None


class Pressed(_Outcome, frozen=True):
    key: str | None  # None for a character of a password.
    element: ElementRef | None = None
    focus: ElementRef | None = None  # Where it has moved to.
    rewritten: FieldValue | None = None  # What the field made of its text, on the Enter that submits it.


class Typed(_Outcome, frozen=True):
    element: ElementRef
    read_back: ReadBack | None = None  # None if a dialog or the page's end came first.


class Highlighted(_Outcome, frozen=True):
    """The text that is selected, and the formats that all of it has."""

    text: str
    formats: tuple[str, ...] = ()


class Displayed(_Outcome, frozen=True):
    """What is new on a terminal's screen. None if that cannot be read."""

    lines: list[str] | None
    lacks_prompt: bool = False  # A command was entered, and may still run.
    lacks_start: bool = False  # These lines are all of the screen, and the command is not among them.


class Selected(_Outcome, frozen=True):
    element: ElementRef
    read_back: ReadBack | None = None


class FormEntry(Struct, frozen=True):
    """With neither an `element` nor a `problem`, it was not reached."""

    target: str
    element: ElementRef | None = None
    read_back: ReadBack | None = None
    problem: Problem | None = None


class Filled(_Outcome, frozen=True):
    fields: list[FormEntry]
    verified: bool  # False if a dialog or the page's end came first.
    withheld: bool = False  # It was to be submitted, and a field has failed.


class Dragged(_Outcome, frozen=True):
    element: ElementRef
    to: ElementRef | None
    position: Literal["on", "before", "after"]
    dx: float
    dy: float
    end: Literal["dropped", "cancelled", "misplaced"] = "dropped"
    shift: tuple[int, ...] | None = None  # The change of its x, y, width and height.
    at: Offset | None = None  # The point in `to`, or else in the viewport.


class Scrolled(_Outcome, frozen=True):
    """`element` is the scroller, unless that is the page or a frame; or else the `unreachable` target."""

    end: Literal["moved", "at_limit", "wheeled", "gone", "unreachable"]
    element: ElementRef | None = None
    in_frame: bool = False
    position: Position | None = None
    earlier: PageChanges | None = None  # What had changed before the scroll.
    in_view: list[str] | None = None  # The lines that came into view.
    gone: PageChanges | None = None  # Only what the scroll has removed, and the messages that have passed.


class Uploaded(_Outcome, frozen=True):
    element: ElementRef
    files: list[str]
    dropped: bool


class Answered(_Outcome, frozen=True):
    dialog: str
    accepted: bool


type Outcome = (
    Clicked
    | Hovered
    | Pressed
    | Typed
    | Highlighted
    | Displayed
    | Selected
    | Filled
    | Dragged
    | Scrolled
    | Uploaded
    | Answered
)


class InvalidField(Struct, frozen=True):
    element: ElementRef
    message: str


class ActionResult[O = Any](Struct, frozen=True):
    """What was done, in order, and what came of it. `changes` is null if the page was not read."""

    outcomes: list[O]
    failed: Code | None = None
    problem: Problem | None = None  # What stopped it, or the wait that ran out.
    page_problem: Problem | None = None  # The failing status or the network's error of a new page.
    submitted: bool = False
    chooser: Literal["input", "picker"] | None = None  # A file chooser that was kept from opening, by what asked.
    invalid: list[InvalidField] = []  # What kept a form from being sent.
    changes: PageChanges | None = None
    pending: list[Pending] = []
    has_notices: bool = False  # Something happened beside the page, such as a download or a new tab.
    download: str | None = None  # Where it was saved.
    download_problem: Problem | None = None
