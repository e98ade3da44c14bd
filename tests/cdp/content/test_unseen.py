"""A reading says which documents it could not see whole."""

import asyncio
import re

import pytest
from aiohttp import web
from harness.agent import connect, hold

TABLE = "<table><tr><th>Name<th>Size<tr><td>Ann<td>1<tr><td>Bob<td>2"
LOADING = "Not all was seen: the page is still loading."


@pytest.fixture(scope="module")
async def typed(tmp_path_factory):
    agent, release = await hold(connect(tmp_path_factory.mktemp("home"), "--isolated", "--structured"))
    yield agent
    await release()


async def test_a_page_that_still_streams(typed, site):
    await typed.navigate(url=site.page(TABLE))
    assert (await typed.raw("extract")).structured_content["data"]["complete"]
    assert "Not all" not in await typed.find(pattern="Zoe") + await typed.read() + await typed.snapshot()

    await typed.navigate(url=site.stream(TABLE + "<tr>"), wait_until="commit")
    await typed.wait_for(text="Bob")
    table = (await typed.raw("extract")).structured_content["data"]
    assert (table["complete"], table["unseen"]) == (False, [{"reason": "loading", "frame": None, "detail": ""}])
    assert LOADING in await typed.extract(format="csv")
    assert LOADING in await typed.find(pattern="Zoe")
    assert LOADING in await typed.read()
    assert LOADING in await typed.fails("read", target="Zoe")
    assert LOADING in await typed.fails("extract", where=["Price=1"])
    for mode in ("outline", "full", "interactive", "inputs", "dialogs"):
        assert LOADING in await typed.snapshot(mode=mode)


async def test_a_frame_that_has_not_come(agent, site):
    frame = site.page("Late", "b", delay=60)
    await agent.navigate(url=site.page(f"<p>Top</p><iframe src={frame}></iframe>"), wait_until="domcontentloaded")
    for reply in (await agent.find(pattern="Late"), await agent.read()):
        assert f'the frame "{frame}" is still loading' in reply
    assert "Not all" not in await agent.find(pattern="Top", target="css=p")


async def test_a_busy_frame(agent, site, show):
    is_busy, released = asyncio.Event(), asyncio.Event()

    async def held(_):
        is_busy.set()
        await released.wait()
        return web.Response()

    inner = site.page(
        f"""<p id=p>Saving</p><script>onmessage = () => {{
            const request = new XMLHttpRequest();
            request.open("GET", "{site.route(held, "busy")}", false), request.send(), (p.textContent = "Saved");
        }}</script>""",
        "busy",
    )
    await show(f"<button>Top</button><iframe src={inner}></iframe>")
    await agent.js("frames[0].postMessage(0, '*')")
    await is_busy.wait()
    note = f'the frame "{inner}" is not responding'
    try:
        clicked = await agent.click(target="Top")
        assert note in clicked
        assert "Nothing changed" not in clicked
        assert note in await agent.fails("read", target="Saving")
        assert note in await agent.fails("wait_for", text="Saving", state="hidden", timeout_ms=700)
        assert note in await agent.snapshot(mode="dialogs")
        assert note in await agent.read()
    finally:
        released.set()
    assert re.fullmatch(r"Done waiting.\n- text: Saved", await agent.wait_for(text="Saved"))
