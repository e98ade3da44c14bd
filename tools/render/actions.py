"""What an action did, and what changed."""

from ...cdp.actions.outcomes import (
    ActionResult,
    Answered,
    Clicked,
    Dragged,
    Filled,
    FormEntry,
    Hovered,
    Pressed,
    ReadBack,
    Scrolled,
    Selected,
    Typed,
    Uploaded,
)
from ...cdp.injected.records import Offset, Position
from ...cdp.page.pending import Pending
from ...cdp.page.unseen import not_seen
from ...cdp.snapshot.diff import PageChanges
from ...cdp.text import clip, count, one_line, quote, quote_value
from .moves import rearranged
from .text import joined, render

_PENDING_NAMED = 3
_DROPPED_NAMED = 10
_ECHOED = 40  # Characters of a value that a form has kept as it was given.
_BLIND_SPOTS = {
    "canvas": " What it draws shows only in a screenshot.",
    "select": " Choose among its options with browser_fill_form.",
}


@render.register
def _action(result: ActionResult) -> str:
    lines = [*map(render, [*result.outcomes, result.problem, result.page_problem])]
    if result.chooser == "picker":
        lines.append(
            "That opens a picker of the File System Access API, which no tool can answer, so it was cancelled."
        )
    elif result.chooser:
        lines.append("That asks for a file: use browser_upload_file on the same target.")
    for field in result.invalid:
        lines.append(f"The form is invalid at {field.element}. {clip(one_line(field.message), 150)}".rstrip())
    is_pending = any(each.kind != "tooltip" for each in result.pending)
    if (changes := result.changes) and (is_pending or result.has_notices or result.chooser or result.problem):
        lines.append(_news(changes))  # That nothing changed would be half the truth.
    elif changes:
        lines.append(render(changes) or ("Nothing else changed." if result.submitted else ""))
    lines.append(still_pending(result.pending))
    if result.download:
        lines.append(f"Saved the download to {result.download}")
    return joined(*lines, render(result.download_problem))


@render.register
def _changes(changes: PageChanges) -> str:
    if (news := _news(changes)) or changes.omits_fields:
        return news
    if changes.scrolled:
        return "Something scrolled; no text or control changed."
    return "No text or control changed; styles or attributes did." if changes.restyled else "Nothing changed."


def _news(changes: PageChanges) -> str:
    rest = changes.removed_count - len(changes.removed)
    removed = [*changes.removed, count(rest, "more element")] if rest else changes.removed
    return joined(
        *rearranged(changes),
        *changes.lines,
        *map(render, changes.reordered),
        f"Removed: {', '.join(removed)}" if removed else None,
        f"Shown, and gone again: {', '.join(map(quote, changes.passed))}" if changes.passed else None,
        not_seen(changes.unseen),
    )


def still_pending(pending: list[Pending]) -> str:
    more = f" and {len(pending) - _PENDING_NAMED} more" if len(pending) > _PENDING_NAMED else ""
    named = [clip(one_line(_pending(each)), 120) for each in pending[:_PENDING_NAMED]]
    return f"Still pending: {', '.join(named)}{more}." if pending else ""


def _pending(work: Pending) -> str:
    match work.kind:
        case "navigation":
            return f"loading {work.url}"
        case "request":
            return f"a request to {work.url}"
        case "timer":
            return f"a timer due in {work.due_ms} ms"
        case "tooltip":
            return "perhaps a tooltip"
        case "socket":
            return "more answers over a WebSocket"
        case "changes":
            return "more changes, as the page has not come to rest"
        case "busy":
            return "work that the page shows as under way"
        case "script":
            return "a script that keeps the page from responding"


@render.register
def _clicked(click: Clicked) -> str:
    if click.method == "dom":
        return f"Clicked {click.element} through the DOM."
    if click.method == "keyboard":
        return f"Pressed Enter on {click.element}, which only the keyboard reaches."
    times, button = ("", "double-", "triple-")[click.count - 1], "" if click.button == "left" else f"{click.button}-"
    verb = f"{times}{button}{'tapped' if click.method == 'touch' else 'clicked'}".capitalize()
    held = f", held for {click.hold_ms} ms" if click.hold_ms else ""
    return f"{verb} {click.element}{_at(click.at)}{held}.{_BLIND_SPOTS.get(click.element.tag, '')}"


def _at(point: Offset | None) -> str:
    return f" at x={point.x:g}, y={point.y:g}" if point else ""


@render.register
def _hovered(hover: Hovered) -> str:
    tooltip = hover.tooltip and f"Its tooltip is {quote(hover.tooltip, 300)}."
    return joined(f"Hovering over {hover.element}{_at(hover.at)}.", tooltip)


@render.register
def _pressed(press: Pressed) -> str:
    return joined(
        f"Pressed {press.key or 'a key'}{f' in {press.element}' if press.element else ''}.",
        f"The focus is on {press.focus}." if press.focus else None,
        f"The page rewrote it as {press.rewritten}." if press.rewritten else None,
    )


