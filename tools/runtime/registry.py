"""Tools are declared once, as typed functions. Every interface is derived from here."""

import inspect
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from ...cdp.errors import UsageError
from ...cdp.protocol.codec import Json
from ...cdp.text import clip, one_line
from .call import PageCall
from .schemas import portable, unpacked

Handler = Callable[..., Awaitable[object]]
Group = Literal["core", "default", "all"]
# A tool that `writes` leaves the page alone, and may save a file or clear what we have recorded.
Effect = Literal["reads", "writes", "changes", "destroys"]

ACTION_SECONDS, WAIT_SECONDS, LOAD_SECONDS = 5, 10, 30
MAX_TEXT = 1_000_000
TOOLS: dict[str, Tool] = {}
_SETS = {"core": ("core",), "default": ("core", "default"), "all": ("core", "default", "all")}

TimeoutMs = Annotated[int | None, Field(ge=1, le=600_000)]
# Some clients send text that looks like JSON as the data that it stands for.
AS_TEXT = BeforeValidator(lambda given: json.dumps(given) if isinstance(given, dict | list) else given)


def about(description: str, **limits: Any) -> Any:
    """An argument's description, for use in Annotated."""
    return Field(description=description, **limits)


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, str_max_length=MAX_TEXT)


@dataclass(frozen=True)
class Tool:
    handler: Handler
    group: Group
    effect: Effect
    seconds: float  # The deadline, unless timeout_ms says otherwise.
    opens_tab: bool  # It may replace a current tab that has closed.

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def description(self) -> str:
        return " ".join((self.handler.__doc__ or "").split())

    @property
    def only_looks(self) -> bool:
        return self.effect in ("reads", "writes")

    @cached_property
    def needs_tab(self) -> bool:
        return next(iter(inspect.signature(self.handler).parameters.values())).annotation is PageCall

    @cached_property
    def result(self) -> Any:
        """The type of its replies' data: a Struct, or a tagged union of them."""
        return inspect.signature(self.handler).return_annotation

    @cached_property
    def arguments(self) -> type[Arguments]:
        _, *parameters = inspect.signature(self.handler).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        if self.needs_tab:
            fields["tab"] = (str | None, None)
        return create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def schema(self) -> Json:
        return portable(self.arguments.model_json_schema())

    def validate(self, given: Json) -> Json:
        """The handler's arguments. Null means omitted."""
        given = unpacked(given, self.schema)
        try:
            return dict(self.arguments.model_validate({key: each for key, each in given.items() if each is not None}))
        except ValidationError as error:
            problems = [self._explain(problem) for problem in error.errors()[:5]]
            raise UsageError(f"{self.name}: {'; '.join(problems)}.") from None

    def _explain(self, problem: Any) -> str:
        name = clip(one_line(".".join(map(str, problem["loc"]))), 60)
        if problem["type"] == "missing":
            return f"`{name}` is required"
        if problem["type"] == "extra_forbidden":
            known = f" (it takes {', '.join(self.arguments.model_fields)})" if len(problem["loc"]) == 1 else ""
            return f"there is no argument `{name}`{known}"
        return f"`{name}`: {problem['msg'].removeprefix('Value error, ')}"


def tool[H: Handler](
    group: Group, effect: Effect, seconds: float = ACTION_SECONDS, *, opens_tab: bool = False
) -> Callable[[H], H]:
    """Register a handler. Its first parameter is a Call, or a PageCall if it works in a tab.

    It returns a result, which tools/render turns into text.
    """

    def register(handler: H) -> H:
        TOOLS[handler.__name__] = Tool(handler, group, effect, seconds, opens_tab)
        return handler

    return register


def tools_in(tool_set: str) -> dict[str, Tool]:
    return {name: each for name, each in TOOLS.items() if each.group in _SETS[tool_set]}


def tool_named(name: str) -> Tool | None:
    """With or without the prefix."""
    return TOOLS.get(name) or TOOLS.get(f"browser_{name}")


def find_tool(name: str, tool_set: str) -> Tool:
    available = tools_in(tool_set)
    if not (found := tool_named(name)):
        close = get_close_matches(name[:60], available, n=3, cutoff=0.4)
        raise UsageError(f"There is no tool `{clip(one_line(name), 60)}`. Try {', '.join(close or available)}.")
    if found.name not in available:
        raise UsageError(f"{found.name} is not in this tool set. Start tabwire with --tools {found.group}.")
    return found
