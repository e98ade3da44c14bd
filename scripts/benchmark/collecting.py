"""browser_extract and browser_collect on generated lists. Each result is checked against the list."""

import asyncio
import csv
import re
import statistics
import tempfile
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from harness.site import Site

from . import pages
from .peers import timed
from .servers import OURS, Failed, Server, count_tokens, start

type Rows = list[tuple[str, str]]

_PAGE_ROWS = 1000
_GRID = """<div role=grid><div role=row><span role=columnheader>No</span><span role=columnheader>Name</span></div>
    <div id=box style="height: 600px; overflow: auto"><div id=room style="height: 200000px; position: relative"></div></div></div>
    <script>const pool = Array.from({length: 34}, () => room.appendChild(document.createElement("div")));
    (box.onscroll = () => {
      const first = Math.min(10000 - 34, Math.floor(box.scrollTop / 20));
      for (let n = first; n < first + 34; n++)
        Object.assign(pool[n % 34], {role: "row", style: `position: absolute; height: 20px; top: ${20 * n}px`,
          innerHTML: `<span role=gridcell>${n}</span> <span role=gridcell>Customer ${n}</span>`});
    })()</script>"""


async def rows(against: Path | None = None) -> Rows:
    """`against` is the `tabwire` program of another version."""
    with tempfile.TemporaryDirectory() as scratch:
        async with Site() as site:
            found = await _beside(site, Path(scratch), against)
            async with start(OURS, Path(scratch, "collect")) as server:
                found.append(await _cheapest(server, site))
                found.append(await _saved(server, "a virtual grid", site.page(_GRID), 10_000))
            for size in (10_000, 100_000):
                async with start(OURS, Path(scratch, str(size))) as server:  # Its memory starts afresh.
                    await _saved(server, "", _paged(site, _PAGE_ROWS), _PAGE_ROWS)
                    found.append(await _saved(server, "pages of 1,000", _paged(site, size), size))
    return found


async def _beside(site: Site, folder: Path, against: Path | None) -> Rows:
    """The versions take turns, so that a change in the machine's load falls on both."""
    url, found = site.page(pages.table(10_000)), []
    other = replace(OURS, command=lambda chrome: [str(against), *OURS.command(chrome)[1:]])
    async with AsyncExitStack() as running:
        kinds = enumerate([OURS, other] if against else [OURS])
        servers = [await running.enter_async_context(start(kind, folder / f"extract{at}")) for at, kind in kinds]
        for server in servers:
            await server.call(OURS.open(url))
        for label, arguments in [
            ("filtered", {"where": ["Kind=week"]}),
            ("saved", {"format": "csv", "save_as": "t.csv"}),
        ]:
            turns = [[await timed(each.call(("browser_extract", arguments))) for each in servers] for _ in range(7)]
            ours, *others = map(statistics.median, zip(*turns, strict=True))
            ratio = "".join(f"; the other version {each:,.0f} ms, {each / ours:.1f}x" for each in others)
            found.append((f"extract, 10,000 rows, {label}", f"{ours:,.0f} ms{ratio}"))
    return found


async def _cheapest(server: Server, site: Site) -> tuple[str, str]:
    def price(n: int) -> int:
        return 5 + n * 7919 % 1500

    async def shop(request: web.Request) -> web.Response:
        page = int(request.query.get("page", 1))
        cards = "".join(
            f"<li><img src=/i/{n}.jpg width=80 height=80><h3><a href=/p/{n}>Desk lamp {n}</a></h3><p>${price(n):,}.50</p><button>Buy</button>"
            for n in range(25 * page - 25, 25 * page)
        )
        pager = f"<a href='?page={page + 1}'>Next</a>" if page < 8 else ""
        return web.Response(text=f"<!doctype html><ul>{cards}</ul>{pager}", content_type="text/html")

    await server.call(OURS.open(site.route(shop)))
    call = asyncio.ensure_future(server.call(("browser_collect", {"sort": "price", "limit": 3})))
    milliseconds = await timed(call)
    if re.findall(r"Desk lamp (\d+)", call.result()) != [str(n) for n in sorted(range(200), key=price)[:3]]:
        raise Failed(call.result())
    return (
        "collect, the 3 cheapest of 200 on 8 pages",
        f"{milliseconds:,.0f} ms, {count_tokens([call.result()])[0]} tokens",
    )


def _paged(site: Site, size: int) -> str:
    async def page(request: web.Request) -> web.Response:
        end = int(request.query.get("page", 1)) * _PAGE_ROWS
        body = "".join(f"<tr><td>{n}<td>Customer {n}<td>{n % 997}.00" for n in range(end - _PAGE_ROWS, end))
        pager = f"<a href='?page={end // _PAGE_ROWS + 1}'>Next</a>" if end < size else ""
        return web.Response(
            text=f"<!doctype html><table><tr><th>No<th>Name<th>Total{body}</table>{pager}", content_type="text/html"
        )

    return site.route(page)


async def _saved(server: Server, label: str, url: str, size: int) -> tuple[str, str]:
    await server.call(OURS.open(url))
    worked = sum(server.process.cpu_times()[:2])
    before = peak = server.process.memory_info().rss
    call = asyncio.ensure_future(server.call(("browser_collect", {"save_as": "rows.csv"})))
    timing = asyncio.ensure_future(timed(call))
    while not (await asyncio.wait([timing], timeout=0.02))[0]:
        peak = max(peak, server.process.memory_info().rss)
    with Path(call.result().rpartition(" to ")[2].partition("\n")[0]).open(encoding="utf-8-sig") as file:
        if [row["No"] for row in csv.DictReader(file)] != [*map(str, range(size))]:
            raise Failed(call.result())
    worked = sum(server.process.cpu_times()[:2]) - worked
    cost = f"the server {worked:.1f} s of CPU and {(peak - before) / 2**20:,.0f} MB more"
    return f"collect, {label}, {size:,} rows", f"{timing.result():,.0f} ms; {cost}"
