"""Giving files to a page: an input, a button that opens a chooser, or a drop zone."""

from collections.abc import Sequence
from pathlib import Path

from ..driver.input import FileChooser
from ..driver.interface import Capability
from ..errors import ActionError
from ..targets.resolver import Found
from .action import Action
from .fields import find_field
from .outcomes import Uploaded
from .pointer import press, reach


async def upload(action: Action, target: str, paths: Sequence[Path]) -> None:
    field = await find_field(action, target, hidden=True)
    files = [str(path) for path in paths]
    names = [path.name for path in paths]
    if field.before.kind == "file":
        chooser = FileChooser(await field.element.handle(), field.before.multiple)
        action.leave_out(field.element)
    elif await _drop(action, field.found, files, Uploaded(field.name, names, dropped=True)):
        return
    else:
        chooser = await _open_chooser(action, field.found)
    if any(await field.element.document.scripts.take_folders([chooser.handle])):
        raise ActionError(
            f"{field.name} takes a folder, and only files can be given. Look for an input for files.", "unsupported"
        )
    if len(files) > 1 and not chooser.multiple:
        raise ActionError(f"{field.name} takes one file at a time.", "bad_argument")
    action.record(Uploaded(field.name, names, dropped=False))
    action.before_input()
    await field.element.document.input.set_files(chooser.handle, files)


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


async def _drop(action: Action, found: Found, files: list[str], outcome: Uploaded) -> bool:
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
            action.record(outcome)
            action.before_input()
    finally:
        ending = drag.end(drop=accepted)
    await ending
    return accepted
