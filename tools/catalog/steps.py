"""Several calls in one."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from ...cdp.errors import TabwireError, UsageError
from ...cdp.protocol.codec import Json
from ..call import Call
from ..dispatch import run, show_changes
from ..registry import Arguments, Tool, find_tool, tool
from ..reply import Reply


class Step(Arguments):
    tool: str
    args: dict[str, Any] | None = None


@tool("default", "destroys")
async def browser_run_steps(
    call: Call, steps: Annotated[list[Step], Field(min_length=1, max_length=200)], tab: str | None = None
) -> Reply:
    """Run tools in order, stopping at the first failure. Returns a line for each and one diff."""
    caller, reply, lines = call.caller, Reply(""), []
    planned = [_check(call, number, step, tab) for number, step in enumerate(steps, 1)]
    for number, (each, arguments) in enumerate(planned, 1):
        try:
            result = await run(caller, each, arguments, call.used, reports=False)
        except TabwireError as error:
            lines += [f"{number}. FAILED: {error}", f"Stopped: {number - 1} of {len(planned)} steps were done."]
            reply.is_error = True
            break
        lines.append(f"{number}. {result.text}")
        reply.images += result.images
    last = call.used[-1] if tab and call.used else caller.current
    if last and any(each.effect != "reads" for each, _ in planned):
        with suppress(TabwireError):
            lines.append(await show_changes(last))
    reply.text = "\n".join(lines)
    return reply


def _check(call: Call, number: int, step: Step, tab: str | None) -> tuple[Tool, Json]:
    """A mistake in a late step must not leave the early ones done."""
    try:
        found = find_tool(step.tool, call.caller.tool_set)
        if found.handler is browser_run_steps:
            raise UsageError("Steps cannot be nested. Put them in this list.")
        arguments = ({"tab": tab} if found.needs_tab else {}) | (step.args or {})
        found.validate(arguments)
    except UsageError as error:
        raise UsageError(f"Step {number}: {error} No step was run.") from None
    return found, arguments
