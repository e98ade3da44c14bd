"""The origins that may have stored something. CDP cannot list them, so a profile keeps a list of ours."""

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
lazy import sqlite3

from ..files import writing
from ..network.addresses import origin_of

_LIST = "tabwire-origins.txt"
_INCOMPLETE = "incomplete"  # A line of the list, if the profile is older than it.


class Origins:
    def __init__(self) -> None:
        self.complete = True
        self._visits: dict[str, int] = {}  # Each origin's latest.
        self._numbers = itertools.count(1)
        self._file: Path | None = None

    def keep_in(self, profile: Path) -> None:
        self._file = profile / _LIST
        try:
            lines = self._file.read_text(encoding="utf-8", errors="replace").split()
        except OSError:
            lines = [_INCOMPLETE]
        self.complete = _INCOMPLETE not in lines
        self._visits = dict.fromkeys(filter(None, map(origin_of, lines)), 0) | self._visits

    def add(self, url: str) -> None:
        if not (origin := origin_of(url)):
            return
        if self._file and origin not in self._visits:
            with suppress(OSError), self._file.open("a", encoding="utf-8") as file:  # The page must go on loading.
                file.write(f"{origin}\n")
        self._visits[origin] = next(self._numbers)

    def visits(self) -> dict[str, int]:
        """A copy, the newest origin first."""
        return dict(reversed(self._visits.items()))

    def forget(self, visits: dict[str, int]) -> None:
        """Drop origins that were found empty, unless they have had another visit since."""
        self._visits = {origin: visit for origin, visit in self._visits.items() if visits.get(origin) != visit}
        if self._file:
            with suppress(OSError):  # The longer list is still true.
                _write(self._file, self._visits, complete=self.complete)


def start_list(profile: Path) -> None:
    """Call while no browser has the profile. One that is older than its list is searched for traces."""
    if not (profile / _LIST).exists():
        data = profile / "Default"
        _write(profile / _LIST, dict.fromkeys(filter(None, map(origin_of, _traces(data)))), complete=not data.exists())


def _write(file: Path, origins: Iterable[str], *, complete: bool) -> None:
    lines = origins if complete else [_INCOMPLETE, *origins]
    with writing(file, 0o600, publish=Path.replace) as new:
        new.file.write("".join(f"{line}\n" for line in lines).encode())


def _traces(data: Path) -> Iterator[str]:
    """Chrome's files are no interface, and it compresses parts of them, so this may miss some."""
    history = f"{(data / 'History').absolute().as_uri()}?immutable=1&mode=ro"
    if (data / "History").exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(history, uri=True)) as database:
            yield from (url for (url,) in database.execute("SELECT url FROM urls ORDER BY last_visit_time"))
    for file in data.glob("Local Storage/leveldb/*"):
        with suppress(OSError):
            yield from map(bytes.decode, re.findall(rb"_(https?://[\w.:\[\]-]+)\x00", file.read_bytes()))
    for folder in data.glob("IndexedDB/*"):
        if named := re.match(r"(https?)_(.+)_([0-9]+)(\.|$)", folder.name):
            yield f"{named[1]}://{named[2]}:{named[3]}".removesuffix(":0")
