import socket

import pytest
from aiohttp import web


async def test_history_and_reloads(agent, site, show):
    loads = []

    async def counted(request):
        loads.append(request.headers.get("Cache-Control"))
        return web.Response(text=f"<h1>Load {len(loads)}</h1>", content_type="text/html")

    await show("<h1>First</h1>")
    await agent.navigate(url=(second := site.route(counted, "b")))
    assert "#part" in await agent.navigate(url=f"{second}#part")
    assert "#part" not in await agent.navigate(go="back")
    assert "Load 2" in await agent.navigate(go="reload")
    assert "Load 3" in await agent.navigate(go="hard_reload")
    assert loads[-1] == "no-cache"
    assert "First" in await agent.navigate(go="back")
    assert "Load" in await agent.navigate(go="forward")
    await agent.navigate(go="forward")
    assert "no page to go forward to" in await agent.fails("navigate", go="forward")


async def test_failures_are_told(agent, site, show):
    assert (await show("<h1>Gone</h1>", status=404)).startswith("HTTP 404 Not Found\nURL:")
    assert (await show("", status=503, content_type="text/plain")).startswith("HTTP 503")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        closed = f"http://127.0.0.1:{unused.getsockname()[1]}/"
    assert "ERR_CONNECTION_REFUSED" in await agent.fails("navigate", url=closed)
    await show(f"<a href={closed}>Broken</a>")
    assert "ERR_CONNECTION_REFUSED" in await agent.click(target="Broken")
    assert "did not answer within 0.2 s" in await agent.fails("navigate", url=site.page("", delay=60), timeout_ms=200)
    assert "either url or go" in await agent.fails("navigate")
    assert "Fine" in await show("Fine")


async def test_a_bare_host_gets_its_scheme(agent, site):
    assert "Bare" in await agent.navigate(url=site.page("Bare").removeprefix("http://a."))


async def test_redirects_and_data_fetched_on_load(agent, site, show):
    data = site.page("Fetched", "b", delay=0.2, content_type="text/plain")
    end = site.page(
        f"<body><script>fetch('{data}').then((r) => r.text()).then((t) => document.body.append(t))</script>", "b"
    )
    assert "Fetched" in await show(f"<script>location.replace('{end}')</script>")


async def test_slow_subresources_and_wait_until(agent, site):
    url = site.page(f"<h1>Early</h1><img src={site.page('', delay=60)}>")
    assert "Early" in await agent.navigate(url=url)
    assert "Early" in await agent.navigate(url=url, wait_until="domcontentloaded")
    assert "did not reach load" in await agent.fails("navigate", url=url, wait_until="load", timeout_ms=300)
    assert "URL:" in await agent.navigate(url=site.stream("Endless"), wait_until="commit")
    late = f"setTimeout(() => fetch('{site.page('x', delay=0.2)}').then(() => document.body.append('Idle')), 100)"
    assert "Idle" in await agent.navigate(url=site.page(f"<body><script>{late}</script>"), wait_until="networkidle")


async def test_a_link_that_leads_nowhere_holds_nothing_up(agent, site, show):
    await show(
        f"<a href={site.page('', status=204, content_type='text/plain')}>Empty</a><a href='javascript:void 0'>Void</a>"
    )
    for link in ("Empty", "Void"):
        assert (await agent.click(target=link)).splitlines()[1:] == ["Nothing changed."]


@pytest.mark.parametrize(
    ("script", "result"),
    [
        ("1 + 1;", "2"),
        ("{a: 1}", '{"a":1}'),
        ("const x = 2; x * 3", "6"),
        ("const x = await Promise.resolve(4); return x", "4"),
        ("async () => 'called' // comment", '"called"'),
        ("function () { return null }", "null"),
        ("Promise.resolve([1n, NaN, new Set([1]), new Map([['k', 2]])])", '["1","NaN",[1],[["k",2]]]'),
        ("const a = {}; a.self = a; a", '{"self":"[circular]"}'),
        ("document.querySelector('p')", "\"<p id='x'> Text\""),
        ("console.log('said', 1)", "undefined\nConsole:\n[info] said 1"),
    ],
)
async def test_script_forms(shared_agent, site, script, result):
    await shared_agent.navigate(
        url=site.page("<p id=x>Text", headers={"Content-Security-Policy": "default-src 'none'"})
    )
    assert await shared_agent.evaluate(script=script) == result


async def test_script_targets_worlds_and_faults(agent, site, show):
    await show(f"<script>mine = runs = 0</script><iframe src={site.page('<b>Bold</b>', 'b')}></iframe>")
    assert await agent.js("location.hostname", target="iframe") == "b.localhost"
    assert await agent.js("(element) => element.localName", target="Bold") == "b"
    assert await agent.js("typeof mine", world="isolated") == "undefined"
    assert "SyntaxError" in await agent.fails("evaluate", script="runs++, JSON.parse('{')")
    assert "SyntaxError" in await agent.fails("evaluate", script="runs++; if (")
    assert "awaits something" in await agent.fails("evaluate", script="new Promise(() => {})", timeout_ms=100)
    assert "was stopped" in await agent.fails("evaluate", script="while (true);", timeout_ms=100)
    for script in ("'x'.repeat(120e6)", "Array(3e6).fill({long: 'y'.repeat(40)})"):
        assert len(await agent.evaluate(script=script)) <= 100_000
    assert await agent.js("runs") == 1


async def test_an_app_that_starts_after_its_page_has_loaded_is_awaited(site, show):
    script = site.page("setTimeout(() => (root.textContent = 'Inbox'), 300)", content_type="text/javascript")
    assert "Inbox" in await show(f"<div id=root>Loading…</div><script src={script}></script>")
