import asyncio
import shutil

from aiohttp import web
from harness.agent import connect
from harness.traffic import eventually, reply_with, saved_path, server_process


def attachment(site, name, text="data"):
    return site.page(text, content_type="text/plain", headers={"Content-Disposition": f'attachment; filename="{name}"'})


def held(site, name, release, *, breaks=False):
    """Half of a file at once, and the rest, or a broken connection, after `release`."""

    async def handler(request):
        headers = {"Content-Disposition": f"attachment; filename={name}", "Content-Length": "8000"}
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        await response.write(b"a" * 4000)
        await release.wait()
        request.transport.close() if breaks else await response.write(b"b" * 4000)
        return response

    return site.route(handler)


async def test_each_kind_of_download_is_announced_with_its_path(agent, site, show):
    await show(f"""<a href={attachment(site, "twice.txt", "one")}>First</a>
        <a href={attachment(site, "twice.txt", "two")}>Second</a>
        <a href={attachment(site, "../../up.txt", "up")}>Climbing</a>
        <a href={attachment(site, "popup.txt", "popup")} target=_blank>Popup</a>
        <a download=blob.txt onclick="href = window.URL.createObjectURL(new Blob(['blob']))" href=#>Blob</a>
        <iframe src={site.page(f"<a href={attachment(site, 'frame.txt', 'frame')}>Framed</a>", "b")}></iframe>""")
    wanted = {"First": "one", "Second": "two", "Climbing": "up", "Blob": "blob", "Framed": "frame", "Popup": "popup"}
    paths = {}
    for link in wanted:
        reply = await agent.click(target=link)
        paths[link] = saved_path(reply if "completed" in reply else await reply_with("completed", agent.snapshot))
    assert {link: path.read_text() for link, path in paths.items()} == wanted
    assert {path.parent for path in paths.values()} == {agent.home / "output" / "downloads" / "default"}
    assert [paths[link].name for link in ("First", "Second")] == ["twice.txt", "twice (1).txt"]
    listing = await agent.downloads()
    assert all(str(path) in listing for path in paths.values())
    assert "direct.txt" in await agent.navigate(url=attachment(site, "direct.txt"))


async def test_slow_and_aborted_downloads(agent, site, show):
    release, folder = asyncio.Event(), agent.home / "output" / "downloads" / "default"
    await show(f"""<a href={held(site, "slow.bin", release)}>Slow</a>
        <a href={held(site, "broken.bin", release, breaks=True)}>Broken</a>""")
    assert '"slow.bin": in progress' in await agent.click(target="Slow")
    early = await agent.fails("click", target="Broken", save_as="early.bin", timeout_ms=1000)
    assert "nothing was saved" in early.lower()
    await reply_with('"broken.bin": in progress', agent.downloads)
    assert not list(folder.glob("*.bin"))
    release.set()
    listing = await agent.downloads(wait=True)
    assert '"slow.bin": completed, 8,000 bytes' in listing
    assert '"broken.bin": failed' in listing
    assert (folder / "slow.bin").read_bytes() == b"a" * 4000 + b"b" * 4000
    await eventually(lambda: not list(folder.glob("*.crdownload")))
    assert [path.name for path in folder.glob("*.bin")] == ["slow.bin"]


async def test_save_as_waits_for_a_late_download_and_copies_it(agent, site, show):
    await show(f"""<button onclick="setTimeout(() => location = '{attachment(site, "late.csv", "a,b")}', 900)">Export
        </button><button onclick="clicked = true">Idle</button><script>clicked = false</script>""")
    assert "outside the output folder" in await agent.fails("click", target="Idle", save_as="../out.csv")
    assert not await agent.js("clicked")
    assert "No download began" in await agent.fails("click", target="Idle", save_as="none.csv", timeout_ms=1000)
    assert "Saved the download" in await agent.click(target="Export", save_as="reports/q1.csv")
    assert (agent.home / "output" / "reports" / "q1.csv").read_text() == "a,b"
    assert (agent.home / "output" / "downloads" / "default" / "late.csv").read_text() == "a,b"


async def test_a_session_has_its_own_downloads(agent, site):
    await agent.session(action="start", name="collector", download_dir="collected")
    await agent.navigate(url=attachment(site, "own.txt"))
    assert saved_path(await agent.downloads(wait=True)) == agent.home / "output" / "collected" / "own.txt"
    await agent.session(action="close")
    assert "own.txt" not in await agent.downloads()


async def test_a_gigabyte_leaves_memory_flat(tmp_path, site):
    async def gigabyte(request):
        response = web.StreamResponse(headers={"Content-Disposition": "attachment; filename=big.bin"})
        await response.prepare(request)
        for _ in range(1024):
            await response.write(bytes(2**20))
        return response

    big = site.route(gigabyte)
    async with connect(tmp_path, "--isolated") as agent:
        await agent.navigate(url=site.page(f"<a href={big}>Get</a>"))
        await agent.network(action="start")
        await agent.http_request(url=site.page("warm"))
        server = server_process(tmp_path)
        before = peak = server.memory_info().rss
        for download in (
            agent.click(target="Get", save_as="big", timeout_ms=100_000),
            agent.http_request(url=big, save_as="big"),
        ):
            task = asyncio.create_task(download)
            while not (await asyncio.wait([task], timeout=0.05))[0]:
                peak = max(peak, server.memory_info().rss)
            assert "Saved" in task.result()
            assert (tmp_path / "output" / "big").stat().st_size == 2**30
            shutil.rmtree(tmp_path / "output")
    print(f"The server grew by {(peak - before) / 2**20:.1f} MB")
    assert peak - before < 30 * 2**20


async def test_a_folder_and_a_file_are_not_taken_for_each_other(agent, site):
    url = site.page("data")
    assert "Give a file name" in await agent.fails("http_request", url=url, save_as="reports/")
    file = saved_path(await agent.http_request(url=url, save_as="reports/a.html"))
    assert "Cannot make the folder" in await agent.fails("session", action="start", name="x", download_dir=str(file))


async def test_a_download_link_to_a_slow_server_is_in_its_own_reply(agent, site, show):
    await show(f"<a download=late.txt href={site.page('x', delay=0.3, content_type='text/plain')}>Get</a>")
    assert saved_path(await agent.click(target="Get")).name == "late.txt"
