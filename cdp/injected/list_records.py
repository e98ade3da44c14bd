"""What the scripts for tables and lists take and give."""

import msgspec

from .records import Node, Record


class Look(Record):
    """What a list is known by on another page. Only a table has a width."""

    heads: str
    width: int
    path: list[str]
    shape: list[str]
    zone: float
    container: int


class FoundList(Record):
    look: Look
    score: float
    count: int
    first: int
    last: int
    start: str  # Its heads, or the text of its first item.


class FoundLists(Record):
    lists: list[FoundList]  # The likeliest first.
    frames: list[int]
    loading: bool


class ListOptions(Record):
    selectors: list[str]
    places: bool


class Cell(Record):
    """It has a `text` if that is plain, and else `nodes`."""

    text: str | None = None
    nodes: list[Node] = []
    head: bool = False
    gone: bool = False
    span: tuple[int, int] = (1, 1)  # Across and down; 0 is down to the end.
    at: int = 0  # Its column, from 1, if it says so.
    url: str = ""


type Cells = list[Cell | str | None]  # None is hidden.


class Traits(Record):
    """What the walk does not tell of an element in a card."""

    name: str = ""  # Its test id and its classes.
    url: str = ""  # Of a link or a picture.
    size: float = 0  # Of its own text, and more if that is bold. Of a picture, its shorter side.
    prop: str = ""  # Its name in microdata.
    full: str = ""  # Its `datetime` or `title`.
    unseen: bool = False  # It is there for screen readers.


class Card(Record):
    nodes: list[Node]
    microdata: list[tuple[str, str]] = []
    url: str = ""  # Of a link around it.


class Place(msgspec.Struct, array_like=True, gc=False):
    """Where an item is, within all that scrolls."""

    id: int
    index: int  # -1 unless the page numbers its items.
    key: str  # What the page knows the record by.
    top: int
    left: int
    height: int


class ListContent(Record):
    """The items that are drawn, as `rows` or `cards`, apart from the first `after`."""

    look: Look
    after: int
    heads: list[Cells]
    rows: list[Cells]
    cards: list[Card]
    traits: dict[int, Traits]
    picked: list[list[Cell]]  # For each item, by selector.
    places: list[Place]
    linked_data: list[str]
    language: str
    declared: int  # The number of items that it says it has.
    declared_columns: int
    estimate: int  # The number that it keeps room for, if that is more than it draws.
    skipped: int
    loading: bool


class Control(Record):
    """A link, a button or a plain number near a list."""

    id: int
    text: str
    labels: list[str] = []
    clues: str = ""  # Its classes and ids, and those of its icon.
    around: str = ""  # The names of what holds it and not the list.
    url: str = ""
    rel: str = ""
    current: bool = False
    disabled: bool = False
    posts: bool = False
    opens: bool = False  # A menu or a panel.
    pressable: bool = True
    after: bool = True
    distance: int = 0  # The characters of other text between it and the list.
    headings: int = 0  # Those between them.
