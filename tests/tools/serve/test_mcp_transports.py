"""MCP over stdio, HTTP and the shared relay, with the official client and the Inspector."""

import asyncio
import json
import shutil
from asyncio.subprocess import PIPE

import psutil
import pytest
from aiohttp import web
from harness.agent import TABWIRE
from harness.shell import Shell, ended, over_http, over_stdio
from harness.site import VENDOR
from mcp import MCPError
from tabwire.tools import catalog  # noqa: F401
from tabwire.tools.runtime.registry import tools_in

INSPECTOR = VENDOR / "node_modules/@modelcontextprotocol/inspector-cli/build"
MODES = {"legacy": "2025-11-25", "auto": "2026-07-28"}


async def cancel_a_call(agent, site):
    """The tab is free afterwards only if the cancellation arrived."""
    started = asyncio.Event()

    async def signal(_):
        started.set()
        return web.Response()

    script = f"fetch('{site.route(signal)}'); await new Promise(() => {{}})"
    call = asyncio.create_task(agent.evaluate(script=script, timeout_ms=600_000))
    await started.wait()
    call.cancel()


async def exercise(agent, site, mode):
    client = agent.client
    assert client.protocol_version == MODES[mode]
    assert [each.name for each in (await client.list_tools()).tools] == list(tools_in("default"))
    await agent.navigate(url=site.page("<button onclick=\"this.after('Done'); console.log('logged')\">Go</button>"))
    assert "Done" in await agent.click(target="Go")
    assert "`count`" in await agent.fails("click", target="Go", count=9)
    assert "--allow-reveal" in await agent.fails("storage", kind="cookies", action="get", reveal=True)
    await cancel_a_call(agent, site)
    shot = await agent.raw("screenshot", name=mode)
    assert f"screenshot://{mode}" in [str(each.uri) for each in (await client.list_resources()).resources]
    assert (await client.read_resource(f"screenshot://{mode}")).contents[0].blob == shot.content[1].data
    assert "logged" in (await client.read_resource("browser://logs")).contents[0].text
    with pytest.raises(MCPError, match="There is no resource"):
        await client.read_resource("screenshot://none")


@pytest.mark.parametrize("mode", MODES)
async def test_the_official_client_over_http(server, site, mode):
    async with over_http(server, mode) as agent:
        await exercise(agent, site, mode)


@pytest.mark.parametrize("mode", MODES)
async def test_the_official_client_over_stdio(tmp_path, site, mode):
    async with over_stdio(Shell(tmp_path), mode=mode) as agent:
        await exercise(agent, site, mode)


@pytest.mark.parametrize(
    ("mode", "other"), [("legacy", {}), ("auto", {"name": "another"}), ("auto", {"query": "?client=second"})]
)
async def test_http_clients_have_their_own_current_tab(server, site, mode, other):
    async with over_http(server, mode) as one, over_http(server, mode, **other) as two:
        await one.navigate(url=site.page("<h1>First</h1>"))
        await two.navigate(url=site.page("<h1>Second</h1>"))
        assert "First" in await one.snapshot()
        assert "Second" in await two.snapshot()


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_the_inspector_lists_and_calls_tools(server, site, tmp_path, transport):
    http = [f"{server.url}/mcp", "--transport", "http", "--header", f"Authorization: Bearer {server.token}"]

    async def inspect(*words):
        target = http if transport == "http" else [TABWIRE, "mcp"]
        process = await asyncio.create_subprocess_exec(
            shutil.which("node"), "index.js", *target, *words, cwd=INSPECTOR, env=Shell(tmp_path).env, stdout=PIPE
        )
        return json.loads((await process.communicate())[0])

    url = site.page("<h1>Inspected</h1>")
    listed, called = await asyncio.gather(
        inspect("--method", "tools/list"),
        inspect("--method", "tools/call", "--tool-name", "browser_navigate", "--tool-arg", f"url={url}"),
    )
    assert [each["name"] for each in listed["tools"]] == list(tools_in("default"))
    assert "Inspected" in called["content"][0]["text"]


async def test_shared_clients_use_one_browser_and_outlive_each_other(tmp_path, site):
    async with Shell(tmp_path) as shell, over_stdio(shell, "--shared", "--tools", "core") as second:
        async with over_stdio(shell, "--shared", mode="legacy") as first:
            await asyncio.gather(exercise(first, site, "legacy"), second.navigate(url=site.page("<h1>Second</h1>")))
            await first.js("document.cookie = 'from=first'")
            assert "Done" in await first.snapshot()
        assert "Second" in await second.snapshot()
        assert await second.js("document.cookie") == "from=first"
        assert [each.name for each in (await second.client.list_tools()).tools] == list(tools_in("core"))
        assert "not in this tool set" in await second.fails("hover", target="Second")
        async with over_stdio(shell, "--shared", "--isolated") as third:
            assert "another --isolated" in await third.fails("navigate", url="about:blank")


async def test_a_shared_client_goes_on_after_the_server_dies_and_keeps_it_from_idling(tmp_path, site):
    async def kill(_):
        psutil.Process(old).kill()
        return web.Response()

    async with Shell(tmp_path, TABWIRE_IDLE_TIMEOUT="1.5") as shell:
        async with over_stdio(shell, "--shared", "--isolated") as agent:
            await agent.navigate(url=site.page("<h1>Before</h1>"))
            old = shell.record["pid"]
            script = f"fetch('{site.route(kill)}'); await new Promise(() => {{}})"
            assert "stopped during the call" in await agent.fails("evaluate", script=script)
            assert "started again" in await agent.navigate(url=site.page("<h1>After</h1>"))
            await asyncio.sleep(2)
            assert "After" in await agent.snapshot()
            new = shell.record["pid"]
        assert new != old
        assert await ended(new)
