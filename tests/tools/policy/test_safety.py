"""The safe defaults, tried on servers and files of the tests' own."""

import json
import re
from urllib.parse import parse_qs

import pytest
from harness.agent import LOOPBACK_ONLY, connect, hold
from harness.site import Site
from harness.traffic import Recorder, eventually, redirect, reply_with, saved_path
from tabwire.tools import catalog  # noqa: F401
from tabwire.tools.config.settings import load_settings
from tabwire.tools.runtime.dispatch import dispatch
from tabwire.tools.runtime.engine import Caller, Engine

SECRET = "s3cret & valu€/1"


@pytest.fixture(scope="module")
async def guarded(tmp_path_factory):
    """A server with host lists, secrets, a CDP log, file: URLs and a shared folder."""
    home = tmp_path_factory.mktemp("guarded")
    (home / "secrets.toml").write_text(f'[a.localhost]\nPASSWORD = "{SECRET}"\nUSER = "ada-the-user"', encoding="utf-8")
    flags = ["--secrets", home / "secrets.toml", "--log-cdp", home / "cdp.log", "--allow-dir", home, "--allow-reveal"]
    flags += ["--allow-host", "a.localhost,b.localhost", "--block-host", "no.a.localhost", "--allow-file-urls"]
    flags += ["--debug-port"]
    agent, release = await hold(connect(home, *flags))
    yield agent
    await release()


def every_way(site, url):
    """A script that tries to reach `url` from a page, and ends when each try has."""
    script = {"content_type": "text/javascript"}
    ask = "fetch('{}?{}', {{ mode: 'no-cors' }}).catch(() => 0)".format
    worker = site.page(f"{ask(url, 'worker')}.then(() => postMessage(1))", **script)
    shared = site.page(f"onconnect = (e) => {ask(url, 'shared')}.then(() => e.ports[0].postMessage(1))", **script)
    service = site.page(f"oninstall = (e) => e.waitUntil({ask(url, 'service')})", **script)
    return f"""const ends = (it, ...names) => new Promise((r) => names.forEach((name) => (it['on' + name] = r)));
        const add = (tag, src) => document.body.appendChild(Object.assign(document.createElement(tag), {{ src }}));
        const {{ installing }} = await navigator.serviceWorker.register('{service}', {{ scope: '{service}/' }});
        await Promise.all([ends(installing, 'statechange'), {ask(url, "fetch")},
            {ask(redirect(site, url + "?hop"), "")},
            fetch('{url}?preflight', {{ method: 'PUT' }}).catch(() => 0),
            ends(add('img', '{url}?img'), 'error'), ends(add('iframe', '{url}?frame'), 'load'),
            ends(new WebSocket('{url.replace("http", "ws")}?socket'), 'close'),
            ends(new Worker('{worker}'), 'message'), ends(new SharedWorker('{shared}').port, 'message')]); 1"""


ALL_WAYS = ["fetch", "frame", "hop", "img", "preflight", "service", "shared", "socket", "worker"]


async def test_our_own_port_is_out_of_reach(tmp_path, site, monkeypatch):
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))
    caller = Caller(engine := Engine(load_settings(headless=True, isolated=True, browser_arg=LOOPBACK_ONLY)))
    async with Site() as server:
        ours, open_to_all = Recorder(server), Recorder(site, "b")
        engine.policy.addresses.own_ports.add(server.port)
        try:
            for tool in ("navigate", "http_request"):
                for url in (ours.url, redirect(site, ours.url)):
                    reply = await dispatch(caller, tool, {"url": url})
                    assert reply.is_error
                    assert f"Port {server.port} belongs to tabwire" in reply.text
            await dispatch(caller, "navigate", {"url": site.page(f"<a href={ours.url} target=_blank>Popup</a>")})
            for url in (ours.url, open_to_all.url):
                assert not (await dispatch(caller, "evaluate", {"script": every_way(site, url)})).is_error
            await dispatch(caller, "click", {"target": "Popup"})
        finally:
            await engine.close()
    assert ours.queries == []
    assert open_to_all.queries == ALL_WAYS


async def test_the_debugging_port_of_every_browser_is_out_of_reach(guarded, site):
    await guarded.navigate(url=site.page("first"))
    await guarded.session(action="start", name="second")
    await guarded.session(action="select", name="default")
    for name in ("default", "second"):
        port = (guarded.home / "profiles" / name / "DevToolsActivePort").read_text().split()[0]
        direct = f"http://a.localhost:{port}/json/version"
        for tool in ("navigate", "http_request"):
            for url in (direct, redirect(site, direct)):
                assert "debugging" in await guarded.fails(tool, url=url)
    await guarded.session(action="close", name="second")


