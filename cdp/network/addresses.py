"""Which addresses requests may go to. No I/O."""

import re
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self
from urllib.parse import unquote, urlsplit

DEFAULT_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
# Cloud machines hand out their credentials at link-local addresses, and under these names.
_METADATA_HOSTS = ("metadata.google.internal", "metadata.goog", "fd00:ec2::254")
LINK_LOCAL_GLOBS = ("169.254.*", "::ffff:a9fe:*", *(f"fe{digit}?:*" for digit in "89ab"), *_METADATA_HOSTS)
# A URLPattern has no wildcard for part of an IPv4 address, so the well-known ones are spelled out.
_LINK_LOCAL_PATTERNS = ("169.254.169.254", "169.254.170.2", r"[\:\:ffff\:a9fe\:*]", *(f"[fe{d}*]" for d in "89ab"))
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "::1")


def as_ip(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells, also as one number, in hex or octal, or mapped into IPv6."""
    with suppress(ValueError):
        address = ip_address(host.strip("[]").partition("%")[0])
        return getattr(address, "ipv4_mapped", None) or address
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def canonical(host: str) -> str:
    host = unquote(host).lower()
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    return str(as_ip(host := host.rstrip(".")) or host)


def is_loopback(host: str) -> bool:
    address = as_ip(host)
    return address.is_loopback or address.is_unspecified if address else f".{host}".endswith(".localhost")


def trimmed(url: str) -> str:
    """Without the characters that a browser ignores."""
    return re.sub(r"[\t\r\n]", "", url).strip("".join(map(chr, range(33))))


def host_and_port(url: str) -> tuple[str, int] | None:
    """As Chrome reads them, which takes any number of slashes. None for a URL that names no server."""
    scheme, _, rest = trimmed(url).replace("\\", "/").partition(":")
    place = re.split(r"[/?#]", rest.lstrip("/"), maxsplit=1)[0].rpartition("@")[2]
    with suppress(ValueError, KeyError):
        parts, default = urlsplit(f"//{place}"), DEFAULT_PORTS[scheme.lower()]
        if parts.hostname:
            return canonical(parts.hostname), parts.port or default
    return None


def origin_of(url: str) -> str | None:
    if not url.startswith(("http:", "https:")) or not (place := host_and_port(url)):
        return None
    (host, port), scheme = place, url.partition(":")[0]
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if port == DEFAULT_PORTS[scheme] else f':{port}'}"


@dataclass(frozen=True)
class HostPattern:
    host: str
    port: int | None = None
    itself: bool = True
    subdomains: bool = True

    @classmethod
    def parse(cls, text: str, *, subdomains: bool = True) -> Self:
        """`example.com`, `*.example.com` or either with a port. A scheme and a final slash are ignored."""
        match = re.fullmatch(r"(?:\w+://)?(\*\.)?([\w.-]+|\[[0-9a-fA-F:.]+\])(?::([0-9]{1,5}))?/?", text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a host. Write example.com, *.example.com or localhost:3000")
        host, is_wild = canonical(match[2]), bool(match[1])
        return cls(host, int(match[3]) if match[3] else None, not is_wild, is_wild or (subdomains and not as_ip(host)))

    def matches(self, host: str, port: int) -> bool:
        named = (self.itself and host == self.host) or (self.subdomains and host.endswith(f".{self.host}"))
        return named and self.port in (None, port)

    def url_patterns(self) -> list[str]:
        if as_ip(self.host):
            hosts = ["[{}]".format(self.host.replace(":", r"\:")) if ":" in self.host else self.host]
        else:
            hosts = [self.host + "{.}?"] * self.itself + [f"*.{self.host}{{.}}?"] * self.subdomains
        # A URL leaves its scheme's own port out.
        ports = [self.port or "*", *[""] * (self.port in DEFAULT_PORTS.values())]
        return [f"*://{host}{f':{port}' if port else ''}/*" for host in hosts for port in ports]


class AddressRules:
    def __init__(self, allowed: Iterable[str] = (), blocked: Iterable[str] = ()) -> None:
        self.allowed = [HostPattern.parse(each) for each in allowed]
        self.blocked = [HostPattern.parse(each) for each in blocked]
        self.own_ports: set[int] = set()  # Our servers', which no page or request may be sent to.
        self.browsers: list[tuple[str, int]] = []  # The debugging endpoints in use.
        self.unmasked: set[str] = set()  # Names that turned out to stand for link-local addresses.
        self.file_refusal: Callable[[str], str | None] | None = None  # Set when file: URLs may open.

    def refusal(self, url: str) -> str | None:
        """Why a request may not go to `url`; None if it may."""
        scheme = trimmed(url).partition(":")[0].lower()
        if self.file_refusal and scheme == "file":
            return self.file_refusal(url)
        if scheme not in DEFAULT_PORTS:
            return None
        if place := host_and_port(url):
            return self.refusal_at(*place)
        return "Its host or port is not valid. Write a URL like https://example.com:8443/path."

    def refusal_at(self, host: str, port: int) -> str | None:
        if reason := self.reserved(host := canonical(host), port):
            return reason
        if any(each.matches(host, port) for each in self.blocked):
            return f"{host} is blocked by --block-host."
        if self.allowed and not any(each.matches(host, port) for each in self.allowed):
            return f"{host} is not among the allowed hosts. Start tabwire with --allow-host {host} to allow it."
        return None

    def reserved(self, host: str, port: int) -> str | None:
        """The refusals that no setting lifts. They also hold for the address that a name resolves to."""
        address = as_ip(host := canonical(host))
        if (address and address.is_link_local) or host in _METADATA_HOSTS or host in self.unmasked:
            return f"{host} is a link-local address, where cloud machines keep their credentials."
        if port in self._local_ports() or any(each.matches(host, port) for each in self._endpoints()):
            return f"Port {port} belongs to tabwire or to the debugging of its browser. Serve your app on another."
        return None

    def url_patterns(self) -> list[tuple[str, bool]]:
        """The rules as URLPatterns, each with whether it blocks. The first match decides."""
        hosts = [*map(HostPattern, [*_METADATA_HOSTS, *self.unmasked]), *self._endpoints(), *self.blocked]
        blocked = [f"*://{each}:*/*" for each in _LINK_LOCAL_PATTERNS]
        blocked += [f"*://*:{port}/*" for port in self._local_ports()]
        blocked += [pattern for each in hosts for pattern in each.url_patterns()]
        allowed = [pattern for each in self.allowed for pattern in each.url_patterns()]
        rest = [f"{scheme}://*:*/*" for scheme in DEFAULT_PORTS] if allowed else []
        return [*((each, True) for each in blocked), *((each, False) for each in allowed), *((e, True) for e in rest)]

    def suspects(self) -> list[str]:
        """Globs that match at least every URL to refuse."""
        if self.allowed:
            return ["*"]
        hosts = [*LINK_LOCAL_GLOBS, *self.unmasked, *(each.host for each in [*self._endpoints(), *self.blocked])]
        globs = [*(f"*{host}*" for host in hosts), *(f"*:{port}/*" for port in self._local_ports())]
        return ["*[::ffff:*", "file:*", *globs]

    def _local_ports(self) -> set[int]:
        """Closed on every host, as any name may resolve to the browser's machine. The web's own ports cannot be."""
        return {*self.own_ports, *(port for _, port in self.browsers)} - set(DEFAULT_PORTS.values())

    def _endpoints(self) -> list[HostPattern]:
        """Those of ours that are on the web's own ports."""
        here = self.own_ports | {port for host, port in self.browsers if is_loopback(host)}
        places = [*self.browsers, *((host, port) for port in here for host in _LOOPBACK_HOSTS)]
        on_web_ports = [(canonical(host), port) for host, port in places if port in DEFAULT_PORTS.values()]
        return [HostPattern(host, port, subdomains=host == "localhost") for host, port in on_web_ports]
