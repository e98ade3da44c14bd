"""A recording's steps without their passwords and credentials, in a form that a replay can fill in again."""

import itertools
import json
import re
from collections.abc import Sequence
from typing import Any

from ...cdp.masks.masks import Tally
from ...cdp.masks.names import MASK
from ...cdp.network.login import split_login, with_password
from ...cdp.protocol.codec import Json
from ..policy.policy import Policy
from ..policy.secrets import placeholders


class Placeholders:
    """Where a text went decides whether it is a password, and not what it looks like."""

    def __init__(self, policy: Policy) -> None:
        self.needed: dict[str, None] = {}  # The names that a replay must have.
        self._masks = Tally(policy.masks)
        self._uncounted = policy.masks  # For trials.
        self._taken = set(policy.secrets.names)
        self._names: dict[str, str] = {}  # By value.

    @property
    def count(self) -> int:
        return self._masks.count

    def mask(self, tool: str, given: Json, into_password: Sequence[bool]) -> tuple[Json, list[str]]:
        """A step's arguments, and what is then amiss with the step."""
        masks, flaws = self._masks, []
        arguments: Json = json.loads(json.dumps(given))
        filled: list[str] = []  # The texts that a replay fills in.
        for (holder, key), is_password in zip(
            _typed(tool, arguments), itertools.chain(into_password, itertools.repeat(False)), strict=False
        ):
            if isinstance(holder[key], str) or is_password:
                holder[key] = self._text(str(holder[key]), is_password)
                filled.append(holder[key])
        if isinstance(url := arguments.get("url"), str) and (login := split_login(url)[1]):
            password = self._text(login.password, True)
            arguments["url"] = with_password(url, password)
            filled += [masks.secrets(login.user), password]
        if tool == "browser_storage" and "value" in arguments and arguments.get("kind") != "clipboard":
            name, value = str(arguments.get("name", "")), arguments["value"]
            text = value if isinstance(value, str) else json.dumps(value)
            if not placeholders(text) and (
                arguments.get("kind", "cookies") == "cookies" or self._is_private(name, text)
            ):
                arguments["value"] = text = self._placeholder(
                    text, re.sub(r"\W+", "_", name).upper().strip("_") or "VALUE"
                )
                flaws.append(f"had a credential, which is {text} in the file.")
            filled.append(text)
        arguments = self._rest(arguments)
        names = [name for text in filled for name in self._secrets_in(text)]
        self.needed |= dict.fromkeys(names)
        if MASK in (written := json.dumps(arguments)):
            flaws.append(f"had a credential, which is {MASK} in the file. Edit it.")
        if len(self._secrets_in(written)) > len(names):
            flaws.append("has a secret's {{NAME}} where it is not filled in. Edit it.")
        return arguments, flaws

    def _rest(self, arguments: Json) -> Json:
        """What no replay fills in: addresses, headers, bodies and targets."""
        masks, masked = self._masks, Json()
        for key, value in arguments.items():
            if key in ("url", "proxy", "body", "params"):
                masked[key] = masks.traffic(value if isinstance(value, str) else json.dumps(value))
            elif key == "headers":
                pairs = (str(header).partition(":") for header in value)
                masked[key] = [f"{name}: {masks.header(name.strip(), each.strip())}" for name, _, each in pairs]
            else:
                masked[key] = masks.data(value)
        return masked

    def _text(self, text: str, is_password: bool) -> str:
        """A password gets its placeholder in another field too, if it is distinctive and all of the text."""
        if not text or self._secrets_in(text):
            return text
        named, is_known = self._uncounted.secrets(text), self._uncounted.known(text) == MASK
        if named != text and (not is_password or re.fullmatch(r"\{\{[\w-]+\}\}", named)):
            return self._masks.secrets(text)
        return self._placeholder(text, "PASSWORD") if is_password or is_known else text

    def _is_private(self, name: str, value: str) -> bool:
        return MASK in self._uncounted.named(name, value)

    def _placeholder(self, value: str, wanted: str) -> str:
        if value not in self._names:
            names = (f"{wanted}_{number}" if number > 1 else wanted for number in itertools.count(1))
            self._names[value] = next(name for name in names if name not in self._taken)
            self._taken.add(self._names[value])
        self._masks.whole(value)
        return "{{" + self._names[value] + "}}"

    def _secrets_in(self, text: str) -> list[str]:
        return [name for name in placeholders(text) if name in self._taken]


def _value_in(field: Json) -> tuple[Any, str | int]:
    """A list of one may have gone into any field as its text. No secret is entered from a longer one."""
    key = "value" if field.get("values") is None else "values"
    return (field[key], 0) if isinstance(field[key], list) and len(field[key]) == 1 else (field, key)


def _typed(tool: str, arguments: Json) -> list[tuple[Any, str | int]]:
    """Where a step's arguments have the texts that it enters."""
    if tool == "browser_fill_form":
        return [_value_in(field) for field in arguments["fields"]]
    return [(arguments, "text")] if tool in ("browser_type", "browser_handle_dialog") and "text" in arguments else []
