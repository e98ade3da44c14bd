"""Several calls in one."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from ...cdp.errors import TabwireError
from ..render.advice import failure_text
from ..results import Ran, StepResult
from ..runtime.call import Call
from ..runtime.cursors import MAX_TOKENS
from ..runtime.dispatch import observe_tab, run
from ..runtime.registry import about, tool
from ..runtime.reply import ToolError
from ..runtime.steps import Step, plan
from .seeing import MaxTokens


@tool("default", "destroys")
async def browser_run_steps(
    call: Call,
    steps: Annotated[list[Step], Field(min_length=1, max_length=200)],
    tab: str | None = None,
    max_tokens: Annotated[MaxTokens, about("For the diff or the new page. 200 confirms a last step")] = None,
) -> Ran:
    """Run tools in order, stopping at the first failure. Returns a line for each and one diff."""
    caller, done, after = call.caller, list[StepResult](), None
    planned = plan(steps, caller.tool_set, tab)
    turn = call.turn
    await turn.catch_up()
    if tab:
        turn.leave_queue()
    turn.is_run = True
    for each, arguments in planned:
        try:
            reply = await run(turn, each, arguments, reports=False)
        except TabwireError as error:
            data = error.reply.data if isinstance(error, ToolError) else None
            done.append(StepResult(each.name, call.masks.text(failure_text(error)), data, error.code))
            break
        done.append(StepResult(each.name, reply.text, reply.data))
        call.images += reply.images
    last = turn.used[-1] if tab and turn.used else caller.current
    if last and not all(each.only_looks for each, _ in planned):
        with suppress(TabwireError):
            after = call.masks.facts(await observe_tab(turn, last, budget=max_tokens and min(max_tokens, MAX_TOKENS)))
    return Ran(done, len(planned), after, done[-1].failed)
