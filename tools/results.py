"""What the tools return. A reply has it as `data`, and its text is rendered from it.

A result with a code in its field `failed` makes the reply a failure, whose message is its `cause` or its text.
"""

from typing import Any, Literal

from msgspec import Struct

from ..cdp.actions.collect import Stop
from ..cdp.actions.outcomes import ActionResult
from ..cdp.browser.downloads import Cancelled, Download
from ..cdp.browser.signed_in import Verdict
from ..cdp.content.extract import OtherList
from ..cdp.content.lists.query import Unread
from ..cdp.content.lists.table import Format
from ..cdp.errors import Code
from ..cdp.masks.facts import Masked
from ..cdp.page.console import ConsoleMessage
from ..cdp.page.geometry import Box
from ..cdp.page.pending import Pending
from ..cdp.page.unseen import Unseen
from ..cdp.problem import Problem
from ..cdp.protocol.codec import Json
from ..cdp.snapshot.diff import PageChanges

DEFAULT_SESSION = "default"
How = Literal["started", "was_running", "selected"]
Rating = Literal["good", "needs improvement", "poor"]


class Variant(Struct, frozen=True, tag_field="kind", tag=str.lower):
    """One of several results of a tool."""


class Pair(Struct, frozen=True):
    name: str
    value: str


class Navigated(Struct, frozen=True):
    """The page on show. Inside a run of steps it is not read, and has no `title` or `lines`."""

    url: str
    title: str | None = None
    status: int | None = None
    problem: Problem | None = None  # A failing status, the network's error, or a dialog that holds the page up.
    lines: list[str] = []
    pending: list[Pending] = []
    download: bool = False  # The address was one, so the page stayed.


class Waited(Struct, frozen=True):
    """What changed meanwhile. Inside a run of steps the page is not read."""

    changes: PageChanges | None


class Excerpt(Masked, frozen=True):
    """Lines, as many as the budget allows. If there are more, `tool` gives them for `cursor`."""

    lines: list[str]
    cursor: str | None = None
    tool: str | None = None
    unseen: list[Unseen] = []


class Content(Masked, frozen=True):
    """Text, as much as the budget allows. If there is more, `tool` gives it for `cursor`."""

    text: str
    cursor: str | None
    tool: str | None
    unseen: list[Unseen] = []


class Found(Struct, frozen=True):
    """The `lines` of the first `shown` of `total` hits."""

    pattern: str
    total: int
    shown: int
    lines: list[str]
    ignoring_case: int  # The hits that ignore_case would give, if there is none.
    scroller: str | None  # It may draw more.
    unseen: list[Unseen] = []


class Extracted(Masked, frozen=True):
    """A table. It is not `complete` if the page has drawn only some rows, or a part of it is `unseen`.

    A call with `cursor` has only `continued`.
    """

    columns: list[str]
    rows: list[dict[str, str]]
    complete: bool
    format: Format = "text"
    unfiltered: int | None = None  # The number of rows before `where`.
    estimate: int | None = None  # The number of rows that an incomplete table claims.
    path: str | None = None
    masked: int = 0
    continued: Excerpt | None = None
    unseen: list[Unseen] = []
    matching: int = 0  # The number of rows before `limit`.
    is_table: bool = True  # Else a list of cards.
    left_out: list[str] = []  # Columns that are given only when asked for.
    undrawn_columns: int = 0
    skipped: int = 0  # Blocks among the cards that are unlike them.
    unread: list[Unread] = []
    currencies: list[str] = []  # If amounts in several were compared.
    formulas: int = 0  # Cells of CSV that got a leading apostrophe.
    others: list[OtherList] = []
    goes_on: bool = False  # It has a pager that leads on.


class Collected(Extracted, frozen=True):
    """The rows of all pages. They are `complete` if the list was read from its start to its end, and lacks nothing."""

    stopped: Stop = "end"
    problem: Problem | None = None  # Why it `failed`.
    read: int = 0  # The number of rows before `where` and `limit`.
    pages: int = 1  # And batches that were loaded.
    first_page: int | None = None
    repeated: int = 0  # Rows that were dropped because an earlier page had them.
    has_gap: bool = False
    doubtful: str | None = None  # A button after the list that was not taken for its pager.
    url: str = ""  # Where the tab is now.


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
    cut_from: Box | None = None  # The whole of an element of which only a part is drawn, in the page.


class Logged(Struct, frozen=True):
    """The latest of the `total` console messages that match. Older ones may have been `dropped`."""

    messages: list[ConsoleMessage]
    total: int
    dropped: int


class Evaluated(Masked, frozen=True, omit_defaults=True):
    """A script's result. `undefined` is null, and what JSON cannot hold, such as NaN, is text."""

    value: Any
    literal: str | None = None  # As JavaScript writes it, if that is not the JSON of `value`.
    console: list[ConsoleMessage] = []
    blocked: bool = False  # By a dialog that the script has opened.


class StepResult(Struct, frozen=True):
    tool: str
    text: str
    data: Any  # That tool's result.
    failed: Code | None = None


class Ran(Masked, frozen=True):
    """The `steps` that were run, of `total`, and the page `after` them. Only the last can have `failed`."""

    steps: list[StepResult]
    total: int
    after: ActionResult | None
    failed: Code | None

    @property
    def cause(self) -> str:
        return self.steps[-1].text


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


