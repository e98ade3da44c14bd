"""What the debugger prints: in colour at a terminal, plain in a pipe."""

import json
import re
import sys
from collections.abc import Callable

from rich.console import Console
from rich.highlighter import JSONHighlighter
from rich.text import Text

from ....cdp.protocol.codec import Json
from ....cdp.text import clip, one_line, quote
from .events import Event
from .targets import Targets

_COLOURED_CHARACTERS = 200_000  # Highlighting a whole AX tree would take seconds.
_DOMAIN_COLOURS = {"Network": "blue", "Page": "green", "Runtime": "yellow", "Log": "red", "Target": "magenta"}


def to_json(value: object, indent: int | None = None) -> str:
    """Characters that could drive a terminal are escaped, so the value stays exact."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return re.sub(
        r"[^\x00-\x7e]", lambda found: found[0] if found[0].isprintable() else json.dumps(found[0])[1:-1], text
    )


class Output:
    def __init__(self, targets: Targets, as_json: bool) -> None:
        self._targets = targets
        self._as_json = as_json
        self._console = Console(soft_wrap=True)
        self._coloured = self._console.is_terminal and not as_json

    def line(self, text: Text) -> None:
        with self._console.capture() as captured:
            self._console.print(text)
        sys.stdout.write(captured.get())
        sys.stdout.flush()

    def value(self, value: object) -> None:
        text = to_json(value, 2)
        if self._coloured and len(text) < _COLOURED_CHARACTERS:
            self.line(JSONHighlighter()(text))
        else:
            print(text, flush=True)

    def event(self, event: Event) -> None:
        if self._as_json:
            fields = {"time": round(event.seconds, 6), "targetId": event.target_id, "sessionId": event.session_id}
            return print(to_json(fields | {"method": event.method, "params": event.params}), flush=True)
        line = Text.assemble(
            (f"{event.seconds:8.3f}s {f'+{event.gap * 1000:.0f}ms':>8} ", "dim"),
            (f"{self._targets.label(event.target_id):8} ", "cyan"),
            (one_line(event.method), f"bold {_DOMAIN_COLOURS.get(event.method.partition('.')[0], '')}"),
            " ",
        )
        params = to_json(event.params)
        if self._coloured:  # Two lines of the terminal at most.
            params = clip(params, max(40, 2 * self._console.width - len(line) - 1))
        self.line(line + params)

    def targets(self, infos: list[Json]) -> None:
        def describe(info: Json) -> Text:
            label, title = self._targets.label(info["targetId"]), info["title"]
            return Text.assemble(
                (f"{info['type']} ", "bold"),
                (" ".join(dict.fromkeys([label, info["targetId"][:8]])), "cyan"),
                (f" session {(info['sessionId'] or 'none')[:8]} ", "dim"),
                f"{quote(title, 60)} " if title and title not in info["url"] else "",
                (clip(one_line(info["url"]), 200), "green"),
                (f" opened by {self._targets.label(info['openerId'])}" if "openerId" in info else "", "dim"),
            )

        self._tree(infos, "targetId", lambda info: info.get("parentId") or info.get("parentFrameId"), describe)

    def frames(self, frames: list[Json]) -> None:
        def describe(frame: Json) -> Text:
            return Text.assemble(
                ("frame ", "bold"),
                (frame["id"][:8], "cyan"),
                (f" session {frame['sessionId'][:8]} ", "dim"),
                f"name={quote(frame['name'], 60)} " if frame.get("name") else "",
                (clip(one_line(frame["url"]), 200), "green"),
                (" out of process" if "parentId" in frame and frame["id"] == frame["targetId"] else "", "magenta"),
                (f" {frame['error']}" if "error" in frame else "", "red"),
            )

        self._tree(frames, "id", lambda frame: frame.get("parentId"), describe)

    def _tree(
        self, nodes: list[Json], key: str, parent_of: Callable[[Json], str | None], describe: Callable[[Json], Text]
    ) -> None:
        if self._as_json:
            return self.value(nodes)
        known = {node[key] for node in nodes}

        def draw(node: Json, branch: str, stem: str) -> None:
            self.line(Text.assemble((branch, "dim"), describe(node)))
            children = [each for each in nodes if parent_of(each) == node[key]]
            for child in children:
                is_last = child is children[-1]
                draw(child, stem + ("└─ " if is_last else "├─ "), stem + ("   " if is_last else "│  "))

        for node in nodes:
            if parent_of(node) not in known:
                draw(node, "", "")
