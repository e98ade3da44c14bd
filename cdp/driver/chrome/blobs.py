"""Bytes that only a document can reach: those of a blob: address, and the file in the PDF viewer."""

import json
from typing import BinaryIO

from ...injected.linker import linked
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ...protocol.streams import copy_stream
from ..records import Blob
from .evaluate import result_of

VIEWER = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"
_FETCH = 'fetch({}, {{ cache: "force-cache" }}).then((each) => (each.ok ? each.blob() : "")).catch(() => "")'


def fetching(url: str) -> str:
    return _FETCH.format(json.dumps(url))


def viewing(limit: int) -> str:
    return f"({linked('pdf_viewer.js')}).viewedFile({limit})"


async def copy_blob(session: CDPSession, context: int, script: str, file: BinaryIO, limit: float) -> Blob | str:
    """The script gives a Blob, or a text that says why not. One larger than `limit` is not copied."""
    group = {"objectGroup": f"tabwire {id(file)}"}

    async def ask(blob: Json, function: str, **options: bool) -> Json:
        call = {"objectId": blob["objectId"], "functionDeclaration": function, **group, **options}
        return result_of(await session.send("Runtime.callFunctionOn", call))

    try:
        run = {"expression": script, "contextId": context, "awaitPromise": True, **group}
        if "objectId" not in (blob := result_of(await session.send("Runtime.evaluate", run))):
            return str(blob["value"])
        facts = Blob(*(await ask(blob, "function () { return [this.type, this.size] }", returnByValue=True))["value"])
        if 0 < facts.size <= limit:
            # Chrome would decode one whose type is a text's, whatever its encoding.
            untyped = await ask(blob, "function () { return new Blob([this]) }")
            found = await session.send("IO.resolveBlob", {"objectId": untyped["objectId"]})
            await copy_stream(session, f"blob:{found['uuid']}", file)
        return facts
    finally:
        session.send_later("Runtime.releaseObjectGroup", group)
