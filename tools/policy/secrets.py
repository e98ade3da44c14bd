"""`{{NAME}}` in typed text, logins and stored values: values that the model uses and never sees."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...cdp.errors import Refused, UsageError
from ...cdp.masks.masks import Masks
from ...cdp.network.addresses import HostPattern, host_and_port
from ..config.settings import read_toml

_PLACEHOLDER = re.compile(r"\{\{\s*([\w-]+)\s*\}\}")


class Secrets:
    def __init__(self, path: Path | None, masks: Masks) -> None:
        self._values: dict[str, dict[str, str]] = {}  # By name, then by host.
        for host, name, value in _entries(path, read_toml(path), ()) if path else ():
            self._values.setdefault(name, {})[host] = value
            masks.add_secret(value, f"{{{{{name}}}}}")

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def fill_in(self, text: str, url: str, *, is_password: bool = False) -> str:
        """The text with the secrets that it names, to be given to the host of `url`."""

        def value(match: re.Match[str]) -> str:
            if match[1] in self._values:
                return self._for_host(match[1], url)
            if is_password and match[0] == text:  # Elsewhere it may be somebody's template.
                known = f"The names are {', '.join(self._values)}." if self._values else "Start with --secrets FILE."
                raise UsageError(f"There is no secret {match[1]}. {known}")
            return match[0]

        return _PLACEHOLDER.sub(value, text)

    def _for_host(self, name: str, url: str) -> str:
        place, hosts = host_and_port(url), self._values[name]
        patterns = {HostPattern.parse(host, subdomains=False): value for host, value in hosts.items()}
        if fitting := [each for each in patterns if place and each.matches(*place)]:
            return patterns[max(fitting, key=lambda each: (each.itself, len(each.host), bool(each.port)))]
        raise Refused(
            f"Not entered: the secret {name} is for {', '.join(hosts)}, and would go to "
            f"{place[0] if place else 'no host'}. If that is right, add that host to the secrets file."
        )


def placeholders(text: str) -> list[str]:
    """The names in a text's `{{NAME}}`."""
    return _PLACEHOLDER.findall(text)


def _entries(path: Path, table: dict[str, Any], labels: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
    """`[example.com]` without quotes is a table inside a table, and means the same host."""
    host = ".".join(labels)
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _entries(path, value, (*labels, key))
            continue
        try:
            if not labels:
                raise ValueError('it needs a host. Put it under a line such as ["example.com"]')
            if not isinstance(value, str):
                raise ValueError("put its value in quotes")
            if not _PLACEHOLDER.fullmatch(f"{{{{{key}}}}}"):
                raise ValueError("a name has only letters, digits, dashes and underscores")
            HostPattern.parse(host)
        except ValueError as error:
            raise UsageError(f"Bad secret {key} in {path}: {error}.") from None
        yield host, key, value
