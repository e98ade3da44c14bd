"""No output shows a secret, and none damages other data."""

import base64
import csv
import html
import io
import json
import random
import stat

import pytest
from aiohttp import web
from harness.agent import connect, hold
from harness.shell import Shell
from harness.traffic import Recorder, eventually, redirect, reply_with, saved_path

CARD = "4111222233334444"
SECRETS = f"""["a.localhost"]
CARD = "{CARD}"
CODE = "739518"
USER = "admin"
KEY = "gate/k3y @#:"
"""


@pytest.fixture(scope="module")
async def keeper(tmp_path_factory):
    home = tmp_path_factory.mktemp("keeper")
    (home / "secrets.toml").write_text(SECRETS)
    (home / "cdp.log").touch(0o644)
    flags = ["--isolated", "--tools", "all", "--secrets", home / "secrets.toml", "--log-cdp", home / "cdp.log"]
    agent, release = await hold(connect(home, *flags, "--allow-reveal"))
    yield agent
    await release()


def is_private(path):
    return stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("event", ["oninput", "onblur"])
async def test_what_a_field_makes_of_a_secret_is_secret(keeper, site, event):
    mark = {"oninput": " ", "onblur": "-"}[event]
    shop = Recorder(site, content_type="text/html")
    await keeper.navigate(
        url=site.page(f"""<form action={shop.url}><input name=n aria-label=Card
        {event}="value = value.match(/\\d{{1,4}}/g).join('{mark}')"><input aria-label=Note><button>Pay</button></form>""")
    )
    shown = await keeper.type(target="Card", text="{{CARD}}") + await keeper.type(target="Note", text="2222")
    shown += await keeper.snapshot() + await keeper.read()
    assert '"Card" [ref=' in shown
    assert ': "2222"' in shown
    shown += await keeper.click(target="Pay") + await keeper.network()
    assert shop.queries == [f"n={mark.join(['4111', '2222', '3333', '4444'])}"]
    assert "3333" not in shown
    assert f"3333{mark}4444" not in (keeper.home / "cdp.log").read_text()


async def test_a_secret_that_runs_on_into_other_boxes(keeper, site):
    boxes = "".join(f"<input maxlength=1 aria-label=Box{n} oninput='nextElementSibling?.focus()'>" for n in "ABCDEF")
    await keeper.navigate(url=site.page(f"<div>{boxes}</div><input aria-label=Count>"))
    await keeper.type(target="BoxA", text="{{CODE}}")
    await keeper.type(target="Count", text="9")
    shown = await keeper.snapshot()
    assert (shown.count("••••"), shown.count(': "9"')) == (6, 1)
    assert (
        await keeper.js("[...document.querySelectorAll('div input')].map((each) => each.value).join('.')")
        == "7.3.9.5.1.8"
    )


async def test_a_text_area_that_keeps_a_piece_of_a_secret(keeper, site):
    await keeper.navigate(url=site.page("<textarea aria-label=Note onblur='value = value.slice(0, 12)'></textarea>"))
    shown = await keeper.type(target="Note", text="{{CARD}}") + await keeper.press_key(key="Tab")
    shown += await keeper.snapshot() + await keeper.read()
    assert await keeper.js("document.querySelector('textarea').value.length") == 12
    assert CARD[:12] not in shown


async def test_a_picture_does_not_show_a_field_with_a_secret(keeper, site):
    await keeper.navigate(
        url=site.page("<body style='margin: 0'><input aria-label=Card style='width: 200px; height: 30px'>")
    )
    await keeper.type(target="Card", text="{{CARD}}")
    text, picture = await keeper.picture()
    assert picture.crop((2, 2, 198, 28)).getcolors() == [(196 * 26, (255, 0, 255))]
    assert "Covered 1 field" in text
    await keeper.type(target="Card", text="public")
    assert "Covered" not in (await keeper.picture())[0]


