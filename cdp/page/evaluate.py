"""Running a user's script in a document."""

import asyncio
import json
import re

from ..errors import DeadlineError, DocumentGone, ScriptError
from ..injected.linker import linked
from ..protocol.codec import Json
from ..timing import Deadline
from .console import describe_exception
from .document import Document, Element, result_of
from .tab import Tab
lazy from ..protocol.names import Command

RESULT_CHARACTERS = 90_000
_GROUP = "tabwire evaluate"
_ISOLATED_WORLD = "tabwire scripts"
_NO_CODE = re.compile(r"(?>[\s();]|//[^\n]*|/\*.*?\*/)*", re.DOTALL)


async def evaluate(
    tab: Tab, document: Document, script: str, element: Element | None, isolated: bool, deadline: Deadline
) -> str:
    """The script's result as JSON. A script that is a function is called, with the element if there is one."""
    session = document.session
    try:
        async with asyncio.timeout(deadline.left):
            return await document.ask(_run(tab, document, script, element, isolated))
    except TimeoutError:
        if await tab.responds(0.2, session):
            cause = "it awaits something that has not happened. Give it a longer timeout_ms"
        else:
            session.post("Runtime.terminateExecution")
            cause = "the page was busy, so the running script was stopped"
        raise DeadlineError(f"The script did not finish within {deadline.seconds:g} s: {cause}.") from None
    except DocumentGone:
        raise ScriptError("The page navigated before the script finished.", advice="look") from None
    finally:
        session.post("Runtime.releaseObjectGroup", {"objectGroup": _GROUP})


async def _run(tab: Tab, document: Document, script: str, element: Element | None, isolated: bool) -> str:
    session = document.session
    if isolated:
        world = {"frameId": document.frame.id, "worldName": _ISOLATED_WORLD}
        context = (await session.send("Page.createIsolatedWorld", world))["executionContextId"]
    elif not (context := tab.main_world(document)):
        raise ScriptError("This frame runs no scripts of its own. Use world=isolated.")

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
        if element:
            node = {"backendNodeId": await element.backend_id(), "executionContextId": context, "objectGroup": _GROUP}
            arguments.append({"objectId": (await session.send("DOM.resolveNode", node))["object"]["objectId"]})
        result = await call(result, "function (...args) { return this(...args) }", *arguments)
    elif result.get("subtype") == "promise":
        result = await call(result, "function () { return this }")
    if "objectId" in result:
        result = await call(result, f"{linked('show.js')}.show", {"value": RESULT_CHARACTERS})
        return str(result.get("value", "undefined"))
    return _primitive(result)


def _is_all_of(script: str, function: str) -> bool:
    """Whether a function's source is the whole script, and not the value of an assignment or a name."""
    before, found, after = script.partition(function)
    return bool(found and not re.match(r"class\b", function) and _NO_CODE.fullmatch(f"{before}\n{after}"))


def _primitive(result: Json) -> str:
    if "value" not in result:
        return str(result.get("unserializableValue", "undefined"))
    value = result["value"]
    if isinstance(value, str) and len(value) > RESULT_CHARACTERS:
        value = f"{value[:RESULT_CHARACTERS]}… ({len(value) - RESULT_CHARACTERS} more characters)"
    return json.dumps(value, ensure_ascii=False)
