"""Recordings: what a caller did, as steps for browser_run_steps in a versioned JSON file."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..cdp.errors import TabwireError, UsageError
from ..cdp.input.durable import without_ref
from ..cdp.input.syntax import leading_ref
from ..cdp.network.masks import MASK
from ..cdp.protocol.codec import Json
from ..cdp.snapshot.view import View
from .policy import Policy
from .secrets import placeholders

FORMAT, VERSION = "tabwire-recording", 1
MAX_STEPS = 10_000
MAX_BYTES = 20_000_000
_TARGET_ARGUMENTS = ("target", "to", "wait_for")
_TYPING = ("browser_type", "browser_fill_form")
_LOOKING = ("list", "get", "detail", "signed_in", "vitals")


def is_step(tool: str, only_reads: bool, arguments: Json) -> bool:
    """What acts, waits or saves a file is recorded. Looking is not."""
    if tool in ("browser_recording", "browser_run_steps") or arguments.get("action") in _LOOKING:
        return False
    return not only_reads or tool == "browser_wait_for" or bool(arguments.get("save_as") or arguments.get("wait"))


class Recording:
    def __init__(self, policy: Policy, first_tab: str | None) -> None:
        self.steps: list[Json] = []
        self.warnings: list[str] = []
        self.starts_at: str | None = None  # The page that was open at the start.
        self.secrets: dict[str, None] = {}  # The names that a replay needs.
        self._masks = policy.masks
        self._names = set(policy.secrets.names)
        self._passwords: dict[str, str] = {}
        self._tabs = [first_tab] if first_tab else []

    async def prepare(self, view: View, given: Json) -> Json:
        """The arguments with their refs made durable. Call before acting, while the elements are there."""
        arguments: Json = json.loads(json.dumps(given))
        for holder, key in _targets(arguments):
            try:
                holder[key] = await without_ref(view, holder[key])
            except TabwireError:
                continue  # Mostly the step fails for the same reason. If not, `add` warns of the ref.
        return arguments

    def saw_tab(self, tab_id: str) -> None:
        if tab_id not in self._tabs:
            self._tabs.append(tab_id)

    def add(self, tool: str, arguments: Json, tab_id: str | None = None) -> None:
        """`tab_id` is given if the step was not for the current tab."""
        if len(self.steps) == MAX_STEPS:
            self.warnings = [f"Only the first {MAX_STEPS:,} steps were kept."]
            return
        if not self.steps and self.starts_at and not (tool == "browser_navigate" and arguments.get("url")):
            self.add("browser_navigate", {"url": self.starts_at})
        arguments = {key: each for key, each in arguments.items() if each is not None}
        masked = self._masks.arguments(arguments)
        typed = []
        pairs = zip([arguments, *arguments.get("fields", ())], [masked, *masked.get("fields", ())], strict=True)
        for plain, hidden in pairs:
            for key in plain.keys() & {"text", "value"}:
                if self._masks.data(text := str(plain[key])) == MASK:
                    hidden[key] = "{{" + self._password_name(text) + "}}"
                if tool in _TYPING:
                    typed += self._secrets_in(str(hidden[key]))
        self.secrets |= dict.fromkeys(typed)
        if re.fullmatch(r"t\d+", tab := tab_id or masked.get("tab", "")):
            # A replay numbers its tabs from 1, in the order that they open.
            self.saw_tab(tab)
            masked["tab"] = f"t{self._tabs.index(tab) + 1}"
        self.steps.append({"tool": tool.removeprefix("browser_"), "args": masked})
        targets, written = [holder[key] for holder, key in _targets(masked)], json.dumps(masked)
        flaws = {
            "still has a ref, which will not replay. Edit it.": any(map(leading_ref, targets)),
            f"had a credential, which is {MASK} in the file. Edit it.": MASK in written,
            "has a secret's {{NAME}} outside typed text, where it is not filled in. Edit it.": (
                len(self._secrets_in(written)) > len(typed)
            ),
            "finds its element by position.": any("nth=" in target for target in targets),
        }
        self.warnings += [f"Step {len(self.steps)} {flaw}" for flaw, holds in flaws.items() if holds]

    def dump(self) -> bytes:
        """One step a line, for reading and for diffs."""
        steps = ",\n".join(f"    {json.dumps(step, ensure_ascii=False)}" for step in self.steps)
        return f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n  "steps": [\n{steps}\n  ]\n}}\n'.encode()

    def _password_name(self, password: str) -> str:
        if password not in self._passwords:
            names = (f"PASSWORD_{number}" if number > 1 else "PASSWORD" for number in itertools.count(1))
            self._passwords[password] = next(name for name in names if name not in self._names)
            self._names.add(self._passwords[password])
        return self._passwords[password]

    def _secrets_in(self, text: str) -> list[str]:
        return [name for name in placeholders(text) if name in self._names]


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
