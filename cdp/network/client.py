"""HTTP requests outside the browser, under the same address rules and, if asked, with its cookies."""

import re
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Protocol
from urllib.parse import quote, urljoin, urlsplit

import aiohttp
import aiohttp_socks
from aiohttp.abc import ResolveResult
from multidict import CIMultiDict
from yarl import URL

from ..errors import NavigationError, ProtocolError, Refused, UsageError
from ..protocol.codec import Json
from ..text import clip, one_line
from . import cookies
from .addresses import AddressRules, is_loopback
from .proxy import Proxy

MAX_REDIRECTS = 20
# Only these follow a redirect to another origin: any other header may be a credential.
_HARMLESS = {"accept", "accept-encoding", "accept-language", "cache-control", "content-type", "range", "user-agent"}
_MAX_HEADER, _MAX_HEADERS = 65_536, 2000
_UNESCAPED = "%/?:@!$&'()*+,;=[]|"


class Jar(Protocol):
    async def cookies(self) -> list[Json]: ...

    async def set_cookies(self, cookies: Sequence[Json]) -> None: ...


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: Sequence[tuple[str, str]] = ()
    body: bytes | None = None


class _CheckedResolver(aiohttp.ThreadedResolver):
    """Checks the very addresses that are then connected to, so a name cannot hide one."""

    def __init__(self, rules: AddressRules | None) -> None:
        super().__init__()
        self._rules = rules

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        # Browsers take every *.localhost for this machine, and many systems do not.
        found = await super().resolve("localhost" if is_loopback(host.rstrip(".")) else host, port, family)
        for each in found:
            if self._rules and (reason := self._rules.reserved(each["host"], port)):
                raise Refused(f"{host} leads to an address that is off limits. {reason}")
        return [each | {"hostname": host} for each in found]


