import asyncio
import json
import os
import re
import subprocess
from contextlib import asynccontextmanager

import pytest
from harness.agent import LOOPBACK_ONLY, connect
from harness.display import display
from harness.running import everyday_profile, running_browser, user_environment
from harness.traffic import Proxy, Recorder, eventually, free_port, redirect, reply_with, saved_path, server_process
from tabwire.cdp.browser.find import find_browser, read_debug_port
from tabwire.tools import Tabwire, ToolError
from websockets.asyncio import client, server


def tab_titled(listing, title):
    return re.search(rf'- (t\d+) .*"{title}"', listing)[1]


def methods_sent(log):
    lines = map(json.loads, log.read_text().splitlines())
    return [line["message"]["method"] for line in lines if line["direction"] == "send"]


async def test_sixty_tabs_with_a_frozen_and_a_looping_one(tmp_path, site):
    watcher = "<script>seen = []; document.onvisibilitychange = () => seen.push(document.visibilityState)</script>"
    async with running_browser(everyday_profile(tmp_path), "--renderer-process-limit=6") as chrome:
        frozen = await chrome.open(site.page(f"<title>Frozen</title>{watcher}", "b"), background=True)
        await chrome.open(site.page("<title>Healthy</title><button onclick=\"this.after('Hit')\">Go</button>"))
        front = await chrome.open(site.page(f"<title>Front</title>{watcher}"))
        await chrome.open(
            site.page("<title>Looping</title><body onload='setTimeout(() => { for (;;); })'>", "c"), background=True
        )
        for title in ("Frozen", "Healthy", "Front", "Looping"):
            await eventually(lambda title=title: chrome.titled(title))
        for _ in range(55):
            await chrome.open(site.url("/plain"), background=True)
        await chrome.js(front, "seen = []")
        async with chrome.session(frozen) as session:
            await session.send("Page.setWebLifecycleState", {"state": "frozen"})

        flags = ["--attach", "auto", "--log-cdp", tmp_path / "log"]
        async with connect(tmp_path / "home", *flags, env=user_environment(tmp_path)) as agent:
            listing = await agent.tabs()
            assert len(listing.splitlines()) == 60
            assert not any(each["attached"] for each in await chrome.pages())
            assert "Target.attachToTarget" not in methods_sent(tmp_path / "log")

            await agent.tabs(action="select", tab=tab_titled(listing, "Healthy"))
            assert "Hit" in await agent.click(target="Go")
            assert "Own" in await agent.tabs(action="new", url=site.page("Own"))
            assert "Title: Frozen" in await agent.snapshot(tab=tab_titled(listing, "Frozen"))
            assert "not responding" in await agent.fails(
                "click", target="x", timeout_ms=200, tab=tab_titled(listing, "Looping")
            )
            assert sum(each["attached"] for each in await chrome.pages()) == 4
        assert await chrome.js(front, "[document.visibilityState, seen]") == ["visible", []]
        assert not {"Page.bringToFront", "Target.activateTarget"} & set(methods_sent(tmp_path / "log"))


async def test_detaching_leaves_the_browser_as_it_was(tmp_path, site):
    (profile := tmp_path / "profile" / "Default").mkdir(parents=True)
    (profile / "Preferences").write_text(json.dumps({"download": {"default_directory": str(tmp_path / "Downloads")}}))
    file = site.page("data", content_type="text/plain", headers={"Content-Disposition": "attachment; filename=a.txt"})
    page = site.page(f"<title>Mine</title><a href={file}>Get</a><input type=file aria-label=File>")
    async with running_browser(profile.parent) as chrome:
        other, mine = await chrome.open(site.page("<title>Other</title>")), await chrome.open(page)
        await eventually(lambda: chrome.titled("Mine"))
        width = await chrome.js(mine, "innerWidth")
        async with connect(tmp_path / "home", "--attach", chrome.port) as agent:
            await agent.tabs(action="select", tab=tab_titled(await agent.tabs(), "Mine"))
            await chrome.js(other, f"location = '{file}'")
            await eventually((tmp_path / "Downloads" / "a.txt").exists)
            copy = saved_path((await agent.click(target="Get", save_as="copy.txt")).split("\nDownload")[0])
            assert saved_path(listing := await agent.downloads()) == tmp_path / "Downloads" / "a (1).txt"
            assert len(listing.splitlines()) == 1
            await agent.upload_file(target="File", paths=[str(copy)])
            assert await agent.js("document.querySelector('input').files[0].text()") == "data"
            await agent.emulate(viewport="300x300")
        assert len(await chrome.pages()) == 3
        await eventually(lambda: _is(chrome.js(mine, "innerWidth"), width))
        await chrome.js(mine, "document.links[0].click()")
        await eventually((tmp_path / "Downloads" / "a (2).txt").exists)
        async with chrome.session(mine) as session:
            await session.send("Page.enable")
            session.on(
                "Page.javascriptDialogOpening",
                lambda _: session.send_always("Page.handleJavaScriptDialog", {"accept": False}),
            )
            assert (await session.send("Runtime.evaluate", {"expression": "confirm(1)"}))["result"]["value"] is False


