"""Random actions on the elements that replies have shown."""

import random
import re
from typing import Any, NamedTuple

from .reading import Reading
from .replies import squash

# None of these is a command, in case a terminal has the focus.
_WORDS = ("maple", "otter", "quiet harbor", "Zoë", "7", "12")
_KEYS = ("Escape", "Escape", "Enter", "Tab", "ArrowDown", "ArrowRight")
_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox")
_AVOIDED = re.compile(r"shut ?down|log ?out|sign ?out|\[disabled\]|type=(password|file)", re.I)
_LINE = re.compile(r'^ *- (?!…)(?:([a-z]+)(?: "(.*?)")?(?= [\[(]))?.*?\[ref=(e\d+)\].*', re.M)
_BAR = re.compile(r'^ *- (?:.*\]: )?(?:link|button|menuitem|tab)s (".*)', re.M)
_NAME = re.compile(r'("(.*?)"[^"]*)')
_CONTAINERS = re.compile(r"\[scrolls|, [\d,]+ (item|row)s?\b|… (\d|as before)")
_LANDMARKS = ("banner", "navigation", "main", "contentinfo", "complementary", "region", "form", "group", "dialog")


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


class _Element(NamedTuple):
    ref: str  # Or its name, where a bar lists it by that.
    role: str
    name: str
    line: str


class Chooser:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self._known: dict[str, _Element] = {}
        self._newest: list[str] = []

    def learn(self, reply: str) -> None:
        shown = [_Element(line[3], line[1] or "", line[2] or "", line[0]) for line in _LINE.finditer(reply)]
        shown += [
            _Element(f'"{name}"', "", name, line) for bar in _BAR.findall(reply) for line, name in _NAME.findall(bar)
        ]
        usable = {each.ref: each for each in shown if not _AVOIDED.search(each.line) and each.role not in _LANDMARKS}
        self._known |= usable
        self._newest = list(usable)

    def forget(self, ref: str) -> None:
        self._known.pop(ref, None)

    def forget_all(self) -> None:
        self._known.clear()

    def choose(self, page: Reading, *, can_go_back: bool) -> Call:
        pick, roll = self.random.choice, self.random.random()
        element = self._element(page)
        if roll < 0.04 and can_go_back:
            return Call("navigate", {"go": "back"})
        if roll < 0.12 or not element:
            return Call("press_key", {"key": pick(_KEYS)})
        target = {"target": element.ref}
        if roll < 0.17 or _CONTAINERS.search(element.line):
            return Call("scroll", {"dy": pick((-400, 400, 900))} | (target if "[scrolls" in element.line else {}))
        if roll < 0.27:
            return Call("hover", target)
        if options := re.search(r"\(options: (.*?)(, [\d,]+ more)?\)", element.line):
            return Call("select_option", target | {"values": [pick(options[1].split(", "))]})
        if element.role in _FIELDS and roll < 0.85:
            return Call("type", target | {"text": pick(_WORDS), "submit": roll < 0.4})
        return Call("click", target)

    def _element(self, page: Reading) -> _Element | None:
        """Half the time one from the last reply, so that menus and dialogs get used."""
        drawn = "".join(map(squash, [*(fact.text for fact in page.facts), *page.labels]))
        present = [each for each in self._known.values() if "(guess" in each.line or squash(each.name)[:12] in drawn]
        newest = [each for each in present if each.ref in self._newest]
        pool = newest if newest and self.random.random() < 0.5 else present
        if not pool:
            return None
        # Elements of one name, such as the squares of a chart, share one chance.
        name = self.random.choice(list(dict.fromkeys(each.name or each.ref for each in pool)))
        return self.random.choice([each for each in pool if name in (each.name, each.ref)])
