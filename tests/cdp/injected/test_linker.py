"""Linked modules mean what they would mean as modules. No browser is needed."""

import json
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest
from tabwire.cdp.injected.linker import LinkError, link, linked, read_module

VENDOR = Path(__file__).parents[2] / "vendor"
FOLDER = files("tabwire.cdp.injected").joinpath("js")
ENTRIES = [
    "index.js",
    "secrets.js",
    "signed_in.js",
    "timers.js",
    "show.js",
    "logins.js",
    "pdf_viewer.js",
    "prompts.js",
    "prompt_relay.js",
    "announce.js",
]


def node(script):
    done = subprocess.run([shutil.which("node"), "-"], input=script, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run(modules, expression):
    """The value of an expression, in which `main` holds the exports of main.js."""
    return node(f"const main = {link('main.js', modules.__getitem__)}; console.log(JSON.stringify({expression}))")


def test_a_module_runs_once_and_after_all_that_it_imports():
    modules = {
        "main.js": 'import { b } from "./b.js";\nimport {\n  a,\n  log,\n} from "./a.js";\nexport const all = [a, b, log];\n',
        "b.js": 'import { log } from "./a.js";\nexport const b = log.push("b");\n',
        "a.js": 'export const log = [];\nexport const a = log.push("a");\n',
    }
    assert run(modules, "main.all") == [1, 2, ["a", "b"]]


def test_only_the_exports_of_the_entry_come_out():
    modules = {
        "main.js": 'export { one } from "./a.js";\nimport { Two } from "./a.js";\nexport async function own() {}\n',
        "a.js": "export function one() {}\nexport class Two {}\nfunction hidden() {}\n",
    }
    assert run(modules, "[Object.keys(main), typeof hidden]") == [["one", "own"], "undefined"]


def test_an_importer_sees_what_the_owner_assigns():
    modules = {
        "main.js": 'import { count, raise } from "./a.js";\nexport const next = () => (raise(), count);\n',
        "a.js": "export let count = 0;\nexport const raise = () => count++;\n",
    }
    assert run(modules, "[main.next(), main.next()]") == [1, 2]


def test_comments_are_left_out_and_code_that_looks_like_them_is_not():
    source = """// A remark.
/**
 * A remark.
 */
export const all = [/** @type {remark} */ (1), "https://a.test/*", "/**/", "**/", /** remark */ 2];
"""
    assert "remark" not in link("main.js", lambda _: source)
    assert run({"main.js": source}, "main.all") == [1, "https://a.test/*", "/**/", "**/", 2]


@pytest.mark.parametrize(
    ("main", "other", "complaint"),
    [
        ("export const b = 1;", 'import { b } from "./main.js";', "a cycle of imports: main.js -> a.js -> main.js"),
        ("function own() {}", "const own = 1;", "both a.js and main.js declare own"),
        ('import { own } from "./a.js";', "const own = 1;", "main.js imports own, which a.js does not export"),
        ('import { a as b } from "./a.js";', "", "imports a as b"),
        ('import * as all from "./a.js";', "", "cannot be linked: import *"),
        ("export default 1;", "", "cannot be linked: export default"),
        ("const { b } = a;", "", "cannot be linked: const { b }"),
        ("const b = 1,\n  c = 2;", "", "cannot be linked: const b = 1,"),
        ("var b;", "", "cannot be linked: var b"),
    ],
)
def test_what_one_scope_would_change_is_rejected(main, other, complaint):
    modules = {"main.js": f'import {{ a }} from "./a.js";\n{main}\n', "a.js": f"export const a = 1;\n{other}\n"}
    with pytest.raises(LinkError, match=re.escape(complaint)):
        link("main.js", modules.__getitem__)


def test_our_entries_link_and_use_every_module():
    used = set()

    def read(module):
        used.add(module)
        return read_module(module)

    scripts = json.dumps([link(entry, read) for entry in ENTRIES])
    assert node(f"console.log({scripts}.map((script) => new Function(script)).length)") == len(ENTRIES)
    assert used == {"constants.js"} | {each.name for each in FOLDER.iterdir() if each.name.endswith(".js")}


def test_the_scripts_get_pythons_constants_with_their_declared_types():
    declared = dict(re.findall(r"([A-Z_]+): ([\w\[\]]+)", FOLDER.joinpath("constants.d.ts").read_text("utf-8")))
    given = node(f"console.log(JSON.stringify({linked('constants.js')}))")
    types = {int: "number", str: "string", list: "string[]", dict: "Record"}
    assert {name: types[type(value)] for name, value in given.items()} == declared
    assert given["AS_TYPED"]["\u2019"] == "'"


def test_no_module_hides_a_global_of_the_window_from_the_others():
    libraries = VENDOR.glob("node_modules/@typescript/*/lib/lib.dom.d.ts")
    taken = set(re.findall(r"^declare (?:var|const|function) (\w+)", next(libraries).read_text("utf-8"), re.MULTILINE))
    assert {"focus", "screen"} < taken
    for entry in ENTRIES:
        declared = re.findall(r"^(?:const|let|class|(?:async )?function) (\w+)", linked(entry), re.MULTILINE)
        assert declared
        assert taken.isdisjoint(declared), taken.intersection(declared)
