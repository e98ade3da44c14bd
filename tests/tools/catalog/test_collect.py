"""browser_collect, judged by the rows that the fixtures hold and by what they were asked for."""

import asyncio
import csv
import json
from pathlib import Path

import pytest
from aiohttp import web
from harness.agent import connect, hold
from tabwire.cdp.snapshot.tokens import estimate

# Every click outside the pager is told to the server.
WITNESS = "<script>addEventListener('click', (e) => e.target.closest('.p') || navigator.sendBeacon('?clicked'), true)</script>"


@pytest.fixture(scope="module")
async def typed(tmp_path_factory):
    agent, release = await hold(connect(tmp_path_factory.mktemp("home"), "--isolated", "--structured"))
    yield agent
    await release()


@pytest.fixture
def collect(typed, site):
    async def run(page, **arguments):
        await typed.navigate(url=page if page.startswith("http") else site.page(page))
        result = await typed.raw("collect", **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content["data"] | {"text": result.content[0].text}

    return run


def price(n):
    return 5 + (n * 7919) % 1500


def card(n):
    shown = f"{price(n):,}".replace(",", ".")
    return f"<li class=c><h3><a href=/p/{n}>Lampe {n}</a></h3><span class=x>{shown},50 €</span><button>Kaufen</button>"


def shop(site, pager, pages=8, size=25, broken=None, rows=None):
    asked = []

    async def handler(request):
        asked.append(request.query_string)
        page = int(request.query.get("seite", 1))
        if page == broken:
            raise web.HTTPInternalServerError
        items = rows(page) if rows else f"<ul>{''.join(map(card, range((page - 1) * size, page * size)))}</ul>"
        body = f"<html lang=de><button>Weiter einkaufen</button>{items}<div class=p>{pager(page, pages)}</div>{WITNESS}"
        return web.Response(text=body, content_type="text/html")

    return site.route(handler), asked


def worded(words):
    return lambda page, pages: (
        f"<a href='?seite={page + 1}'>{words}</a>" * (page < pages) or "<a disabled class=disabled>Weiter</a>"
    )


def numbers(page, pages):
    return " ".join(f"<b>{n}</b>" if n == page else f"<a href='?seite={n}'>{n}</a>" for n in range(1, pages + 1))


def column(data, name):
    return [row[name] for row in data["rows"]]


async def test_the_three_cheapest_of_eight_pages(collect, site):
    url, asked = shop(site, worded("Weiter ›"))
    data = await collect(url, sort="price", limit=3)
    assert column(data, "title") == [f"Lampe {n}" for n in sorted(range(200), key=price)[:3]]
    assert (data["complete"], data["pages"], data["read"]) == (True, 8, 200)
    assert asked == ["", *(f"seite={n}" for n in range(2, 9))]
    assert estimate(data["text"]) < 300


async def test_a_failing_page_keeps_those_before_it(collect, site):
    url, _ = shop(site, numbers, size=4, broken=4)
    data = await collect(url, save_as="lamps.csv")
    assert (data["complete"], data["stopped"], data["pages"]) == (False, "failed", 3)
    assert "HTTP 500" in data["text"]
    with Path(data["path"]).open(encoding="utf-8-sig") as file:
        assert [row["title"] for row in csv.DictReader(file)] == [f"Lampe {n}" for n in range(12)]


async def test_limits_are_told_and_no_page_is_asked_for_in_vain(collect, site):
    for arguments, stopped, rows, pages in [
        ({"max_pages": 2}, "max_pages", 8, 2),
        ({"max_rows": 6}, "max_rows", 6, 2),
        ({"limit": 2, "where": ["title=[15]$"]}, "limit", 2, 2),
        ({"max_rows": 12, "max_pages": 3}, "end", 12, 3),
    ]:
        url, asked = shop(site, numbers, pages=3, size=4)
        data = await collect(url, **arguments)
        assert (data["stopped"], len(data["rows"]), len(asked)) == (stopped, rows, pages)
        assert data["complete"] == (stopped == "end")
    late = await collect(f"{url}?seite=2")
    assert (late["complete"], late["first_page"]) == (False, 2)


async def test_rows_that_slip_are_dropped_and_equal_ones_stay(collect, site):
    def slipping(page):
        return f"<ul>{''.join(map(card, range(3 * page - 3, 3 * page + 1)))}</ul>"

    data = await collect(shop(site, numbers, pages=3, rows=slipping)[0])
    assert (column(data, "title"), data["repeated"]) == ([f"Lampe {n}" for n in range(10)], 2)

    def ledger(_):
        return "<table><tr><th>Was<th>Betrag<tr><td>Tee<td>2,00<tr><td>Tee<td>2,00</table>"

    data = await collect(shop(site, numbers, pages=3, rows=ledger)[0])
    assert (len(data["rows"]), data["complete"]) == (6, True)


async def test_a_short_last_page_and_a_column_that_comes_late(collect, site):
    def rows(page):
        last = "<li class=c><h3><a href=/p/9>Lampe 9</a></h3><s>9,00 €</s> <span class=x>7,00 €</span>"
        return f"<ul>{last if page == 2 else ''.join(map(card, range(4)))}</ul>"

    data = await collect(shop(site, numbers, pages=2, rows=rows)[0], save_as="late.json")
    assert json.loads(Path(data["path"]).read_text(encoding="utf-8")) == data["rows"]
    assert column(data, "old price") == ["", "", "", "", "9,00 €"]


async def test_a_pager_that_leads_nowhere_or_back(collect, site):
    data = await collect(shop(site, lambda page, _: f"<a href='?seite={page % 2 + 1}'>Next</a>", size=3)[0])
    assert (data["stopped"], len(data["rows"]), data["complete"]) == ("cycle", 6, False)
    data = await collect(shop(site, lambda *_: "<button>Next</button>", size=3)[0])
    assert (data["stopped"], len(data["rows"]), data["complete"]) == ("stuck", 3, False)


FEED = """<main><div id=list></div><div id=end>{end}</div></main><script>let at = 0, busy = false
    async function more() {{
      if (busy || at >= 60) return
      busy = true
      const answer = await fetch(`{api}?at=${{at}}`)
      if (!answer.ok) return
      list.insertAdjacentHTML('beforeend', await answer.text())
      if ((at += 15) >= 60) end.replaceChildren()
      busy = false
    }}
    more().then(() => {{ {start} }})</script>"""
ON_SCROLL = "new IntersectionObserver(([each]) => each.isIntersecting && more()).observe(end)"


def feed(site, end="", start="", broken=None):
    async def api(request):
        if (at := int(request.query["at"])) == broken:
            raise web.HTTPBadGateway
        await asyncio.sleep(0.1)
        post = "<article style='height: 90px'><h3>Post {0}</h3><p>Words</p><button onclick='document.title=1'>Show more</button></article>"
        return web.Response(text="".join(post.format(n) for n in range(at, at + 15)))

    return FEED.format(api=site.route(api), end=end, start=start)


@pytest.mark.parametrize(
    ("end", "start", "arguments"),
    [
        ("<button onclick=more()>Näytä lisää</button>", "", {}),
        ("<button onclick=more()>Gimme</button>", "", {"next": "Gimme"}),
        ("…", ON_SCROLL, {}),
    ],
)
async def test_load_more_and_endless_scroll(collect, typed, site, end, start, arguments):
    data = await collect(feed(site, end, start), **arguments)
    assert (column(data, "title"), data["complete"], data["pages"]) == ([f"Post {n}" for n in range(60)], True, 4)
    assert await typed.js("document.title") == ""


async def test_a_batch_that_fails_is_not_the_end(collect, site):
    data = await collect(feed(site, "…", ON_SCROLL, broken=30))
    assert (len(data["rows"]), data["complete"]) == (30, False)
    assert "HTTP 502" in data["text"]


async def test_an_unknown_button_is_named_and_not_clicked(collect, typed, site):
    data = await collect(feed(site, "<button onclick='document.title=1'>Delete all</button>"))
    assert 'Not clicked: button "Delete all"' in data["text"]
    assert await typed.js("document.title") == ""


VIRTUAL = """<div role=grid {grid}><div role=row><span role=columnheader>Name</span><span role=columnheader>Kind</span></div>
    <div id=box style="height: 400px; overflow: auto"><div id=room style="height: 8000px; position: relative"></div></div></div>
    <script>const pool = Array.from({{length: 24}}, () => room.appendChild(document.createElement('div')))
    function draw() {{
      const first = Math.min(376, Math.floor(box.scrollTop / 20))
      for (let n = first; n < first + 24; n++) {{
        const row = pool[n % 24]
        row.role = 'row'; {row}
        row.style = `position: absolute; height: 20px; top: ${{20 * n}}px`
        row.innerHTML = `<span role=gridcell>Car ${{Math.floor(n / 50)}}</span> <span role=gridcell>red</span>`
      }}
    }}
    box.onscroll = draw; box.scrollTop = 3000; draw()</script>"""


@pytest.mark.parametrize(("grid", "row"), [("", ""), ("aria-rowcount=401", "row.ariaRowIndex = n + 2")])
async def test_a_virtual_grid_of_equal_rows_in_reused_elements(collect, typed, grid, row):
    data = await collect(VIRTUAL.format(grid=grid, row=row))
    assert (column(data, "Name"), data["complete"]) == ([f"Car {n // 50}" for n in range(400)], True)
    assert "24 rows drawn of about 400" in await typed.extract()


LAZY = """<div id=box style="height: 300px; overflow: auto; overflow-anchor: none">
    <table><thead><tr><th>No<th>Name<tbody id=rows></table></div><script>let timer
    function draw(hasData) {
      const first = Math.min(60, Math.floor(box.scrollTop / 25)), room = (n) => `<tr style="height: ${25 * n}px"></tr>`
      const row = (_, n) => `<tr style="height: 25px"><td>${hasData ? `${first + n}<td>Ann` : `WAITING`}`
      rows.innerHTML = room(first) + Array.from({length: 20}, row).join('') + room(60 - first)
    }
    draw(true); box.onscroll = () => { draw(false); clearTimeout(timer); timer = setTimeout(draw, 120, true) }</script>"""


@pytest.mark.parametrize("waiting", ["${first + n}<td>Loading…", "?<td>Odota", "<td>"])
async def test_rows_that_are_drawn_before_their_data(collect, waiting):
    data = await collect(LAZY.replace("WAITING", waiting))
    assert (data["rows"], data["complete"]) == ([{"No": str(n), "Name": "Ann"} for n in range(80)], True)


async def test_pages_that_a_script_swaps_in_a_frame_report_progress(typed, site):
    frame = site.page(
        """<table><thead><tr><th>Id<th>Name</thead><tbody id=rows></tbody></table>
        <button id=on aria-label="次のページ" onclick="rows.innerHTML = '<tr><td colspan=2>Wait'; setTimeout(show, 300)">›</button>
        <script>let page = 0; function show() { on.disabled = ++page == 3
        rows.innerHTML = [0, 1].map((n) => `<tr><td>${2 * page + n}<td>Ann`).join('') } show()</script>""",
        "b",
    )
    await typed.navigate(url=site.page(f"<iframe src={frame}></iframe>"))
    told = []

    async def on_progress(done, *_):
        told.append(done)

    result = await typed.client.call_tool("browser_collect", {}, progress_callback=on_progress)
    assert column(result.structured_content["data"], "Id") == [str(n) for n in range(2, 8)]
    assert told == [2, 4, 6]


async def test_a_long_list_that_grows_is_read_at_its_end(collect):
    data = await collect("""<ul id=list></ul><button id=more>Load more</button><script>let at = 0
        more.onclick = () => { for (const end = at + 300; at < end; at++)
          list.insertAdjacentHTML('beforeend', `<li><a href=/${at}>Item ${at}</a> <span>$${at}</span>`)
          more.disabled = at >= 1200 }
        more.click()</script>""")
    assert (column(data, "title"), data["complete"]) == ([f"Item {n}" for n in range(1200)], True)


async def test_a_refused_path_or_column_turns_no_page(typed, site):
    url, asked = shop(site, numbers)
    await typed.navigate(url=url)
    assert "outside the output folder" in await typed.fails("collect", save_as="../../rows.csv")
    assert '"price"' in await typed.fails("collect", sort="cost")
    assert "is no number" in await typed.fails("collect", where=["price<cheap"])
    assert "Nothing matches" in await typed.fails("collect", next="Onward")
    assert asked == [""]
