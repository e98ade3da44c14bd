"""Work belongs to whatever started it, and a reply withholds nothing that a person would see."""

import asyncio
import re

import pytest
from aiohttp import web
from harness.oracle.pages import Pages, section
from tabwire.cdp.snapshot.tokens import estimate

SPINNER = "<style>.spin { animation: turn 1s infinite } @keyframes turn { to { transform: rotate(1turn) } }</style>"
FILLER = "".join(f"<section><h3>Part {n}</h3>{'<p>Some <b>text</b>' * 20}</section>" for n in range(25))


def slow_body(site, seconds, **headers):
    async def handler(request):
        await (response := web.StreamResponse(headers={"Content-Length": "4", **headers})).prepare(request)
        await asyncio.sleep(seconds)
        await response.write(b"Done")
        return response

    return site.route(handler)


@pytest.mark.parametrize(
    "script",
    [
        "const t = setInterval(() => step() || clearInterval(t), 120)",
        "(function again() { setTimeout(() => step() && again(), 120) })()",
    ],
    ids=["an interval", "a chain"],
)
async def test_a_count_that_a_click_starts_is_followed_to_its_end(agent, show, script):
    await show(f"""<button id=go>Import</button><p id=out>Imported 0 of 5, 0 errors</p><script>let n = 0;
        const step = () => ((out.textContent = `Imported ${{++n}} of 5, 0 errors`), n < 5); go.onclick = () => {{ {script} }}</script>""")
    assert (await agent.click(target="Import")).splitlines()[1:] == ["- text: Imported 5 of 5, 0 errors"]


async def test_a_number_that_also_changes_by_itself_is_never_withheld(agent, site, show):
    await show(f"""<main data-state=idle><p id=seats>Seats left: 9</p><p id=time>Departs 10:30</p><p id=sum>Sum 1</p></main>
        <button onclick="tick()">Book</button>
        <button onclick="fetch('{site.page("x", delay=0.05)}').then(() => (time.textContent = 'Departs 11:30', sum.textContent = 'Sum 2'))">Later</button>
        <script>let left = 9; const tick = () => (seats.textContent = `Seats left: ${{--left}}`, document.querySelector('main').dataset.state = left)</script>""")
    await agent.js("(async () => { for (const _ of 'abc') await new Promise((r) => setTimeout(r, 20)).then(tick) })()")
    assert (await agent.click(target="Book")).splitlines()[1:] == ["- text: Seats left: 5"]
    assert (await agent.click(target="Later")).splitlines()[1:] == ["- text: Departs 11:30", "- text: Sum 2"]


async def test_a_clock_and_a_poll_are_told_briefly_and_not_awaited(agent, site, show):
    await show(f"""<p id=clock></p><p id=polls>0</p><button onclick="this.after(' Done')">Go</button><script>
        setInterval(() => (clock.textContent = `Up for ${{performance.now().toFixed()}} ms`), 30);
        (async function poll() {{ await fetch('{site.page("x", delay=0.05)}?t=' + Date.now());
            if (++polls.textContent > 6) document.title = 'warm'; poll() }})()</script>""")
    await agent.wait_for(title="warm")
    await agent.js("new Promise((resolve) => setTimeout(resolve, 200))")
    reply = await agent.click(target="Go")
    assert reply.splitlines()[1] == "- text: Done"
    assert "Up for" in reply and "pending" not in reply and estimate(reply) < 60


async def test_many_tickers_do_not_crowd_out_the_effect(agent, show):
    quotes = "".join(f"<h3>Share {chr(65 + n % 26) * (1 + n // 26)} <i>0</i></h3>" for n in range(300))
    await show(f"""<button onclick="document.body.append('Bought')">Buy</button>{quotes}<script>let beats = 0;
        setInterval(() => {{ beats++; for (const each of document.querySelectorAll('i')) each.textContent = beats }}, 100)</script>""")
    await agent.js("new Promise((resolve) => setTimeout(resolve, 500))")
    reply = await agent.click(target="Buy")
    assert reply.splitlines()[1] == "- text: Bought"
    assert estimate(reply) < 400


