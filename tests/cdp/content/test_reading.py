"""browser_find, browser_read, browser_extract, browser_inspect and browser_console."""

import csv
import json
import re
from pathlib import Path

from harness.agent import ref

BANKS = """<table><thead><tr><th rowspan=2>Bank<th colspan=2>Place<tr><th>City<th>ST</thead>
    <tr><td>First<td>Macon<td rowspan=2>GA<tr><td>=cmd|' /C calc'!A0<td>Rome<tr><td>GA Trust, "Inc"<td>Reno<td>NV
    <tr><td>-5<td colspan=2>Nowhere</table>"""


async def test_find_covers_frames_values_and_labels(agent, site, show):
    inner = site.page("<p>Order 17 shipped</p><button>Track</button>", "b")
    await show(f"<input value='Order 18'><button aria-label='Order 19'>x</button><iframe src={inner}></iframe>")
    found = await agent.find(pattern=r"Order \d+")
    assert found.startswith("3 hits")
    assert 'button "Track"' in found
    assert "the first 1" in await agent.find(pattern="Order", limit=1)
    assert (await agent.find(pattern="Order", target="iframe")).startswith("1 hit")
    assert "0 hits" in (missed := await agent.find(pattern="order"))
    assert "3 with ignore_case" in missed


async def test_no_regex_can_hang_or_confuse(agent, show):
    await show(f"<p>{'a' * 5000}!</p>")
    assert (await agent.find(pattern="(a+)+$")).startswith("0 hits")
    assert "Bad regex" in await agent.fails("find", pattern="(unclosed")
    assert "Bad regex" in await agent.fails("find", pattern="((a{1000}){1000}){1000}")
    assert "Nothing matches" in await agent.fails("click", target="text=/(a+)+$/", timeout_ms=50)


async def test_read_formats(agent, site, show):
    story = "".join(f"<p>Paragraph {n} of the story tells, at some length, what happened next.</p>" for n in range(12))
    await show(f"""<nav><a href=/home>Home</a></nav><article><h1>Headline</h1>{story}</article><p hidden>Secret</p>
        <input type=password value=hunter2><iframe src={site.page("<h2>Framed</h2>", "b")}></iframe>""")
    markdown = await agent.read()
    for words in ("# Headline", f"[Home]({site.url('/home')})", "## Framed"):
        assert words in markdown
    assert "Secret" not in markdown
    readable = await agent.read(format="readable")
    assert "Paragraph 11" in readable
    assert "Home" not in readable
    assert "#" not in await agent.read(format="text", target="css=article")
    html = await agent.read(format="html")
    assert "<h1>Headline</h1>" in html
    assert "hunter2" not in markdown + html


async def test_read_pages_through_one_long_line(agent, show):
    await show(f"<p>{' '.join(f'w{n}' for n in range(3000))}</p>")
    text = page = await agent.read(max_tokens=1000)
    while cursor := re.search(r'cursor="(c\d+)"', page):
        text += (page := await agent.read(cursor=cursor[1]))
    assert re.findall(r"\bw(\d+)", text.replace(".w", " w")) == [str(n) for n in range(3000)]


async def test_extract_spreads_spans_and_filters_by_column(agent, show):
    await show(f"<table><tr><td>a<td>b</table>{BANKS}")
    rows = json.loads(await agent.extract(format="json"))
    assert rows[1] == {"Bank": "=cmd|' /C calc'!A0", "Place City": "Rome", "Place ST": "GA"}
    assert rows[3] == {"Bank": "-5", "Place City": "Nowhere", "Place ST": "Nowhere"}
    assert (
        await agent.extract(where=["ST=^GA$", "city=Mac"])
        == "1 row of 4:\nBank | Place City | Place ST\nFirst | Macon | GA"
    )
    assert '"Place City"' in await agent.fails("extract", where=["Town=x"])
    assert "column=regex" in await agent.fails("extract", where=["GA"])


async def test_csv_cells_stay_text(agent, show):
    await show(BANKS)
    path = Path((await agent.extract(format="csv", save_as="banks.csv")).split(" to ")[1])
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["Bank", "First", "'=cmd|' /C calc'!A0", 'GA Trust, "Inc"', "-5"]
    assert "banks (1).csv" in await agent.extract(format="csv", save_as="banks.csv")


