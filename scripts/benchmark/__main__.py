"""Prints the benchmark as Markdown. docs/benchmarks.md has the method."""

import argparse
import asyncio
import tempfile
from contextlib import AsyncExitStack
from importlib import import_module
from pathlib import Path

from harness.site import Site
from harness.tables import print_table

from . import alone, collecting, pages
from .chart import chart
from .peers import Run
from .servers import OURS, PEERS, start

SHARED_PARTS = ("actions", "seeing")
OWN_PARTS = ("sessions", "interfaces", "replay")
PARTS = (*SHARED_PARTS, "tools", *OWN_PARTS, "collecting")


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{1 if value < 100 and isinstance(value, float) else 0}f}"


async def compare(site: Site, folder: Path, real_pages: list[str], options: argparse.Namespace) -> None:
    peers = [] if options.no_peers else PEERS
    async with AsyncExitStack() as running:
        servers = []
        for number, kind in enumerate([OURS, *peers]):
            servers.append(server := await running.enter_async_context(start(kind, folder / str(number))))
            await server.call(kind.open(site.page("<p>Warm")))
        await asyncio.sleep(5)  # A browser keeps both cores busy for a while after its start.
        run = Run(servers, site, real_pages, options.repeats)
        for part in (part for part in SHARED_PARTS if part in options.only):
            await getattr(run, part)()
        await run.size()
    rows, bars = [], []
    for label, results in run.results.items():
        ours, theirs = results[OURS.name], [results.get(peer.name) for peer in peers]
        best = min(filter(None, theirs), default=None)
        rows.append([label, figure(ours), *map(figure, theirs), f"{best / ours:.1f}x" if best else "-"])
        if best and not label.startswith(("Tokens", "Server")):
            bars.append((label, ours, PEERS[theirs.index(best)].name, best))
    if options.chart:
        options.chart.write_text(chart(bars))
    print_table(["Median ms, unless named", OURS.name, *(peer.name for peer in peers), "Best peer / tabwire"], rows)


async def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--pages", type=Path, help="A folder of saved .html pages. Default: generated ones")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="The parts to run")
    parser.add_argument("--repeats", type=int, default=5, help="For each action, in each round")
    parser.add_argument("--no-peers", action="store_true", help="Run tabwire alone")
    parser.add_argument("--chart", type=Path, help="Also draw the comparison into this SVG file")
    parser.add_argument("--against", type=Path, help="The tabwire program of another version, for `collecting`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        async with Site() as site:
            if options.pages:
                site.folders["saved"] = options.pages
                real_pages = [site.url(f"/saved/{path.name}") for path in sorted(options.pages.glob("*.html"))]
            else:
                real_pages = [site.page(pages.article(seed)) for seed in (1, 2, 4)]
            if not real_pages:
                parser.error(f"{options.pages} holds no .html file")
            if set(SHARED_PARTS) & set(options.only):
                await compare(site, Path(scratch), real_pages, options)
            if "tools" in options.only:
                for header, rows in await alone.tables(site, Path(scratch), real_pages):
                    print_table(header, rows)
    for part in (part for part in OWN_PARTS if part in options.only):
        print_table([part.title(), "Result"], [list(row) for row in await import_module(f"benchmark.{part}").rows()])
    if "collecting" in options.only:
        print_table(["Collecting", "Result"], [list(row) for row in await collecting.rows(options.against)])


asyncio.run(main())