@pytest.mark.parametrize("before", ["", "await 0;"], ids=["called", "behind an await"])
async def test_a_request_is_awaited_however_often_the_page_has_sent_its_like(agent, site, show, before):
    async def graphql(request):
        await asyncio.sleep(0.7 * ("order" in (body := await request.text())))
        return web.Response(text=f"Answer to {body}")

    await show(f"""<button id=go>Order</button><p id=out></p><script>
        async function api(body) {{ {before} return (await fetch('{site.route(graphql)}', {{ method: 'POST', body }})).text() }}
        go.onclick = async () => ((await api('order')), (out.textContent = await api('cart')));
        (async () => {{ for (const _ of 'abcdef') await api('load'); document.title = 'loaded' }})()</script>""")
    await agent.wait_for(title="loaded")
    assert (await agent.click(target="Order")).splitlines()[1:] == ["- text: Answer to cart"]


@pytest.mark.parametrize(
    "script",
    [
        "fetch(url).then((r) => r.text()).then(show)",
        "fetch(url).then((r) => setTimeout(() => r.text().then(show), 100))",
        "const x = new XMLHttpRequest(); x.open('GET', url); x.onload = () => show(x.response); x.send()",
    ],
    ids=["a fetch", "read after a pause", "an XHR"],
)
async def test_a_body_that_comes_long_after_its_headers_is_awaited(agent, site, show, script):
    await show(f"""<button id=go>Go</button><script>const url = '{slow_body(site, 0.8, **{"Cache-Control": "no-store"})}';
        const show = (text) => document.body.append(text); go.onclick = () => {{ {script} }}</script>""")
    assert (await agent.click(target="Go")).splitlines()[1:] == ["- text: Done"]


async def test_an_endless_body_is_named_if_the_page_reads_it_and_else_costs_nothing(agent, site, show):
    url = slow_body(site, 60)
    await show(f"""<button onclick="fetch('{url}?1').then(() => this.after('Sent'))">Send</button>
        <button onclick="fetch('{url}?2').then((r) => r.body.getReader().read())">Stream</button>""")
    assert (await agent.click(target="Send")).splitlines()[1:] == ["- text: Sent"]
    assert (await agent.click(target="Stream")).splitlines()[1:] == [f"Still pending: a request to {url}?2."]


@pytest.mark.parametrize("markup", ["role=alert", "style=position:fixed"])
async def test_a_message_that_comes_and_goes_is_told(agent, site, show, markup):
    await show(f"""<button id=go>Save</button><p role=status id=state></p><script>go.onclick = () => {{
        state.textContent = 'Saving…'; document.body.insertAdjacentHTML('beforeend', '<p id=toast {markup}>Save failed');
        fetch('{site.page("x", delay=0.2)}').then(() => (toast.remove(), state.textContent = '')) }}</script>""")
    assert (await agent.click(target="Save")).splitlines()[1:] == ['Shown, and gone again: "Save failed"']
    assert "gone again" not in await agent.hover(target="Save")


@pytest.mark.parametrize("hidden", ["display: none", "visibility: hidden", "height: 0; overflow: hidden"])
async def test_what_css_alone_reveals_far_away_on_a_large_page(agent, show, hidden):
    await show(f"""<style>body:not(:has(:checked)) #far {{ {hidden} }}</style>
        <label><input type=checkbox>Gift</label>{FILLER}<div id=far><p>Wrapping costs extra</div>{FILLER}""")
    assert "- text: Wrapping costs extra" in await agent.click(target="Gift")
    assert 'Removed: text "Wrapping costs extra"' in await agent.click(target="Gift")


async def test_the_unread_rest_of_new_content_has_a_ref(agent, show):
    items = "".join(f"<li role=menuitemcheckbox aria-checked=false><div>Language {n}</div>" for n in range(400))
    await show(
        f"<button onclick='menu.hidden = false'>Open</button><div id=menu hidden><ul role=menu>{items}</ul></div>"
    )
    rest = re.findall(r"\[ref=(e\d+)\]", await agent.click(target="Open"))[-1]
    assert "Language 399" in await agent.read(target=rest, max_tokens=20_000)