@pytest.mark.parametrize(
    "element",
    [
        "<div id=it style='width: 20px; height: 5px; white-space: nowrap'>1234 5678 9012</div>",
        "<div id=it style='height: 0'><b style='position: absolute; left: 90px; top: 60px'>1234</b></div>",
        "<div id=it style='display: contents'>1234 <p>5678</p></div>",
        "<style>#it::after { content: '1234 5678' }</style><div id=it style='width: 9px; white-space: nowrap'></div>",
    ],
)
async def test_a_mask_covers_what_overflows(agent, show, element):
    await show(element)
    _, plain = await agent.picture()
    _, masked = await agent.picture(mask=["#it"])
    assert len(plain.getcolors()) > 2
    assert {color for _, color in masked.getcolors()} == {(255, 255, 255), (255, 0, 255)}


async def test_a_har_follows_the_structure_and_is_private(keeper, site):
    api = Recorder(
        site, text='{"session": {"token": {"value": "HIDDEN"}}, "n": 987654}', content_type="application/json"
    )
    body = {"password": 987654, "inner": json.dumps({"api_key": "HIDDEN", "kept": 1})}
    await keeper.tabs(action="new", url=site.page("Page"))
    await keeper.network(action="start")
    await keeper.js(f"""(await fetch('{api.url}?next=' + encodeURIComponent('/a?token=HIDDEN&b=1'),
        {{ method: 'POST', body: {json.dumps(json.dumps(body))} }})).text().then(() => 1)""")
    await reply_with("1 request", keeper.network, method="POST", status="200")
    reply = await keeper.network(action="export_har", method="POST", path="structure.har")
    log = json.loads(saved_path(reply).read_text())["log"]
    (entry,) = log["entries"]
    assert json.loads(entry["request"]["postData"]["text"]) == {
        "password": "[masked]",
        "inner": '{"api_key": "[masked]", "kept": 1}',
    }
    assert json.loads(entry["response"]["content"]["text"]) == {
        "session": {"token": {"value": "[masked]"}},
        "n": 987654,
    }
    assert entry["request"]["queryString"] == [{"name": "next", "value": "/a?token=[masked]&b=1"}]
    assert "4 values" in reply
    assert "4 values" in log["comment"]
    assert is_private(saved_path(reply))
    assert is_private(keeper.home / "cdp.log")


async def test_credentials_are_masked_wherever_a_url_appears(agent, show, site):
    slow, key = site.page("", delay=60), "AIzaSyD9x2Kq7LmN4pQ8rT1vW"
    shown = await show(f"""<a href="/x?key={key}">Map</a><button onclick="history.pushState(0, '', '#id_token=HIDDEN');
        console.log('GET /api?access_token=HIDDEN'); fetch('{slow}?access_token=HIDDEN')">Go</button>""")
    shown += await agent.click(target="Go") + await agent.console() + await agent.tabs() + await agent.read()
    shown += await agent.snapshot(mode="full") + await agent.evaluate(script="console.log(location.href)")
    assert "Still pending" in shown
    assert "HIDDEN" not in shown
    assert key not in shown
    assert (await agent.js("location.hash")) == "#id_token=HIDDEN"


async def test_stored_credentials_need_reveal(keeper, site):
    await keeper.navigate(
        url=site.page("<script>localStorage.user = JSON.stringify({ id: 7, token: 'HIDDEN' })</script>")
    )
    await keeper.storage(kind="local", action="set", name="access_token", value="HIDDEN")
    assert "HIDDEN" not in await keeper.storage(kind="local") + await keeper.storage(kind="local", name="access_token")
    assert json.loads(json.loads(await keeper.storage(kind="local", name="user"))) == {"id": 7, "token": "[masked]"}
    assert await keeper.storage(kind="local", name="access_token", reveal=True) == '"HIDDEN"'


def gate(site, login, host="a"):
    """An address behind HTTP authentication, and the Authorization headers that it got."""
    seen = []

    async def handler(request):
        seen.append(request.headers.get("Authorization"))
        if seen[-1] == "Basic " + base64.b64encode(login.encode()).decode():
            return web.Response(text="<h1>Inside</h1>", content_type="text/html")
        return web.Response(status=401, text="Who?", headers={"WWW-Authenticate": 'Basic realm="gate"'})

    return site.route(handler, host), seen


