"""The decision alone: no request is made."""

import socket
from pathlib import Path

import pytest
from tabwire.cdp.browser.launch import LaunchOptions, command_line
from tabwire.cdp.errors import Refused
from tabwire.cdp.network.addresses import AddressRules, HostPattern
from tabwire.cdp.network.client import _CheckedResolver
from tabwire.cdp.network.exchange import Chain, Exchange, Request, Response
from tabwire.cdp.network.guard import Guard

LINK_LOCAL = [
    "169.254.0.9",
    "169.254.0.9.",
    "2851995657",
    "0xA9FE0009",
    "0251.0376.0.9",
    "169.254.9",
    "%31%369.254.0.9",
]
LINK_LOCAL += ["[fe80::9]", "[FEBF::9%25eth0]", "[::ffff:169.254.0.9]", "user@169.254.0.9:81", "１６９。254。0。9"]


@pytest.mark.parametrize("host", LINK_LOCAL)
def test_link_local_is_refused_in_every_spelling(host):
    assert "link-local" in AddressRules().refusal(f"http://{host}/x")


@pytest.mark.parametrize("host", ["localhost:3000", "10.0.0.9", "[::1]:81", "example.test/169.254.0.9", "169.255.0.9"])
def test_other_addresses_work(host):
    assert AddressRules().refusal(f"http://{host}") is None


def test_an_own_port_is_closed_under_every_name_but_the_webs_ports_only_here():
    rules = AddressRules()
    rules.own_ports |= {4102, 80}
    rules.browsers.append(("farm.test", 443))
    refused = ["http://any.test:4102", "ws://[::1]:4102", "http://a.localhost", "https://farm.test"]
    assert all(map(rules.refusal, refused))
    assert not any(map(rules.refusal, ["http://any.test", "https://any.test", "https://www.farm.test"]))


def test_host_lists():
    rules = AddressRules(["Shop.test", "*.cdn.test", "localhost:3000", "bücher.test"], ["https://ads.shop.test/"])
    allowed = ["shop.test", "www.shop.test.", "a.cdn.test", "localhost:3000", "xn--bcher-kva.test"]
    refused = ["myshop.test", "shop.test.evil.test", "shop.test@evil.test", r"evil.test\@shop.test", "cdn.test"]
    refused += ["localhost:3001", "ads.shop.test", "x.ads.shop.test"]
    assert [host for host in allowed + refused if rules.refusal(f"https://{host}/")] == refused
    with pytest.raises(ValueError, match="not a host"):
        HostPattern.parse("shop.test/path")


def test_a_launched_browser_resolves_no_link_local_address_whatever_else_it_is_told():
    options = LaunchOptions("chrome", args=["--host-resolver-rules=MAP x.test 127.0.0.1"])
    (rules,) = [arg for arg in command_line(options, Path("profile")) if arg.startswith("--host-resolver-rules=")]
    assert rules.index("MAP 169.254.* ~NOTFOUND") < rules.index("MAP x.test")


async def test_a_name_cannot_hide_an_address_from_http_request(monkeypatch):
    found = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("169.254.0.9", 80))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: found)
    with pytest.raises(Refused, match="link-local"):
        await _CheckedResolver(AddressRules()).resolve("innocent.test", 80)


@pytest.mark.parametrize(("server", "refused"), [("169.254.0.9", True), ("[fe80::9]", True), ("10.0.0.9", False)])
def test_a_name_that_answered_from_a_link_local_address_is_refused_from_then_on(server, refused):
    hop = Exchange(1, Chain("1"), None, (), "document", Request("http://innocent.test/", "GET"), 0, 0)
    hop.response = Response(server=server)
    assert Guard(rules := AddressRules()).unmask(hop) is refused
    assert bool(rules.refusal("http://innocent.test/other")) is refused
