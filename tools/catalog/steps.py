"""Several calls in one."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from ...cdp.errors import TabwireError
from ..render.advice import failure_text
from ..runtime.call import Call
from ..runtime.dispatch import run, show_changes
from ..runtime.registry import tool
from ..runtime.reply import Failure, Masked, Reply, ToolError
from ..runtime.steps import Step, plan


@tool("default", "destroys")
async def browser_run_steps(
    call: Call, steps: Annotated[list[Step], Field(min_length=1, max_length=200)], tab: str | None = None
) -> Reply:
    """Run tools in order, stopping at the first failure. Returns a line for each and one diff."""
    caller, reply, lines = call.caller, Reply("", None), []
    planned = plan(steps, caller.tool_set, tab)
    turn = call.turn
    await turn.catch_up()
    if tab:
        turn.leave_queue()
    turn.is_run = True
    for number, (each, arguments) in enumerate(planned, 1):
        try:
            result = await run(turn, each, arguments, reports=False)
        except TabwireError as error:
            reply.error = Failure(error.code, call.masks.text(failure_text(error)))
            lines += [
                f"{number}. FAILED: {reply.error.message}",
                f"Stopped: {number - 1} of {len(planned)} steps were done.",
            ]
            break
        lines.append(f"{number}. {result.text}")
        reply.images += result.images
    last = turn.used[-1] if tab and turn.used else caller.current
    if last and not all(each.only_looks for each, _ in planned):
        with suppress(TabwireError):
            lines.append(call.masks.text(await show_changes(turn, last)))
    reply.text = Masked("\n".join(lines))
    if reply.error:
        raise ToolError(reply)
    return reply
