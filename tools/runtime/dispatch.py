"""Every call passes through here: validation, the tab and its lock, the deadline, notices, the size cap."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress
from contextvars import ContextVar

from msgspec.structs import replace

from ...cdp.actions.action import Action, Options, observe
from ...cdp.actions.outcomes import ActionResult
from ...cdp.errors import DeadlineError, Refused, TabwireError
from ...cdp.page.loading import wait_for_popup
from ...cdp.page.unseen import Unseen
from ...cdp.protocol.codec import Json
from ...cdp.snapshot.diff import report_changes
from ...cdp.snapshot.tokens import estimate
from ...cdp.targets.syntax import leading_ref
from ...cdp.text import clip, count, one_line, printable
from ...cdp.timing import Deadline
from ..recording.record import is_step
from ..render.advice import failure_text
from ..render.text import joined, render
from .call import Call, PageCall
from .cursors import MAX_CHARACTERS, MAX_TOKENS
from .engine import Caller
from .registry import ACTION_SECONDS, LOAD_SECONDS, WAIT_SECONDS, Tool, find_tool
from .reply import Failure, Reply, ToolError
from .schemas import unpacked
from .session import OpenTab
from .turns import Turn

# A call that has acted by its deadline may still settle and report, as long as the page answers.
_GRACE_SECONDS = 10
_inside_step = ContextVar("inside_step", default=False)  # What a recorded tool calls is no step of its own.
log = logging.getLogger(__name__)


async def dispatch(caller: Caller, name: str, arguments: Json) -> Reply:
    """Run a tool. A failure comes back as a reply too."""
    start = time.monotonic()
    masks = caller.engine.policy.masks
    with Turn(caller) as turn:
        try:
            tool = find_tool(name, caller.tool_set)
            await _line_up(turn, tool, tool.validate(arguments))
            before = caller.current
            reply = await run(turn, tool, arguments)
            if tool.needs_tab and not tool.only_looks and before and _is_popup_or_opener(caller.current, before):
                reply.text = joined(reply.text, *take_notices(turn), caller.engine.worded(await _show_current(turn)))
        except ToolError as error:
            reply = error.reply
        except TabwireError as error:
            reply = Reply.failure(error.code, masks.text(failure_text(error)))
        except Exception as error:
            log.exception("%s failed", name)
            cause = clip(masks.text(repr(error)), 300)
            reply = Reply.failure("internal", f"tabwire failed unexpectedly ({cause}). Try again, and report it.")
        notices = [notice for notice in take_notices(turn) if notice not in reply.text]
    reply.text = joined(await _capped(caller, printable(reply.text)), *notices)
    for listener in caller.engine.on_call:
        listener(caller, name, masks.data(arguments), reply, time.monotonic() - start)
    return reply


async def _line_up(turn: Turn, tool: Tool, arguments: Json) -> None:
    """A call for another tab than the current one waits for nothing but that tab."""
    caller = turn.caller
    if _tab_given(caller, arguments) in (None, caller.current):
        await turn.queue()
        if _tab_given(caller, arguments) not in (None, caller.current) and tool.name != "browser_tabs":
            turn.leave_queue()  # An earlier call has opened it.
        elif tool.needs_tab:
            await turn.catch_up()
    elif tool.name == "browser_tabs":  # There `tab` may be the one to make current.
        await turn.queue()


def _is_popup_or_opener(now: OpenTab | None, before: OpenTab) -> bool:
    """Else a later call has selected it."""
    return bool(now and now is not before and (now.tab.opener or before.tab.closed))


async def run(turn: Turn, tool: Tool, given: Json, *, reports: bool = True) -> Reply:
    """Run a tool, raising its failure."""
    caller, arguments = turn.caller, tool.validate(given)
    if arguments.get("reveal") and not caller.may_reveal:
        raise Refused("reveal is off. Start tabwire with --allow-reveal to let this client see credentials.")
    recording, current = caller.recording, caller.current
    open_tab = await _tab_for(caller, tool, arguments) if tool.needs_tab else None
    if open_tab:
        await turn.enter(open_tab)
        turn.leave_queue()
    if not recording or _inside_step.get() or not is_step(tool.name, tool.only_looks, arguments):
        return await _run(turn, tool, arguments, open_tab, reports)
    durable = given = unpacked(given, tool.schema)
    if open_tab:
        with suppress(TimeoutError):  # The tool will say what is wrong with the page.
            async with asyncio.timeout(ACTION_SECONDS):
                durable = await recording.prepare(open_tab.view, given)
    token = _inside_step.set(True)
    try:
        reply = await _run(turn, tool, arguments, open_tab, reports)
    finally:
        _inside_step.reset(token)
    recording.add(
        tool.name, durable, reply.data, open_tab.id if open_tab and current and open_tab is not current else None
    )
    if caller.current:
        recording.saw_tab(caller.current.id)
    return reply


async def _run(turn: Turn, tool: Tool, arguments: Json, open_tab: OpenTab | None, reports: bool) -> Reply:
    timeout_ms = arguments.get("timeout_ms")
    waits = [wait for name, wait in (("wait_for", WAIT_SECONDS), ("save_as", LOAD_SECONDS)) if arguments.get(name)]
    seconds = timeout_ms / 1000 if timeout_ms else max([tool.seconds, *waits])
    seconds += (arguments.get("seconds") or 0) + (arguments.get("hold_ms") or 0) / 1000
    if not open_tab:
        call = Call(turn, Deadline(seconds), bool(timeout_ms), reports)
        return await _reply(call, await tool.handler(call, **arguments))
    call = PageCall(turn, Deadline(seconds), bool(timeout_ms), reports, open_tab=open_tab)
    earlier = [*open_tab.tab.notices, *turn.caller.notices]
    try:
        result = await by_deadline(tool.handler(call, **arguments), open_tab, call.deadline)
    except DeadlineError:
        if arguments.get("save_as") or not (result := call.latest_action and call.latest_action.cut_short()):
            raise
    await open_tab.tab.prompts.settle()
    await open_tab.session.downloads.settle(open_tab.tab, call.deadline.left * call.patient)
    if isinstance(result, ActionResult) and earlier != [*open_tab.tab.notices, *turn.caller.notices]:
        result = replace(result, has_notices=True)
    return await _reply(call, result)


async def _reply(call: Call, result: object) -> Reply:
    """Mask a result, then word it. One that says that it failed is raised."""
    data = call.masks.facts(result)
    text = await _paged(call.caller, render(data), *call.paging) if call.paging else render(data)
    reply = Reply(text, data, call.images)
    if code := getattr(data, "failed", None):
        reply.error = Failure(code, getattr(data, "cause", reply.text))
        raise ToolError(reply)
    return reply


def _tab_given(caller: Caller, arguments: Json) -> OpenTab | None:
    """The open tab that is named, else the one that the first ref among the targets is from."""
    engine = caller.engine
    if (name := arguments.get("tab")) is not None:
        return next((each for each in engine.tabs if name in (each.id, each.name)), None)
    targets = [arguments.get("target") or "", *(field.target for field in arguments.get("fields", ()))]
    ref = next(filter(None, (engine.refs.get(leading_ref(each)) for each in targets)), None)
    return next((each for each in engine.tabs if ref and each.tab.id == ref.tab_id), None)


async def _tab_for(caller: Caller, tool: Tool, arguments: Json) -> OpenTab:
    if (name := arguments.pop("tab")) is not None:
        return caller.engine.tab_named(name)
    return _tab_given(caller, arguments) or await caller.current_tab(replace_closed=tool.opens_tab)


async def by_deadline[T](work: Awaitable[T], open_tab: OpenTab, deadline: Deadline) -> T:
    """End work that a stuck page holds up, and say what the page is doing."""
    tab, task = open_tab.tab, asyncio.ensure_future(work)
    busy: list[str] = []
    try:
        await asyncio.wait([task], timeout=deadline.left + 0.3)
        grace = Deadline(_GRACE_SECONDS)
        while not task.done() and not grace.passed:
            if not deadline.passed:  # Work of many steps has renewed it.
                await asyncio.wait([task], timeout=deadline.left + 0.3)
                grace.renew()
                continue
            processes = tab.frames.processes
            pings = asyncio.gather(*(tab.responds(0.3, each) for each in processes))
            await asyncio.wait([task], timeout=0.3)
            busy = [each for each, responds in zip(processes, await pings, strict=True) if not responds]
            if busy and not task.done():
                break
        if task.done():
            return task.result()
    finally:
        if task.cancel():
            await asyncio.wait([task])  # Its clean-up releases keys and buttons.
    raise DeadlineError(f"No result within {deadline.seconds:g} s: {_diagnose(open_tab, busy)}")


def _diagnose(open_tab: OpenTab, busy: list[str]) -> str:
    if navigation := open_tab.tab.activity.navigation:
        return f"the tab is still loading {clip(one_line(navigation.url), 200)}. Try again, or navigate elsewhere."
    if other := next((each for each in open_tab.session.tabs.values() if each.tab.dialog), None):
        return f"{other.id} has a dialog open, and shares a process with this tab. Use browser_handle_dialog there."
    documents = open_tab.tab.documents()
    stuck = next((each for each in documents if each.frame.process in busy), documents[0])
    return (
        f"{Unseen.of(stuck, 'not responding')}; a script may be in an endless loop. Input that was sent may still "
        "take effect. browser_navigate stops the script and leaves or reloads the page."
    )


async def _show_current(turn: Turn) -> ActionResult | None:
    """The call made another tab current: show it, or what has changed in it."""
    if not (current := turn.caller.current) or current in turn.used:
        return None
    with suppress(TabwireError):
        return await observe_tab(turn, current)
    return await _show_current(turn)  # It may have closed already.


async def observe_tab(
    turn: Turn, open_tab: OpenTab, *, reports: bool = True, budget: int | None = None
) -> ActionResult:
    """What has changed in a tab, or all of it if it is new to the caller. Without `reports`, it only waits."""

    async def show() -> ActionResult:
        view = open_tab.view
        if view.shown or (view.reader.baselines and not reports):
            return await Action(view, deadline, Options(reports=reports, budget=budget)).run(observe)
        pending = await wait_for_popup(open_tab.tab)
        return ActionResult([], changes=await report_changes(view, budget=budget) if reports else None, pending=pending)

    await turn.enter(open_tab)
    return await by_deadline(show(), open_tab, deadline := Deadline(ACTION_SECONDS))


def take_notices(turn: Turn) -> list[str]:
    caller, used = turn.caller, turn.used
    notices: list[object] = []
    for pending in [*(each.notices for each in [each.session for each in used] or [caller.session]), caller.notices]:
        notices += pending
        pending.clear()
    for open_tab in used:
        tab = open_tab.tab
        notices += tab.notices
        tab.notices.clear()
        if tab.dialog and tab.blocker:
            notices.append(failure_text(tab.blocker))
        if errors := tab.console.take_error_count():
            notices.append(f"{count(errors, 'new console error')}.")
    return list(dict.fromkeys(map(caller.engine.worded, notices)))


async def _capped(caller: Caller, text: str) -> str:
    room = MAX_TOKENS - 1000  # Notices follow.
    if len(text.encode(errors="replace")) <= room or (len(text) <= MAX_CHARACTERS - 4000 and estimate(text) <= room):
        return text
    return await _paged(caller, text, room, "browser_read")


async def _paged(caller: Caller, text: str, tokens: int, tool: str) -> str:
    return render(await caller.engine.cursors.first(text.split("\n"), tokens, tool, str))
