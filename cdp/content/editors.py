"""The text of editors, terminals and long fields, of which the page model has only a part."""

from msgspec.structs import replace

from ..injected.constants import CODE_EDITOR, TERMINAL, TEXT
from ..injected.records import Node
from ..page.document import Element
from ..page.unseen import Reason, Unseen
from ..snapshot.items import Item, Kind, unfolded
from ..snapshot.view import View
from ..text import printable, without_refs

_SHOWN = 200  # Characters of a value on its field's line.
_REASONS: dict[str, Reason] = {"drawn": "partly drawn", "screen": "scrollback", "nothing": "painted"}


async def whole_text(field: Element, unseen: list[Unseen]) -> str:
    """Adds to `unseen` what it lacks."""
    whole = await field.scripts.whole_text()
    if whole.extent != "all" and (missing := Unseen(_REASONS[whole.extent])) not in unseen:
        unseen.append(missing)
    return whole.text


async def with_field_lines(view: View, items: list[Item], unseen: list[Unseen]) -> list[Item]:
    """For a search: the items, and one for each line of a field that has more than its own line shows."""
    lines: list[Item] = []
    for item in filter(_has_more, unfolded(items)):
        (field,) = await view.elements([item])
        text, (about,) = await whole_text(field, unseen), await view.describe([field])
        if not about or (text == item.node.details.value and len(text) <= _SHOWN):
            continue
        ref, item.node.details = view.name(field, about).ref, replace(item.node.details, value=None)
        for number, line in enumerate(without_refs(printable(text)).split("\n"), 1):
            node = Node(field.id, TEXT, 0, line)
            lines.append(Item(Kind.TEXT, item.document, node, "text", line, marks=(f"line {number} of {ref}",)))
    return items + lines


def _has_more(item: Item) -> bool:
    details = item.node.details
    is_editor = CODE_EDITOR in details.states or TERMINAL in details.states
    return item.kind is Kind.FIELD and (is_editor or len(details.value or "") > _SHOWN)
