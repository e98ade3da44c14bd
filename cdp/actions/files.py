"""Giving files to a page: an input, a button that opens a chooser, or a drop zone."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..driver.input import FileChooser
from ..driver.interface import Capability
from ..errors import ActionError
from ..targets.resolver import Found
from ..timing import Deadline
from .action import Action
from .fields import find_field
from .outcomes import ReadBack, Uploaded
from .pointer import press, reach
from .widgets.widget import Check, Widget

_LISTING_SECONDS = 1  # The browser lists a folder some time after it is given.
type Permit = Callable[[Sequence[str]], Awaitable[list[Path]]]  # The paths, if they may be given to a page.


async def upload(action: Action, target: str, paths: Sequence[Path]) -> None:
    field = await find_field(action, target, hidden=True)
    await _give(field, paths, action.record)


async def attach(field: Widget, paths: Sequence[Path]) -> Check:
    """As one field of a form. Pages often empty an input once they have read it, so that is no failure."""
    await _give(field, paths, lambda _: None)
    await field.action.settle()

    async def check() -> ReadBack:
        return ReadBack("chosen", options=[path.name for path in paths])

    return check


async def _give(field: Widget, paths: Sequence[Path], record: Callable[[Uploaded], None]) -> None:
    action, files = field.action, [str(path) for path in paths]
    outcome = Uploaded(field.name, [path.name for path in paths], dropped=False)
    if field.before.kind == "file":
        chooser = FileChooser(await field.element.handle(), field.before.multiple)
        action.leave_out(field.element)
    elif await _drop(action, field.found, files, lambda: record(replace(outcome, dropped=True))):
        return
    else:
        chooser = await _open_chooser(action, field.found)
    folders = [path for path in paths if path.is_dir()]
    if any(await field.element.document.scripts.take_folders([chooser.handle])):
        if len(paths) != 1 or not folders:
            raise ActionError(f"{field.name} takes a folder. Give the path of one.", "bad_argument")
    elif folders:
        raise ActionError(f"{field.name} takes files, and {folders[0]} is a folder. Give its files.", "bad_argument")
    if len(files) > 1 and not chooser.multiple:
        raise ActionError(f"{field.name} takes one file at a time.", "bad_argument")
    record(outcome)
    action.before_input()
    await field.element.document.input.set_files(chooser.handle, files)
    listing = Deadline(_LISTING_SECONDS if folders else 0)  # A page may empty the input before we see it filled.
    while not listing.passed and await action.ask(field.element.document.scripts.file_counts([chooser.handle])) == [0]:
        await action.ask(field.element.document.scripts.drawn())


async def _open_chooser(action: Action, found: Found) -> FileChooser:
    await action.persist(lambda: press(action, found))
    await action.settle()
    opened = action.take_chooser()
    if opened and not opened.handle:
        raise ActionError(
            f"{action.name(found)} opens a picker of the File System Access API, which no tool can answer. "
            "Look for a drop zone or a file input.",
            "unsupported",
        )
    if not opened:
        action.tab.require(Capability.FILE_DROP)
        raise ActionError(
            f"{action.name(found)} takes no dropped files, and a click on it opened no file input.",
            "not_editable",
            "list_inputs",
        )
    return opened


async def _drop(action: Action, found: Found, files: list[str], record: Callable[[], None]) -> bool:
    """False if the element does not take files. Chrome would open one that nobody takes."""
    if Capability.FILE_DROP not in action.tab.driver.capabilities:
        return False
    if found.description.role in ("button", "link"):  # Pages often take up any drag, only to ignore it.
        return False
    spot = await action.persist(lambda: reach(action, found, "uploaded"))
    document, accepted = spot.document, False
    await document.scripts.drop_accepted()
    drag = document.input.drag_files(files)
    try:
        await drag.move(spot.for_input)
        if accepted := await document.scripts.drop_accepted():
            record()
            action.before_input()
    finally:
        ending = drag.end(drop=accepted)
    await ending
    return accepted
