"""What leaves tabwire outside the browser: how often, and to whom."""

import pytest
from aiohttp import web
from harness.agent import connect
from harness.site import Site
from harness.traffic import Recorder, redirect


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE", "POST", "OPTIONS"])
async def test_a_request_is_not_repeated_when_the_server_hangs_up(agent, site, method):
    seen = []

    async def hang_up(request):
        seen.append(request.method)
        request.transport.abort()
        return web.Response()

    assert "may have acted" in await agent.fails("http_request", url=site.route(hang_up), method=method)
    assert seen == [method]


@pytest.mark.parametrize("headers", [[], ["Accept-Encoding: ZSTD"], ["Accept-Encoding: gzip, br"]])
async def test_brotli_and_zstandard_are_never_asked_for(agent, site, headers):
    server = Recorder(site)
    await agent.http_request(url=server.url, headers=headers)
    assert server.last.headers["Accept-Encoding"] == "gzip, deflate"


@pytest.mark.parametrize("same_origin", [True, False])
async def test_attach_headers_stay_with_their_origin(tmp_path, site, same_origin):
    def local(url, scheme):
        return url.replace("http://a.localhost", f"{scheme}://127.0.0.1")

    async with Site() as other:
        landing = Recorder(site if same_origin else other, status=403)
        handshake = local(redirect(site, local(landing.url, "ws")), "ws")
        lookup = site.page(
            f'{{"webSocketDebuggerUrl": "{handshake}"}}',
            content_type="application/json",
            headers={"Set-Cookie": "node=one"},
        )
        site.handlers["/json/version"] = site.handlers["/" + lookup.rpartition("/")[2]]
        flags = ["--attach", f"http://127.0.0.1:{site.port}", "--attach-header", "X-Api-Key: key"]
        async with connect(tmp_path, *flags) as agent:
            await agent.fails("navigate", url="about:blank")
        del site.handlers["/json/version"]
    sent = landing.last.headers.get("X-Api-Key"), landing.last.cookie
    assert sent == (("key", "node=one") if same_origin else (None, ""))
