"""What a model that a page has steered must not be able to do."""

import itertools
import re
from pathlib import Path
from typing import BinaryIO

from ..cdp.errors import Refused, UsageError
from ..cdp.text import quote
from .settings import Settings

_LOCAL = re.compile(
    r"(localhost|[^/:]*\.localhost|[0-9.]+|\[[0-9a-f:.]+\]|[^/:.]+(?=:))(:[0-9]+)?([/?#]|$)", re.IGNORECASE
)


class Policy:
    def __init__(self, settings: Settings) -> None:
        self.own_ports: set[int] = set()  # Our servers', which no page or request may be sent to.
        self._settings = settings
        self._output = settings.output_dir.resolve()
        self._folders = [self._output, *(folder.resolve() for folder in settings.allow_dir)]

    def url(self, given: str) -> str:
        """A URL that may be opened. `example.com` and `localhost:3000` get their scheme."""
        url = re.sub(r"[\t\r\n]", "", given).strip("".join(map(chr, range(33))))  # As the browser would.
        if not url:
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

    def readable(self, given: str) -> Path:
        path = self._inside(given)
        if not path.is_file():
            raise UsageError(f"There is no file {path}. Check the path; a relative one starts in the output folder.")
        return path

    def create(self, given: str) -> tuple[Path, BinaryIO]:
        """Open a new file. If the name is taken, the file gets a number."""
        wanted = self._inside(given)
        if wanted.is_dir() or wanted in self._folders:
            raise UsageError(f"{wanted} is a folder. Give a file name.")
        try:
            wanted.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            for number in itertools.count():
                path = wanted.with_stem(f"{wanted.stem} ({number})") if number else wanted
                try:
                    return path, path.open("xb")
                except FileExistsError:
                    continue
        except OSError as error:
            raise UsageError(f"Cannot write {wanted}: {error.strerror}. Choose another path.") from None
        raise AssertionError

    def save(self, given: str, data: bytes) -> Path:
        path, file = self.create(given)
        with file:
            file.write(data)
        return path

    def _inside(self, given: str) -> Path:
        try:
            path = (self._output / Path(given).expanduser()).resolve()
            path.exists()
        except (OSError, ValueError, RuntimeError) as error:
            raise UsageError(f"{quote(given)} is not a usable path: {str(error)[:100]}.") from None
        if not any(path.is_relative_to(folder) for folder in self._folders):
            raise Refused(
                f"{path} is outside the output folder ({self._output}). "
                f"Start tabwire with --allow-dir {path.parent} to allow it."
            )
        return path
