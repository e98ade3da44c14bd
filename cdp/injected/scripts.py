"""The entry points of js/index.js, as typed methods."""

from collections.abc import Coroutine, Sequence
from typing import Any, Literal, Protocol

from .linker import linked
from .records import (
    Aim,
    AimOptions,
    Asking,
    Changes,
    Dialogs,
    Facts,
    FrameFacts,
    Handle,
    Match,
    MatchStep,
    Offset,
    Option,
    Position,
    Probe,
    Rect,
    RemoteNode,
    ScrollStart,
    Startup,
    State,
    Walked,
    WalkOptions,
)

type Call[T] = Coroutine[Any, Any, T]

# Functions for a driver to call on the object that `source` gives.
CALL_ONE = "function (name, ...args) { return this[name](...args) }"
CALL_MANY = """async function (calls) {
  this.watchDocument();
  return JSON.stringify(await Promise.all(calls.map(([name, args]) => this[name](...args))));
}"""


def source() -> str:
    """An expression that installs the scripts, and gives the object that holds their entry points."""
    # Each lookup of a global asks Blink for an element of that name first, which adds up in a walk.
    return f"(({{ document, getComputedStyle, Node, Object }}) => {linked('index.js')})(window)"


class Channel(Protocol):
    """The ways in which a call can travel to a document."""

    async def call(self, kind: Any, name: str, *args: object) -> Any: ...
    def call_nowait(self, name: str, *args: object) -> None: ...
    async def call_on_nodes(self, name: str, handles: Sequence[Handle]) -> list[int]: ...
    async def call_for_nodes(self, name: str, *args: object) -> list[RemoteNode]: ...


