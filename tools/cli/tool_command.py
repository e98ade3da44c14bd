"""A tool as a command. Its flags and its positional words are derived from its schema."""

import argparse
import json
import re
from typing import Any

from ...cdp.errors import UsageError
from ...cdp.protocol.codec import Json
from ...cdp.text import quote
from ..config.settings import flag
from ..runtime.registry import Tool
from .flags import add_setting_flags

_ARGUMENT = "argument:"  # Keeps a tool's `proxy` apart from the setting.
_ABOUT_TAB = "An id such as t2, or a name. Default: the current tab"


def command_name(tool: Tool) -> str:
    return tool.name.removeprefix("browser_").replace("_", "-")


class ToolCommand:
    """Every argument is a flag. The main ones may also be given as plain words."""

    def __init__(self, tool: Tool, parser: argparse.ArgumentParser) -> None:
        self.tool = tool
        self._properties: dict[str, Json] = tool.schema["properties"]
        self._required: list[str] = tool.schema.get("required", [])
        self._positional = self._main_arguments()
        shapes = " ".join(map(self._shape, self._positional))
        parser.usage = f"%(prog)s {shapes} [options]"
        parser.epilog = "The settings of `tabwire --help` are accepted too. They apply when the server starts."
        parser.add_argument("words", nargs="*", metavar=shapes, help="Short for the flags of the same names")
        for name in self._properties:
            self._add_flag(parser, name)
        parser.add_argument("--stdin", action="store_true", help="Read one more word from standard input")
        parser.add_argument("--json", action="store_true", help="Print the reply as JSON, also when it is a failure")
        parser.add_argument("--client", metavar="NAME", help="Each name has its own current tab")
        add_setting_flags(parser, listed=False, taken=self._properties)

    def arguments(self, parsed: argparse.Namespace, stdin: str) -> Json:
        given = {key.removeprefix(_ARGUMENT): each for key, each in vars(parsed).items() if key.startswith(_ARGUMENT)}
        words = [*parsed.words, stdin.removesuffix("\n").removesuffix("\r")] if parsed.stdin else parsed.words
        given |= self._assign(words, [name for name in self._positional if name not in given])
        return {name: self._value(name, value) for name, value in given.items()}

    def _main_arguments(self) -> list[str]:
        """The target and what is required; else the first argument, and the choices that follow a first choice."""
        names = [name for name in self._properties if name != "tab"]
        if self._required:
            wanted = ["target", *self._required] if "target" in names else self._required
            return list(dict.fromkeys(wanted))
        choices = [name for name in names[:2] if "enum" in self._properties[name]]
        return choices if choices == names[:2] else names[:1]

    def _assign(self, words: list[str], names: list[str]) -> Json:
        """Optional arguments get a word only if the required ones have theirs."""
        assigned: Json = {}
        spare = len(words) - len(set(names) & set(self._required))
        for name in names:
            if name not in self._required:
                if spare < 1:
                    continue
                spare -= 1
            if words and self._properties[name].get("type") == "array":
                assigned[name], words = words, []
            elif words:
                assigned[name], *words = words
        if words:
            flags = ", ".join(flag(name) for name in self._properties if name not in self._positional)
            raise UsageError(
                f"One word too many: {quote(words[0], 60)}. Put text with spaces in quotes, and other arguments "
                f"after their flags ({flags}). See `tabwire {command_name(self.tool)} --help`."
            )
        return assigned

    def _value(self, name: str, value: Any) -> Any:
        """Validation turns text into numbers and booleans, so only objects need reading."""
        item = self._properties[name].get("items", {})
        if item.get("type") != "object":
            return value
        keys = _plain_keys(item)
        if keys and not re.match(r"\s*(\[\s*)?\{", value[0]):
            if len(value) % len(keys):
                raise UsageError(f"Give {name} as {' '.join(keys).upper()}, again and again, or as JSON.")
            return [dict(zip(keys, value[at:], strict=False)) for at in range(0, len(value), len(keys))]
        try:
            parts = [json.loads(word) for word in value]
        except (ValueError, RecursionError) as error:
            raise UsageError(f"Give {name} as JSON: a list, or one object a word ({error}).") from None
        return [each for part in parts for each in (part if isinstance(part, list) else [part])]

    def _shape(self, name: str) -> str:
        schema = self._properties[name]
        shape = " ".join(_plain_keys(schema.get("items", {})) or [name]).upper()
        shape += " ..." if schema.get("type") == "array" else ""
        return shape if name in self._required else f"[{shape}]"

    def _add_flag(self, parser: argparse.ArgumentParser, name: str) -> None:
        schema, default = self._properties[name], self.tool.arguments.model_fields[name].default
        kind = schema.get("type")
        about = [schema.get("description") or (_ABOUT_TAB if name == "tab" else "")]
        if kind == "array":
            about.append("Repeatable")
        if default and name not in self._required:
            about.append(f"Default: {default}")
        options: Json = {"dest": _ARGUMENT + name, "default": argparse.SUPPRESS}
        if kind == "boolean":
            options["action"] = "store_true" if default is False else argparse.BooleanOptionalAction
        elif "enum" in schema:
            options["choices"] = schema["enum"]
        else:
            metavar = "N" if kind in ("integer", "number") else name.upper()
            options |= {"action": "append" if kind == "array" else "store", "metavar": metavar}
        parser.add_argument(flag(name), help=". ".join(filter(None, about)).replace("%", "%%"), **options)


def _plain_keys(item: Json) -> list[str]:
    """The keys of an object that, apart from lists, is all text, and so can be given as a run of words."""
    types = {key: each["type"] for key, each in item.get("properties", {}).items() if each["type"] != "array"}
    return list(types) if set(types.values()) == {"string"} else []
