"""Recordings: what a caller did, as steps for browser_run_steps in a versioned JSON file."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...cdp.actions.keys import typed_by
from ...cdp.actions.outcomes import ActionResult, Filled, Pressed, Typed
from ...cdp.errors import TabwireError, UsageError
from ...cdp.protocol.codec import Json
from ...cdp.snapshot.view import View
from ...cdp.targets.durable import without_ref
from ...cdp.targets.syntax import leading_ref
from ..policy.policy import Policy
from .placeholders import Placeholders

FORMAT, VERSION = "tabwire-recording", 1
MAX_STEPS = 10_000
MAX_BYTES = 20_000_000
_TARGET_ARGUMENTS = ("target", "to", "next", "wait_for")
_LOOKING = ("list", "get", "detail", "signed_in", "vitals")


def is_step(tool: str, only_reads: bool, arguments: Json) -> bool:
    """What acts, waits or saves a file is recorded. Looking is not."""
    if tool in ("browser_recording", "browser_run_steps") or arguments.get("action") in _LOOKING:
        return False
    return not only_reads or tool == "browser_wait_for" or bool(arguments.get("save_as") or arguments.get("wait"))


class _Step(NamedTuple):
    tool: str
    arguments: Json
    into_password: Sequence[bool] = ()  # For each text that it typed.


class Written(NamedTuple):
    data: bytes
    secrets: list[str]  # The names that a replay needs.
    masked: int
    warnings: list[str]


class Recording:
    """Steps are masked only at the end, when all the passwords are known."""

    def __init__(self, policy: Policy, first_tab: str | None) -> None:
        self.steps: list[_Step] = []
        self.starts_at: str | None = None  # The page that was open at the start.
        self._policy = policy
        self._tabs = [first_tab] if first_tab else []
        self._keyed: Json | None = None  # The latest step's arguments, while a password is typed key by key.

    async def prepare(self, view: View, given: Json) -> Json:
        """The arguments with their refs made durable. Call before acting, while the elements are there."""
        arguments: Json = json.loads(json.dumps(given))
        for holder, key in _targets(arguments):
            try:
                holder[key] = await without_ref(view, holder[key])
            except TabwireError:
                continue  # Mostly the step fails for the same reason. If not, `write` warns of the ref.
        return arguments

    def saw_tab(self, tab_id: str) -> None:
        if tab_id not in self._tabs:
            self._tabs.append(tab_id)

    def add(self, tool: str, arguments: Json, result: object = None, tab_id: str | None = None) -> None:
        """`tab_id` is given if the step was not for the current tab."""
        if len(self.steps) == MAX_STEPS:
            return
        if not self.steps and self.starts_at and not (tool == "browser_navigate" and arguments.get("url")):
            self.add("browser_navigate", {"url": self.starts_at})
        arguments = {key: each for key, each in arguments.items() if each is not None}
        if re.fullmatch(r"t\d+", tab := tab_id or arguments.get("tab", "")):
            # A replay numbers its tabs from 1, in the order that they open.
            self.saw_tab(tab)
            arguments["tab"] = f"t{self._tabs.index(tab) + 1}"
        into_password = _into_password(result)
        if not (tool == "browser_press_key" and any(into_password) and self._add_key(arguments)):
            self._keyed = None
            self.steps.append(_Step(tool, arguments, into_password))

    def write(self) -> Written:
        """One step a line, for reading and for diffs."""
        placeholders, lines, warnings = Placeholders(self._policy), [], []
        for number, step in enumerate(self.steps, 1):
            arguments, flaws = placeholders.mask(*step)
            targets = [holder[key] for holder, key in _targets(arguments)]
            if any(map(leading_ref, targets)):
                flaws.append("still has a ref, which will not replay. Edit it.")
            if any("nth=" in target for target in targets):
                flaws.append("finds its element by position.")
            warnings += [f"Step {number} {flaw}" for flaw in flaws]
            lines.append(
                json.dumps({"tool": step.tool.removeprefix("browser_"), "args": arguments}, ensure_ascii=False)
            )
        if len(self.steps) == MAX_STEPS:
            warnings.append(f"Only the first {MAX_STEPS:,} steps were kept.")
        head = {"format": FORMAT, "version": VERSION} | ({"masked": placeholders.count} if placeholders.count else {})
        steps = ",\n".join(f"    {line}" for line in lines)
        text = f'{json.dumps(head, indent=2).removesuffix("\n}")},\n  "steps": [\n{steps}\n  ]\n}}\n'
        return Written(text.encode(), list(placeholders.needed), placeholders.count, warnings)

    def _add_key(self, arguments: Json) -> bool:
        """Keys that go into a password field make one step that types it. False for a key that types nothing."""
        key, where = str(arguments["key"]), {name: each for name, each in arguments.items() if name != "key"}
        keyed = self._keyed if self._keyed and where.items() <= self._keyed.items() else None
        if keyed and keyed["text"] and key.lower() == "backspace":
            keyed["text"] = keyed["text"][:-1]
        elif not (character := typed_by(key)):
            return False
        elif keyed:
            keyed["text"] += character
        else:
            self._keyed = where | {"text": character, "append": True, "slowly": True}
            self.steps.append(_Step("browser_type", self._keyed, [True]))
        return True


def _into_password(result: object) -> list[bool]:
    """For each text or key that an action has entered."""
    match result:
        case ActionResult([Filled(fields), *_]):
            return [bool(each.element and each.element.secret) for each in fields]
        case ActionResult([Typed(element=field) | Pressed(element=field), *_]) if field:
            return [field.secret]
    return []


def _targets(arguments: Json) -> Iterator[tuple[Json, str]]:
    for holder in (arguments, *(arguments.get("fields") or ())):
        yield from ((holder, key) for key in _TARGET_ARGUMENTS if isinstance(holder.get(key), str))


def read_steps(path: Path) -> list[object]:
    """The steps of a recording, not yet checked against the tools."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is over {MAX_BYTES // 10**6} MB, which no recording is. Check the path.")
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON: {error}. Correct it there.") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise UsageError(f'{path} is not a recording: it lacks "format": "{FORMAT}". Make one with browser_recording.')
    if stored.get("version") != VERSION:
        raise UsageError(
            f"{path} has version {json.dumps(stored.get('version'))}, and this tabwire reads the number {VERSION}. "
            "Correct the file, or upgrade tabwire."
        )
    steps = stored.get("steps")
    if not isinstance(steps, list) or not 0 < len(steps) <= MAX_STEPS:
        raise UsageError(f'"steps" in {path} must be a list of 1 to {MAX_STEPS:,} steps.')
    return steps
