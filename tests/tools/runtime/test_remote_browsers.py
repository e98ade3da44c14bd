import asyncio
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from aiohttp import ClientSession, web
from harness.agent import connect
from harness.running import running_browser
from harness.traffic import eventually, free_port, tab_id

RECIPE = re.search(r"```haproxy\n(.*?)```", (Path(__file__).parents[3] / "docs/sessions.md").read_text("utf-8"), re.S)[
    1
]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


async def test_the_documented_load_balancer_spreads_sessions(tmp_path, site):
    async with running_browser(tmp_path / "1") as one, running_browser(tmp_path / "2") as two:
        port = free_port()
        places = {
            ":9000": f"127.0.0.1:{port}",
            "10.0.0.11:9222": f"127.0.0.1:{one.port}",
            "10.0.0.12:9222": f"127.0.0.1:{two.port}",
        }
        (config := tmp_path / "haproxy.cfg").write_text(re.sub("|".join(places), lambda m: places[m[0]], RECIPE))
        haproxy = subprocess.Popen([shutil.which("haproxy"), "-db", "-f", config])
        try:
            await eventually(lambda: listens(port))
            flags = ["--attach", f"http://127.0.0.1:{port}"]
            async with connect(tmp_path / "home", *flags) as agent:
                assert "--attach-header" in await agent.fails("tabs")
            async with connect(
                tmp_path / "home", *flags, "--attach-header", "Authorization: Bearer CHANGE-ME"
            ) as agent:
                page, tabs = site.page("<title>Job</title>"), []
                for number in range(4):
                    tabs.append(tab_id(await agent.session(action="start", name=f"job{number}")))
                    await agent.navigate(url=page)
                    await agent.js(f"document.cookie = 'job{number}=1'")
                assert [await agent.js("document.cookie", tab=tab) for tab in tabs] == [f"job{n}=1" for n in range(4)]
                assert [len(await each.titled("Job")) for each in (one, two)] == [2, 2]
                assert (await agent.picture())[1].size == (1280, 800)

            async def all_gone():
                return not await one.titled("Job") and not await two.titled("Job")

            await eventually(all_gone)
        finally:
            haproxy.terminate()
            haproxy.wait()


async def test_a_slow_browser_is_waited_for_and_files_fail_clearly_when_it_has_another_disk(tmp_path, site):
    """A relay renames our folder in what it passes on, so that to the browser it is somewhere else."""

    async def relay(request):
        await (ours := web.WebSocketResponse()).prepare(request)
        await asyncio.sleep(3.5)  # Before the handshake, this would be taken for a consent dialog.
        path = (tmp_path / "profile" / "DevToolsActivePort").read_text().split()[1]
        async with ClientSession() as client, client.ws_connect(f"ws://127.0.0.1:{chrome.port}{path}") as theirs:

            async def pump(source, sink, old, new):
                async for message in source:
                    await sink.send_str(message.data.replace(old, new))
                await sink.close()

            await asyncio.gather(
                pump(ours, theirs, "near-disk", "far-disk"), pump(theirs, ours, "far-disk", "near-disk")
            )
        return ours

    output = tmp_path / "near-disk"
    output.mkdir()
    (output / "mine.txt").write_text("mine")
    file = site.page("data", content_type="text/plain", headers={"Content-Disposition": "attachment; filename=a.txt"})
    async with running_browser(tmp_path / "profile") as chrome, type(site)() as farm:
        endpoint = f"ws://127.0.0.1:{farm.port}/{farm.route(relay).rpartition('/')[2]}"
        async with connect(tmp_path / "home", "--attach", endpoint, "--isolated", "--output-dir", output) as agent:
            await agent.navigate(url=site.page(f"<input type=file aria-label=File><a href={file}>Get</a>"))
            assert "another machine" in await agent.fails("upload_file", target="File", paths=["mine.txt"])
            assert await agent.js("document.querySelector('input').files.length") == 0
            assert "http_request with use_cookies" in await agent.fails("click", target="Get", save_as="a.txt")
            await agent.http_request(url=file, use_cookies=True, save_as="a.txt")
            assert (output / "a.txt").read_text() == "data"
