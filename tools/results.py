"""What the tools return. A reply has it as `data`, and its text is rendered from it.

A result with a code in its field `failed` makes the reply a failure.
"""

from typing import Any, Literal, Self

from msgspec import Struct

from ..cdp.content.extract import Format
from ..cdp.errors import Advice, Code, TabwireError
from ..cdp.masks.facts import Masked
from ..cdp.page.geometry import Box

DEFAULT_SESSION = "default"


class Problem(Struct, frozen=True):
    """What is amiss, in a call that did not fail."""

    code: Code
    message: str
    advice: Advice | None

    @classmethod
    def of(cls, error: TabwireError | None) -> Self | None:
        return cls(error.code, error.message, error.advice) if error else None


class Navigated(Struct, frozen=True):
    """The page on show. Inside a run of steps it is not read, and has no `title` or `lines`."""

    url: str
    title: str | None = None
    status: int | None = None
    problem: Problem | None = None  # A failing status, the network's error, or a dialog that holds the page up.
    lines: list[str] = []
    download: bool = False  # The address was one, so the page stayed.


class Excerpt(Masked, frozen=True):
    """Lines, as many as the budget allows. If there are more, `tool` gives them for `cursor`."""

    lines: list[str]
    cursor: str | None = None
    tool: str | None = None


class Content(Masked, frozen=True):
    """Text, as much as the budget allows. If there is more, `tool` gives it for `cursor`."""

    text: str
    cursor: str | None
    tool: str | None


class Extracted(Masked, frozen=True):
    """A table. It is not `complete` if the page has drawn only some rows. A call with `cursor` has only `continued`."""

    columns: list[str]
    rows: list[dict[str, str]]
    complete: bool
    format: Format = "text"
    unfiltered: int | None = None  # The number of rows before `where`.
    estimate: int | None = None  # The number of rows that an incomplete table claims.
    path: str | None = None
    masked: int = 0
    continued: Excerpt | None = None


class Pictured(Struct, frozen=True):
    """The size in CSS pixels of all that was asked for, and the file that holds it if it was saved."""

    width: int
    height: int
    path: str | None
    name: str | None
    shown: Box  # The part of the page that the reply's image has.
    viewport: Box
    cropped: bool
    covered: int  # Fields that would show a secret.
    labels: list[str]


class Message(Struct, frozen=True):
    level: Literal["debug", "info", "warning", "error"]
    text: str
    source: str


class Evaluated(Masked, frozen=True, omit_defaults=True):
    """A script's result. `undefined` is null, and what JSON cannot hold, such as NaN, is text."""

    value: Any
    literal: str | None = None  # As JavaScript writes it, if that is not the JSON of `value`.
    console: list[Message] = []
    blocked: bool = False  # By a dialog that the script has opened.


class ListedTab(Struct, frozen=True):
    id: str
    name: str
    description: str
    session: str
    title: str
    url: str
    current: bool
    crashed: bool
    dialog_open: bool


class Tabs(Struct, frozen=True):
    """The tabs that are open, the one that the call changed, and its page."""

    tabs: list[ListedTab]
    opened: str | None = None
    selected: str | None = None
    closed: str | None = None
    navigated: Navigated | None = None
    outline: Excerpt | None = None
    dialog: Problem | None = None
