import base64
import json
import re

import pytest
from aiohttp import web
from harness.site import VENDOR
from harness.traffic import Recorder, eventually, free_port, redirect, reply_with, saved_path
from jsonschema import Draft6Validator
from referencing import Registry, Resource

SCRIPT = {"content_type": "text/javascript"}


def validate_har(har):
    schemas = [json.loads(path.read_text()) for path in (VENDOR / "node_modules/har-schema/lib").glob("*.json")]
    registry = Registry().with_resources((each["$id"].rstrip("#"), Resource.from_contents(each)) for each in schemas)
    Draft6Validator({"$ref": "har.json#"}, registry=registry).validate(har)
    return har["log"]["entries"]


@pytest.fixture
async def recording(agent):
    await agent.network(action="start")
    yield
    await agent.network(action="stop")


@pytest.fixture
async def route(agent):
    yield lambda **arguments: agent.route(action="add", **arguments)
    await agent.route(action="remove")


async def echo(request):
    await (socket := web.WebSocketResponse()).prepare(request)
    async for message in socket:
        await socket.send_bytes(message.data.encode() + b"\xff")
    return socket


async def test_a_har_has_every_hop_of_every_target(agent, site, show, recording):
    async def picture(_):
        return web.Response(body=bytes(range(256)), content_type="image/png")

    binary, socket = site.route(picture), site.route(echo).replace("http", "ws")
    dead, slow = f"http://127.0.0.1:{free_port()}/", site.page("late", content_type="text/plain", delay=0.2)
    events = site.stream("event: tick\ndata: one\n\n", content_type="text/event-stream")
    asked = {name: site.page(name, content_type="text/plain") for name in ("worker", "shared", "service")}
    scripts = {name: site.page(f"fetch('{url}').then((r) => r.text())", **SCRIPT) for name, url in asked.items()}
    asked["frame"] = site.page("frame", "b", content_type="text/plain")
    frame = site.page(f"<script>fetch('{asked['frame']}').then((r) => r.text())</script>", "b")
    end = site.page("Thanks", "c")
    post = redirect(site, end, **{"Set-Cookie": "hop=1"})
    await show(f"""<form method=post action={post}><input name=q value="a é"><button>Send</button></form>
        <iframe src={frame}></iframe><script>
        for (const url of ['{binary}', '{dead}', '{slow}']) fetch(url).then((r) => r.blob(), () => {{}});
        new Worker('{scripts["worker"]}'); new SharedWorker('{scripts["shared"]}'); new EventSource('{events}');
        navigator.serviceWorker.register('{scripts["service"]}', {{ scope: '/nowhere/' }});
        const socket = new WebSocket('{socket}'); socket.onopen = () => socket.send('ping')</script>""")
    for url in (*asked.values(), binary, slow):
        await reply_with(" ms", agent.network, url=url, status="200")
    await reply_with("2 messages", agent.network, type="websocket")
    await reply_with("1 message", agent.network, type="eventsource")
    await agent.click(target="Send")

    har = json.loads(saved_path(await agent.network(action="export_har", path="all.har")).read_text())
    entries = {entry["request"]["url"]: entry for entry in validate_har(har)}
    assert {name: entries[url]["response"]["content"].get("text") for name, url in asked.items()} == {
        n: n for n in asked
    }
    assert all(entry["response"]["content"].keys() & {"text", "comment"} for entry in entries.values())
    request, response = entries[post]["request"], entries[post]["response"]
    assert (request["method"], request["postData"]["text"]) == ("POST", "q=a+%C3%A9")
    assert (response["status"], response["redirectURL"], response["cookies"][0]["name"]) == (302, end, "hop")
    assert entries[end]["response"]["content"]["text"].endswith("Thanks")
    assert {"name": "Host", "value": f"c.localhost:{site.port}"} in entries[end]["request"]["headers"]
    assert base64.b64decode(entries[binary]["response"]["content"]["text"]) == bytes(range(256))
    assert "CONNECTION_REFUSED" in entries[dead]["response"]["_error"]
    assert entries[slow]["time"] >= entries[slow]["timings"]["wait"] >= 190  # The server's own delay.
    assert [(each["type"], each["data"]) for each in entries[socket]["_webSocketMessages"]] == [
        ("send", "ping"),
        ("receive", base64.b64encode(b"ping\xff").decode()),
    ]
    assert entries[events]["_eventSourceMessages"][0]["data"] == "one"
    (inline,) = validate_har(json.loads((await agent.network(action="export_har", url=end)).splitlines()[0]))
    assert inline == entries[end]


