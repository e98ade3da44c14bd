import asyncio
import json
import os
import uuid

import psutil
import pytest
from harness.agent import connect
from harness.traffic import Proxy, Recorder, eventually, reply_with, saved_path, server_process, tab_id


@pytest.fixture
async def start(agent):
    """Start throwaway sessions that end with the test. Gives the tab."""
    names = []

    async def start_session(name=None, **options):
        names.append(name or uuid.uuid4().hex[:8])
        return tab_id(await agent.session(action="start", name=names[-1], **options))

    yield start_session
    for name in names:
        await agent.raw("session", action="close", name=name)


def login_page(site):
    headers = [("Set-Cookie", "sid=only-for-now; HttpOnly"), ("Set-Cookie", "remember=lasting; Max-Age=9999")]
    return site.page("<script>localStorage.token = 'kept'</script>", headers=headers)


@pytest.mark.parametrize("ending", ["cleanly", "killed"])
async def test_a_login_outlives_the_server(tmp_path, site, ending):
    login, account = Recorder(site), Recorder(site, content_type="text/html")
    async with connect(tmp_path) as agent:
        await agent.navigate(url=login_page(site))
        await agent.navigate(url=login.url)
        if ending == "killed":
            server_process(tmp_path).kill()
    async with connect(tmp_path) as agent:
        assert "throwaway" not in await agent.navigate(url=account.url)
        assert sorted(account.last.cookie.split("; ")) == ["remember=lasting", "sid=only-for-now"]
        assert await agent.js("localStorage.token") == "kept"
        assert len((await agent.tabs()).splitlines()) == 1
    assert len(login.requests) == 1


async def test_named_profiles_and_a_second_server(tmp_path, site):
    account = Recorder(site)
    async with connect(tmp_path) as first, connect(tmp_path) as second:
        assert "(persistent" in await first.session(action="start", name="Work")
        await first.navigate(url=login_page(site))
        assert "was running" in await first.session(action="start", name="work")
        assert "other options" in await first.fails("session", action="start", name="work", persistent=False)
        assert "logins will not last" in await second.session(action="start", name="work")
        await second.navigate(url=account.url)
        assert account.last.cookie == ""

        assert "- work: not running, has a stored profile" in await first.session(action="close")
        await first.session(action="start", name="work")
        await first.navigate(url=account.url)
        assert "sid=only-for-now" in account.last.cookie
    assert os.name == "nt" or (tmp_path / "profiles" / "work").stat().st_mode & 0o077 == 0


async def test_a_chosen_profile_folder_in_any_spelling_keeps_the_login_of_a_browser_that_is_slow_to_exit(
    agent, site, start, tmp_path
):
    account, folder = Recorder(site), tmp_path / "profile"
    await start("chosen", profile_dir=str(folder), headless=True)
    await agent.navigate(url=login_page(site))
    assert "was running (persistent" in await agent.session(action="start", name="chosen", profile_dir=f"{folder}/")
    (browser,) = [each for each in server_process(agent.home).children() if str(folder) in " ".join(each.cmdline())]
    browser.suspend()
    asyncio.get_running_loop().call_later(3, browser.resume)
    await agent.session(action="close")
    await start(profile_dir=str(folder))
    await agent.navigate(url=account.url)
    assert "remember=lasting" in account.last.cookie


async def test_a_throwaway_session_shares_the_browser_and_outlives_the_default_one(tmp_path, site):
    account = Recorder(site)
    async with connect(tmp_path) as agent:
        await agent.navigate(url=login_page(site))
        guest = tab_id(await agent.session(action="start", name="guest", persistent=False))
        assert len(server_process(tmp_path).children()) == 1
        await agent.session(action="close", name="default")
        await agent.navigate(url=account.url, tab=guest)
        assert account.last.cookie == ""
        await agent.session(action="select", name="default")
        await agent.navigate(url=account.url)
        assert "sid=" in account.last.cookie
        (browser,) = server_process(tmp_path).children()
        for name in ("guest", "default"):
            await agent.session(action="close", name=name)
        assert not psutil.pid_exists(browser.pid)