async def test_a_picker_for_saving_gives_a_download(agent, show):
    await show("""<button onclick="save()">Export</button><script>async function save() {
        const file = await (await showSaveFilePicker({suggestedName: "rows.csv"})).createWritable();
        await file.write("a,b,c");
        await file.write({type: "write", position: 2, data: new Blob(["X"])});
        await file.truncate(4);
        await new Blob(["Y"]).stream().pipeTo(file);
        }</script><button onclick="showOpenFilePicker().catch(() => {})">Import</button>""")
    await agent.click(target="Export", save_as="picked.csv")
    assert (agent.home / "output" / "picked.csv").read_text() == "a,XY"
    (told,) = (await agent.click(target="Import")).splitlines()[1:]
    assert "File System Access API" in told


async def test_a_download_or_a_new_tab_is_not_called_nothing(agent, site, show):
    await show(f"<a href={site.page('x')} download=a.txt>Get</a> <a href={site.page('Next')} target=_blank>Open</a>")
    for target, sign in (("Get", "Download"), ("Open", "opened the tab")):
        reply = await agent.click(target=target)
        assert sign in reply and "Nothing changed" not in reply


async def test_a_next_page_that_is_busy_is_reported_as_such(agent, site, show):
    saved = site.page("<h1>Saved</h1><script>for (const end = Date.now() + 2500; Date.now() < end;);</script>")
    await show(f"<form method=post action={saved}><button>Save</button></form>")
    clicked, url, pending = (await agent.click(target="Save", timeout_ms=1000)).splitlines()
    assert (clicked[:7], url) == ("Clicked", f"URL: {saved}")
    assert "keeps the page from responding" in pending
    assert 'heading "Saved"' in await agent.snapshot()


@pytest.mark.parametrize(
    "sign",
    ["out.textContent = 'Wird geladen'", "out.ariaBusy = true", "out.className = 'spin'"],
    ids=["words", "aria-busy", "a spinner"],
)
async def test_a_page_that_shows_its_work_is_awaited_in_any_language(agent, show, sign):
    await show(f"""{SPINNER}<button id=go>Los</button><p id=out>.</p><script>
        go.onclick = () => {{ {sign}; setTimeout(() => (out.outerHTML = 'Fertig'), 700) }}</script>""")
    assert (await agent.click(target="Los")).splitlines()[1:] == ["- text: Fertig"]


async def test_a_timer_is_named_only_where_an_effect_is_likely(agent, show):
    await show("""<button onclick="menu.hidden = false; setTimeout(() => {}, 3000)">Menu</button><p id=menu hidden><button>Cut</button></p>
        <button onclick="this.after('Moment'); setTimeout(() => {}, 3000)">Start</button>""")
    assert "pending" not in await agent.click(target="Menu")
    assert "Still pending: a timer" in await agent.click(target="Start")


