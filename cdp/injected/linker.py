"""Joining ES modules into one script. A page's CSP applies to `import`, and not to a script that DevTools evaluates.

The modules share one scope in that script, so they keep to a subset: named imports without `as`, `export` before a
declaration, no cycles, and no top-level name twice. The script is not in strict mode.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from . import constants

# Comments would travel to every document. A string must not hold `/** `.
_JSDOC = re.compile(r"/\*\*\s[^*]*+(?:\*(?!/)[^*]*+)*+\*/")
# These start with a line break and not with `^`, which is tried at every character.
_COMMENT = re.compile(r"\n *+//.*")
_IMPORT = re.compile(r'\n(import|export) \{([\w\s,]*)\} from "\./([\w.]+)";')
_DECLARATION = re.compile(r"\n(export )?((?:const|let|class|(?:async )?function\*?) (\w+))")
_UNSUPPORTED = re.compile(r"\n((?:import\b|export\b|var |(?:const|let) (?:[{\[]|\w+ = [^\n(\[{`]*,\n)).*)")


class LinkError(Exception):
    """The modules would not mean the same in one scope."""


def link(entry: str, read: Callable[[str], str]) -> str:
    """An expression that runs a module after all that it imports, and gives an object of its exports."""
    exports: dict[str, list[str]] = {}
    owners: dict[str, str] = {}
    bodies: list[str] = []

    def add(module: str, importers: tuple[str, ...]) -> list[str]:
        if module in importers:
            raise LinkError(f"a cycle of imports: {' -> '.join((*importers, module))}")
        if module in exports:
            return exports[module]
        source, exported = _COMMENT.sub("", _JSDOC.sub("", f"\n{read(module)}")), []
        for keyword, listed, other in _IMPORT.findall(source):
            names, offered = (
                [name.strip() for name in listed.split(",") if name.strip()],
                add(other, (*importers, module)),
            )
            if missing := [name for name in names if name not in offered]:
                raise LinkError(f"{module} imports {missing[0]}, which {other} does not export")
            if keyword == "export":
                exported += names
        for export, _, name in _DECLARATION.findall(source):
            if owners.setdefault(name, module) != module:
                raise LinkError(f"both {owners[name]} and {module} declare {name}")
            if export:
                exported.append(name)
        body = _DECLARATION.sub(r"\n\2", _IMPORT.sub("", source))
        if line := _UNSUPPORTED.search(body):
            raise LinkError(f"{module} has a statement that cannot be linked: {line[1]}")
        bodies.append(body)
        exports[module] = exported
        return exported

    names = ", ".join(add(entry, ()))
    return f"(() => {{{''.join(bodies)}return {{ {names} }};\n}})()"


def read_module(name: str) -> str:
    """A file of js/, or the module that holds Python's constants."""
    if name == "constants.js":
        values = {key: value for key, value in vars(constants).items() if key.isupper()}
        return "".join(f"export const {key} = {json.dumps(value)};\n" for key, value in values.items())
    return files(__package__).joinpath("js", name).read_text(encoding="utf-8")


@cache
def linked(entry: str) -> str:
    return link(entry, read_module)
