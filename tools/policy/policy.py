"""What a model that a page has steered must not be able to do."""

import re
from pathlib import Path

from ...cdp.errors import Refused, UsageError
from ...cdp.masks.masks import Masks
from ...cdp.network.addresses import AddressRules, trimmed
from ...cdp.network.login import Login, split_login
from ...cdp.network.proxy import Proxy
from ...cdp.text import quote
from ..config.settings import Settings
from .file_access import FileAccess
from .secrets import Secrets, placeholders
from .wire_log import WireLog

_LOCAL = re.compile(
    r"(localhost|[^/:]*\.localhost|[0-9.]+|\[[0-9a-f:.]+\]|[^/:.]+(?=:))(:[0-9]+)?([/?#]|$)", re.IGNORECASE
)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self.files = FileAccess(settings)
        self.addresses = AddressRules(settings.allow_host, settings.block_host)
        if settings.allow_file_urls:
            self.addresses.file_refusal = self.files.url_refusal
        self.masks = Masks()
        self.secrets = Secrets(settings.secrets, self.masks)
        self.wire_log = WireLog(settings.log_cdp, self.masks) if settings.log_cdp else None
        self._settings = settings

    def url(self, given: str) -> str:
        """A URL that may be opened. `example.com` and `localhost:3000` get their scheme."""
        if reason := self.addresses.refusal(url := self._with_scheme(given)):
            raise Refused(f"{quote(url, 100)} is off limits. {reason}")
        return url

    def address(self, given: str) -> tuple[str, Login | None]:
        """Like `url`, with any `user:password@` taken out and its secrets filled in."""
        bare, login = split_login(given)
        if login:
            self.masks.add_password(login.password * (not placeholders(login.password)))
        url = self.url(bare)
        if login:
            password = self.secrets.fill_in(login.password, url, is_password=True)
            login = Login(self.secrets.fill_in(login.user, url), password)
            self.masks.add_password(login.basic.removeprefix("Basic "))  # A server may echo its header.
        return url, login

    def check_proxy(self, proxy: Proxy) -> None:
        """One that a tool names. It receives requests like any server."""
        if reason := self.addresses.refusal(f"http://{proxy.server.partition('://')[2]}"):
            raise Refused(f"That proxy is off limits. {reason}")
        self.masks.add_password(proxy.password)

    def save(self, given: str, data: bytes) -> Path:
        with self.files.writing(given) as new:
            new.file.write(data)
        return new.path

    def close(self) -> None:
        if self.wire_log:
            self.wire_log.close()

    def _with_scheme(self, given: str) -> str:
        if not (url := trimmed(given)):
            raise UsageError("The url is empty. Give one such as https://example.com.")
        scheme = re.match(r"([a-zA-Z][a-zA-Z0-9+.-]*):(?![0-9]+([/?#]|$))", url)
        if not scheme:
            if url[0] in "/\\.~" or " " in url.partition("/")[0]:
                raise UsageError(f"{quote(url)} is not a URL. Give one such as https://example.com.")
            return f"{'http' if _LOCAL.match(url) else 'https'}://{url}"
        name = scheme[1].lower()
        if name in ("http", "https", "data") or re.fullmatch(r"about:blank([?#].*)?", url):
            return url
        if name != "file":
            raise Refused(f"Only http, https, data: and about:blank open, not {quote(url, 60)}.")
        if not self._settings.allow_file_urls:
            raise Refused("file: URLs are off. Start tabwire with --allow-file-urls, or serve the folder over HTTP.")
        return url