async def test_a_login_in_a_url_answers_its_own_origin_alone(agent, site):
    (url, _), (other, seen) = gate(site, "ada:l0vel@ce", "gate"), gate(site, "ada:l0vel@ce", "other-gate")
    assert "HTTP 401" in await agent.navigate(url=url.replace("//", "//ada:wrong@"))
    shown = await agent.navigate(url=url.replace("http://", "ada:l0vel%40ce@"))
    assert "Inside" in shown
    assert await agent.js("[location.href, (await fetch(location.pathname)).status]") == [url, 200]
    await agent.raw("navigate", url=redirect(site, other, "gate").replace("//", "//ada:l0vel%40ce@"))
    assert seen == [None]
    assert "l0vel" not in shown + await agent.tabs() + await agent.network(action="export_har")


async def test_secrets_work_in_a_login(keeper, site):
    (url, _), (other, seen) = gate(site, "admin:gate/k3y @#:"), gate(site, "admin:gate/k3y @#:", "b")
    for tool in ("navigate", "http_request"):
        assert "Inside" in await getattr(keeper, tool)(url=url.replace("//", "//{{USER}}:{{KEY}}@"))
        assert "is for a.localhost" in await keeper.fails(tool, url=other.replace("//", "//{{USER}}:{{KEY}}@"))
    assert seen == []


async def test_data_that_looks_like_a_password_or_a_secret_stays_whole(keeper, site):
    table = "<table><tr><th>Role<th>Quantity<tr><td>administrator<td>1234<tr><td>admin<td>12345</table>"
    await keeper.navigate(url=site.page(f"<input type=password aria-label=Pin><input aria-label=Quantity>{table}"))
    await keeper.recording(action="start")
    await keeper.fill_form(fields=[{"target": name, "value": "1234"} for name in ("Pin", "Quantity")])
    await keeper.wait_for(text="administrator")
    recorded = await keeper.recording(action="stop")
    _, form, wait = json.loads(saved_path(recorded).read_text())["steps"]
    assert [field["value"] for field in form["args"]["fields"]] == ["{{PASSWORD}}", "1234"]
    assert wait["args"] == {"text": "administrator"}
    assert "1 value" in recorded
    saved = await keeper.extract(format="json", save_as="roles.json")
    assert json.loads(saved_path(saved).read_text()) == [
        {"Role": "administrator", "Quantity": "1234"},
        {"Role": "{{USER}}", "Quantity": "12345"},
    ]
    assert "1 value" in saved


async def test_stored_tokens_keys_and_logins_are_recorded_as_placeholders_and_replay(agent, site, tmp_path):
    server, (url, _) = Recorder(site, "rec", content_type="text/html"), gate(site, "ada:Open-S3same", "rec")
    form = site.page(
        f"""<form action={server.url} onsubmit="t.value = localStorage.access_token">
        <input type=password name=p aria-label=Key><input type=hidden name=t></form>""",
        "rec",
    )
    await agent.recording(action="start")
    await agent.navigate(url=url.replace("//", "//ada:Open-S3same@"), wait_until="load")
    await agent.wait_for(text="Inside")
    await agent.navigate(url=form)
    await agent.storage(kind="local", action="set", name="access_token", value="t0k")
    await agent.click(target="Key")
    replies = [await agent.press_key(key=key) for key in ("q", "Shift+z", "x", "Backspace", "7", "Enter")]
    assert replies[0].startswith("Pressed a key in")
    assert "p=[masked]" in replies[-1]
    path = saved_path(await agent.recording(action="stop"))
    assert not any(secret in path.read_text() for secret in ("S3same", "t0k", "qZ", '"q"'))
    (secrets := tmp_path / "secrets.toml").write_text(
        '["rec.localhost"]\nPASSWORD = "Open-S3same"\nPASSWORD_2 = "qZ7"\nACCESS_TOKEN = "t0k"'
    )
    await Shell(tmp_path).ok("replay", path, "--secrets", secrets)
    assert server.queries == ["p=qZ7&t=t0k"] * 2


async def watch(server, tab=None):
    """The live view's socket."""
    socket = await server.http.ws_connect("/live", headers=server.auth)
    await socket.send_json({"kind": "watch", "tab": tab})
    return socket


async def until_state(socket, test):
    async for message in socket:
        if (state := message.json())["kind"] == "state" and test(state):
            return state
    raise AssertionError