@pytest.mark.parametrize(("host", "words"), [("c", "--allow-host c.localhost"), ("x.no.a", "--block-host")])
async def test_host_lists_cover_redirects_and_subresources(guarded, site, host, words):
    closed, allowed = Recorder(site, host), Recorder(site, "sub.b")
    for tool in ("navigate", "http_request"):
        for url in (closed.url, redirect(site, closed.url)):
            assert words in await guarded.fails(tool, url=url)
    await guarded.navigate(url=site.page("Start"))
    assert words in await guarded.evaluate(script=every_way(site, closed.url))
    await guarded.evaluate(script=every_way(site, allowed.url))
    assert closed.queries == []
    assert allowed.queries == ALL_WAYS
    assert "failed: Blocked" in await guarded.network(url=f"{closed.url}?img")


async def test_secrets_are_typed_only_on_their_host_and_never_shown(guarded, site):
    login = Recorder(site, content_type="text/html")
    foreign = site.page("<input type=password aria-label=Foreign>", "b")
    await guarded.navigate(
        url=site.page(f"""<form action={login.url}><input name=u aria-label=User>
        <input name=x aria-label=Key type=password>
        <button>Go</button></form><textarea aria-label=Note></textarea><iframe src={foreign}></iframe>""")
    )
    assert "is for a.localhost" in await guarded.fails("type", target="Foreign", text="{{PASSWORD}}")
    assert await guarded.js("document.querySelector('input').value", target="iframe") == ""
    assert "PASSWORD, USER" in await guarded.fails("type", target="Key", text="{{PASWORD}}")
    assert '"{{other}} {{PASSWORD}}"' in await guarded.type(target="Note", text="{{other}} {{PASSWORD}}")
    assert await guarded.js("document.querySelector('textarea').value") == "{{other}} {{PASSWORD}}"
    fields = [{"target": "User", "value": "{{USER}}"}, {"target": "Key", "value": "{{PASSWORD}}"}]
    shown = await guarded.fill_form(fields=fields, submit=True) + await guarded.tabs()
    shown += await guarded.network(action="export_har", reveal=True) + (guarded.home / "cdp.log").read_text()
    assert "s3cret" in login.last.query
    assert "ada-the-user" in login.last.query
    assert "s3cret" not in shown
    assert "ada-the-user" not in shown


async def test_a_marker_appears_nowhere(guarded, site):
    password, cookie, token = "MARKER pass&wörd", "MARKER-cookie-value", "MARKER-bearer-token"
    posted = Recorder(site, headers={"Set-Cookie": f"sid={cookie}"}, content_type="text/html")
    api = Recorder(site, text=f'{{"you_sent": "{token}"}}')
    page = site.page(f"""<form method=post action={posted.url}>
        <input type=password name=odd aria-label=Key id=key oninput="console.log(value.length > 15 ? value : '')">
        <button>Go</button></form><button onclick="key.type = 'text'">Show</button>
        <button onclick="fetch('{Recorder(site).url}', {{ method: 'POST',
            body: JSON.stringify([key.value]) }})">Json</button>""")
    await guarded.navigate(url=page)
    replies = [await guarded.network(action="start"), await guarded.type(target="Key", text=password)]
    for button in ("Show", "Json", "Go"):
        replies += [await guarded.click(target=button), await guarded.snapshot(mode="full")]
    replies.append(await guarded.storage(action="set", name="own", value=cookie))
    headers = "{ Authorization: 'Bearer MARK' + 'ER-bearer-token' }"
    await guarded.js(f"fetch('{api.url}', {{ headers: {headers} }}).then((r) => r.text()).then(() => 1)")
    replies.append(
        await guarded.http_request(url=posted.url, headers=[f"Authorization: Bearer {token}"], use_cookies=True)
    )
    await reply_with("1 request", guarded.network, url=api.url, status=200)
    listing = await guarded.network(url=f"{posted.url}") + await guarded.network(url=api.url)
    ids = re.findall(r"- (r\d+)", listing)
    replies += [await guarded.network(action="detail", id=each) for each in ids[:1] + ids[-1:]]
    replies += [listing, await guarded.console(), await guarded.storage(), (guarded.home / "cdp.log").read_text()]
    replies.append((await guarded.client.read_resource("browser://logs")).contents[0].text)
    har = saved_path(await guarded.network(action="export_har", path="masked.har", method="POST")).read_text()

    assert parse_qs(posted.requests[0].data.decode()) == {"odd": [password]}
    assert (api.last.headers["Authorization"], cookie in api.last.cookie) == (f"Bearer {token}", True)
    assert "odd=[masked]" in har
    assert [line[:300] for reply in [*replies, har] for line in reply.splitlines() if "MARKER" in line] == []
    revealed = await guarded.network(action="export_har", reveal=True, url=api.url)
    assert token in revealed
    assert cookie in revealed
    assert "MARKER pass" not in revealed
    assert cookie in await guarded.storage(reveal=True)
    assert json.loads((guarded.home / "cdp.log").read_text().splitlines()[0])["direction"] == "send"


