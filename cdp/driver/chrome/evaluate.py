"""Running a user's script as the DevTools console does."""

import json
import re

from ...errors import ScriptError
from ...injected.linker import linked
from ...injected.records import Handle
from ...protocol.codec import Json
from ...protocol.connection import CDPSession
from ...text import clip
from .console import describe_exception
lazy from ...protocol.names import Command

_GROUP = "tabwire evaluate"
_NO_CODE = re.compile(r"(?>[\s();]|//[^\n]*|/\*.*?\*/)*", re.DOTALL)


async def evaluate(session: CDPSession, context: int, script: str, argument: Handle | None, limit: int) -> str:
    try:
        return await _run(session, context, script, argument, limit)
    finally:
        session.send_always("Runtime.releaseObjectGroup", {"objectGroup": _GROUP})


def result_of(answer: Json) -> Json:
    """The remote object that a script gave, or its exception."""
    if details := answer.get("exceptionDetails"):
        raise ScriptError(f"The script threw {clip(describe_exception(details), 2000)}")
    result: Json = answer["result"]
    return result


async def _run(session: CDPSession, context: int, script: str, argument: Handle | None, limit: int) -> str:
    async def send(method: Command, params: Json) -> Json:
        options = {"objectGroup": _GROUP, "awaitPromise": True, "userGesture": True}
        return await session.send(method, params | options, timeout=3600)

    async def call(on: Json, function: str, *arguments: Json) -> Json:
        params = {"objectId": on["objectId"], "functionDeclaration": function, "arguments": arguments}
        return result_of(await send("Runtime.callFunctionOn", params))

    # Compiling tells an expression from statements without running anything twice.
    expression = f"({script.rstrip().rstrip(';')}\n)"
    check = {"expression": f"async () => {expression}", "sourceURL": "", "persistScript": False}
    compiled = await session.send("Runtime.compileScript", check | {"executionContextId": context})
    source = f"{{{script}\n}}" if "exceptionDetails" in compiled else expression
    answer = await send("Runtime.evaluate", {"expression": source, "contextId": context, "replMode": True})
    if "Illegal return" in describe_exception(answer.get("exceptionDetails", {"text": ""})):
        answer = await send("Runtime.evaluate", {"expression": f"(async () => {source})()", "contextId": context})
    result = result_of(answer)
    if result["type"] == "function" and _is_all_of(script, result.get("description", "")):
        arguments = []
        if argument is not None:
            node = {"backendNodeId": argument, "executionContextId": context, "objectGroup": _GROUP}
            arguments.append({"objectId": (await session.send("DOM.resolveNode", node))["object"]["objectId"]})
        result = await call(result, "function (...args) { return this(...args) }", *arguments)
    elif result.get("subtype") == "promise":
        result = await call(result, "function () { return this }")
    if "objectId" in result:
        result = await call(result, f"{linked('show.js')}.show", {"value": limit})
        return str(result.get("value", "undefined"))
    return _primitive(result, limit)


def _is_all_of(script: str, function: str) -> bool:
    """Whether a function's source is the whole script, and not the value of an assignment or a name."""
    before, found, after = script.partition(function)
    return bool(found and not re.match(r"class\b", function) and _NO_CODE.fullmatch(f"{before}\n{after}"))


def _primitive(result: Json, limit: int) -> str:
    if "value" not in result:
        return str(result.get("unserializableValue", "undefined"))
    value = result["value"]
    if isinstance(value, str) and len(value) > limit:
        value = f"{value[:limit]}… ({len(value) - limit} more characters)"
    return json.dumps(value, ensure_ascii=False)
