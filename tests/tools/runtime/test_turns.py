"""Calls that are sent together."""

import asyncio

import pytest
from harness.shell import Shell, over_stdio
from harness.traffic import Recorder, tab_id

KEYS = "<script>log = []</script>" + "".join(f"<button onclick='log.push(`{each}`)'>{each}</button>" for each in "AB")


def clicks(name, **more):
    return [{"tool": "click", "args": {"target": name, **more}}] * 4


@pytest.mark.parametrize("named", [False, True])
async def test_a_run_holds_its_tab(agent, show, named):
    await show(KEYS)
    tab = {"tab": tab_id(await agent.tabs())} if named else {}
    if named:
        await agent.tabs(action="new")
    await asyncio.gather(*(agent.run_steps(steps=clicks(name), **tab) for name in "AB"), agent.click(target="A", **tab))
    assert "".join(await agent.js("log", **tab)) == "AAAABBBBA"


async def test_runs_that_cross_do_not_hang(agent, site):
    for name in "xy":
        await agent.tabs(action="new", name=name, url=site.page(KEYS))
    await agent.tabs(action="new")
    runs = {own: clicks("A") + clicks("B", tab=other) for own, other in ("xy", "yx")}
    await asyncio.gather(*(agent.run_steps(steps=steps, tab=own) for own, steps in runs.items()))
    assert ["".join(await agent.js("log", tab=name)) for name in "xy"] == ["AAAABBBB"] * 2


async def log_in_behind_a_new_session(agent, site):
    login = Recorder(site, "turns", content_type="text/html", headers={"Set-Cookie": "sid=1"})
    await agent.navigate(url=site.page("Old"))
    *_, cookies, _, others = await asyncio.gather(
        agent.session(action="start", name="behind", persistent=False),
        agent.navigate(url=login.url),
        agent.storage(),
        agent.session(action="close"),
        agent.storage(url=login.url),
    )
    assert "sid=" in cookies
    assert "No cookie" in others


async def test_calls_take_effect_in_the_order_sent(agent, site):
    await log_in_behind_a_new_session(agent, site)


async def test_also_through_the_shared_server(tmp_path, site):
    async with Shell(tmp_path) as shell, over_stdio(shell, "--shared") as agent:
        await log_in_behind_a_new_session(agent, site)
        await agent.navigate(url=site.page("<input aria-label=Log>"))
        await asyncio.gather(*(agent.type(target="Log", text=each, append=True) for each in "abcdefghijkl"))
        assert await agent.js("document.querySelector('input').value") == "abcdefghijkl"


async def test_a_call_behind_a_click_goes_to_its_popup(agent, show, site):
    await show(f"<a target=_blank href={site.page(KEYS)}>Open</a>{KEYS}")
    await asyncio.gather(agent.click(target="Open"), agent.click(target="B"))
    assert await agent.js("[log, history.length, document.links.length]") == [["B"], 1, 0]


async def test_a_long_wait_holds_up_neither_other_tabs_nor_listings(agent, site):
    release = Recorder(site)
    await agent.tabs(action="new", name="other", url=site.page(KEYS))
    poll = f"setInterval(async () => (document.title = await (await fetch('{release.url}')).text()), 50)"
    await agent.tabs(action="new", url=site.page(f"<script>{poll}</script>"))
    waiting = asyncio.ensure_future(agent.wait_for(title="over", timeout_ms=60_000))
    await asyncio.gather(agent.click(target="A", tab="other"), agent.tabs(), agent.http_request(url=release.url))
    assert not waiting.done()
    release._answer["text"] = "over"
    await waiting
