"""What the scripts in js/ take and give."""

from typing import Literal

import msgspec

BodyUse = Literal["unknown", "unread", "streamed", "read"]  # Of the bodies that a page fetches.
type Rect = tuple[float, float, float, float]  # Left, top, width and height in the viewport.
type Handle = int  # The driver's number for a node; 0 for none.


class Record(msgspec.Struct, gc=False, rename="camel"):
    """The base of JSON objects whose keys are in camel case."""


class RemoteNode(Record):
    """What the driver knows of a node and scripts do not."""

    handle: Handle
    closed_root: Handle


class Details(msgspec.Struct, gc=False, frozen=True):
    role: str | None = None
    type: str = ""  # An input's; on a label, its hidden control's, or "for" if that one is drawn.
    value: str | None = None
    states: tuple[str, ...] = ()
    hint: str = ""
    url: str | None = None
    options: tuple[str, ...] = ()
    total: int = 0  # Options of a select, elements of a gap, or the rows that a grid says it has.
    last: int = 0  # The last node of a gap.
    size: tuple[int, int] = (0, 0)
    span: tuple[int, int] = (1, 1)
    scrolled: int = 0
    index: int = 0  # A grid's number for a row or a cell.


class Node(msgspec.Struct, array_like=True, gc=False):
    id: int  # The page-side number; in the DOMSnapshot tier, minus the handle.
    tag: str
    flags: int
    text: str  # A text node's content, an element's label.
    css_class: str = ""
    children: list[Node] = []
    details: Details = Details()


class WalkOptions(Record):
    whole: bool
    urls: bool
    options: bool
    baseline: bool
    first: int  # With `last`, the ends of a stretch to read.
    last: int


class Walked(Record):
    nodes: list[Node]
    hosts: list[int]  # Elements that may well have a closed shadow root.
    other_hosts: list[int]  # Those that merely could.
    ax_hidden: bool
    title: str
    loading: bool
    scroll: tuple[int, int, int]


class Patch(Record):
    """A subtree read again. No nodes: it is no longer drawn."""

    id: int
    parent: int
    nodes: list[Node]
    rebuilt: bool = False  # Its children were replaced wholesale.
    follows: list[int] = []  # The nearest of its earlier siblings that were ever read. 0 is its parent's start.


class Changes(Record):
    patches: list[Patch]
    removed: list[int]
    hosts: list[int]
    grew: bool
    restyled: bool
    scrolled: bool
    title: str
    passed: list[str]  # Messages that were shown and are gone again.


class Facts(Record):
    tag: str
    type: str
    role: str
    label: str
    text: str
    hint: str
    states: tuple[str, ...]
    clickable: bool
    up: int  # How many levels up the anchor is.
    anchor: tuple[str, ...]  # What tells the element's row from its neighbours.
    anchored: bool  # Whether the anchor that we asked about still holds.
    place: str
    newest: int  # The highest node number so far.
    secret: bool
    value: str | None = None
    drawn: str = ""  # Its text as a walk reads it, if that was asked for and a number in it has several pieces.


class FrameFacts(Record):
    title: str
    ready: str
    elements: int
    controls: int
    sample: str
    canvases: list[int]
    hosts: list[str]


class Dialogs(Record):
    open: list[int]  # The topmost last.
    blocking: bool  # It shuts out the rest of the page.


class MatchStep(Record):
    kind: str
    value: str
    selector: str  # For the elements that may have a role.
    names: bool  # Whether to give the names of buttons.


class Match(msgspec.Struct, array_like=True, gc=False):
    id: int
    texts: list[str]
    visible: bool
    enabled: bool
    behind: bool  # A modal shuts it out, or it is in a closed drawer.
    clickable: bool
    is_field: bool
    field: int  # The field that it stands for, if it is or leads to one.
    is_frame: bool
    names: list[str]  # A button's whole names. Nothing else has any.
    row: list[str]  # The texts of a button's row, if the search had a scope.
    adjoining: tuple[str, str]  # What is drawn right before and after its text.


class Offset(Record):
    """A point in an element or the viewport, in pixels or as fractions."""

    x: float
    y: float
    relative: bool = False


class AimOptions(Record):
    offset: Offset | None
    needs_enabled: bool
    guard: bool  # Watch the press that follows.
    reveal: bool  # Scroll even if the element is in reach.


class Aim(Record):
    """What js/aim.js found: a point, or a problem."""

    problem: str = ""
    x: float = 0
    y: float = 0
    cover: int = 0
    overlay: bool = False  # The cover is a dialog or a fixed layer, not a decoration of the element.
    scrolled: bool = False
    over_frame: bool = False
    hit: int = 0
    is_frame: bool = False
    touch: bool = False  # The device has a touch screen and no mouse.


class Position(Record):
    x: int
    y: int
    room_x: int
    room_y: int


class ScrollStart(Record):
    inner: int  # The scroller, unless it is the page.
    before: Position
    wheeled: bool = False
    out_of_view: bool = False


class State(Record):
    """Of a form field."""

    id: int
    kind: Literal[
        "text",
        "editor",
        "code",
        "terminal",
        "keys",
        "picked",
        "segments",
        "select",
        "listbox",
        "toggle",
        "radio",
        "radios",
        "menu",
        "opener",
        "transfer",
        "slider",
        "file",
        "other",
    ]
    type: str
    value: str
    length: int
    decimal_mark: str  # Of the page's language.
    secret: bool
    checked: bool
    mixed: bool
    expanded: bool
    readonly: bool
    disabled: bool
    multiple: bool
    keyed: bool  # It has a listener of its own for keys.
    chooses: bool  # It offers a list of choices.
    complaint: str
    now: str
    min: str
    max: str
    step: str
    maxlength: str


class Option(msgspec.Struct, array_like=True):
    label: str
    value: str
    disabled: bool
    id: int = 0
    chosen: bool | None = None  # None: the page does not say.
    total: int = 0  # The length of a list that draws only some of its options.
    lead: str = ""  # Its first line.
    branches: bool = False  # It has a submenu or children.
    checkable: bool = False  # Then `chosen` is no mere highlight.


class Timer(Record):
    delay: float
    left: float
    caused: bool
    # An answer is no timer, but a worker's or a database's, and how long it is worth waiting for.
    kind: Literal["once", "repeats", "answer", "hover"] = "once"


class Questions(Record):
    """What a probe of the page's activity asks along the way."""

    field: int | None = None  # The field to read back.
    changes: bool = False  # Answered only if they are small.


class Answers(Record):
    field: State | None = None
    changes: Changes | None = None


class Asking(Record):
    questions: Questions
    awaits_frame: bool = False  # If the action has had no effect yet.


class Startup(Record):
    stage: Literal["blank", "busy", "bare", "drawn"]
    is_sparse: bool  # It has script files, and little text.
    changes: int


class Probe(Record):
    changes: int = 0
    text: Literal["none", "slight", "full"] = "none"  # How much the changes have added.
    edited: bool = False
    spinning: bool = False
    bodies: BodyUse = "unknown"
    spans: tuple[tuple[float, float], ...] = ()  # When the page was answering our input, since the last probe.
    busy: bool = False  # The page shows that it is working.
    transition: float = 0
    dimming: float = 0  # The same for those that only pale or restore something.
    closing: bool = False
    downloads: tuple[tuple[str, float], ...] = ()  # The links followed since the last probe, and how many ms ago.
    invalid: tuple[tuple[int, str], ...] = ()
    timers: tuple[Timer, ...] = ()
    answers: Answers = msgspec.field(default_factory=Answers)