@render.register
def _entered(entry: Typed | Selected) -> str:
    head = f"{'Typed into' if isinstance(entry, Typed) else 'Selected in'} {entry.element}"
    return f"{head}: {_read_back(entry.read_back)}" if entry.read_back else f"{head}."


@render.register
def _filled(form: Filled) -> str:
    summary = f"Filled {sum(not each.problem for each in form.fields)} of {len(form.fields)} fields"
    summary += ", so the form was not submitted:" if form.withheld else ":"
    return joined(summary if form.verified else None, *map(_form_entry, form.fields))


def _form_entry(entry: FormEntry) -> str:
    if entry.problem:
        return f"- {quote(entry.target, 60)} FAILED: {render(entry.problem)}"
    if not entry.element:
        return f"- {quote(entry.target, 60)}: not reached"
    value = entry.read_back.value if entry.read_back and entry.read_back.verdict == "kept" else None
    if value and len(value.text) > _ECHOED and not value.complaint:  # The caller knows the rest.
        return f"- {entry.element}: {quote_value(value.text, _ECHOED)} ({value.length:,} characters)"
    return f"- {entry.element}: {_read_back(entry.read_back) if entry.read_back else 'filled'}"


def _some(labels: list[str]) -> str:
    more = f" and {len(labels) - _DROPPED_NAMED} more" if len(labels) > _DROPPED_NAMED else ""
    return ", ".join(quote(each, 80) for each in labels[:_DROPPED_NAMED]) + more


def _read_back(field: ReadBack) -> str:
    value, options = field.value, ", ".join(map(quote, field.options))
    rest = f"left {value} in" if value and value.length else "emptied"
    draws = f". It draws {value}" if value and value.length else ""
    return {
        "kept": f"{value}",
        "rewritten": f"{value} (the page changed what was typed)",
        "taken": f"the page took the text and {rest} the field",
        "drawn": f"not verified, as the editor does not give its text{draws}",
        "sent": "sent as keys. Nothing can be read back from it",
        "passed_on": "sent as keys",
        "chosen": (options or "nothing") + (f". No longer chosen: {_some(field.dropped)}" if field.dropped else ""),
        "used": f"{options} now shows on the page and is no longer offered. The field is back at {value}",
        "not_shown": f"{options} was clicked, but the field shows {value}",
        "gone": "the field has since left the page",
    }[field.verdict]


@render.register
def _dragged(drag: Dragged) -> str:
    if drag.end == "cancelled":
        return f"Nothing takes {drag.element} there, so the drag was cancelled."
    side = "onto" if drag.position == "on" else drag.position
    goal = (
        f"{side} {drag.to or 'the page'}{_at(drag.at)}" if drag.to or drag.at else f"by dx={drag.dx:g}, dy={drag.dy:g}"
    )
    lines = [f"Dragged {drag.element} {goal}."]
    if drag.end == "misplaced":
        lines.append(f"It did not land right {drag.position} that. Check the order, and that the list can be sorted.")
    if drag.shift:
        changes = {"moved": drag.shift[:2], "grew": drag.shift[2:]}
        effects = [f"{verb} by {x}, {y}" for verb, (x, y) in changes.items() if x or y]
        lines.append(f"It {' and '.join(effects) or 'has the same place and size'}.")
    return joined(*lines)


@render.register
def _scrolled(scroll: Scrolled) -> str:
    what = scroll.element or ("the frame" if scroll.in_frame else "the page")
    where = scroll.position and _position(scroll.position)
    head = {
        "moved": f"Scrolled {what} to {where}.",
        "at_limit": f"Could not scroll further: {what} is at {where}.",
        "wheeled": "There is no scrollbar, so the mouse wheel was turned instead.",
        "gone": "Scrolled, and what scrolled has since left the page.",
        "unreachable": f"{what} cannot be scrolled into view. Open what holds it first.",
    }[scroll.end]
    in_view = ["Nothing new came into view."] if scroll.in_view == [] else scroll.in_view or []
    return joined(
        head, _news(scroll.earlier) if scroll.earlier else None, *in_view, _news(scroll.gone) if scroll.gone else None
    )


def _position(at: Position) -> str:
    down, across = f"y={at.y} of {at.room_y}", f"x={at.x} of {at.room_x}"
    if not at.room_y and (at.x or at.room_x):
        return across
    return f"{down}, {across}" if at.x else down


@render.register
def _uploaded(upload: Uploaded) -> str:
    names = ", ".join(map(quote, upload.files))
    return f"Dropped {names} on {upload.element}." if upload.dropped else f"Gave {names} to {upload.element}."


@render.register
def _answered(answer: Answered) -> str:
    return f"{'Accepted' if answer.accepted else 'Dismissed'} the {answer.dialog}."
