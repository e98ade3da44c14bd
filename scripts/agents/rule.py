"""The one rule: a call may use only what the task says or an earlier reply of the same server showed.

It judges the requests as they are sent, and refuses whatever it does not know.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_LOOKS = {"navigate", "navigate_page", "open", "snapshot", "take_snapshot", "wait_for", "wait_for_text", "wait"}
_LOOKS |= {"find", "screenshot", "take_screenshot", "read", "extract", "collect"}
_ACTIONS = {
    *("click", "dblclick", "hover", "focus", "drag", "scroll", "handle_dialog", "download", "downloads"),
    *("fill", "fill_form", "type", "type_text", "keyboard", "keyboard_type", "keyboard_insert_text", "press"),
    *("press_key", "select", "select_option", "select_text", "check", "upload", "upload_file", "file_upload", "drop"),
    *("mouse", "mouse_move", "mouse_down", "mouse_up", "mouse_wheel", "mouse_move_xy", "mouse_drag_xy"),
    *("click_at", "mouse_click_xy", "inspect"),
}
# Arguments that choose among a tool's own options, and those of them that a batch writes as bare words.
_OPTIONS = {"action", "button", "direction", "format", "locator", "mode", "position", "state", "type"}
_WORDS = {
    *("-i", "-c", "--exact", "--name", "--text", "--steps", "--human", "text", "role", "label", "click"),
    *("fill", "hover", "move", "down", "up", "wheel", "type", "inserttext", "right"),
}
_TARGETS = {"target", "to", "uid", "from_uid", "to_uid", "selector", "source", "startTarget", "endTarget", "wait_for"}
_PIXELS = {"x", "y", "to_x", "to_y", "dx", "dy", "startX", "startY", "endX", "endY"}
_ROLES = "button|link|textbox|option|menuitem|checkbox|combobox|tab|radio|heading"
_REF = r"(?:f\d+)?e\d+|\d+_\d+"
_NAMED = re.compile(rf'(?:text=)?"(.+)"|role=(?:{_ROLES})\[name="(.+)"\]')
_FILTER = re.compile(rf"nth=-?\d+|visible=true|dialog|(role=)?({_ROLES})")
_COMMON_KEY = re.compile(
    r"((Control|Shift)\+)*(Enter|Tab|Escape|Space|Backspace|Delete|Home|End|Page(Up|Down)|Arrow[A-Z]\w+)"
    r"|Control\+[abcfsv]|F2|\d"
)


class Breach(Exception):
    """A script used something that its agent could not know."""


@dataclass
class Rule:
    task: str
    replies: list[str] = field(default_factory=list)
    has_picture: bool = False
    has_looked: bool = False

    def learn(self, tool: str, arguments: dict[str, Any], reply: str) -> None:
        self.replies.append(reply)
        self.has_picture |= tool.endswith("screenshot")
        has_read = tool.endswith("_read") or ["read"] in arguments.get("commands", ())
        self.has_looked |= self.has_picture or has_read or bool(re.search("ref=|uid=", reply))

    def check(self, tool: str, arguments: dict[str, Any]) -> None:
        verb = re.sub(r"^(agent_)?browser_", "", tool)
        if verb == "run_steps":
            for step in arguments["steps"]:
                self.check(step["tool"], step["args"])
        elif verb == "batch":
            for command, *words in arguments["commands"]:
                self._check_verb("click" if command == "find" else command)  # There, `find` acts.
                for word in words:
                    self._check_word(command, word)
        else:
            self._check_verb("click" if "locator" in arguments else verb)
            for name, value in _leaves(arguments):
                self._check_argument("target" if "locator" in arguments and name in ("name", "value") else name, value)

    def knows_name(self, name: str) -> bool:
        """A task names things in quotes. Its other words would let a script guess the names of buttons."""
        return _holds([*re.findall(r'"([^"]+)"', self.task), *self.replies], name)

    def knows_text(self, text: str) -> bool:
        return all(_holds([self.task, *self.replies], word) for word in text.split())

    def _check_verb(self, verb: str) -> None:
        _require(verb in _LOOKS | _ACTIONS, f"the tool {verb}")
        if verb in _ACTIONS:
            _require(self.has_looked, f"{verb} on a page that was never seen")

    def _check_argument(self, name: str, value: object) -> None:
        if not isinstance(value, str):
            if name in _PIXELS and isinstance(value, int | float) and abs(value) > 1:
                _require(self.has_picture, "pixels without a screenshot")
        elif name in _TARGETS:
            for step in value.split(" >> "):
                _require(self._is_target(step), f"the target {step}")
        elif name in ("key", "submitKey"):
            _require(self._is_key(value), f"the key {value}")
        elif name in ("regex", "pattern"):
            for words in re.sub(r"^/|/i$", "", value).split("|"):
                _require(self.knows_text(words), f"a search for {words}")
        elif name not in _OPTIONS and value not in ("true", "false"):
            _require(self.knows_text(value), f"the {name} {value!r}")

    def _check_word(self, command: str, word: str) -> None:
        if command == "press":
            self._check_argument("key", word)
        elif command == "mouse" and word.isdecimal():
            self._check_argument("x", int(word))
        elif word.startswith("@"):
            self._check_argument("target", word)
        elif word not in _WORDS and not re.fullmatch(_ROLES, word):
            _require(self.knows_name(word) if command == "find" else self.knows_text(word), f"{word!r} in {command}")

    def _is_target(self, step: str) -> bool:
        if ref := re.fullmatch(rf"@?({_REF})", step):
            return self._showed(rf"(ref|uid)={ref[1]}\b")
        named = _NAMED.fullmatch(step)
        return bool(_FILTER.fullmatch(step)) or self.knows_name(named[1] or named[2] if named else step)

    def _is_key(self, key: str) -> bool:
        return bool(_COMMON_KEY.fullmatch(key)) or self.knows_text(key.replace("Control", "Ctrl"))

    def _showed(self, pattern: str) -> bool:
        return any(re.search(pattern, reply) for reply in self.replies)


def _holds(texts: list[str], words: str) -> bool:
    """As whole words, whatever their case, also where a reply has escaped a line break before them."""
    pattern = re.compile(rf"(?:(?<!\w)|(?<=\\n)){re.escape(words)}(?!\w)", re.IGNORECASE)
    return any(map(pattern.search, texts)) or not words


def _leaves(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(each, name)
    else:
        yield name, value


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise Breach(f"The rule does not allow {what}.")
