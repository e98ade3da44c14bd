"""What an interface needs from an engine, whether that is in this process or behind a server."""

from collections.abc import Collection
from copy import replace
from typing import Any, NamedTuple, Protocol, get_args

import msgspec

from ...cdp.errors import Code, UsageError
from ...cdp.protocol.codec import Json
from ...cdp.text import quote
from .. import catalog  # noqa: F401 - registers the tools
from ..results import Ran
from ..runtime.dispatch import dispatch
from ..runtime.engine import Caller
from ..runtime.registry import Tool, tool_named
from ..runtime.reply import Failure, Image, Reply
from ..runtime.schemas import data_schema

_LOGS, _SCREENSHOT = "browser://logs", "screenshot://"


class Resource(NamedTuple):
    uri: str
    name: str
    mime_type: str


class Backend(Protocol):
    async def call(self, name: str, arguments: Json) -> Reply:
        """Run a tool. A failure comes back as a reply too."""

    async def resources(self) -> list[Resource]: ...

    async def read(self, uri: str) -> Reply:
        """A resource: text, or one image."""


class Local:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def call(self, name: str, arguments: Json) -> Reply:
        return await dispatch(self._caller, name, arguments)

    async def resources(self) -> list[Resource]:
        shots = self._caller.engine.screenshots.items()
        return [
            Resource(_LOGS, "Console messages", "text/plain"),
            *(Resource(_SCREENSHOT + name, name, image.mime_type) for name, image in shots),
        ]

    async def read(self, uri: str) -> Reply:
        engine = self._caller.engine
        if uri == _LOGS:
            return Reply(engine.logs(), None)
        if not uri.startswith(_SCREENSHOT) or not (image := engine.screenshots.get(uri.removeprefix(_SCREENSHOT))):
            raise UsageError(f"There is no resource {quote(uri)}. Give browser_screenshot a name first.")
        return Reply("", None, [image])


def reply_to_json(reply: Reply) -> Json:
    return {
        "text": reply.text,
        "images": [image._asdict() for image in reply.images],
        "is_error": reply.is_error,
        "data": msgspec.to_builtins(reply.data),
        "error": reply.error and reply.error._asdict(),
    }


def object_schema(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


def reply_schema(tool: Tool | None, only: Collection[str] | None = None) -> Json:
    """Of what `reply_to_json` gives, or of some of its keys."""
    text = {"type": "string"}
    fields: Json = {
        "text": text,
        "images": {"type": "array", "items": object_schema(base64=text, mime_type=text)},
        "is_error": {"type": "boolean"},
        "data": data_schema(tool.result) if tool else {"type": "null"},
        "error": object_schema(code={**text, "enum": list(get_args(Code))}, message=text)
        | {"type": ["object", "null"]},
    }
    return object_schema(**{key: fields[key] for key in only or fields})


def reply_from_json(body: Json, tool: Tool | None = None) -> Reply:
    images, error = [Image(**image) for image in body["images"]], body["error"] and Failure(**body["error"])
    return Reply(body["text"], _typed(body["data"], tool), images, error)


def _typed(data: Json | None, tool: Tool | None) -> Any:
    result = msgspec.convert(data, tool.result) if tool and data else None
    if isinstance(result, Ran):
        return replace(
            result, steps=[replace(each, data=_typed(each.data, tool_named(each.tool))) for each in result.steps]
        )
    return result