class ListedSession(Struct, frozen=True):
    name: str
    current: bool
    running: bool
    kind: Literal["attached", "persistent", "throwaway"]
    headless: bool
    proxy: str | None
    tabs: list[str]


class Sessions(Variant, frozen=True):
    """The sessions, and the `stored` profiles that have none. Closing one ends or cancels its downloads."""

    sessions: list[ListedSession]
    stored: list[str]
    closed: str | None = None
    downloads: list[Download] = []
    cancelled: list[Cancelled] = []


class Entered(Variant, frozen=True):
    """The session that is now current, with its current tab."""

    how: How
    session: ListedSession
    tab: str
    url: str


class SignedIn(Variant, frozen=True):
    """Whether the user is signed in at the `origin` of the session's page."""

    verdict: Verdict
    origin: str | None
    evidence: list[str]


class StateFile(Variant, frozen=True):
    """What was saved to a storage-state file, or loaded from one."""

    action: Literal["saved", "loaded"]
    session: str
    path: str
    cookies: int
    origins: int  # With local storage.
    databases: int
    left_out: list[str]
    former: str | None  # Where the file that was at `path` is now.


class Emulated(Struct, frozen=True):
    """All that a session emulates. An empty value means the browser's own."""

    session: str
    viewport: tuple[int, int] | None
    scale: float
    mobile: bool
    user_agent: str
    timezone: str
    locale: str
    color_scheme: str
    geolocation: tuple[float, float] | None
    offline: bool


class Cookie(Struct, frozen=True):
    name: str
    value: str
    domain: str
    path: str
    expires: float | None  # In seconds since 1970.
    secure: bool
    http_only: bool
    partitioned: bool
    same_site: str | None


class Cookies(Variant, frozen=True):
    """The cookies of a `host`, or of all sites; or how many were `deleted`."""

    host: str | None
    name: str | None
    cookies: list[Cookie]
    deleted: int | None = None


class WebStorage(Masked, Variant, frozen=True):
    """The `items` that were read, or how many were `deleted`. If `name` is not there, `others` has those that are."""

    area: str
    name: str | None
    items: list[Pair] | None = None
    deleted: int | None = None
    others: list[str] | None = None


class Clipboard(Variant, frozen=True):
    """The `text` that was read."""

    action: Literal["get", "set", "delete", "clear"]
    text: str | None = None


class Downloaded(Struct, frozen=True):
    """A session's downloads. `waited` has the seconds after which some were still in progress."""

    downloads: list[Download]
    waited: float | None


class ListedRequest(Struct, frozen=True):
    id: str
    method: str
    url: str
    status: int | None
    type: str
    milliseconds: float | None  # None while it is pending.
    transferred: int
    redirect: str | None  # The id of the next hop.
    messages: int
    error: str | None


class Requests(Masked, Variant, frozen=True):
    """Some of the `total` requests that match, from `offset` on."""

    requests: list[ListedRequest]
    total: int
    offset: int
    dropped: int


class RequestDetail(Masked, Variant, frozen=True):
    """One request, with its HAR `entry`."""

    request: ListedRequest
    entry: Json


class Har(Masked, Variant, frozen=True):
    """The `har` itself, or the `path` that it was saved to."""

    requests: int
    masked: int
    har: Json | None = None
    path: str | None = None
    too_large: bool = False  # For a reply, so that it was saved unasked.


class Capturing(Variant, frozen=True):
    """Whether a session keeps bodies and messages."""

    session: str
    keeps_bodies: bool


class Cleared(Variant, frozen=True):
    """How many requests were forgotten."""

    requests: int
    filtered: bool


class ListedRoute(Struct, frozen=True):
    url: str
    status: int | None
    abort: bool
    delay_ms: int
    hits: int


class Routes(Struct, frozen=True):
    """The session's routes."""

    routes: list[ListedRoute]


class Fetched(Masked, frozen=True):
    """A response. Its body is `text`, `base64` if it is binary and small, or at `path`. A huge one has no `size`."""

    status: int
    reason: str
    redirects: list[str]
    headers: list[Pair]
    size: int | None = None
    text: str | None = None
    base64: str | None = None
    path: str | None = None
    unsaved: bool = False  # Because of the status.


class Printed(Struct, frozen=True):
    """The PDF file, and its size in bytes."""

    path: str
    size: int


class Vital(Struct, frozen=True):
    name: str
    value: float | None
    rating: Rating | None = None
    element: str | None = None


class Vitals(Variant, frozen=True):
    """Core Web Vitals, in milliseconds except for CLS."""

    vitals: list[Vital]


class Trace(Variant, frozen=True):
    """A trace that is `running`, or its file. It is not `complete` if the buffer filled up."""

    running: bool
    path: str | None = None
    masked: int = 0
    complete: bool = True


class Recorded(Struct, frozen=True):
    """A recording that is `running`, or its file, with the `secrets` that a replay needs."""

    running: bool
    path: str | None = None
    steps: int = 0
    masked: int = 0
    secrets: list[str] = []
    warnings: list[str] = []


class CdpResult(Masked, frozen=True):
    """The command's result."""

    result: Json