async def test_reveal_needs_its_setting(agent):
    assert "--allow-reveal" in await agent.fails("storage", reveal=True)
    assert "--allow-reveal" in await agent.fails("run_steps", steps=[{"tool": "network", "args": {"reveal": True}}])


async def test_private_files_are_never_given_to_a_page(guarded, site):
    home, form = guarded.home, site.page("<input type=file aria-label=File>")
    await guarded.navigate(url=form)
    state = saved_path(await guarded.session(action="save_state"))
    (home / "copy.txt").write_bytes(state.read_bytes())
    (home / "link.txt").hardlink_to(home / "secrets.toml")
    (home / "token").write_text("token")
    (home / "plain.txt").write_text("Plain")
    private = [state, "copy.txt", "secrets.toml", "link.txt", "token", "profiles/default/Default/Preferences"]
    for name in private:
        assert re.search(
            "never given|no tool may", await guarded.fails("upload_file", target="File", paths=[str(home / name)])
        )
        assert "no page may read" in await guarded.fails("navigate", url=(home / name).as_uri())
    assert "Gave" in await guarded.upload_file(target="File", paths=[str(home / "plain.txt")])
    assert "profile" in await guarded.fails("screenshot", save_as=str(home / "profiles/default/x.png"))

    (home / "page.html").write_text("<iframe src=plain.txt></iframe><iframe src=token></iframe><iframe src=copy.txt>")
    outline = await guarded.navigate(url=(home / "page.html").as_uri())
    assert "Plain" in outline
    assert "cookies" not in outline


async def test_files_stay_in_the_allowed_folders(agent, show, tmp_path):
    await show("<input type=file aria-label=File>")
    (outside := tmp_path / "outside.txt").write_text("x")
    (agent.home / "output").mkdir(exist_ok=True)
    (agent.home / "output" / "door").symlink_to(tmp_path)
    for path in (str(outside), "door/outside.txt", "../x"):
        assert "--allow-dir" in await agent.fails("upload_file", target="File", paths=[path])
        assert "--allow-dir" in await agent.fails("network", action="export_har", path=path)
        assert "--allow-dir" in await agent.fails("session", action="start", name="x", download_dir=path)
    assert "profile" in await agent.fails("network", action="export_har", path="Local State")
    assert "--allow-file-urls" in await agent.fails("navigate", url=outside.as_uri())


async def test_a_profile_folder_in_the_project_is_refused(tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    (tmp_path / "project" / "src").mkdir()
    async with connect(tmp_path / "home", cwd=tmp_path / "project" / "src") as agent:
        for folder in ("profile", str(tmp_path / "project" / "profile")):
            assert "inside the project" in await agent.fails("session", action="start", name="x", profile_dir=folder)
        assert "neither empty" in await agent.fails("session", action="start", name="x", profile_dir=str(tmp_path))
        await agent.session(action="start", name="x", profile_dir=str(tmp_path / "elsewhere"))
        await eventually((tmp_path / "elsewhere" / "Default").is_dir)


async def test_the_end_of_a_page_of_output_cuts_no_password_in_two(agent, show):
    await show("<input type=password aria-label=Key oninput='echo.innerText = value.repeat(400)'><p id=echo>")
    await agent.type(target="Key", text="QZJ7XQZJ8XQZJ9XQZJ6X")
    for budget in (200, 201):
        first = await agent.read(target="css=#echo", format="text", max_tokens=budget)
        second = await agent.read(cursor=re.search(r'cursor="(c\d+)"', first)[1])
        assert "[masked]" in first
        assert not set("QZJX") & set(first + second)


async def test_a_prompt_takes_a_secret_only_on_its_host(guarded, site):
    page = "<button onclick='window.length_ = prompt(`User?`)?.length'>Ask</button>"
    for host in "ba":
        await guarded.navigate(url=site.page(page, host))
        await guarded.click(target="Ask")
        assert (await guarded.raw("handle_dialog", accept=True, text="{{USER}}")).is_error == (host == "b")
    assert await guarded.js("length_") == len("ada-the-user")
