"""Key presses and text entry."""

import asyncio
from collections.abc import Iterable
from typing import Literal

from ..errors import ActionError
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from .action import Action
from .keys import CHARACTERS, chord, key_named, stroke, typed_by

# The key of a text's last character types that character, is down while the whole text arrives, or only comes up.
LastKey = Literal["pressed", "held", "released"]
_COMPOSING = {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}  # As from an input method.


async def send_keys(session: CDPSession, events: Iterable[Json]) -> None:
    """Queued at once, so that not even a cancelled call leaves a key down."""
    await asyncio.gather(*(session.post("Input.dispatchKeyEvent", event) for event in events))


def insert(session: CDPSession, text: str, last: LastKey = "pressed") -> asyncio.Future[list[Json]]:
    """Enter text in one go, and still wake whatever listens to keys."""
    key = CHARACTERS.get(text[-1])
    down, up = stroke(key or key_named(text[-1])._replace(key="Unidentified"))

    def post(event: Json) -> asyncio.Future[Json]:
        return session.post("Input.dispatchKeyEvent", event)

    def put(part: str) -> asyncio.Future[Json]:
        return session.post("Input.insertText", {"text": part})

    if key and last == "pressed":
        return asyncio.gather(*map(put, filter(None, [text[:-1]])), post(down), post(up))
    silent = down | {"type": "rawKeyDown", "text": ""} if key and last == "held" else _COMPOSING
    return asyncio.gather(*[post(silent), put(text), post(up)])


async def press_key(action: Action, combination: str, target: str | None) -> None:
    events = chord(combination)
    if target is None:
        found = await action.resolver.focused()
        await action.enter(found.element.document if found else action.tab.main, found.element.id if found else 0)
    else:
        found = await action.persist(lambda: action.find(target))
        if not await found.element.scripts.focus_on(False) and found.description.facts.tag not in ("body", "html"):
            raise ActionError(
                f"{action.name(found)} cannot take the focus. Click it, then press without a target.", "not_editable"
            )
    is_password = bool(found and found.description.facts.secret)
    action.into_password.append(is_password)
    key = "a key" if is_password and typed_by(combination) else combination
    action.did(f"Pressed {key}" + (f" in {action.name(found)}." if found else "."))
    await send_keys(found.element.document.session if found else action.tab.session, events)
    await action.settle(debounce=len(combination) == 1 or combination.lower() in ("backspace", "delete"), last=True)
    now = await action.ask(action.resolver.focused())
    if now and not (found and found.element == now.element):
        action.lines.append(f"The focus is on {action.name(now)}.")
