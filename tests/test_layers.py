"""Imports run one way: from tools to cdp, and downward inside each."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

from tabwire.tools import catalog  # noqa: F401 - registers the tools
from tabwire.tools.runtime.registry import TOOLS

ROOT = Path(__file__).parent.parent
LAYERS = ["cdp", "cdp.masks", "cdp.protocol", "cdp.injected", "cdp.driver", "cdp.page", "cdp.snapshot", "cdp.content"]
LAYERS += ["cdp.targets", "cdp.actions", "cdp.driver.chrome", "cdp.network", "cdp.debug", "cdp.browser"]
LAYERS += ["tools", "tools.config", "tools.policy", "tools.recording", "tools.render", "tools.runtime"]
LAYERS += ["tools.catalog", "tools.serve", "tools.cli"]
SPEAK_CDP = ("cdp/protocol/", "cdp/driver/chrome/", "cdp/network/", "cdp/debug/", "cdp/browser/", "tools/cli/debugger/")
SPEAK_CDP += ("tools/cli/doctor.py", "tools/serve/cdp_relay.py", "tools/policy/wire_log.py")
SPEAK_CDP += ("tools/catalog/extras.py",)  # The tool for raw commands.


def layer(parts):
    return LAYERS.index(next(name for depth in (3, 2, 1) if (name := ".".join(parts[:depth])) in LAYERS))


def test_no_module_imports_from_a_higher_layer():
    checked, upward = 0, []
    for path in [*ROOT.glob("cdp/**/*.py"), *ROOT.glob("tools/**/*.py")]:
        if path == ROOT / "tools/__init__.py":  # The Python API's front door, which imports on first use.
            continue
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = [*package[: len(package) - node.level + 1], *(node.module.split(".") if node.module else [])]
                checked += 1
                upward += [f"{path}: {name.name}" for name in node.names if layer([*base, name.name]) > layer(package)]
    assert checked > 100
    assert upward == []


def test_only_its_owners_name_the_protocol_or_reach_a_session():
    domains = set(re.findall(r'"([A-Z]\w+)\.\w+"', (ROOT / "cdp/protocol/names.py").read_text(encoding="utf-8")))
    sign = re.compile(rf"""["']({"|".join(domains)})\.[a-z]|protocol\.connection|driver\.chrome""")
    paths = [*ROOT.glob("cdp/**/*.py"), *ROOT.glob("tools/**/*.py")]
    speakers = [path.relative_to(ROOT).as_posix() for path in paths if sign.search(path.read_text(encoding="utf-8"))]
    assert [path for path in speakers if not path.startswith(SPEAK_CDP)] == []
    assert [owner for owner in SPEAK_CDP if not any(path.startswith(owner) for path in speakers)] == []


def test_the_browser_library_names_no_tool():
    sign = re.compile(rf"\b({'|'.join(TOOLS)})\b")
    paths = [*ROOT.glob("cdp/**/*.py"), *ROOT.glob("cdp/**/*.js")]
    assert sign.search((ROOT / "tools/render/advice.py").read_text(encoding="utf-8"))
    assert [path for path in paths if sign.search(path.read_text(encoding="utf-8"))] == []


def test_no_modules_import_each_other():
    paths = [*ROOT.glob("cdp/**/*.py"), *ROOT.glob("tools/**/*.py")]
    imports = {path.relative_to(ROOT).with_suffix("").parts: set() for path in paths}
    for path, (module, imported) in zip(paths, imports.items(), strict=True):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
                imported |= {base, *((*base, name.name) for name in node.names)} & imports.keys()
    assert sum(map(len, imports.values())) > 500
    TopologicalSorter(imports).prepare()  # It raises, and names the cycle.