@pytest.mark.parametrize("password", ["letmein", "Tr0ub4dor&3"])
async def test_a_password_that_a_person_types_is_masked(tmp_path, site, password):
    login = Recorder(site, content_type="text/html")
    page = site.page(f"""<form action={login.url} onsubmit="navigator.sendBeacon(action, JSON.stringify({{ k: p.value }}))">
        <input type=password name=p autofocus></form>""")
    async with Shell(tmp_path) as shell, shell.serve() as server:
        await server.call("navigate", url=page)
        socket = await watch(server, "t1")
        await socket.send_json({"kind": "control", "wanted": True})
        await until_state(socket, lambda state: state["control"])
        await socket.send_json({"kind": "text", "text": password[:3]})
        for key in [*password[3:], "Enter"]:
            await socket.send_json({"kind": "press", "key": key})
        await eventually(lambda: len(login.requests) == 2)
        shown = str(await until_state(socket, lambda state: "?p=" in state["tabs"][0]["url"]))
        await socket.send_json({"kind": "control", "wanted": False})
        await until_state(socket, lambda state: not state["control"])
        shown += await server.call("snapshot") + await server.call("network", action="export_har", reveal=True)
    assert password in str([(each.query, each.data) for each in login.requests])
    assert "?p=[masked]" in shown
    assert password[:7] not in shown


@pytest.mark.parametrize("seed", [0, 1, 9])
async def test_no_output_shows_a_secret_or_damages_what_resembles_one(tmp_path, site, seed):
    rng = random.Random(seed)

    def pieces():
        return ["".join(rng.choices("bcdfghjkmnpqrstvwxz", k=5)) + rng.choice("23456789") for _ in range(4)]

    def joined(parts):
        return "".join(part + "".join(rng.choices("\"'<>&,%+=\\|*_ é😀#", k=2)) for part in parts[:-1]) + parts[-1]

    parts = {name: pieces() for name in ("PLAIN", "FORMATTED", "password")}
    values = {name: joined(each) for name, each in parts.items()}
    alike = {"Token": f"{rng.randrange(10**5, 10**6)}", "User": "administrator", "Link": "/a?keyboard=1&page=2"}
    secrets = {"USER": "admin", "PIN": alike["Token"][:4], "PLAIN": values["PLAIN"], "FORMATTED": values["FORMATTED"]}
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in secrets.items()]
    (tmp_path / "secrets.toml").write_text("\n".join(['["a.localhost"]', *lines]))
    api = Recorder(site, content_type="text/html", text=html.escape(" ".join(values.values())))
    rows = "".join(f"<tr><td>{name}<td>{html.escape(value)}" for name, value in alike.items())
    page = site.page(f"""<form action={api.url}><input name=a aria-label=PLAIN><input name=c aria-label=password type=password>
        <input name=b aria-label=FORMATTED onchange="value = value.toUpperCase().replaceAll(' ', '')"><button>Send</button></form>
        <table id=table><tr><th>Name<th>Value{rows}</table><button onclick=echo()>Echo</button><script>
        function echo() {{ for (const {{ name, value }} of document.querySelectorAll('input')) {{
            const row = table.insertRow(), query = '{api.url}?v=' + encodeURIComponent(value);
            [row.insertCell().textContent, row.insertCell().textContent] = [name, value];
            document.body.append(Object.assign(document.createElement('a'), {{ href: query, title: value, text: value }}), ' ');
            console.log(value, JSON.stringify({{ value }}), encodeURIComponent(query));
            localStorage[name] = document.title = value;
            fetch(query, {{ method: 'POST', body: JSON.stringify({{ inner: JSON.stringify([value]) }}), headers: {{ 'X-V': encodeURI(value) }} }});
            alert(value) }} }}</script>""")
    flags = ["--secrets", tmp_path / "secrets.toml", "--log-cdp", tmp_path / "cdp.log"]
    async with Shell(tmp_path) as shell, shell.serve(*flags) as server:
        view, outputs = await watch(server), {}

        async def call(tool, **arguments):
            _, reply = await server.post(tool, **arguments)
            outputs[f"{tool} {arguments}"] = reply["text"]
            outputs[f"data of {tool} {arguments}"] = json.dumps(reply["data"], ensure_ascii=False)
            return reply["text"]

        await call("recording", action="start")
        await call("navigate", url=page)
        await call("network", action="start")
        typed = {"PLAIN": "{{PLAIN}}", "FORMATTED": "{{FORMATTED}}", "password": values["password"]}
        await call("fill_form", fields=[{"target": name, "value": value} for name, value in typed.items()])
        await call("click", target="Echo")
        for mode in ("outline", "full", "interactive", "inputs"):
            await call("snapshot", mode=mode)
        for form in ("markdown", "readable", "text", "html"):
            await call("read", format=form)
        for form in ("text", "json", "csv"):
            await call("extract", format=form)
            await call("extract", format=form, save_as=f"rows.{form}")
        for tool in ("console", "tabs", "inspect", "network"):
            await call(tool)
        await call("find", pattern=".")
        await call("storage", kind="local", reveal=True)
        await call("evaluate", script="[localStorage.a, JSON.stringify([localStorage.b])]")
        await call("click", target="Missing")
        await call("click", target="Send")
        for number in range(1, 7):
            await call("network", action="detail", id=f"r{number}", reveal=True)
        await call("network", action="export_har", path="all.har")
        await call("http_request", url=api.url)
        await call("recording", action="stop")
        async with server.http.get("/api/resources/read?uri=browser://logs", headers=server.auth) as answer:
            outputs["logs"] = await answer.text()
        async for message in view:
            if (event := message.json())["kind"] != "picture":
                outputs[f"view {len(outputs)}"] = json.dumps(event)
            if event.get("about") == "stop":
                break
    outputs |= {path.name: path.read_text() for path in [*(tmp_path / "output").glob("*.*"), tmp_path / "cdp.log"]}

    sent = str([each.query for each in api.requests]).lower()
    assert all(part in sent for each in parts.values() for part in each)
    assert {"rows.csv", "all.har", "recording.json", "cdp.log"} <= outputs.keys()
    leaks = {
        name: text[max(0, at - 80) : at + 80]
        for name, text in outputs.items()
        for part in (part for each in parts.values() for part in each)
        if (at := text.lower().find(part)) >= 0
    }
    assert leaks == {}
    kept = alike | {"a": "{{PLAIN}}", "b": "{{FORMATTED}}", "c": "[masked]"}
    assert {row["Name"]: row["Value"] for row in json.loads(outputs["rows.json"])} == kept
    assert dict(list(csv.reader(io.StringIO(outputs["rows.csv"])))[1:]) == kept
    assert json.loads(outputs["all.har"])["log"]["entries"]
    assert all(value in outputs["read {'format': 'text'}"] for value in alike.values())


