"""Giving files to a page: an input, a button that opens a chooser, or a drop zone."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import ActionError
from ..protocol.codec import Json
from ..targets.resolver import Found
from ..text import quote
from .action import Action
from .fields import find_field
from .pointer import Click, press, reach


async def upload(action: Action, target: str, paths: Sequence[Path]) -> None:
    field = await find_field(action, target, hidden=True)
    session, files = field.element.document.session, [str(path) for path in paths]
    names = ", ".join(quote(path.name) for path in paths)
    if field.state.kind == "file":
        chooser = {"backendNodeId": await field.element.backend_id(), "multiple": field.state.multiple}
        action.told.add(field.element)
    elif await _drop(action, field.found, files, f"Dropped {names} on {field.name}."):
        return
    else:
        chooser = await _open_chooser(action, field.found)
    if any(await field.element.document.scripts.take_folders([chooser["backendNodeId"]])):
        raise ActionError(
            f"{field.name} takes a folder, and only files can be given. Look for an input for files.", "unsupported"
        )
    if len(files) > 1 and not chooser["multiple"]:
        raise ActionError(f"{field.name} takes one file at a time.", "bad_argument")
    action.did(f"Gave {names} to {field.name}.")
    await session.send("DOM.setFileInputFiles", {"files": files, "backendNodeId": chooser["backendNodeId"]})


async def _open_chooser(action: Action, found: Found) -> Json:
    await action.persist(lambda: press(action, found, Click()))
    await action.settle()
    opened = action.take_chooser()
    if opened and "backendNodeId" not in opened:
        raise ActionError(
            f"{action.name(found)} opens a picker of the File System Access API, which no tool can answer. "
            "Look for a drop zone or a file input.",
            "unsupported",
        )
    if not opened:
        raise ActionError(
            f"{action.name(found)} takes no dropped files, and a click on it opened no file input. "
            "browser_snapshot with mode=inputs lists the file inputs, hidden ones too.",
            "not_editable",
        )
    return {"backendNodeId": opened["backendNodeId"], "multiple": opened["mode"] == "selectMultiple"}


async def _drop(action: Action, found: Found, files: list[str], line: str) -> bool:
    """False if the element does not take files. Chrome would open one that nobody takes."""
    if found.description.role in ("button", "link"):  # Pages often take up any drag, only to ignore it.
        return False
    spot = await action.persist(lambda: reach(action, found, "uploaded"))
    document, point = spot.document, spot.in_session
    event = {"x": point.x, "y": point.y, "data": {"items": [], "files": files, "dragOperationsMask": 1}}
    accepted = False
    await document.scripts.drop_accepted()
    try:
        for kind in ("dragEnter", "dragOver"):
            await document.session.send("Input.dispatchDragEvent", event | {"type": kind})
        if accepted := await document.scripts.drop_accepted():
            action.did(line)
    finally:
        ending = document.session.post(
            "Input.dispatchDragEvent", event | {"type": "drop" if accepted else "dragCancel"}
        )
    await ending
    return accepted
