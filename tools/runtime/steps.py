"""A step names a tool and its arguments. browser_run_steps and replays check theirs here."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from ...cdp.errors import UsageError
from ...cdp.protocol.codec import Json
from ...cdp.targets.syntax import parse
from .registry import Arguments, Tool, find_tool


class Step(Arguments):
    tool: str
    args: dict[str, Any] | None = None


def plan(steps: Iterable[object], tool_set: str, tab: str | None = None) -> list[tuple[Tool, Json]]:
    """Check every step first: a mistake in a late one must not leave the early ones done."""
    planned = []
    for number, given in enumerate(steps, 1):
        try:
            step = Step.model_validate(given)
            found = find_tool(step.tool, tool_set)
            if found.name == "browser_run_steps":
                raise UsageError("Steps cannot be nested. Put them in this list.")
            arguments = ({"tab": tab} if "tab" in found.arguments.model_fields else {}) | (step.args or {})
            if (target := found.validate(arguments).get("target")) is not None:
                parse(target)
        except ValidationError:
            raise UsageError(
                f'Step {number} must look like {{"tool": "click", "args": {{…}}}}. No step was run.'
            ) from None
        except UsageError as error:
            raise UsageError(f"Step {number}: {error} No step was run.") from None
        planned.append((found, arguments))
    return planned