async def test_four_sessions_interleave_while_one_sits_on_a_dialog(agent, site, start):
    page = site.page("<input aria-label=Who oninput='document.cookie = `who=${value}`'><button onclick=confirm(1)>Ask")
    stuck, *tabs = [await start() for _ in range(4)]
    await agent.navigate(url=page, tab=stuck)
    assert "dialog" in await agent.click(target="Ask", tab=stuck)

    async def work(tab):
        await agent.navigate(url=page, tab=tab)
        for round in range(3):
            await agent.type(target="Who", text=f"{tab}-{round}", tab=tab)
            assert await agent.js("document.cookie", tab=tab) == f"who={tab}-{round}"

    await asyncio.gather(*map(work, tabs))
    await agent.handle_dialog(accept=True, tab=stuck)
    assert await agent.js("document.cookie", tab=stuck) == ""


async def test_starting_one_name_twice_at_once_gives_one_session(agent, start):
    first, second = await asyncio.gather(start("twin"), start("twin"))
    (line,) = [line for line in (await agent.session()).splitlines() if "twin" in line]
    assert {first, second} <= set(line.replace(",", "").split())


async def test_state_moves_to_another_session(agent, site, start):
    account = Recorder(site, content_type="text/html")
    await start()
    await agent.navigate(url=login_page(site))
    await agent.navigate(url=site.page("elsewhere", "b"))
    path = saved_path(await agent.session(action="save_state"))
    state = json.loads(path.read_text())
    assert state["origins"] == [{"origin": site.url(""), "localStorage": [{"name": "token", "value": "kept"}]}]
    assert {"name": "sid", "value": "only-for-now", "domain": "a.localhost", "path": "/", "expires": -1} | {
        "httpOnly": True,
        "secure": False,
        "sameSite": "Lax",
    } in state["cookies"]
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0

    path.write_text(json.dumps(state | {"later": "field"}), encoding="utf-8-sig")
    await start()
    assert 'except for the unknown key "later".' in await agent.session(action="load_state", path=path.name)
    await agent.navigate(url=account.url)
    assert "sid=only-for-now" in account.last.cookie
    assert await agent.js("localStorage.token") == "kept"

    path.write_text('{"cookies": [{"name": "x"}]}')
    assert "missing required field `value`" in await agent.fails("session", action="load_state", path=path.name)


async def test_a_session_has_its_own_proxy_with_a_login(agent, site, start):
    direct = Recorder(site)
    async with Proxy("ada", "p@ss word-1") as proxy:
        await start("proxied", proxy=f"http://ada:p%40ss%20word-1@127.0.0.1:{proxy.port}")
        assert "Through the proxy" in await agent.navigate(url=f"{direct.url}?page")
        assert "Through the proxy" in await agent.http_request(url=f"{direct.url}?request", use_cookies=True)
        assert {f"{direct.url}?page", f"{direct.url}?request"} <= set(proxy.urls)
        assert "ada" not in await agent.session()

        await start(proxy=f"ada:wrong@127.0.0.1:{proxy.port}")
        assert "407" in (await agent.raw("navigate", url=direct.url)).content[0].text
    await start()
    await agent.navigate(url=f"{direct.url}?direct")
    assert direct.queries == ["direct"]


async def test_the_proxy_setting(tmp_path, site):
    async with (
        Proxy("ada", "lovelace") as proxy,
        connect(tmp_path, "--isolated", "--proxy", f"ada:lovelace@127.0.0.1:{proxy.port}") as agent,
    ):
        assert "Through the proxy" in await agent.http_request(url=site.page("direct"))
        assert "Through the proxy" in await agent.navigate(url=site.page("direct"))


