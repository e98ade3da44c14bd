"""Completion at the debugger's prompt."""

import re
from collections.abc import Iterator, Mapping

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from ....cdp.protocol.codec import Json
from ....cdp.text import one_line
from .protocol import Protocol, kind_of


class ProtocolCompleter(Completer):
    def __init__(self, protocol: Protocol, verbs: Mapping[str, str]) -> None:
        self.places: dict[str, str] = {}
        self._protocol = protocol
        self._verbs = verbs

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *before, word = re.split(r"\s+", document.text_before_cursor.lstrip())
        for text, about in self._choices(before, word).items():
            if text.lower().startswith(word.lower()):
                yield Completion(text, -len(word), display_meta=one_line(about))

    def _choices(self, before: list[str], word: str) -> Mapping[str, str]:
        protocol = self._protocol
        if not before:
            return self._verbs if word.startswith(".") else self._members(word, protocol.commands)
        if before[0] == ".help":
            return self._members(word, protocol.commands | protocol.events | protocol.types)
        if before[0] == ".watch":
            return self._members(word, protocol.events)
        if before[0] == ".use":
            return self.places
        parameters, (name, equals, _) = protocol.parameters(before[0]), word.partition("=")
        if equals:
            wanted = parameters.get(name, {})
            values = ("true", "false") if wanted.get("type") == "boolean" else wanted.get("enum", ())
            return {f"{name}={value}": "" for value in values}
        given = {each.partition("=")[0] for each in before}
        return {
            f"{name}=": f"{kind_of(each)}{'?' * each.get('optional', False)} {each.get('description', '')}"
            for name, each in parameters.items()
            if name not in given
        }

    def _members(self, word: str, members: Mapping[str, Json]) -> dict[str, str]:
        """Domains first, since there are hundreds of members."""
        if "." not in word:
            members = {f"{name}.": each for name, each in self._protocol.domains.items()}
        return {name: each.get("description", "") for name, each in members.items()}
