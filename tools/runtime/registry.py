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
from .reply import Reply
from .results import Result

Handler = Callable[..., Awaitable[Reply | str]]
Group = Literal["core", "default", "all"]
# A tool that `writes` leaves the page alone, and may save a file or clear what we have recorded.
Effect = Literal["reads", "writes", "changes", "destroys"]

ACTION_SECONDS, WAIT_SECONDS, LOAD_SECONDS = 5, 10, 30
MAX_TEXT = 1_000_000
TOOLS: dict[str, Tool] = {}
_SETS = {"core": ("core",), "default": ("core", "default"), "all": ("core", "default", "all")}
_SCHEMA_KEYS = ("type", "enum", "description", "required")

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
    result: type[Result] | None  # Of its replies' data.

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
        full = self.arguments.model_json_schema()
        return _portable(full, full.get("$defs", {}))

    def validate(self, given: Json) -> Json:
        """The handler's arguments. Null means omitted."""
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
    group: Group,
    effect: Effect,
    seconds: float = ACTION_SECONDS,
    *,
    opens_tab: bool = False,
    result: type[Result] | None = None,
) -> Callable[[H], H]:
    """Register a handler. Its first parameter is a Call, or a PageCall if it works in a tab."""

    def register(handler: H) -> H:
        TOOLS[handler.__name__] = Tool(handler, group, effect, seconds, opens_tab, result)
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


def _portable(schema: Json, definitions: Json) -> Json:
    """One type for each property, and no $ref or anyOf: some clients and models accept nothing else."""
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | {key: each for key, each in schema.items() if key != "anyOf"}
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    portable = {key: schema[key] for key in _SCHEMA_KEYS if key in schema}
    if "items" in schema:
        portable["items"] = _portable(schema["items"], definitions)
    if "properties" in schema:
        portable["properties"] = {name: _portable(each, definitions) for name, each in schema["properties"].items()}
    return portable
