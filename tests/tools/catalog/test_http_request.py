import asyncio
import base64
import re

import pytest
from aiohttp import web
from harness.agent import connect
from harness.traffic import Recorder, free_port, redirect, saved_path, server_process
from tabwire.cdp.network.charsets import decoded


def raw(site, body, content_type):
    async def handler(_):
        return web.Response(body=body, headers={"Content-Type": content_type})

    return site.route(handler)


async def test_every_method_without_a_browser(tmp_path, site):
    api = Recorder(site, text='{"fine": true}', content_type="application/json")
    async with connect(tmp_path) as agent:
        for method in ("GET", "POST", "put", "PATCH", "DELETE", "OPTIONS"):
            reply = await agent.http_request(url=api.url, method=method, body='{"é": 1}', headers=["X-Note: a: b"])
            assert reply.startswith("HTTP 200 OK")
            assert reply.endswith('\n\n{"fine": true}')
            seen = api.last
            assert (seen.method, seen.data.decode(), seen.headers["X-Note"]) == (method.upper(), '{"é": 1}', "a: b")
            assert seen.headers["Content-Type"] == "application/json"
        assert "fine" not in await agent.http_request(url=api.url, method="HEAD")
        assert server_process(tmp_path).children() == []


async def test_kinds_of_result(agent, site):
    story = "<p>The harbour froze in the night, and by morning the boats stood still in the ice." * 8
    page = site.page(f"<nav><a href='/menu'>Menu</a></nav><article><h1>Winter</h1>{story}</article>")
    assert "<h1>Winter</h1>" in await agent.http_request(url=page)
    assert "[Menu](/menu)" in await agent.http_request(url=page, extract="markdown")
    readable = await agent.http_request(url=page, extract="readable")
    assert "harbour froze" in readable
    assert "Menu" not in readable
    assert "Größe" in await agent.http_request(
        url=raw(site, "<meta charset=latin1>Größe".encode("latin1"), "text/html")
    )
    assert (await agent.http_request(url=site.page("gone", status=404))).startswith("HTTP 404")

    binary = raw(site, data := bytes(range(256)), "image/png")
    assert base64.b64encode(data).decode() in await agent.http_request(url=binary)
    paths = [saved_path(await agent.http_request(url=binary, save_as="fetched/a.png")) for _ in range(2)]
    assert [(path.name, path.read_bytes()) for path in paths] == [("a.png", data), ("a (1).png", data)]

    first = await agent.http_request(url=raw(site, b"".join(b"line %d\n" % n for n in range(9000)), "text/plain"))
    *_, last, footer = first.splitlines()
    assert (await agent.read(cursor=footer.split('"')[1])).startswith(f"line {int(last.split()[1]) + 1}\n")


async def test_each_host_gets_only_its_own_cookies(agent, site, show):
    for host in ("one", "two"):
        await show("", host=host, headers={"Set-Cookie": f"{host}=1; HttpOnly"})
    await agent.storage(action="set", name="deep", value="1", attributes="Path=/deep")
    end = Recorder(site, "two", headers=[("Set-Cookie", "back=secret-2"), ("Set-Cookie", "x=1; Domain=one.localhost")])
    start = Recorder(site, "one", status=302, headers={"Location": end.url, "Set-Cookie": "hop=3"})
    given = ["Authorization: Bearer abc", "X-Key: abc", "Accept: text/plain"]

    reply = await agent.http_request(url=start.url, method="POST", body="a=1", headers=given, use_cookies=True)
    assert "Set-Cookie: back=[masked]" in reply
    assert (start.last.cookie, start.last.headers["Authorization"]) == ("one=1", "Bearer abc")
    assert (end.last.method, end.last.cookie, end.last.headers["Accept"]) == ("GET", "two=1", "text/plain")
    assert "abc" not in str(end.last.headers)

    await agent.navigate(url=start.url)
    assert (start.last.cookie, end.last.cookie) == ("one=1; hop=3", "two=1; back=secret-2")
    await agent.http_request(url=start.url)
    assert (start.last.cookie, end.last.cookie) == ("", "")


async def test_a_307_keeps_the_body_and_the_same_origin_keeps_credentials(agent, site):
    end = Recorder(site)
    await agent.http_request(url=redirect(site, end.url, status=307), method="PUT", body="x", headers=["X-Key: k"])
    assert (end.last.method, end.last.data, end.last.headers["X-Key"]) == ("PUT", b"x", "k")


async def test_an_interrupted_download_leaves_no_file(agent, site):
    async def broken(request):
        response = web.StreamResponse(headers={"Content-Length": "100000"})
        await response.prepare(request)
        await response.write(b"x" * 5000)
        await asyncio.sleep(0.05)
        request.transport.close()
        return response

    assert "broke off" in await agent.fails("http_request", url=site.route(broken), save_as="broken/file.bin")
    assert "Nothing was saved" in await agent.http_request(url=site.page("", status=500), save_as="broken/error.bin")
    assert list((agent.home / "output" / "broken").iterdir()) == []


async def test_failures_give_their_cause(agent, site):
    async def loop(request):
        raise web.HTTPFound(request.path)

    assert "20 redirects" in await agent.fails("http_request", url=site.route(loop))
    assert "Check the address" in await agent.fails("http_request", url=f"127.0.0.1:{free_port()}", save_as="none")
    assert "http and https" in await agent.fails("http_request", url=redirect(site, "file:///nothing"))