async def test_answers_over_a_socket_are_followed_while_they_come(agent, site, show):
    async def answer(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for _ in socket:
            for text in ("One", "Two", "Three"):
                await socket.send_str(text)
                await asyncio.sleep(0.1)
        return socket

    await show(f"""<button onclick="socket.send('run'); out.textContent = 'Sent'">Run</button><p id=out></p><script>
        const socket = new WebSocket("{site.route(answer).replace("http", "ws")}");
        socket.onopen = () => (document.title = "open"); socket.onmessage = (event) => (out.textContent = event.data)</script>""")
    await agent.wait_for(title="open")
    assert (await agent.click(target="Run")).splitlines()[1:] == ["- text: Three"]


def script_chain(site, steps, last):
    """Scripts that load each other, slowly and with a pause between them."""
    source = last
    for _ in range(steps):
        url = site.page(source, delay=0.5, content_type="text/javascript")
        source = f"setTimeout(() => document.head.append(Object.assign(document.createElement('script'), {{ src: '{url}' }})), 30)"
    return f"<script src={site.page(source, content_type='text/javascript')}></script>"


async def test_an_app_is_awaited_for_as_long_as_it_loads_code(site, show):
    outline = await show(f"<div id=root></div>{script_chain(site, 5, 'root.innerHTML = `<button>Compose</button>`')}")
    assert 'button "Compose"' in outline and "pending" not in outline


async def test_an_app_is_awaited_while_its_main_area_is_empty(site, show):
    script = site.page("setTimeout(() => (root.innerHTML = '<p>Launcher'), 300)", content_type="text/javascript")
    frame = f"<nav>{FILLER}</nav><main id=root style='height: 300px'></main><script src={script}></script>"
    assert "Launcher" in await show(frame)


async def test_a_class_that_shows_nothing_is_not_taken_for_the_effect(agent, site, show):
    load = f"fetch('{site.page('Option')}').then((r) => r.text()).then((text) => box.append(text))"
    await show(
        f"""<div id=box><button onclick="box.className = 'loading'; setTimeout(() => {load}, 200)">Add</button></div>"""
    )
    assert "Option" in await agent.click(target="Add")


async def test_a_new_page_says_what_it_still_lacks(agent, site, show):
    never = site.page("x", delay=60)
    page = site.page(f"<h1>Orders</h1><script>fetch('{never}')</script>")
    await show(f"<a href={page}>Go</a>")
    assert (await agent.click(target="Go")).endswith(f"Still pending: a request to {never}.")
    assert (await agent.navigate(url=page)).endswith(f"Still pending: a request to {never}.")


async def test_a_finished_page_with_a_picture_and_a_script_is_not_taken_for_an_app_that_hangs(agent, site, show):
    """The page times the wait itself."""
    script = site.page("setTimeout(() => (document.title = 'Waited'), 1900)", content_type="text/javascript")
    outline = await show(f"<img alt=Logo width=50 height=50><script src={script}></script>")
    assert not re.search("Waited|pending", outline)


@pytest.mark.parametrize("cause", ["timer", "shared address"])
async def test_a_count_is_followed_to_its_end_after_an_answer(agent, site, cause):
    await agent.navigate(url=Pages(site).page(section("Crates", cause, "count up"), restless=True, rows=0))
    assert "Crates left: 13" in await agent.click(target="Update Crates")


async def test_an_app_is_awaited_while_its_socket_brings_the_page(site, show):
    async def stream(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.receive()
        for pause, html in ((0.5, f"<img alt=Running… width=9 height=9>{'<p>Field' * 80}"), (1.2, "<p>Total 12")):
            await asyncio.sleep(pause)
            await socket.send_str(html)
        await socket.receive()
        return socket

    script = f"""const socket = new WebSocket('{site.route(stream).replace("http", "ws", 1)}');
        socket.onopen = () => socket.send('run'); socket.onmessage = (event) => (root.innerHTML = event.data)"""
    source = site.page(script, content_type="text/javascript")
    assert "Total 12" in await show(f"<button>Menu</button><div id=root></div><script src={source}></script>")


async def test_a_full_page_is_awaited_while_its_own_server_keeps_answering(site, show):
    part = site.page("x", delay=0.4)
    script = f"for (const n of '1234567') await (await fetch('{part}?' + n)).text(); document.body.prepend('Ready')"
    assert "Ready" in await show(f"{FILLER}<script type=module>{script}</script>")


async def test_a_slow_tooltip_is_awaited_by_a_hover_and_named_by_a_click(agent, show):
    page = """<button onmouseenter="setTimeout(() => this.after('Saves the draft'), 900)"
        onclick="this.after(document.createElement('input'))">Save</button>"""
    await show(f"<p>Away</p>{page}")
    assert "Saves the draft" in await agent.hover(target="Save")
    await agent.hover(target="Away")
    assert (await agent.click(target="Save")).endswith("Still pending: perhaps a tooltip.")
