"""`tabwire serve`: REST, its guards, and the life of the process."""

import asyncio
import base64
import os
import socket
import stat

import aiohttp
import psutil
import pytest
from aiohttp import web
from harness.shell import Shell, ended
from openapi_spec_validator import validate
from tabwire.tools import catalog  # noqa: F401
from tabwire.tools.runtime.registry import TOOLS


async def test_rest_acts_and_shows_the_result(server, site):
    page = site.page("<button onclick=\"this.after('Done 😀')\">Go</button>")
    assert 'button "Go"' in await server.call("browser_navigate", url=page)
    assert "Done 😀" in await server.call("click", target="Go")
    status, reply = await server.post("browser_screenshot", name="shot")
    assert (status, reply["is_error"], reply["images"][0]["mime_type"]) == (200, False, "image/png")
    assert base64.b64decode(reply["images"][0]["base64"]).startswith(b"\x89PNG")
    async with server.http.get("/api/resources/read?uri=screenshot://shot", headers=server.auth) as answer:
        assert (await answer.json())["images"] == reply["images"]


@pytest.mark.parametrize(
    ("tool", "body", "status", "words"),
    [
        ("browser_clik", b"{}", 404, "browser_click"),
        ("browser_click", b'{"count": 9}', 400, "`count`"),
        ("browser_click", b"[1]", 400, "JSON object"),
        ("browser_click", b'{"target": ', 400, "JSON object"),
        ("browser_click", b'{"target": "\xff"}', 400, "JSON object"),
        ("browser_navigate", b'{"url": "file:///"}', 422, "--allow-file-urls"),
    ],
)
async def test_each_kind_of_failure_has_its_status(server, tool, body, status, words):
    async with server.http.post(f"/api/tools/{tool}", data=body, headers=server.auth) as answer:
        reply = await answer.json()
    assert (answer.status, reply["is_error"]) == (status, True)
    assert words in reply["text"]


async def test_the_list_and_a_valid_openapi_document_have_every_tool(server):
    async with server.http.get("/api/tools", headers=server.auth) as answer:
        assert {each["name"]: each["input_schema"] for each in (await answer.json())["tools"]} == {
            name: tool.schema for name, tool in TOOLS.items()
        }
    async with server.http.get("/openapi.json", headers=server.auth) as answer:
        validate(document := await answer.json())
    assert {f"/api/tools/{name}" for name in TOOLS} <= set(document["paths"])


async def test_named_clients_have_their_own_current_tab(server, site):
    for name in ("ann", "bob"):
        await server.post("navigate", {"Tabwire-Client": name}, url=site.page(f"<h1>For {name}</h1>"))
    for name in ("ann", "bob"):
        assert f"For {name}" in (await server.post("snapshot", {"Tabwire-Client": name}))[1]["text"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer é"}, 401),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_a_stranger_is_refused_before_any_tool_runs(server, site, headers, status):
    visits = []

    async def visited(_):
        visits.append(1)
        return web.Response()

    assert (await server.post("navigate", headers, url=site.route(visited)))[0] == status
    for path in ("/", "/mcp", "/api/tools", "/openapi.json", "/api/cli", "/api/stop"):
        async with server.http.post(path, headers=server.auth | headers) as answer:
            assert answer.status == status
    for path in ("/live", "/api/cdp"):
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await server.http.ws_connect(path, headers=server.auth | headers)
    assert visits == []


async def test_only_health_is_open_and_only_the_view_takes_a_token_in_its_address(server):
    wanted = {"/health": 200, "/": 401, f"/?token={server.token}": 200, f"/api/tools?token={server.token}": 401}
    for path, status in wanted.items():
        async with server.http.get(path) as answer:
            assert answer.status == status


async def test_the_browser_may_not_be_sent_to_the_server(server):
    status, reply = await server.post("navigate", url=f"{server.url}/health")
    assert status == 422
    assert "off limits" in reply["text"]


async def test_hanging_up_cancels_the_call_and_frees_the_tab(server, site):
    started = asyncio.Event()

    async def signal(_):
        started.set()
        return web.Response()

    await server.call("navigate", url=site.page("<h1>Still here</h1>"))
    script = f"fetch('{site.route(signal)}'); await new Promise(() => {{}})"
    call = asyncio.create_task(server.post("evaluate", script=script, timeout_ms=600_000))
    await started.wait()
    call.cancel()
    assert "Still here" in await server.call("snapshot")


async def test_a_busy_port_is_an_error_and_stays_with_its_owner(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as owner:
        result = await Shell(tmp_path).run("serve", "--port", port := owner.getsockname()[1])
        socket.create_connection(("127.0.0.1", port)).close()
    assert result.code == 1
    assert f"Port {port} is in use" in result.err


async def test_the_token_is_private_and_lasts_and_a_signal_closes_the_browser(tmp_path):
    async with Shell(tmp_path).serve("--isolated") as first:
        await first.call("navigate", url="about:blank")
        browser = psutil.Process(first.process.pid).children()
        modes = {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("token", "server.json")}
        stream = await first.http.post("/api/presence", headers=first.auth)
        first.process.terminate()
        await first.process.wait()
        stream.close()
    assert len(browser) == 1
    assert await ended(browser[0].pid)
    assert os.name == "nt" or (modes, first.process.returncode) == ({0o600}, 0)
    async with Shell(tmp_path).serve() as second:
        assert second.token == first.token
        assert await second.call("tabs") == "No tab is open."


async def test_a_chosen_token_and_name_work_and_the_cli_finds_the_server(tmp_path):
    shell = Shell(tmp_path, TABWIRE_TOKEN="chosen-token")
    async with shell.serve("--server-name", "box.test") as running:
        assert (await running.post("tabs", {"Host": "box.test", "Origin": "https://box.test"}))[0] == 200
        assert "chosen-token" not in (tmp_path / "server.json").read_text()
        assert not (tmp_path / "token").exists()
        assert (await shell.ok("view")).startswith(f"{running.url}/?token=")
        await shell.ok("stop")
        assert await running.process.wait() == 0