async def _is(value, wanted):
    return await value == wanted


async def test_popups_sessions_and_the_guard_in_an_attached_browser(tmp_path, site):
    account, blocked = Recorder(site, content_type="text/html"), Recorder(site, "c", text="Private words")
    popup = site.page("<button onclick=window.close()>Done</button>", "b")
    links = f"""<a href={popup} target=_blank rel=opener>Log in</a>
        <a href={redirect(site, blocked.url)} target=_blank>Sneak</a>"""
    page = site.page(links, headers={"Set-Cookie": "user=1"})
    async with (
        running_browser(tmp_path / "profile") as chrome,
        connect(tmp_path / "home", "--attach", chrome.port, "--block-host", "c.localhost") as agent,
    ):
        await agent.navigate(url=page)
        assert 'button "Done"' in await agent.click(target="Log in")
        assert "current tab again" in await agent.click(target="Done")
        assert "debugging" in await agent.fails("navigate", url=redirect(site, f"http://localhost:{chrome.port}/json"))
        await agent.navigate(url=page)
        # By how far the popup had got, its request is stopped or its page is left.
        replies = [await agent.raw("click", target="Sneak")]
        while "--block-host" not in replies[-1].content[0].text:
            replies.append(await agent.raw("snapshot"))
        assert not any("Private" in each.content[0].text for each in [*replies, await agent.raw("snapshot")])

        await chrome.open("chrome://version")
        listing = await reply_with("chrome://version", agent.tabs)
        assert "left alone" in await agent.fails("snapshot", tab=re.search(r"(t\d+).*chrome://version", listing)[1])

        assert "throwaway" in await agent.session(action="start", name="apart")
        await agent.navigate(url=account.url)
        assert account.last.cookie == ""
        await agent.session(action="close", name="default")
        await agent.session(action="close", name="apart")
        assert "With --attach" in await agent.fails("session", action="start", name="kept", persistent=True)
        await agent.navigate(url=account.url)
        assert account.last.cookie == "user=1"


async def test_a_missing_stale_and_returning_browser_with_proxy_variables_set(tmp_path, site):
    async with Proxy("", "") as proxy:
        variables = dict.fromkeys(("http_proxy", "ws_proxy", "all_proxy"), f"http://:@127.0.0.1:{proxy.port}")
        env = user_environment(tmp_path) | variables | {"no_proxy": "", "NO_PROXY": ""}
        async with connect(tmp_path / "home", "--attach", "auto", env=env) as agent:
            assert "chrome://inspect/#remote-debugging" in await agent.fails("tabs")
            async with running_browser(everyday_profile(tmp_path)) as chrome:
                assert "One" in await agent.navigate(url=site.page("One"))
                async with connect(tmp_path / "other", "--attach", f"http://localhost:{chrome.port}", env=env) as other:
                    assert len((await other.tabs()).splitlines()) == 2
            assert "is stale" in await agent.fails("navigate", url=site.page("Nobody"))
            async with running_browser(everyday_profile(tmp_path)):
                assert "is back" in await agent.navigate(url=site.page("Two"))
    async with connect(tmp_path / "home", "--attach", free_port()) as agent:
        assert "No browser answers" in await agent.fails("tabs")


