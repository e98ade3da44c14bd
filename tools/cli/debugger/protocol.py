"""The protocol as the browser itself describes it, and commands as a person types them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Self
from urllib.parse import urlsplit

from rich.text import Text
lazy import aiohttp

from ....cdp.errors import UsageError
from ....cdp.protocol.codec import Json
from ....cdp.text import one_line, quote


def parse_params(words: Sequence[str], types: Mapping[str, str] = {}) -> Json:
    """One JSON object, or NAME=VALUE words. A value is JSON if it reads as that and `types` wants no string."""
    if words and words[0].lstrip()[:1] in ("{", "["):
        try:
            if isinstance(params := json.loads(" ".join(words)), dict):
                return params
        except (ValueError, RecursionError) as error:
            raise UsageError(f"The parameters are not valid JSON: {error}. NAME=VALUE works too.") from None
    params = {}
    for word in words:
        if not (pair := re.fullmatch(r"(\w+)=(.*)", word, re.DOTALL)):
            raise UsageError(f"{quote(word, 60)} is neither a JSON object nor NAME=VALUE.")
        name, text = pair.groups()
        try:
            params[name] = text if types.get(name) == "string" else json.loads(text)
        except ValueError, RecursionError:
            params[name] = text
    return params


class Protocol:
    def __init__(self, domains: Sequence[Json] = ()) -> None:
        self.domains = {each["domain"]: each for each in domains}
        self.commands, self.events, self.types = (
            {
                f"{domain}.{member.get('name') or member['id']}": member
                for domain, each in self.domains.items()
                for member in each.get(kind, ())
            }
            for kind in ("commands", "events", "types")
        )

    @classmethod
    async def fetch(cls, endpoint: str | None, headers: Mapping[str, str]) -> Self:
        """Empty if the browser publishes none, as an everyday Chrome that asks for consent does not."""
        if not endpoint or endpoint == "auto":
            return cls()
        url = urlsplit(f"http://127.0.0.1:{endpoint}" if endpoint.isdecimal() else endpoint)
        prefix = re.sub(r"/(devtools/.*|json/version/?)?$", "", url.path)
        address = url._replace(scheme=url.scheme.replace("ws", "http"), path=f"{prefix}/json/protocol").geturl()
        timeout = aiohttp.ClientTimeout(5)
        try:
            async with aiohttp.request("GET", address, headers=headers, timeout=timeout, allow_redirects=False) as got:
                return cls((await got.json(content_type=None))["domains"])
        except aiohttp.ClientError, TimeoutError, ValueError, KeyError, TypeError:
            return cls()

    def parameters(self, method: str) -> dict[str, Json]:
        """Each with what its named type says, such as `type` and `enum`."""
        domain = method.partition(".")[0]
        return {
            each["name"]: (self.types.get(each.get("$ref", "")) or self.types.get(f"{domain}.{each.get('$ref')}", {}))
            | each
            for each in self.commands.get(method, {}).get("parameters", ())
        }

    def parse(self, method: str, words: Sequence[str]) -> Json:
        return parse_params(words, {name: each.get("type", "") for name, each in self.parameters(method).items()})

    def explain(self, name: str) -> Iterator[Text]:
        """Help on a domain, a command, an event or a type."""
        known = self.domains | self.types | self.events | self.commands
        if not (entry := known.get(name)):
            close = get_close_matches(name[:80], known)
            advice = f"Did you mean {' or '.join(close)}?" if close else "Tab completes the names."
            raise UsageError(f"The protocol has no {quote(name, 80)}. {advice}")
        yield Text.assemble((name, "bold"), (_traits(entry), "dim"))
        if about := one_line(entry.get("description", "")):
            yield Text(about)
        for section in ("parameters", "returns", "properties", "commands", "events"):
            if entry.get(section):
                yield Text(f"{section.title()}:", "bold")
            for member in entry.get(section, ()):
                about = one_line(member.get("description", ""))
                about = about.partition(". ")[0] if name in self.domains else about
                yield Text.assemble((f"  {one_line(member['name'])}", "cyan"), (_traits(member), "dim"), f"  {about}")


def kind_of(entry: Json) -> str:
    if "items" in entry:
        return f"{kind_of(entry['items'])}[]"
    return one_line("|".join(entry.get("enum", ())) or entry.get("$ref") or entry.get("type", ""))


def _traits(entry: Json) -> str:
    traits = [kind_of(entry), *(mark for mark in ("optional", "experimental", "deprecated") if entry.get(mark))]
    return f" ({', '.join(filter(None, traits))})" if any(traits) else ""


def dom_params(styles: Sequence[str]) -> Json:
    return {"computedStyles": list(styles), "includeDOMRects": True, "includePaintOrder": True}
