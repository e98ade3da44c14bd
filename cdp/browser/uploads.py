"""Whether a browser can see our files. Chrome takes any path for an upload, and sends an empty file."""

from collections.abc import Sequence
from pathlib import Path

from ..driver.chrome.document import chrome_document
from ..driver.chrome.evaluate import result_of
from ..errors import ActionError
from ..page.document import Document

_INPUT = "Object.assign(document.createElement('input'), { type: 'file', multiple: true })"
_PROBE = """function () {
  return Promise.all([...this.files].map((file) => file.slice(0, 1).text().then(() => file.size, () => -1)));
}"""


async def check_visible(document: Document, paths: Sequence[Path]) -> None:
    """Give the files to an input that is in no page, and compare their sizes."""
    chrome = await chrome_document(document)
    session = chrome.session
    made = await session.send("Runtime.evaluate", {"expression": _INPUT, "contextId": chrome.context_id})
    field = {"objectId": result_of(made)["objectId"]}
    await session.send("DOM.setFileInputFiles", field | {"files": [str(path) for path in paths]})
    probe = {"functionDeclaration": _PROBE, "awaitPromise": True, "returnByValue": True}
    sizes = result_of(await session.send("Runtime.callFunctionOn", field | probe))["value"]
    session.send_always("Runtime.releaseObject", field)
    if sizes != [path.stat().st_size for path in paths]:
        raise ActionError(
            "Nothing was uploaded: the browser runs on another machine, or in a container, and cannot see these "
            "files. Mount their folder there at the same path.",
            "unsupported",
        )
