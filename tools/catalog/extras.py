"""The tools of `--tools all` for PDFs, performance, recordings and raw CDP."""

import asyncio
import json
import tempfile
from typing import Annotated, Literal, cast

from ...cdp.debug import tracing
from ...cdp.driver.chrome.page import cdp_session
from ...cdp.driver.interface import Capability
from ...cdp.errors import Refused, UsageError
from ...cdp.masks.masks import Tally
from ...cdp.page.document import Element
from ...cdp.protocol.codec import Json
from ..recording.record import Recording
from ..results import CdpResult, Printed, Rating, Recorded, Trace, Vital, Vitals
from ..runtime.call import Call, PageCall
from ..runtime.registry import AS_TEXT, LOAD_SECONDS, about, tool
lazy from ...cdp.protocol.names import Command

_PAPER_INCHES = {"letter": (8.5, 11), "legal": (8.5, 14), "a3": (11.69, 16.54), "a4": (8.27, 11.69), "a5": (5.83, 8.27)}
# The limits of "good" and of "needs improvement".
_VITALS = {"LCP": (2500, 4000), "CLS": (0.1, 0.25), "INP": (200, 500), "FCP": (1800, 3000), "TTFB": (800, 1800)}


@tool("all", "changes", LOAD_SECONDS)
async def browser_pdf(
    call: PageCall,
    save_as: str = "page.pdf",
    paper: Literal["letter", "legal", "a3", "a4", "a5"] = "a4",
    landscape: bool = False,
) -> Printed:
    """Print the page to a PDF file."""
    call.tab.require(Capability.PDF)
    with call.engine.policy.files.writing(save_as) as new:
        size = await call.tab.driver.print_pdf(new.file, _PAPER_INCHES[paper], landscape)
    return Printed(str(new.path), size)


@tool("all", "changes", LOAD_SECONDS)
async def browser_performance(
    call: PageCall, action: Literal["vitals", "start_trace", "stop_trace"] = "vitals", save_as: str = "trace.json"
) -> Vitals | Trace:
    """Get Core Web Vitals with the element behind each, or record a trace for DevTools."""
    if action == "start_trace":
        await tracing.start_trace(call.tab)
        return Trace(running=True)
    if action == "stop_trace":
        policy = call.engine.policy
        with policy.files.writing(save_as, private=True) as new, tempfile.TemporaryFile(dir=new.path.parent) as trace:
            complete = await tracing.stop_trace(call.tab, trace)
            trace.seek(0)
            masks = Tally(policy.masks)
            while events := trace.readlines(1 << 20):  # One a line.
                new.file.write(masks.urls(b"".join(events).decode(errors="replace")).encode())
                await asyncio.sleep(0)
        return Trace(False, str(new.path), masks.count, complete)
    return Vitals([await _vital(call, *each) for each in await call.tab.main.scripts.vitals()])


async def _vital(call: PageCall, name: str, value: float | None, node_id: int) -> Vital:
    if value is None:
        return Vital(name, None)
    good, passable = _VITALS[name]
    names = await call.view.names([Element(call.tab.main, node_id)]) if node_id else []
    rating: Rating = "good" if value <= good else "needs improvement" if value <= passable else "poor"
    return Vital(name, value, rating, next(iter(names), None))


@tool("all", "changes")
async def browser_recording(call: Call, action: Literal["start", "stop"], save_as: str = "recording.json") -> Recorded:
    """Record what you do as steps that `tabwire replay` runs again with no model."""
    caller = call.caller
    await call.turn.catch_up()
    if action == "start":
        if caller.recording:
            raise UsageError("A recording is running. Stop it first.")
        current = caller.current if caller.current and not caller.current.tab.closed else None
        caller.recording = Recording(call.engine.policy, current.id if current else None)
        if current and current.tab.url != "about:blank":
            caller.recording.starts_at = current.tab.url
        return Recorded(running=True)
    if not (recording := caller.recording):
        raise UsageError("Nothing is being recorded. Use action=start first.")
    if not recording.steps:
        caller.recording = None
        return Recorded(running=False)
    written = recording.write()
    path = call.engine.policy.save(save_as, written.data)
    caller.recording = None
    return Recorded(False, str(path), len(recording.steps), written.masked, written.secrets, written.warnings)


@tool("all", "destroys", LOAD_SECONDS)
async def browser_cdp(
    call: PageCall, method: str, params: Annotated[str, AS_TEXT, about("A JSON object")] = "{}"
) -> CdpResult:
    """Send a raw DevTools command to the tab; Browser and Target methods go to the browser."""
    try:
        given = json.loads(params)
        json.dumps(given, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise UsageError(f"params is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise UsageError('params must be a JSON object, such as {"depth": 1}.')
    _apply_policy(call, method, given)
    page = cdp_session(call.tab, Capability.CDP)
    session = page.connection.root if method.startswith(("Browser.", "Target.")) else page
    result = await session.send_always(cast("Command", method), given, timeout=call.deadline.left)
    return CdpResult(call.masks.data(result))


def _apply_policy(call: PageCall, method: str, params: Json) -> None:
    """The direct ways around the safe defaults. Raw CDP has others, which is why few clients get this tool."""
    policy = call.engine.policy
    if method in ("Page.navigate", "Target.createTarget", "Network.loadNetworkResource") and params.get("url"):
        params["url"] = policy.url(str(params["url"]))
    if method == "DOM.setFileInputFiles" and isinstance(params.get("files"), list):
        params["files"] = [str(policy.files.uploadable(str(path))) for path in params["files"]]
    if method.endswith((".getCookies", ".getAllCookies")) and not call.caller.may_reveal:
        raise Refused(f"{method} shows cookie values. Use browser_storage, or start tabwire with --allow-reveal.")