async def test_extract_aria_grids_and_cards(agent, show):
    def row(role, *cells):
        return "<div role=row>" + "".join(f"<span role={role}>{cell}</span>" for cell in cells) + "</div>"

    await show(f"<div role=grid>{row('columnheader', 'A', 'B')}{row('gridcell', 1, 2)}</div>")
    assert json.loads(await agent.extract(format="json")) == [{"A": "1", "B": "2"}]
    card = (
        "<div><h3 class=title>Lamp {0}</h3><p class=price>${0}0</p><input aria-label=Qty{0}><button>Buy</button></div>"
    )
    await show("".join(card.format(n) for n in range(1, 6)))
    assert json.loads(await agent.extract(format="json", where=["price=30"]))[0].items() >= {("title", "Lamp 3")}
    await show("<p>Only prose</p>")
    assert "no table" in await agent.fails("extract")


async def test_inspect_targets_frames_and_points(agent, site, show):
    inner = site.page("<title>Inner</title><body style='margin:0'><button>Deep</button><canvas></canvas><iframe>", "b")
    await show(f"""<body style="margin: 0"><iframe src={inner} style="border: 0; display: block"></iframe>
        <button disabled>Pay</button><div role=dialog aria-label=Cookies style="position: fixed; inset: 150px 0 0">
        <button>OK</button></div>""")
    assert await agent.inspect(target="Absent") == '0 matches for "Absent"'
    pay = await agent.inspect(target="Pay")
    assert re.search(r'box x=0 y=15\d .*disabled; is covered by dialog "Cookies"', pay)
    frame = await agent.inspect(target="css=body > iframe >> nth=0")
    for words in ("(out of process)", "Title: Inner", "Ready state: complete", "Child frame:", "Canvas:", "Deep"):
        assert words in frame
    (y,) = re.findall(r"y=(\d+)", await agent.inspect(target="Deep"))
    text, image = await agent.picture("inspect", x=10, y=int(y) + 8, screenshot=True)
    assert ref(text, 'button "Deep"')
    assert image.getpixel((10, int(y) + 8)) == (215, 38, 61)


async def test_the_console_covers_frames_and_workers(agent, site, show):
    inner = site.page("<script>console.warn('from %s', 'frame', {a: 1})</script>", "b")
    worker = site.page("console.info('from worker'); postMessage(0)", content_type="text/javascript")
    page = await show(f"""<iframe src={inner}></iframe><script>
        new Worker('{worker}').onmessage = () => (document.title = 'ready'); throw new Error('boom')</script>""")
    assert "1 new console error." in page
    await agent.wait_for(title="ready")
    messages = await agent.console()
    for words in ("[warning] from frame {a: 1}", "[info] from worker", "[error] Uncaught Error: boom"):
        assert words in messages
    assert "boom" in (await agent.client.read_resource("browser://logs")).contents[0].text
    assert "worker" not in await agent.console(level="warning")
    assert len((await agent.console(pattern="work", clear=True)).splitlines()) == 1
    assert await agent.console() == "No messages."
    await agent.evaluate(script="for (let n = 0; n < 1500; n++) console.log(n)")
    assert "500 older messages were dropped" in await agent.console()


async def test_extract_names_columns_by_their_captions(agent, show):
    await show(
        "".join(
            f"<li><a href=#>Lamp {n}</a>{f'<p class=sr>Was ${n}9' * (n % 2)}<p class=sr>Our price ${n}5"
            for n in range(5)
        )
    )
    rows = json.loads(await agent.extract(format="json"))
    assert [(row["price"], row["Was"]) for row in rows[:2]] == [("$05", ""), ("$15", "$19")]


async def test_extract_takes_the_table_that_has_the_column(agent, show):
    await show(f"<table><tr><th>Film<th>Year<tr><td>Up<td>2009</table><table><tr><th>A<th>B{'<tr><td>1<td>2' * 9}")
    assert "Up | 2009" in await agent.extract(where=["Year=2009"])
    assert 'The columns are: "A", "B"' in await agent.fails("extract", where=["Month=1"])


async def test_find_gives_the_sentence_of_a_link_and_points_at_scrollers(agent, show):
    await show("""<p>Clay and humus hold many nutrients, which their <a href=#>exchange capacity</a> measures for every
        kind of soil.</p><div style="height: 50px; overflow: auto"><p style="height: 900px">Row 1</p></div>""")
    assert "which their exchange capacity measures" in await agent.find(pattern="exchange")
    assert "Scrolling div" in await agent.find(pattern="Row 500")