@pytest.mark.parametrize(
    ("html", "cookie", "verdict", "evidence"),
    [
        ("<a href=/logout>Sign out</a>", "theme=dark", "yes", '"Sign out"'),
        ("<menu hidden><a href=/logout>Abmelden</a></menu>", "sessionid=1", "yes", '"sessionid"'),
        ("<input type=password><button>Log in</button>", "sessionid=1", "no", "password field"),
        ("<p>Hello", "sessionid=1", "unsure", "weakly for"),
    ],
)
async def test_signed_in_gives_evidence(agent, show, start, html, cookie, verdict, evidence):
    await start()
    await show(html, headers={"Set-Cookie": cookie})
    reply = await agent.session(action="signed_in")
    assert reply.startswith(f"Signed in: {verdict} ")
    assert evidence in reply


async def test_the_browser_looks_ordinary(agent, site):
    page = Recorder(site, content_type="text/html")
    await agent.navigate(url=page.url)
    await agent.js(f"!open('{page.url}?popup', '', 'noopener')")
    await eventually(lambda: len(page.requests) == 2)
    assert not any("Headless" in str(each.headers) for each in page.requests)
    assert "Chromium" in page.requests[0].headers["Sec-CH-UA"]
    await agent.navigate(url=page.url)
    worker = "new Worker(URL.createObjectURL(new Blob(['postMessage(navigator.userAgent)'])))"
    agents = await agent.js(f"[navigator.userAgent, await new Promise((r) => {worker}.onmessage = (e) => r(e.data))]")
    assert agents == [page.last.headers["User-Agent"]] * 2
    assert await agent.js("navigator.webdriver") is False


async def test_emulation_covers_the_session_and_later_tabs(agent, site, start):
    page = Recorder(site, content_type="text/html", text="<meta name=viewport content='width=device-width'>")
    facts = """[innerWidth, devicePixelRatio, navigator.language, (1.5).toLocaleString(), navigator.maxTouchPoints > 0,
        Intl.DateTimeFormat().resolvedOptions().timeZone, matchMedia('(prefers-color-scheme: dark)').matches]"""
    other, first = await start(), await start()
    await agent.navigate(url=page.url, tab=other)
    await agent.navigate(url=page.url)
    plain = await agent.js(facts)
    wishes = {"viewport": "400x700", "scale": 2, "mobile": True, "locale": "de-DE", "timezone": "Asia/Tokyo"}
    await agent.emulate(**wishes, color_scheme="dark", geolocation="52.52, 13.405", user_agent="Probe/1")
    await agent.tabs(action="new", url=page.url)
    assert page.last.headers["User-Agent"] == "Probe/1"
    assert page.last.headers["Accept-Language"].startswith("de-DE")
    for tab in (first, None):
        assert await agent.js(facts, tab=tab) == [400, 2, "de-DE", "1,5", True, "Asia/Tokyo", True]
    position = "new Promise((r, no) => navigator.geolocation.getCurrentPosition((p) => r(p.coords.latitude), no))"
    assert await agent.js(position) == 52.52
    assert await agent.js(facts, tab=other) == plain

    await agent.emulate(offline=True)
    assert await agent.js("[navigator.onLine, await fetch('').then(() => 1, () => 0)]") == [False, 0]
    await agent.emulate(
        offline=False, viewport="", scale=1, mobile=False, locale="", timezone="", color_scheme="system"
    )
    await agent.navigate(go="reload")
    assert await agent.js(facts) == plain


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("emulate", {"timezone": "Mars/Olympus"}, "Europe/Berlin"),
        ("emulate", {"timezone": "+02:00"}, "Europe/Berlin"),
        ("emulate", {"viewport": "big"}, "1280x800"),
        ("emulate", {"geolocation": "95,0"}, "latitude"),
        ("emulate", {"locale": "German!"}, "de-DE"),
        ("session", {"action": "start", "name": "../up"}, "letters"),
        ("session", {"action": "start", "name": "x", "proxy": "socks5://a:b@localhost:1"}, "SOCKS"),
        ("session", {"action": "select", "name": "nobody"}, "default"),
        ("session", {"action": "load_state"}, "path"),
    ],
)
async def test_mistakes_name_the_remedy(agent, tool, arguments, words):
    assert words in await agent.fails(tool, **arguments)


