"""What only tabwire is measured on: each tool by page size, its start, and its outlines."""

import json
import statistics
import time
from pathlib import Path

from harness.site import Site
from tabwire.cdp.snapshot.tokens import estimate

from . import pages
from .peers import timed
from .servers import OURS, Server, count_tokens, list_tokens, start

Table = tuple[list[str], list[list[str]]]

_EXTRAS = """<select aria-label=Size><option>S<option>L</select><input type=file aria-label=File>
    <input type=range aria-label=Level>"""
_CALLS = [
    ("snapshot", {}),
    ("snapshot", {"mode": "interactive"}),
    ("find", {"pattern": r"Customer 19\b"}),
    ("read", {}),
    ("extract", {"where": ["Kind=week"]}),
    ("inspect", {"target": "Add"}),
    ("screenshot", {}),
    ("click", {"target": "Add"}),
    ("click", {"target": "REF"}),
    ("type", {"target": "label=Name", "text": "Ada"}),
    ("fill_form", {"fields": [{"target": "label=Name", "value": "Bo"}, {"target": "Size", "value": "L"}]}),
    ("select_option", {"target": "Size", "values": ["S"]}),
    ("press_key", {"key": "Shift"}),
    ("hover", {"target": "Add"}),
    ("drag", {"target": "Level", "dx": 10}),
    ("upload_file", {"target": "File", "paths": ["upload.txt"]}),
    ("scroll", {"dy": 200}),
    ("wait_for", {"text": "Workbench"}),
    ("evaluate", {"script": "1 + 1"}),
    ("run_steps", {"steps": [{"tool": "click", "args": {"target": "Add"}}] * 3}),
    ("console", {}),
    ("tabs", {}),
]
# The names of the controls in the viewport, found without tabwire's help.
_VIEWPORT_CONTROLS = """[...document.querySelectorAll("a[href], button, input, select, textarea")].filter((each) => {
    const box = each.getBoundingClientRect();
    return each.checkVisibility({visibilityProperty: true}) && box.width && box.height && box.top < innerHeight
        && box.bottom > 0 && box.left < innerWidth && box.right > 0 && !each.closest("[aria-hidden=true]")
}).map((each) => [each.innerText, each.ariaLabel, each.labels?.[0]?.innerText, each.value, each.title, each.placeholder,
    each.querySelector("img")?.alt].filter((name) => name?.trim())).filter((names) => names.length)"""


async def tables(site: Site, folder: Path, real_pages: list[str]) -> list[Table]:
    began = time.perf_counter()
    async with start(OURS, folder / "alone") as server:
        await server.client.list_tools()
        listed = 1000 * (time.perf_counter() - began)
        first_page = await timed(server.call(OURS.open(site.page("<p>First"))))
        (folder / "alone/output").mkdir(exist_ok=True)
        (folder / "alone/output/upload.txt").write_text("text")
        found = [await _tools(server, site), await _outlines(server, real_pages)]
    async with start(OURS, folder / "core", "--tools", "core") as server:
        tools = (await server.client.list_tools()).tools
    rows = [
        ["Process start to the tool list", f"{listed:,.0f} ms"],
        ["First call to the first page", f"{first_page:,.0f} ms"],
        [f"Core tool list ({len(tools)} tools)", f"{list_tokens(tools):,} tokens"],
    ]
    return [*found, (["Start", "Result"], rows)]


async def _tools(server: Server, site: Site) -> Table:
    rows = [[name + _variant(arguments)] for name, arguments in _CALLS]
    for size in (20, 10_000):
        await server.call(OURS.open(site.page(pages.controls(site) + _EXTRAS + pages.table(size))))
        ref = await server.ref("button", "Add")
        for row, (name, arguments) in zip(rows, _CALLS, strict=True):
            request = f"browser_{name}", {key: ref if each == "REF" else each for key, each in arguments.items()}
            row.append(f"{statistics.median([await timed(server.call(request)) for _ in range(3)]):,.0f}")
    return ["Median ms", "20 rows", "10,000 rows"], rows


def _variant(arguments: dict[str, object]) -> str:
    return ", by ref" if arguments.get("target") == "REF" else f", {arguments['mode']}" if "mode" in arguments else ""


async def _outlines(server: Server, real_pages: list[str]) -> Table:
    outlines, held, total = [], 0, 0
    for url in real_pages:
        outlines.append(outline := await server.call(OURS.open(url)))
        controls = json.loads((await server.call(("browser_evaluate", {"script": _VIEWPORT_CONTROLS}))).split("\n")[0])
        squashed = _squash(outline)
        held += sum(any(_squash(name)[:40] in squashed for name in names) for names in controls)
        total += len(controls)
    tokens = count_tokens(outlines)
    ratios = [estimate(outline) / count for outline, count in zip(outlines, tokens, strict=True)]
    rows = [
        ["Tokens, geometric mean", f"{statistics.geometric_mean(tokens):,.0f}"],
        ["Tokens, largest", f"{max(tokens):,}"],
        ["Estimated / counted tokens", f"{min(ratios):.2f} to {max(ratios):.2f}"],
        ["Named controls of the viewport that it holds", f"{held} of {total}"],
    ]
    return [f"Outlines of {len(real_pages)} pages", "Result"], rows


def _squash(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
