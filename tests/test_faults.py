"""Pages, browsers and clients that misbehave."""

import asyncio
import re
import signal

import psutil
import pytest
from harness.agent import connect
from tabwire.cdp.browser.find import candidates, find_browser


def server_of(home):
    (server,) = [each for each in psutil.Process().children() if each.environ().get("TABWIRE_HOME") == str(home)]
    return server


def browser_of(home):
    (browser,) = server_of(home).children()
    return browser


def renderers_of(home):
    return [each for each in browser_of(home).children(recursive=True) if "--type=renderer" in " ".join(each.cmdline())]


async def until_gone(processes):
    for _ in range(100):
        if not (left := [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]):
            return
        await asyncio.sleep(0.1)
    raise AssertionError(f"still running: {left}")


@pytest.mark.parametrize("host", ["a", "b"])
async def test_a_page_that_loops_forever(agent, site, show, host):
    await show("<button onclick='while (true);'>Spin</button>")
    assert "not responding" in await agent.fails("click", target="Spin", timeout_ms=300)
    assert "not responding" in await agent.fails("wait_for", text="Never", timeout_ms=100)
    assert "[current]" in await agent.tabs()
    assert "Free" in await show("<h1>Free</h1>", host=host)


async def test_a_page_that_loops_while_loading(agent, site, show):
    assert "not responding" in await agent.fails(
        "navigate", url=site.page("<script>while (true);</script>"), timeout_ms=500
    )
    assert "Free" in await show("<h1>Free</h1>")


async def test_a_frame_that_loops_leaves_the_page_usable(agent, site, show):
    inner = site.page("<p>Framed<script>onmessage = () => { while (true); }</script>", "loop")
    await show(f"<button onclick='this.after(`Works`)'>Top</button><iframe src={inner}></iframe>")
    await agent.js("frames[0].postMessage(0, '*')")
    assert "[not responding]" in await agent.snapshot()
    assert "Works" in await agent.click(target="Top")


@pytest.mark.parametrize("flags", [["--debug-port"], ["--no-debug-port"]])
async def test_a_crashed_renderer_and_a_killed_browser(tmp_path, site, flags):
    page = site.page("<button>Alive</button>")
    async with connect(tmp_path, *flags) as agent:
        await agent.navigate(url=page)
        listening = [each for each in browser_of(tmp_path).net_connections() if each.status == psutil.CONN_LISTEN]
        assert bool(listening) == ("--debug-port" in flags)
        waiting = asyncio.create_task(agent.fails("wait_for", text="Never"))
        await agent.tabs()
        for renderer in renderers_of(tmp_path):
            renderer.kill()
        assert "crashed" in await waiting
        assert "crashed" in await agent.fails("click", target="Alive")
        assert "Alive" in await agent.navigate(url=page)

        (browser := browser_of(tmp_path)).kill()
        await until_gone([browser])
        assert "browser_navigate starts it again" in await agent.fails("snapshot")
        reply = await agent.navigate(url=page)
        assert "Alive" in reply
        assert "started again" in reply


async def test_a_tab_closed_from_outside(agent, site, show):
    await show("<button onclick='window.hit = true'>Go</button>")
    first = re.search(r"t\d+", await agent.tabs())[0]
    await agent.tabs(action="new", url=site.page("<button>Go</button>"))
    await agent.raw("cdp", method="Page.close")
    while "[current]" in await agent.tabs():
        await asyncio.sleep(0.01)
    assert "was closed" in await agent.fails("click", target="Go")
    assert await agent.js("window.hit", tab=first) is None
    assert "Fresh" in await show("Fresh")


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)])
async def test_the_browser_ends_with_the_server(tmp_path, ending):
    async with connect(tmp_path, "--isolated") as agent:
        await agent.navigate(url="about:blank")
        server = server_of(tmp_path)
        processes = [server, *server.children(recursive=True)]
        (profile,) = [each for each in (tmp_path / "throwaway").iterdir() if each.is_dir()]
        if ending:
            server.send_signal(ending)
            await until_gone(processes)
    await until_gone(processes)
    async with connect(tmp_path) as agent:
        await agent.navigate(url="about:blank")
    assert not profile.exists()


def fake_browser(folder, script):
    path = folder / "browser"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("said", "remedy"),
    [("Missing X server or $DISPLAY", "--headless"), ("FATAL: No usable sandbox!", "user namespaces"), ("Odd", "Odd")],
)
async def test_a_failed_start_gives_its_cause(tmp_path, said, remedy):
    async with connect(tmp_path, "--browser-path", fake_browser(tmp_path, f"echo '{said}' >&2; exit 7")) as agent:
        error = await agent.fails("navigate", url="about:blank")
    assert "exited with code 7" in error
    assert said in error
    assert remedy in error


async def test_a_slow_start_is_waited_for(tmp_path):
    slow = fake_browser(tmp_path, f'sleep 1.5; exec "{find_browser()}" "$@"')
    async with connect(tmp_path, "--browser-path", slow) as agent:
        assert "about:blank" in await agent.navigate(url="about:blank", timeout_ms=1000)


async def test_a_missing_browser(tmp_path):
    async with connect(tmp_path, "--browser-path", tmp_path / "absent") as agent:
        assert "not an executable" in await agent.fails("snapshot")


def test_where_browsers_are_looked_for(monkeypatch):
    monkeypatch.setenv("PROGRAMFILES", "Programs")
    assert any(each.endswith("msedge.exe") for each in candidates("edge", "win32"))
    assert "Brave Browser.app" in candidates("brave", "darwin")[0]
    assert "chromium-browser" in candidates("chromium", "linux")


async def test_a_cancelled_call_holds_no_button_or_lock(agent, site, show):
    pressed = asyncio.Event()

    async def notice(_):
        pressed.set()
        await asyncio.sleep(60)

    await show(f"""<p>Handle</p><script>held = false; onmouseup = () => (held = false);
        onmousedown = () => {{ held = true; navigator.sendBeacon('{site.route(notice)}') }}</script>""")
    for call in (agent.drag(target="Handle", dx=300), agent.wait_for(text="Never", timeout_ms=100_000)):
        task = asyncio.create_task(call)
        await pressed.wait()
        await agent.tabs()
        task.cancel()
        await asyncio.wait([task])
        await agent.wait_for(seconds=0.1)
        assert await agent.js("held") is False