async def test_sessions_come_back_with_their_settings_after_the_browser_is_killed(tmp_path, site):
    async with connect(tmp_path, "--tools", "all") as agent:
        await agent.navigate(url=site.page("First"))
        await agent.session(action="start", name="guest", persistent=False)
        await agent.emulate(timezone="Asia/Tokyo")
        await agent.route(action="add", url="*/mocked", body="<p>Mocked")
        server_process(tmp_path).children()[0].kill()
        await reply_with("guest [current]: not running", agent.session)
        reply = await agent.navigate(url=site.url("/mocked"))
        assert "Mocked" in reply
        assert "started again" in reply
        assert await agent.js("Intl.DateTimeFormat().resolvedOptions().timeZone") == "Asia/Tokyo"
        await agent.session(action="select", name="default")
        assert "HTTP 404" in await agent.navigate(url=site.url("/mocked"))
        assert len(server_process(tmp_path).children()) == 1


async def test_the_locks_of_a_dead_server_and_browser_are_recovered(tmp_path, site):
    async with connect(tmp_path) as dying, connect(tmp_path) as second:
        await dying.navigate(url=site.page("First"))
        assert "logins will not last" in await second.navigate(url=site.page("Second"))
        await second.session(action="close")
        servers = [each for each in psutil.Process().children() if each.environ().get("TABWIRE_HOME") == str(tmp_path)]
        (server,) = [each for each in servers if each.children()]
        for process in [*server.children(), server]:
            process.kill()
        await eventually(lambda: not server.is_running())
        assert "(persistent" in await second.session(action="start")


async def test_steps_with_a_tab_stay_in_its_session(agent, site):
    server = Recorder(site)
    mine = tab_id(await agent.session(action="start", name="mine", persistent=False))
    await agent.storage(action="set", name="who", value="me", url=server.url)
    other = tab_id(await agent.session(action="select", name="default"))
    steps = [
        {"tool": "http_request", "args": {"url": server.url, "use_cookies": True}},
        {"tool": "tabs", "args": {"action": "new", "name": "second"}},
        {"tool": "tabs", "args": {"action": "close"}},
    ]
    await agent.run_steps(steps=steps, tab=mine)
    listing = await agent.tabs()
    await agent.session(action="close", name="mine")
    assert server.last.cookie == "who=me"
    assert "(second) [current] [session mine]" in listing
    assert f"- {other} " in listing
    assert f"- {mine} " not in listing


async def test_a_time_zone_in_any_case_outlives_the_opener_of_a_popup(agent, site, start):
    await start()
    await agent.emulate(timezone="asia/tokyo", locale="fr-FR")
    await agent.navigate(url=site.page(f"""<button onclick="window.open('{site.page("Popup")}')">Open</button>"""))
    opener = tab_id(next(line for line in (await agent.tabs()).splitlines() if "[current]" in line))
    await agent.click(target="Open")
    await reply_with("Popup", agent.snapshot)
    await agent.tabs(action="close", tab=opener)
    script = "(({ timeZone, locale }) => [timeZone, locale])(Intl.DateTimeFormat().resolvedOptions())"
    await reply_with('["Asia/Tokyo","fr-FR"]', agent.evaluate, script=script)


async def test_an_old_state_file_says_what_it_could_not_restore(agent, site, start):
    server = Recorder(site)
    await start()
    await agent.storage(action="set", name="sid", value="new", url=server.url)
    cookies = [
        {"name": "sid", "value": "old", "domain": "a.localhost", "expires": 1_600_000_000},
        {"name": "odd", "value": "1", "domain": ""},
    ]
    origins = [{"origin": site.url(""), "localStorage": [], "indexedDB": [{"name": "logins"}]}]
    (agent.home / "output").mkdir(exist_ok=True)
    (agent.home / "output/old.json").write_text(json.dumps({"cookies": cookies, "origins": origins}))
    reply = await agent.session(action="load_state", path="old.json")
    assert "except for the expired cookie sid, the cookie odd." in reply
    await agent.navigate(url=server.url)
    assert server.requests[0].cookie == "sid=new"
