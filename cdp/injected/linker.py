"""Joining ES modules into one script. A page's CSP applies to `import`, and not to a script that DevTools evaluates.

The modules share one scope in that script, so they keep to a subset: named imports without `as`, `export` before a
declaration, no cycles, and no top-level name twice. The script is not in strict mode.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

# Comments would travel to every document. A string must not hold `/** `.
_COMMENT = re.compile(r"/\*\*\s.*?\*/|^ *//[^\n]*\n", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^(import|export) \{([\w\s,]*)\} from "\./([\w.]+)";\n', re.MULTILINE)
_DECLARATION = re.compile(r"^(export )?((?:const|let|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_UNSUPPORTED = re.compile(r"^(?:import\b|export\b|var |(?:const|let) (?:[{\[]|\w+ = [^\n(\[{`]*,$)).*", re.MULTILINE)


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
        source, exported = _COMMENT.sub("", read(module)), []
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
        body = _DECLARATION.sub(r"\2", _IMPORT.sub("", source))
        if line := _UNSUPPORTED.search(body):
            raise LinkError(f"{module} has a statement that cannot be linked: {line[0]}")
        bodies.append(body)
        exports[module] = exported
        return exported

    names = ", ".join(add(entry, ()))
    return f"(() => {{\n{''.join(bodies)}return {{ {names} }};\n}})()"


@cache
def linked(entry: str) -> str:
    """`link` for a module of js/."""
    folder = files(__package__).joinpath("js")
    return link(entry, lambda module: folder.joinpath(module).read_text(encoding="utf-8"))