class Scripts:
    """The scripts of one document. Methods about an element ask about the node with this number; 0 is the root.

    A node that has left the page raises DocumentGone, unless the result may be None.
    A method that returns nothing to await sends its call and does not wait for it.
    """

    __slots__ = ("_channel", "_id")

    def __init__(self, channel: Channel, node_id: int = 0) -> None:
        self._channel = channel
        self._id = node_id

    # Nodes that the driver knows

    def adopt(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Number the nodes; 0 for one that is gone or in another document."""
        return self._channel.call_on_nodes("adopt", handles)

    def adopt_listening(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Adopt nodes that listen for presses of the mouse."""
        return self._channel.call_on_nodes("adoptListening", handles)

    def adopt_keyed(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Adopt nodes that listen for keys."""
        return self._channel.call_on_nodes("adoptKeyed", handles)

    def take_folders(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """1 for each file input that takes a folder, else 0."""
        return self._channel.call_on_nodes("takeFolders", handles)

    def nodes_of(self, node_ids: Sequence[int]) -> Call[list[RemoteNode]]:
        return self._channel.call_for_nodes("nodesOf", node_ids)

    # Reading a document

    def document_title(self) -> Call[str]:
        return self._channel.call(str, "documentTitle")

    def is_loading(self) -> Call[bool]:
        """Whether the parser has more of the document to come."""
        return self._channel.call(bool, "isLoading")

    def viewport_size(self) -> Call[tuple[int, int]]:
        return self._channel.call(tuple[int, int], "viewportSize")

    def screen_size(self) -> Call[tuple[int, int, float]]:
        """The viewport's size, and the device's pixel ratio."""
        return self._channel.call(tuple[int, int, float], "screenSize")

    def foreign_sheets(self) -> Call[list[str]]:
        """The URLs of the style sheets that scripts cannot read, and have not been given."""
        return self._channel.call(list[str], "foreignSheets")

    def adopt_sheets(self, sheets: Sequence[tuple[str, str | None]]) -> Call[None]:
        """Each URL with its text, if that can be had."""
        return self._channel.call(None, "adoptSheets", sheets)

    def note_probed(self, node_ids: Sequence[int]) -> Call[None]:
        """Later walks do not offer these elements as hosts."""
        return self._channel.call(None, "noteProbed", node_ids)

    def walk(self, root: int, options: WalkOptions) -> Call[Walked]:
        return self._channel.call(Walked, "walk", root, options)

    def describe(self, asked: Sequence[tuple[int, bool, bool, int, Sequence[str]]]) -> Call[list[Facts | None]]:
        """For each: a node, whether to find its anchor and drawn text, and an earlier `up` and `anchor` to check."""
        return self._channel.call(list[Facts | None], "describe", asked)

    def html(self, root: int, last: int, source: bool) -> Call[list[str | int]]:
        """Markup, between the numbers of frames. `source` keeps hidden elements and all attributes."""
        return self._channel.call(list[str | int], "html", root, last, source)

    def frame_facts(self) -> Call[FrameFacts]:
        return self._channel.call(FrameFacts, "frameFacts")

    def dialogs(self) -> Call[Dialogs]:
        return self._channel.call(Dialogs, "dialogs")

    def vitals(self) -> Call[list[tuple[str, float | None, int]]]:
        """The name, value and element of each Core Web Vital."""
        return self._channel.call(list[tuple[str, float | None, int]], "vitals")

    def match(self, scope_ids: Sequence[int], step: MatchStep) -> Call[list[Match] | str]:
        """A string says why the selector is malformed."""
        return self._channel.call(list[Match] | str, "match", scope_ids, step)

    def scopes_of(self, text_ids: Sequence[int], match_ids: Sequence[int]) -> Call[list[tuple[int, bool]]]:
        """For each match, the nearest of the texts, and whether it strays from that text's item."""
        return self._channel.call(list[tuple[int, bool]], "scopesOf", text_ids, match_ids)

    # Waiting

    def tick(self) -> Call[None]:
        """A turn of the page's event loop."""
        return self._channel.call(None, "tick")

    def drawn(self) -> Call[None]:
        """Two frames."""
        return self._channel.call(None, "drawn")

    def startup(self, ms: float) -> Call[Startup]:
        """How far a new page has come, after this long."""
        return self._channel.call(Startup, "startup", ms)

    def next_change(self, ms: float) -> Call[int]:
        """Until the next mutation. Gives the count of changes so far."""
        return self._channel.call(int, "nextChange", ms)

    # An action and its changes

    def begin_action(self, target_id: int) -> Call[int]:
        """Gives the subtree around the target."""
        return self._channel.call(int, "beginAction", target_id)

    def activity(self, asking: Asking) -> Call[Probe]:
        return self._channel.call(Probe, "activity", asking)

    def changes(self) -> Call[Changes]:
        return self._channel.call(Changes, "changes")

    def changes_shown(self) -> None:
        """Until this is told, `changes` repeats what it gave."""
        self._channel.call_nowait("changesShown")

    def has_added(self, words: str) -> Call[bool]:
        """Whether the action has put these words on the page."""
        return self._channel.call(bool, "hasAdded", words)

    def finish_action(self) -> None:
        self._channel.call_nowait("finishAction")

    # The mouse

    def element_box(self) -> Call[Rect | None]:
        return self._channel.call(Rect | None, "elementBox", self._id)

    def unclipped_box(self) -> Call[Rect | None]:
        """What the boxes around the element leave of it. None if they cannot clip it."""
        return self._channel.call(Rect | None, "unclippedBox", self._id)

    def ink_boxes(self) -> Call[list[Rect]]:
        """Boxes that cover all that the element draws."""
        return self._channel.call(list[Rect], "inkBoxes", self._id)

    def aim(self, options: AimOptions) -> Call[Aim]:
        return self._channel.call(Aim, "aim", self._id, options)

    def peek(self) -> Call[Aim]:
        """Aim without scrolling."""
        return self._channel.call(Aim, "peek", self._id)

    def reveal(self) -> Call[bool]:
        """Scroll only as far as it takes to show the element. True if that moved it."""
        return self._channel.call(bool, "reveal", self._id)

    def hit_test(self, x: float, y: float, expected_id: int) -> Call[Aim]:
        """What is at a point. Unless `expected_id` is 0, anything else there is a cover."""
        return self._channel.call(Aim, "hitTest", x, y, expected_id)

    def bring_into_view(self, point: Offset) -> Call[tuple[float, float, bool]]:
        """Where the point then is in the viewport, and whether that took a scroll."""
        return self._channel.call(tuple[float, float, bool], "bringIntoView", point)

    def press_verdict(self) -> Call[Literal["unseen", "hit", "missed", "slipped"]]:
        """What became of the press that `aim` guarded."""
        return self._channel.call(Literal["unseen", "hit", "missed", "slipped"], "pressVerdict")

    def dom_click(self) -> Call[bool]:
        """False if the element is gone or disabled."""
        return self._channel.call(bool, "domClick", self._id)

    def main_link(self) -> Call[int]:
        """What a click on a row or card means."""
        return self._channel.call(int, "mainLink", self._id)

    def controls_in(self) -> Call[list[int]]:
        return self._channel.call(list[int], "controlsIn", self._id)

    def tooltip(self) -> Call[str]:
        return self._channel.call(str, "tooltip", self._id)

    # Dragging

    def start_drop(self, source_id: int) -> Call[None]:
        """Call on the goal before the press. 0 is a source in another document."""
        return self._channel.call(None, "startDrop", self._id, source_id)

    def drop_point(self, position: Literal["on", "before", "after"]) -> Call[tuple[float, float] | None]:
        return self._channel.call(tuple[float, float] | None, "dropPoint", self._id, position)

    def nudge(self, after: bool) -> Call[tuple[float, float] | None]:
        """A step that brings a list's open slot nearer to this goal's side. None if it is there."""
        return self._channel.call(tuple[float, float] | None, "nudge", self._id, after)

    def has_landed(self, after: bool) -> Call[bool | None]:
        """Whether the source is right beside this goal. None if they are in no list."""
        return self._channel.call(bool | None, "hasLanded", self._id, after)

    def drop_accepted(self) -> Call[bool]:
        """Whether anything took up the drag since the last call."""
        return self._channel.call(bool, "dropAccepted")

    # Scrolling

    def is_scroller(self) -> Call[bool]:
        return self._channel.call(bool, "isScroller", self._id)

    def frame_to_scroll(self) -> Call[int]:
        """The largest frame in view, on a page that has nothing of its own to scroll; else 0."""
        return self._channel.call(int, "frameToScroll")

    def scroll_from(
        self, to: Literal["top", "bottom", "view"] | None, dx: float | None, dy: float | None
    ) -> Call[ScrollStart]:
        """Scroll the nearest thing around the element that can go that way."""
        return self._channel.call(ScrollStart, "scrollFrom", self._id, {"to": to, "dx": dx, "dy": dy})

    def scroll_position(self) -> Call[Position]:
        return self._channel.call(Position, "scrollPosition", self._id)

    # Fields

    def field_state(self) -> Call[State]:
        """Of the field that the element stands for."""
        return self._channel.call(State, "fieldState", self._id)

    def segments(self) -> Call[list[int]]:
        """The year, month and day of a date that is typed in parts."""
        return self._channel.call(list[int], "segments", self._id)

    def submitters(self) -> Call[list[int]]:
        """The submit buttons of the field's form that differ."""
        return self._channel.call(list[int], "submitters", self._id)

    def focus_on(self, select_all: bool) -> Call[bool]:
        """False if the focus went elsewhere."""
        return self._channel.call(bool, "focusOn", self._id, select_all)

    def unlock(self) -> Call[bool]:
        """True if the field was readonly only until it got the focus."""
        return self._channel.call(bool, "unlock", self._id)

    def typing_secret(self, password: str, shown_as: str) -> Call[None]:
        return self._channel.call(None, "typingSecret", self._id, {"password": password, "shownAs": shown_as})

    def pick(self, value: str) -> Call[bool]:
        """Set a date, time, range or color input. False if it would not keep the value."""
        return self._channel.call(bool, "pick", self._id, value)

    def paste(self, text: str) -> Call[bool]:
        """False if the editor leaves pasting to the browser."""
        return self._channel.call(bool, "paste", self._id, text)

    def leave(self) -> Call[None]:
        return self._channel.call(None, "leave", self._id)

    def end_edit(self, next_id: int) -> None:
        """Leave the field that we typed into, unless that would close the list that `next_id` is in."""
        self._channel.call_nowait("endEdit", next_id)

    def guard_enter(self) -> Call[None]:
        """Keep from the page what Enter sets off once a `change` handler has rewritten the field."""
        return self._channel.call(None, "guardEnter", self._id)

    def enter_verdict(self) -> Call[Literal["", "rewritten", "held"]]:
        return self._channel.call(Literal["", "rewritten", "held"], "enterVerdict")

    def release_enter(self) -> Call[None]:
        return self._channel.call(None, "releaseEnter")

    # Choices

    def options_of(self) -> Call[list[Option]]:
        """Of a select."""
        return self._channel.call(list[Option], "optionsOf", self._id)

    def select_options(self, indexes: Sequence[int]) -> Call[bool]:
        return self._channel.call(bool, "selectOptions", self._id, indexes)

    def choices(self, opening: bool) -> Call[list[Option]]:
        """Of an ARIA listbox, combobox or radio group. `opening`: this is the first look."""
        return self._channel.call(list[Option], "choices", self._id, opening)

    def active_choice(self) -> Call[list[Option]]:
        return self._channel.call(list[Option], "activeChoice", self._id)

    def scroll_to_choice(self, choice_id: int, block: str) -> Call[bool]:
        """False if that moved nothing."""
        return self._channel.call(bool, "scrollToChoice", choice_id, block)

    def has_tag(self, label: str) -> Call[bool]:
        """Whether a combobox shows this label as a text of its own."""
        return self._channel.call(bool, "hasTag", self._id, label)

    def not_shown(self, labels: Sequence[str]) -> Call[list[str]]:
        """The labels that a combobox does not show."""
        return self._channel.call(list[str], "notShown", self._id, labels)
