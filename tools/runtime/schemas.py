"""JSON schemas without `$ref`, which some clients and models do not accept."""

import json
from contextlib import suppress
from typing import Any

import msgspec

from ...cdp.protocol.codec import Json

_PORTABLE_KEYS = ("type", "enum", "description", "required")


def portable(schema: Json) -> Json:
    """For arguments: one type for each property, and no anyOf."""
    return _narrowed(_inlined(schema, schema.get("$defs", {})))


def unpacked(given: Any, schema: Json) -> Any:
    """With each list and object that a client has sent as JSON text read. What is malformed is left to validation."""
    kind = {"array": list, "object": dict}.get(schema.get("type", ""))
    if kind and isinstance(given, str):
        with suppress(ValueError, RecursionError):
            given = read if isinstance(read := json.loads(given), kind) else given
    if kind is list and isinstance(given, list):
        return [unpacked(each, schema.get("items", {})) for each in given]
    if kind is dict and isinstance(given, dict):
        return {key: unpacked(each, schema.get("properties", {}).get(key, {})) for key, each in given.items()}
    return given


def data_schema(result: Any) -> Json:
    """Of a reply's `data`, which most failures leave null."""
    (top,), definitions = msgspec.json.schema_components([result])
    schema: Json = _inlined(top, definitions)
    if "anyOf" in schema:
        return {"anyOf": [*schema["anyOf"], {"type": "null"}]}
    return schema | {"type": ["object", "null"]}


def _inlined(schema: Any, definitions: Json) -> Any:
    if isinstance(schema, list):
        return [_inlined(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(each, definitions) for key, each in schema.items() if key != "discriminator"}


def _narrowed(schema: Json) -> Json:
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | schema
    narrow = {key: schema[key] for key in _PORTABLE_KEYS if key in schema}
    if "items" in schema:
        narrow["items"] = _narrowed(schema["items"])
    if "properties" in schema:
        narrow["properties"] = {name: _narrowed(each) for name, each in schema["properties"].items()}
    return narrow