async def test_a_wrong_websocket_url_says_what_to_give(tmp_path, monkeypatch):
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path / "home"))
    async with running_browser(tmp_path / "profile") as chrome:
        for path in ("", f"/devtools/page/{await chrome.open('about:blank')}"):
            async with Tabwire(attach=f"ws://127.0.0.1:{chrome.port}{path}") as browser:
                await reply_with("port or http address", lambda browser=browser: failure_of(browser.tabs()))


async def failure_of(call):
    with pytest.raises(ToolError) as raised:
        await call
    return str(raised.value)


@asynccontextmanager
async def drawing_only_in_front(profile):
    """The address of a relay to a browser. Chrome draws a background tab now and then; through this it never does."""
    port, path = read_debug_port(profile)

    async def relay(ours):
        async def answer():
            async for message in chrome:
                await ours.send(message)

        raised = False
        async with client.connect(f"ws://127.0.0.1:{port}{path}", max_size=None, proxy=None) as chrome:
            answering = asyncio.create_task(answer())
            async for message in ours:
                method = json.loads(message)["method"]
                raised |= method == "Page.bringToFront"
                if raised or method != "Page.captureScreenshot":
                    await chrome.send(message)
            answering.cancel()

    async with server.serve(relay, "127.0.0.1", 0, max_size=None) as listening:
        yield f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}{path}"


async def test_a_screenshot_raises_a_users_tab_only_once_it_is_selected(tmp_path, site):
    async with running_browser(profile := tmp_path / "profile") as chrome, drawing_only_in_front(profile) as address:
        await chrome.open(site.page("<title>Back</title><body bgcolor=red>"), background=True)
        await eventually(lambda: chrome.titled("Back"))
        async with connect(tmp_path / "home", "--attach", address) as agent:
            back = tab_titled(await agent.tabs(), "Back")
            assert f"{back} is in the background" in await agent.fails("screenshot", tab=back)
            await agent.tabs(action="select", tab=back)
            assert (await agent.picture())[1].getpixel((50, 50)) == (255, 0, 0)


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=True).stdout


async def answered(agent, *keys):
    """Answer the consent dialog, whose focus is on Cancel, and give the next reply."""
    while True:
        xdotool("mousemove", "600", "200", "key", *keys)
        if "Approval is pending" not in (reply := (await agent.raw("tabs")).content[0].text):
            return reply


async def test_the_real_consent_dialog(tmp_path, site, monkeypatch):
    profile = everyday_profile(tmp_path)
    (profile / "Local State").write_text(json.dumps({"devtools": {"remote_debugging": {"user-enabled": True}}}))
    pages = [site.page("<title>Front</title>"), site.page("<title>Back</title>Behind")]
    with display() as name:
        monkeypatch.setenv("DISPLAY", name)
        flags = [f"--user-data-dir={profile}", *LOOPBACK_ONLY, *["--no-sandbox"] * (os.geteuid() == 0)]
        chrome = subprocess.Popen(
            [find_browser(), *flags, "--window-size=1200,800", "--window-position=0,0", *pages],
            stderr=subprocess.DEVNULL,
        )
        try:
            port, _ = await eventually(lambda: read_debug_port(profile))
            async with connect(tmp_path / "home", "--attach", "auto", env=user_environment(tmp_path)) as agent:
                replies = await asyncio.gather(*(agent.fails(tool) for tool in ("tabs", "snapshot", "tabs")))
                assert all("Approval is pending" in reply for reply in replies)
                assert [each.raddr.port for each in server_process(agent.home).net_connections()] == [port]
                assert "declined" in await answered(agent, "Escape")
                assert "Approval is pending" in await agent.fails("tabs")
                back = tab_titled(await answered(agent, "Tab", "space"), "Back")

                assert "Behind" in await agent.snapshot(tab=back)
                await agent.tabs(action="new", url=site.page("<title>New</title>"))
                await agent.tabs(action="select", tab=back)
                assert xdotool("getwindowfocus", "getwindowname").startswith("Front")
                await agent.picture()
                await eventually(lambda: xdotool("getwindowfocus", "getwindowname").startswith("Back"))
            async with connect(tmp_path / "home", "--attach", port) as agent:
                assert "Approval is pending" in await agent.fails("tabs")
                assert len((await answered(agent, "Tab", "space")).splitlines()) == 3
        finally:
            chrome.terminate()
            chrome.wait()
