"""What became of the data that a page's scripts have lately asked for, whoever set them off. No I/O."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

_KEPT = 200


@dataclass(slots=True)
class Fetch:
    number: int
    url: str
    is_open: bool = True  # Its headers have not come.
    failure: str = ""

    @property
    def endpoint(self) -> str:
        return re.sub(r"\d+", "", self.url.partition("?")[0])


class Fetches:
    def __init__(self) -> None:
        self.count = 0
        self._log: dict[str, Fetch] = {}

    def sent(self, request_id: str, url: str) -> None:
        self.count += 1
        self._log[request_id] = Fetch(self.count, url)
        if len(self._log) > _KEPT:
            del self._log[next(iter(self._log))]

    def answered(self, request_id: str, failure: str) -> None:
        if fetch := self._log.get(request_id):
            fetch.is_open, fetch.failure = False, fetch.failure or failure

    def awaited(self, since: int) -> Fetch | None:
        """One that is still open, to a place that has answered since."""
        own = self._since(since)
        answering = {each.endpoint for each in own if not each.is_open}
        return next((each for each in own if each.is_open and each.endpoint in answering), None)

    def failed(self, since: int, page_url: str) -> Fetch | None:
        """One that failed and was not made good, to the page's own host or to a place that has served it."""
        own = self._since(since)
        serving = {each.endpoint for each in self._log.values() if not each.is_open and not each.failure}
        host = urlsplit(page_url).hostname
        latest = {each.endpoint: each for each in own}.values()
        failures = (each for each in latest if each.failure)
        return next(
            (each for each in failures if each.endpoint in serving or urlsplit(each.url).hostname == host), None
        )

    def _since(self, number: int) -> list[Fetch]:
        return [each for each in self._log.values() if each.number > number]