async def test_listing_needs_no_start_and_has_filters_and_pages(agent, site, show):
    api = site.page('{"n": 1}', content_type="application/json")
    await show("<link rel=icon href=data:,>")
    await agent.js(f"""for (let n = 0; n < 7; n++) await (await fetch('{api}?n=' + n)).text();
        await (await fetch('/missing', {{ method: 'PUT', body: 'payload' }})).text()""")
    assert re.findall(r"n=(\d)", await agent.network(url=f"{api}?*", offset=2, limit=3)) == ["2", "3", "4"]
    assert (await agent.network(type="fetch", limit=2)).startswith("8 requests; 2 from offset 6.")
    for wanted in ({"status": 404}, {"status": "4xx"}, {"status": "failed"}, {"method": "put"}):
        (line,) = (await agent.network(**wanted, url="localhost*/missing")).splitlines()[1:2]
        assert " PUT " in line
    detail = await agent.network(action="detail", id=line.split()[1])
    assert "Request body:\n  payload" in detail
    assert "Response body:\n  404: Not Found" in detail
    await agent.network(action="clear")
    assert await agent.network() == "0 requests."
    assert "action=list" in await agent.fails("network", action="detail", id=line.split()[1])


async def test_routes_reach_frames_workers_and_later_tabs(agent, site, show, route):
    api = Recorder(site, "c", text="real")
    await show(f"<iframe src={site.page('', 'b')}></iframe>")
    await route(url=f"{api.url}?mock*", status=201, body='{"ok": "é"}', headers=["X-From: route"])
    ask = f"fetch('{api.url}?mock', {{ method: 'PUT' }}).then(async (r) => [r.status, await r.json()])"
    script = site.page(f"{ask}.then((x) => self.postMessage(x))", **SCRIPT)
    shared = site.page(f"onconnect = (e) => {ask}.then((x) => e.ports[0].postMessage(x))", **SCRIPT)
    answer = [201, {"ok": "é"}]
    assert await agent.js(ask) == answer
    assert await agent.js(ask, target="iframe") == answer
    for port in (f"new Worker('{script}')", f"new SharedWorker('{shared}').port"):
        assert await agent.js(f"new Promise((r) => {port}.onmessage = (e) => r(e.data))") == answer
    assert "HTTP" not in await agent.tabs(action="new", url=f"{api.url}?mock")
    assert "answer 201, 5 hits" in await agent.route()
    assert not api.requests

    await route(url="*?abort", abort=True)
    await route(url="*?delay", delay_ms=200)
    assert await agent.js("fetch('?abort').catch(() => 'failed')") == "failed"
    await agent.js("void fetch('?delay')")
    await eventually(lambda: api.queries == ["delay"])
    await agent.route(action="remove", url=f"{api.url}?mock*")
    assert await agent.js("fetch('?mock').then((r) => r.text())") == "real"
    assert "no route" in await agent.fails("route", action="remove", url="*?other")
    assert "either" in await agent.fails("route", action="add", url="*")


async def test_a_mock_of_another_origin_is_read_with_its_headers(agent, site, show, route):
    await show("<p>Page")
    await agent.route(action="add", url=site.url("", "b"), body=[{"id": 1}], headers=["X-Total-Count: 5"])
    script = f"fetch('{site.url('', 'b')}').then(async (r) => [r.headers.get('X-Total-Count'), await r.json()])"
    assert await agent.js(script) == ["5", [{"id": 1}]]


async def test_a_type_is_known_or_refused(agent, show):
    await show("<p>Page")
    assert (await agent.network(type="Doc")).startswith("1 request.")
    assert "stylesheet" in await agent.fails("network", type="json")


async def test_a_har_has_urls_as_they_were_sent(agent, site):
    url = f"{site.page('')}?f[a]=1|2&b=%5B"
    await agent.navigate(url=(start := redirect(site, url)))
    har = json.loads(saved_path(await agent.network(action="export_har", path="sent.har")).read_text())
    entries = {entry["request"]["url"]: entry for entry in validate_har(har)}
    assert entries[start]["response"]["redirectURL"] == url
    assert url in entries
