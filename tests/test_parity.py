"""What docs/switching.md promises and no other test shows."""

import asyncio
import os
import re

from harness.agent import connect, ref
from harness.running import user_environment
from harness.shell import Shell
from harness.traffic import reply_with
from tabwire.cdp.browser.find import find_browser

FORM = """<body style="margin: 0"><button style="display: block; width: 100%; height: 50%; position: fixed; bottom: 0"
    onmouseenter="log.append('hover ')" onclick="log.append(`click:${event.isTrusted} `)">Go</button>
    <input onkeydown="event.key == 'Escape' && log.append(`key:${value} `)">
    <select onchange="log.append(`chose:${value} `)"><option>S<option>L</select><p id=log></p>"""


async def test_a_frame_path_picks_one_of_two_twin_frames_in_every_tool(agent, site, show):
    twins = "".join(f"<iframe id={name} src={site.page(FORM + name, 'c')}></iframe>" for name in ("left", "right"))
    await show(f"<h1>Top</h1><iframe id=outer width=800 height=300 src={site.page(twins, 'b')}></iframe>")
    frame = "iframe#outer >> iframe#right"
    alone = await agent.snapshot(target=frame)
    assert "right" in alone
    assert not re.search("Top|left", alone)
    clickables = await agent.snapshot(target=frame, mode="interactive")
    assert ref(clickables, '"Go"') == ref(alone, '"Go"')
    assert (await agent.inspect(target="role=button")).startswith("2 matches")
    assert re.search(r"box x=\d+ y=\d+ ", await agent.inspect(target=frame))
    assert ref(await agent.inspect(target=frame, x=0.5, y=0.8, relative=True), '"Go"') == ref(alone, '"Go"')

    await agent.hover(target=f"{frame} >> css=button")
    await agent.click(target=frame, x=0.5, y=0.8, relative=True)
    await agent.click(target=f"{frame} >> Go", method="dom")
    await agent.type(target=f"{frame} >> role=textbox", text="ada")
    await agent.press_key(target=f"{frame} >> css=input", key="Escape")
    await agent.select_option(target=f"{frame} >> css=select", values=["L"])
    assert await agent.js("log.textContent", target=frame) == "hover click:true click:false key:ada chose:L "
    assert await agent.js("log.textContent", target="iframe#outer >> iframe#left") == ""


async def test_a_search_can_ignore_case(agent, show):
    await show("<h1>ORDERS</h1><button>New order</button>")
    assert (await agent.find(pattern="order")).startswith("1 hit")
    assert (await agent.find(pattern="order", ignore_case=True)).startswith("2 hits")


async def test_bodies_outlive_their_page_between_start_and_stop(agent, site, show):
    async def detail_after_leaving():
        await show("<p>Visited")
        request = re.findall(r"- (r\d+)", await agent.network(type="document"))[-1]
        await show("<p>Elsewhere", host="b")
        return await agent.network(action="detail", id=request)

    await agent.network(action="start")
    kept = await detail_after_leaving()
    await agent.network(action="stop")
    assert "<p>Visited" in kept
    assert re.search(r"Timing in ms: .*wait \d", kept)
    assert "No response body" in await detail_after_leaving()


async def test_edge_is_chosen_by_name_keeps_its_state_out_of_the_project_and_returns_once_closed(tmp_path, site):
    for name in ("bin", "project", "user"):
        (tmp_path / name).mkdir()
    edge, starts = tmp_path / "bin" / "microsoft-edge", tmp_path / "starts"
    edge.write_text(f'#!/bin/sh\necho "$1" >> {starts}\nexec "{find_browser()}" "$@"\n')
    edge.chmod(0o755)
    env = user_environment(tmp_path / "user") | {"PATH": f"{edge.parent}{os.pathsep}{os.environ['PATH']}"}
    env |= dict.fromkeys(("TABWIRE_HOME", "TABWIRE_BROWSER_PATH", "XDG_STATE_HOME", "XDG_DATA_HOME"), "")
    async with connect(tmp_path, "--browser", "edge", "--tools", "all", env=env, cwd=tmp_path / "project") as agent:
        await agent.navigate(url=site.page("Before"))
        assert f"to {tmp_path / 'user'}" in await agent.screenshot(save_as="page.png")
        await agent.raw("cdp", method="Browser.close")
        await reply_with("not running", agent.session)
        assert "started again" in await agent.navigate(url=site.page("After"))
    first, second = starts.read_text().splitlines()
    assert first == second
    assert first.startswith(f"--user-data-dir={tmp_path / 'user'}")
    assert not list((tmp_path / "project").iterdir())


async def test_browsers_without_cdp_are_refused_with_the_reason(tmp_path):
    async with Shell(tmp_path) as shell:
        results = await asyncio.gather(*(shell.run("mcp", "--browser", name) for name in ("firefox", "webkit")))
    for result in results:
        assert result.code == 2
        assert "does not speak CDP" in result.err


async def test_the_viewport_and_scale_follow_the_settings(tmp_path, site):
    async with connect(tmp_path, "--isolated", "--viewport", "900x600", "--scale", "2") as agent:
        await agent.navigate(url=site.page("Hello"))
        assert await agent.js("[innerWidth, innerHeight, devicePixelRatio]") == [900, 600, 2]


async def test_a_headed_window_starts_maximized(tmp_path):
    browser, seen = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > {seen}\nexit 1\n')
    browser.chmod(0o755)
    async with connect(
        tmp_path / "home", "--isolated", "--headed", "--browser-path", browser, env={"DISPLAY": ":0"}
    ) as agent:
        await agent.fails("navigate", url="about:blank")
    assert "--start-maximized" in seen.read_text()
    assert "--headless" not in seen.read_text()
