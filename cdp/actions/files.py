"""Giving files to a page: an input, a button that opens a chooser, or a drop zone."""

from collections.abc import Sequence
from pathlib import Path

from ..driver.input import FileChooser
from ..driver.interface import Capability
from ..errors import ActionError
from ..targets.resolver import Found
from ..text import quote
from .action import Action
from .fields import find_field
from .pointer import Click, press, reach


async def upload(action: Action, target: str, paths: Sequence[Path]) -> None:
    field = await find_field(action, target, hidden=True)
    files = [str(path) for path in paths]
    names = ", ".join(quote(path.name) for path in paths)
    if field.state.kind == "file":
        chooser = FileChooser(await field.element.handle(), field.state.multiple)
        action.told.add(field.element)
    elif await _drop(action, field.found, files, f"Dropped {names} on {field.name}."):
        return
    else:
        chooser = await _open_chooser(action, field.found)
    if any(await field.element.document.scripts.take_folders([chooser.handle])):
        raise ActionError(
            f"{field.name} takes a folder, and only files can be given. Look for an input for files.", "unsupported"
        )
    if len(files) > 1 and not chooser.multiple:
        raise ActionError(f"{field.name} takes one file at a time.", "bad_argument")
    action.did(f"Gave {names} to {field.name}.")
    await field.element.document.input.set_files(chooser.handle, files)


async def _open_chooser(action: Action, found: Found) -> FileChooser:
    await action.persist(lambda: press(action, found, Click()))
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
            f"{action.name(found)} takes no dropped files, and a click on it opened no file input. "
            "browser_snapshot with mode=inputs lists the file inputs, hidden ones too.",
            "not_editable",
        )
    return opened


async def _drop(action: Action, found: Found, files: list[str], line: str) -> bool:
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
            action.did(line)
    finally:
        ending = drag.end(drop=accepted)
    await ending
    return accepted
