"""What tools give programs, beside the text. No cap on tokens applies to it."""

from typing import Any

from msgspec import Struct, json

from ...cdp.protocol.codec import Json


class Evaluated(Struct, frozen=True):
    """A script's result. `undefined` is null, and what JSON cannot hold, such as NaN, is text."""

    value: Any


class Extracted(Struct, frozen=True):
    """A table. It is not `complete` if the page has drawn only some of its rows."""

    columns: list[str]
    rows: list[dict[str, str]]
    complete: bool


class Pictured(Struct, frozen=True):
    """The size in CSS pixels of all that was asked for, and the file that holds it if it was saved."""

    width: int
    height: int
    path: str | None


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
    """The tabs that are open."""

    tabs: list[ListedTab]


type Result = Evaluated | Extracted | Pictured | Tabs


def schema_of(result: type[Result] | None) -> Json:
    """Of a reply's `data`, with no `$ref`. The later pages of a cursor have none, so it may be null."""
    if not result:
        return {"type": "null"}
    (top,), definitions = json.schema_components([result], ref_template="{name}")

    def inlined(schema: Any) -> Any:
        if isinstance(schema, dict):
            return inlined(definitions[schema["$ref"]]) if "$ref" in schema else {k: inlined(schema[k]) for k in schema}
        return schema

    return dict(inlined(top), type=["object", "null"])
