"""save_as gets the download of its own click, and none is lost in silence."""

import asyncio

import pytest
from aiohttp import web
from harness.shell import Shell
from harness.traffic import redirect, saved_path

ATTACHMENT = {"Content-Disposition": "attachment; filename=export.dat"}
BLOB = """<script>async function save(url) {
    const href = URL.createObjectURL(await (await fetch(url)).blob());
    Object.assign(document.createElement('a'), { href, download: 'export.dat' }).click() }</script>"""
WAYS = {
    "link": lambda site, url, name: f"<a download href={url}>{name}</a>",
    "redirect": lambda site, url, name: f"<a download href={redirect(site, url)}>{name}</a>",
    "frame": lambda site, url, name: f"<iframe hidden name={name}></iframe><a target={name} href={url}>{name}</a>",
    "blob": lambda site, url, name: f"<button onclick=save('{url}')>{name}</button>",
}


@pytest.mark.parametrize(
    ("slow", "own"), [("link", "link"), ("redirect", "link"), ("link", "redirect"), ("frame", "link"), ("blob", "blob")]
)
async def test_an_earlier_download_that_begins_first_is_not_saved(agent, show, site, slow, own):
    second_asked, first_sent = asyncio.Event(), asyncio.Event()

    async def first(_):
        await second_asked.wait()
        first_sent.set()
        return web.Response(body=b"first", headers=ATTACHMENT)

    async def second(_):
        second_asked.set()
        await first_sent.wait()
        await asyncio.sleep(0.4)
        return web.Response(body=b"second", headers=ATTACHMENT)

    await show(WAYS[slow](site, site.route(first), "Slow") + WAYS[own](site, site.route(second), "Own") + BLOB)
    await agent.click(target="Slow")
    reply = await agent.click(target="Own", save_as="own.dat")
    assert saved_path(next(line for line in reply.splitlines() if "Saved" in line)).read_bytes() == b"second"


def trickle(site, release):
    async def handler(request):
        response = web.StreamResponse(headers=ATTACHMENT)
        await response.prepare(request)
        await response.write(b"x" * 4096)
        await release.wait()
        return response

    return site.page(f"<a download href={site.route(handler)}>Get</a>")


@pytest.mark.parametrize("finishes", [True, False])
async def test_closing_a_session_finishes_a_download_or_names_it(agent, site, finishes):
    await agent.session(action="start", name="loading")
    await agent.navigate(url=trickle(site, release := asyncio.Event()))
    await agent.click(target="Get")
    if finishes:
        asyncio.get_running_loop().call_later(0.5, release.set)
    reply = await agent.session(action="close")
    if finishes:
        assert saved_path(reply).read_bytes() == b"x" * 4096
    else:
        assert '"export.dat"' in reply
        assert "cancelled" in reply


async def test_stopping_the_server_names_what_it_cancels(tmp_path, site):
    async with Shell(tmp_path) as shell:
        await shell.ok("navigate", trickle(site, asyncio.Event()))
        await shell.ok("click", "Get")
        assert '"export.dat", at 4,096 bytes, was cancelled' in await shell.ok("stop")