async def test_a_password_in_a_frame_of_another_site_is_heard_unseen_by_the_page(agent, show, site):
    login = Recorder(site, "b", content_type="text/html")
    frame = site.page(f"<form action={login.url}><input type=password name=q aria-label=Key></form>", "b")
    await show(f"<iframe src={frame}></iframe>")
    for key in ("o", "k", "a", "y", "Enter"):
        await agent.press_key(key=key, target="Key")
    assert login.queries == ["q=okay"]
    assert "?q=[masked]" in await agent.network()
    assert await agent.js("[typeof tabwireReport, typeof secretFields]") == ["undefined"] * 2


@pytest.mark.parametrize(
    ("way", "shown"),
    [
        ("Link", "?quantity=4711"),
        ("Form", "?p=[masked]&quantity=4711"),
        ("Script", "?k=[masked]"),
        (None, "?quantity=4711"),
    ],
)
async def test_an_ordinary_password_is_masked_in_a_url_only_where_it_went(agent, show, site, way, shown):
    url = site.page("Next")
    await show(f"""<form action={url}><input type=password name=p id=p aria-label=Pin><input name=quantity value=4711>
        <button>Form</button></form><a href={url}?quantity=4711>Link</a>
        <button onclick="location = '{url}?k=' + p.value">Script</button>""")
    await agent.type(target="Pin", text="4711")
    reply = await (agent.click(target=way) if way else agent.navigate(url=f"{url}?quantity=4711"))
    assert f"URL: {url}{shown}\n" in reply