@pytest.mark.parametrize("arguments", [{"headers": ["A: b\r\nC: d"]}, {"headers": ["no colon"]}, {"method": "GET /x"}])
async def test_text_cannot_forge_a_request(agent, site, arguments):
    api = Recorder(site)
    await agent.fails("http_request", url=api.url, **arguments)
    assert not api.requests


async def test_a_signed_url_arrives_as_it_was_written(agent, site):
    async def echo(request):
        return web.Response(text=request.raw_path)

    query = "?key=a%2Fb%3A%7e%2C&name=%28x%29&ids[]=1"
    url = site.route(echo)
    for address in (url + query, redirect(site, url + query, "b"), redirect(site, url.rpartition("/")[2] + query)):
        assert (await agent.http_request(url=address)).endswith(query)
    assert (await agent.http_request(url=f"{url.replace('/r', '/x/../r')}?q=é x#part")).endswith("?q=%C3%A9%20x")


async def test_a_request_copied_from_a_browser_and_edited(agent, site):
    server, body = Recorder(site), "email=ada@example.com&next=/home"
    copied = ["accept-encoding: gzip, deflate, br, zstd", "content-length: 7"]
    await agent.http_request(url=server.url, method="POST", headers=copied, body=body)
    assert server.last.data == body.encode()
    assert server.last.headers["Content-Type"] == "application/x-www-form-urlencoded"
    assert "br" not in server.last.headers["Accept-Encoding"]
    assert "marker" not in await agent.fails("http_request", url=f"http://ada:marker@127.0.0.1:{free_port()}/")


async def test_an_archive_is_numbered_before_both_its_suffixes(agent, site):
    replies = [await agent.http_request(url=site.page("x"), save_as="backup.tar.gz") for _ in range(2)]
    assert "backup (1).tar.gz" in replies[1]


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        ("5 €", "cp1252", "text/html; charset=iso-8859-1"),
        ("髙橋", "cp932", "text/plain; charset=shift_jis"),
        ("Grüße", "utf-16", "text/plain"),
        ("Grüße", "utf-16", "text/csv; charset=utf-8"),
        ('<?xml version="1.0" encoding="koi8-r"?><a>Привет</a>', "koi8-r", "application/xml"),
        ('{"page": "<meta charset=latin1>é"}', "utf-8", "application/json"),
        ("<p>Größe", "utf-8", "text/html"),
        ("<p>Größe", "utf-8", "text/html; charset=nonsense"),
        ("<meta charset=latin1>Größe", "latin1", ""),
        ("Größe", "utf-8", "application/octet-stream"),
    ],
)
def test_text_is_decoded_as_a_browser_does(text, encoding, content_type):
    assert decoded(text.encode(encoding), content_type) == text


@pytest.mark.parametrize("content_type", ["", "image/png", "application/octet-stream; charset=utf-8"])
def test_binary_data_is_no_text(content_type):
    assert decoded(bytes(range(256)), content_type) is None


async def test_a_reply_with_140_headers(agent, site):
    url = site.page("Body", headers={f"X-{n}": "v" for n in range(140)})
    assert re.search(r"X-139: v\n.*Body$", await agent.http_request(url=url), re.DOTALL)


async def test_a_blob_of_the_page_or_of_its_frame(agent, site, show):
    make = "URL.createObjectURL(new Blob([{}], {{type: 'text/csv'}}))".format
    frame = site.page(f"<body><script>document.body.append({make('`framed`')})</script>", "b")
    await show(f"<iframe src={frame}></iframe>", headers={"Content-Security-Policy": "connect-src 'self'"})
    assert (await agent.http_request(url=re.search(r"blob:\S+", await agent.read())[0])).endswith("\n\nframed")
    url = await agent.js(make("'a,é'"))
    assert await agent.http_request(url=url) == "HTTP 200 OK\nContent-Type: text/csv\n\na,é"
    large = await agent.js(make("new Uint8Array(3e6).fill(233)"))
    assert saved_path(await agent.http_request(url=large, save_as="blob.csv")).read_bytes() == b"\xe9" * 3_000_000
    assert "only be read" in await agent.fails("http_request", url=url, method="POST")
    await agent.js(f"URL.revokeObjectURL('{url}')")
    assert "revoked" in await agent.fails("http_request", url=url)


async def test_through_a_socks_proxy(tmp_path):
    asked = []

    async def socks5(reader, writer):
        """It answers every request itself."""
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\0")
        name = await reader.readexactly((await reader.readexactly(5))[4])
        asked.append((name, int.from_bytes(await reader.readexactly(2))))
        writer.write(b"\5%c\0\1\0\0\0\0\0\0" % (0 if name == b"shop.test" else 4))
        if name == b"shop.test":
            await reader.readuntil(b"\r\n\r\n")
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nProxied")
        writer.close()

    proxy = await asyncio.start_server(socks5, "127.0.0.1", 0)
    async with connect(tmp_path, "--proxy", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}") as agent:
        assert (await agent.http_request(url="http://shop.test:81/")).endswith("Proxied")
        assert "The proxy did not reach" in await agent.fails("http_request", url="http://gone.test/")
        proxy.close()
        assert "The proxy did not reach" in await agent.fails("http_request", url="http://shop.test/")
    assert asked == [(b"shop.test", 81), (b"gone.test", 80)]
