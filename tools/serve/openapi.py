"""The REST API's description, derived from the registry."""

from importlib.metadata import version

from ...cdp.protocol.codec import Json
from ..runtime.registry import TOOLS, Tool
from .backend import object_schema, reply_schema
from .hub import CLIENT_HEADER

_TEXT: Json = {"type": "string"}
_REPLY = {"$ref": "#/components/schemas/Reply"}
_FAILURES = {
    "400": "The request is malformed, or an argument is wrong",
    "401": "The token is missing or wrong",
    "403": "The Host or Origin is foreign",
}


def summary(tool: Tool) -> Json:
    return {
        "name": tool.name,
        "description": tool.description,
        "input_schema": tool.schema,
        "read_only": tool.effect == "reads",
        "destructive": tool.effect == "destroys",
    }


def document() -> Json:
    tools = object_schema(
        name=_TEXT,
        description=_TEXT,
        input_schema={"type": "object"},
        read_only={"type": "boolean"},
        destructive={"type": "boolean"},
    )
    resources = object_schema(resources=_array(object_schema(uri=_TEXT, name=_TEXT, mime_type=_TEXT)))
    uri = {"name": "uri", "in": "query", "required": True, "schema": _TEXT}
    return {
        "openapi": "3.1.0",
        "info": {"title": "tabwire", "version": version("tabwire"), "description": "Use Chrome over HTTP."},
        "security": [{"token": []}],
        "paths": {
            **{f"/api/tools/{name}": {"post": _call(tool)} for name, tool in TOOLS.items()},
            "/api/tools": {"get": _operation("list_tools", "List the tools.", object_schema(tools=_array(tools)))},
            "/api/resources": {"get": _operation("list_resources", "List logs and named screenshots.", resources)},
            "/api/resources/read": {"get": _operation("read_resource", "Read a resource.", _REPLY, parameters=[uri])},
            "/health": {
                "get": _operation("health", "Check that the server runs.", object_schema(status=_TEXT), security=[])
            },
        },
        "components": {
            "schemas": {"Reply": reply_schema(None)},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _call(tool: Tool) -> Json:
    client = {
        "name": CLIENT_HEADER,
        "in": "header",
        "description": "Each name has its own current tab",
        "schema": _TEXT,
    }
    body = {"required": "required" in tool.schema, "content": _content(tool.schema)}
    reply = reply_schema(tool)
    operation = _operation(tool.name, tool.description, reply, parameters=[client], requestBody=body)
    operation["responses"]["422"] = {"description": "The tool failed; the text says why", "content": _content(reply)}
    return operation


def _operation(name: str, description: str, result: Json, **more: object) -> Json:
    failures = {status: {"description": cause, "content": _content(_REPLY)} for status, cause in _FAILURES.items()}
    responses = {"200": {"description": "Done", "content": _content(result)}, **failures}
    return {"operationId": name, "summary": description, "responses": responses, **more}


def _content(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}