async def _only_once(request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """On these errors aiohttp sends a GET, PUT or DELETE again, though the server may have acted on it."""
    try:
        return await handler(request)
    except aiohttp.ClientConnectorError:  # Nothing was sent.
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError("the server hung up, and may have acted on the request") from error


def _connector(rules: AddressRules, proxy: Proxy | None) -> aiohttp.TCPConnector:
    """Nothing is sent twice, so a redirect must not reuse a connection that the server may just be closing."""
    if proxy and proxy.server.startswith("socks"):
        # As in Chrome, a SOCKS5 proxy looks names up itself.
        url = URL(proxy.server)
        address = str(url.with_port(url.port or 1080))
        return aiohttp_socks.ProxyConnector.from_url(address, rdns=url.scheme == "socks5", force_close=True)
    return aiohttp.TCPConnector(resolver=_CheckedResolver(None if proxy else rules), force_close=True)


@asynccontextmanager
async def send(
    request: Request, rules: AddressRules, proxy: Proxy | None, jar: Jar | None, seconds: float
) -> AsyncIterator[tuple[aiohttp.ClientResponse, list[str]]]:
    """The last response, with its body unread, and the redirects that led to it. `seconds` bounds each silence."""
    is_socks = bool(proxy and proxy.server.startswith("socks"))
    client = aiohttp.ClientSession(
        connector=_connector(rules, proxy),
        middlewares=[_only_once],
        headers={"Accept-Encoding": "gzip, deflate"},  # aiohttp would add whichever decoders it finds.
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(connect=seconds, sock_read=seconds),
        proxy=URL(proxy.server).with_user(proxy.user or None).with_password(proxy.password or None)
        if proxy and not is_socks
        else None,
        max_headers=_MAX_HEADERS,
        max_field_size=_MAX_HEADER,
    )
    hops: list[str] = []
    try:
        async with client:
            while len(hops) <= MAX_REDIRECTS:
                async with await _one_hop(client, request, rules, jar) as response:
                    if response.status not in (301, 302, 303, 307, 308) or "Location" not in response.headers:
                        yield response, hops
                        return
                    request = _redirected(request, response)
                    hops.append(f"{response.status} to {request.url}")
        raise NavigationError(f"Stopped after {MAX_REDIRECTS} redirects. If the site needs cookies, set use_cookies.")
    except TimeoutError:
        raise NavigationError(f"{_shown(request)} was silent for {seconds:g} s. Check the server.") from None
    except aiohttp.ClientHttpProxyError as error:
        raise NavigationError(f"The proxy answered HTTP {error.status}. Check its address and login.") from None
    except (aiohttp_socks.ProxyError, aiohttp_socks.ProxyConnectionError, aiohttp_socks.ProxyTimeoutError) as error:
        cause = clip(one_line(str(error)), 300)
        raise NavigationError(f"The proxy did not reach {_shown(request)}: {cause}. Check both addresses.") from None
    except aiohttp.ClientPayloadError:
        raise NavigationError(f"The response from {_shown(request)} broke off. Nothing was kept; try again.") from None
    except aiohttp.ClientError as error:
        cause = clip(one_line(getattr(error, "message", "") or str(error)), 300)
        raise NavigationError(f"{_shown(request)} failed: {cause}. Check the address and the server.") from None
    except ValueError as error:
        raise UsageError(f"Cannot request {_shown(request)}: {clip(str(error), 200)}. Check the URL.") from None


async def _one_hop(
    client: aiohttp.ClientSession, request: Request, rules: AddressRules, jar: Jar | None
) -> aiohttp.ClientResponse:
    url, headers = _as_written(request.url), CIMultiDict(request.headers)
    if url.scheme not in ("http", "https") or not url.raw_host or not url.port:
        raise Refused(f"A request takes http and https URLs only, not {_shown(request)}.")
    if reason := rules.refusal_at(url.raw_host, url.port):
        raise Refused(f"Not sent to {_shown(request)}. {reason}")
    # Headers that were copied from a browser describe its body and its decoders, not ours.
    headers.popall("Content-Length", None)
    if re.search(r"br|zstd|\*", ",".join(headers.getall("Accept-Encoding", [])), re.IGNORECASE):
        del headers["Accept-Encoding"]
    if jar and (stored := cookies.sent_to(str(url), await jar.cookies())):
        pairs = [f"{each['name']}={each['value']}".removeprefix("=") for each in stored]
        headers["Cookie"] = "; ".join([*headers.getall("Cookie", []), *pairs])
    response = await client.request(request.method, url, headers=headers, data=request.body, allow_redirects=False)
    for header in response.headers.getall("Set-Cookie", []):
        with suppress(ValueError, ProtocolError):  # A browser ignores a bad cookie.
            if jar:
                await jar.set_cookies([cookies.from_header(str(url), header)])
    return response


def _as_written(text: str) -> URL:
    """URL() would decode escapes such as %2F, and a signed URL would then no longer match its signature."""
    url, parts = URL(text), urlsplit(text)
    without_dots = urlsplit(urljoin("http://host", f"/.{parts.path}")).path
    path, query = (quote(each, _UNESCAPED, errors="surrogateescape") for each in (without_dots, parts.query))
    return URL.build(scheme=url.scheme, authority=url.raw_authority, path=path, query_string=query, encoded=True)


def _redirected(request: Request, response: aiohttp.ClientResponse) -> Request:
    address = urljoin(request.url, response.headers["Location"])
    old, new = URL(request.url), URL(address)
    if (new.scheme, new.host, new.port) != (old.scheme, old.host, old.port):
        request = replace(request, headers=[each for each in request.headers if each[0].lower() in _HARMLESS])
    if (response.status == 303 and request.method != "HEAD") or (response.status < 303 and request.method == "POST"):
        headers = [each for each in request.headers if not each[0].lower().startswith("content-")]
        request = replace(request, method="GET", headers=headers, body=None)
    return replace(request, url=address)


def _shown(request: Request) -> str:
    """Without the login and the query, which may be credentials."""
    return clip(one_line(re.sub(r"(?<=//)[^/]*@", "", request.url.partition("?")[0], count=1)), 200)
