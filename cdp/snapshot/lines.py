"""How one item reads as a line."""

import re
from functools import reduce
from typing import NamedTuple

from ..injected.constants import SCROLLER, TRANSPARENT
from ..text import clip, count, folded, one_line, quote, without_refs
from .describe import condition, title
from .items import ACTIONABLE, Item, Kind, unfolded
from .refs import RefKind
from .roles import CONTROLS, FIELDS
from .runs import Run
from .tables import estimated_rows

_WORDS = re.compile(r"[^\W_]+")
_REF_KINDS = {
    Kind.CONTROL: RefKind.ELEMENT,
    Kind.FIELD: RefKind.ELEMENT,
    Kind.ITEM: RefKind.ITEM,
    Kind.GROUP: RefKind.GROUP,
    Kind.FRAME: RefKind.GROUP,
    Kind.LIST: RefKind.GROUP,
}


class Hints(NamedTuple):
    """What a line says of the way to content that it cannot show."""

    canvas: str
    cut: str


def ref_kind(item: Item) -> RefKind | None:
    """The kind of ref that the item's line has."""
    return _REF_KINDS.get(item.kind)


def line(item: Item, ref: str, hints: Hints) -> str:
    """Without the leading dash. Until the item is described, the DOM's words stand in."""
    tag = f" [ref={ref}]" if ref else ""
    details, described = item.node.details, item.description
    marks = "".join(f" [{mark}]" for mark in item.marks) + (" [transparent]" if item.node.flags & TRANSPARENT else "")
    match item.kind:
        case Kind.TEXT:
            return f"text: {item.text}{marks}"
        case Kind.ITEM if not item.role:
            return without_refs(item.text + (f" (no {', '.join(item.lacks)})" if item.lacks else "")) + tag
        case Kind.ITEM:
            return f"{item.role}{tag}" + (f": {item.text}" if item.text else "")
        case Kind.LIST:
            return _list_line(item, tag)
        case Kind.HEADING | Kind.IMAGE:
            name = described.name if described and described.ax_role else item.text
            if item.kind is Kind.HEADING and _says_more(_own_words(item), name):
                name = item.text
            return title(item.role, name) + marks + condition((), "", details.value)
        case Kind.GROUP | Kind.FRAME:
            scrolls = f" [scrolls, at {details.scrolled}%]" if item.node.flags & SCROLLER else ""
            return title(item.role, described.name if described else item.text) + tag + marks + scrolls
    if item.role == "canvas":
        size = "{}x{}".format(*details.size)
        return f"{title('canvas', item.text)}{tag} {size}: {hints.canvas}"
    if described:
        looks = [state for state in details.states if state.startswith(("looks ", "joins "))]
        if item.role == "clickable" and described.ax_role not in ("", *CONTROLS, *FIELDS):
            looks.append("clickable")
        head, rest = described.title(described.ax_role or item.role), described.condition(looks)
        if item.kind is Kind.CONTROL and item.text and not described.name:
            head = title(described.ax_role or item.role, item.text, details.hint)
        elif item.kind is Kind.CONTROL and item.text != item.node.text and _reads_otherwise(item, described.name):
            rest += f" (shows {quote(item.text)})"
        elif item.drawn and _says_more(item.drawn, described.name):
            rest += f" (shows {quote(item.drawn)})"
    else:
        head, rest = (title(item.role, item.text, details.hint), condition(details.states, details.type, details.value))
    url = f" -> {one_line(details.url)}" if details.url and details.url != "#" and item.node.id > 0 else ""
    return head + tag + marks + rest + _options(item) + url


def _own_words(heading: Item) -> str:
    """Without the controls in it, which have their own lines."""
    return reduce(lambda text, child: text.replace(child.text, " ", 1), heading.children, heading.text)


def _says_more(text: str, name: str) -> bool:
    """A label replaces a control's text in its name, and may lack a count or a state that the text has."""
    return text != name and not all(word in folded(name) for word in _WORDS.findall(folded(text[:100])))


def _reads_otherwise(control: Item, name: str) -> bool:
    """A label may also have the words of the text among others: "Add these images to a set" for "Add to a set"."""
    if _says_more(control.text, name):
        return True
    drawn, named = ("".join(_WORDS.findall(folded(each))) for each in (control.text[:100], name))
    return bool(control.node.text) and drawn not in named


def _options(item: Item) -> str:
    details = item.node.details
    if not details.options:
        return ""
    more = details.total - len(details.options)
    sample = ", ".join(clip(one_line(option), 40) for option in details.options)
    return f" (options: {sample}" + (f", {more:,} more)" if more else ")")


def _list_line(item: Item, tag: str) -> str:
    name = f" {quote(item.text)}" if item.text else ""
    shared = f", each with: {clip(one_line(', '.join(item.shared)), 400)}" if item.shared else ""
    columns = f": {clip(item.columns, 400)}" if item.columns else ""
    size = count(item.size, "row" if item.role == "table" else "item")
    return f"{item.role}{name}, {size}{drawn_note(estimated_rows(item.node, item.size))}{tag}{columns}{shared}"


def drawn_note(estimate: int | None) -> str:
    return f" drawn of about {estimate:,}" if estimate else ""


def run_line(run: Run) -> str:
    if run.reason == "listed":
        return _listed(run.items)
    first, last = (
        title(each.role, clip(each.text, 40), each.node.details.hint) for each in (run.items[0], run.items[-1])
    )
    ends = first if first == last else f"{first} to {last}"
    match run.reason:
        case "alike":
            return f"{len(run.items):,} alike: {ends}"
        case "same":
            return "as before"
        case "partly same":
            return f"as before: {ends}"


def _listed(items: list[Item]) -> str:
    if items[0].kind is Kind.TEXT:
        return f"text: {' | '.join(item.text for item in items)}"
    names = (quote(item.text) + condition(item.node.details.states, "", None) for item in items)
    return f"{items[0].role}s {', '.join(names)}"


def left_out(items: list[Item], parent: Item | None) -> str:
    """A count of what some items hold."""
    unread = sum(item.node.details.total for item in items if item.kind is Kind.GAP)
    if parent and parent.kind is Kind.LIST:
        rows = unread + sum(item.kind is not Kind.GAP for item in items)
        return count(rows, "more row" if parent.role == "table" else "more item")
    everything = list(unfolded(items))
    unread = sum(item.node.details.total for item in everything if item.kind is Kind.GAP)
    controls = sum(item.kind in ACTIONABLE for item in everything)
    words = sum(item.text.count(" ") + 1 for item in everything if item.kind not in ACTIONABLE and item.text)
    counts = {"control": controls, "word": words, "unread block": unread}
    return ", ".join(count(number, noun) for noun, number in counts.items() if number) or count(len(items), "line")
