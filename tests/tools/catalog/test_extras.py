import json
import re
from pathlib import Path

import pytest

PICTURE = "<svg xmlns='http://www.w3.org/2000/svg' width='600' height='300'>{}</svg>".format(
    "".join(f"<circle cx='{n}' cy='{n * 7 % 300}' r='9'/>" for n in range(600))
)


async def test_vitals_match_the_pages_own_observer(agent, site, show):
    await show(f"""<script>seen = {{cls: 0}};
        const watch = (type, note) => new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({{type, buffered: true}});
        watch('layout-shift', (shift) => (seen.cls += shift.value));
        watch('largest-contentful-paint', (paint) => {{ seen.lcp = paint.startTime; if (paint.url) document.title = 'painted' }})</script>
        <img alt=Hero style="display: block" src={site.page(PICTURE, delay=0.4, content_type="image/svg+xml")}>
        <p style="height: 200px; background: gray">Pushed down</p>
        <button onclick="for (const end = Date.now() + 250; Date.now() < end; );">Slow</button>""")
    await agent.wait_for(title="painted")
    vitals, seen = await agent.performance(), await agent.js("seen")
    assert seen["cls"] > 0.01
    assert float(re.search(r'CLS: ([\d.]+) .*"Pushed down"', vitals)[1]) == pytest.approx(seen["cls"], abs=1e-4)
    assert int(re.search(r'LCP: (\d+) ms .*image "Hero"', vitals)[1]) == pytest.approx(seen["lcp"], abs=1)
    assert "INP: none yet" in vitals
    await agent.click(target="Slow")
    await agent.wait_for(seconds=0.3)
    assert int(re.search(r'INP: (\d+) ms .*button "Slow"', await agent.performance())[1]) >= 248


async def test_a_trace(agent, site):
    assert "No trace is running" in await agent.fails("performance", action="stop_trace")
    await agent.performance(action="start_trace")
    assert "A trace is running" in await agent.fails("performance", action="start_trace")
    await agent.navigate(url=site.page("<script>performance.mark('our mark')</script>") + "?password=hush-hush")
    path = Path((await agent.performance(action="stop_trace")).split(" to ")[1])
    assert b"?password=[masked]" in path.read_bytes()
    assert b"hush-hush" not in path.read_bytes()
    assert {"our mark", "TracingStartedInBrowser"} <= {
        each["name"] for each in json.loads(path.read_bytes())["traceEvents"]
    }


async def test_a_pdf(agent, show):
    await show("<h1>Report</h1>")
    data = Path((await agent.pdf(paper="letter", landscape=True)).split(" to ")[1]).read_bytes()
    assert data.startswith(b"%PDF")
    assert b"/MediaBox [0 0 792 612]" in data


async def test_raw_cdp(agent, show):
    await show("<title>Raw</title>")
    answer = await agent.cdp(method="Runtime.evaluate", params='{"expression": "document.title"}')
    assert json.loads(answer)["result"]["value"] == "Raw"
    assert "protocolVersion" in await agent.cdp(method="Browser.getVersion")
    assert "wasn't found" in await agent.fails("cdp", method="No.such")
    assert "not valid JSON" in await agent.fails("cdp", method="Page.enable", params="{")
    assert "--allow-file-urls" in await agent.fails("cdp", method="Page.navigate", params='{"url": "file:///"}')
    assert "--allow-reveal" in await agent.fails("cdp", method="Storage.getCookies")
