"""Key presses and text entry."""

import asyncio
from collections.abc import Iterable

from ..errors import ActionError
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from .action import Action
from .keys import CHARACTERS, chord, key_named, stroke


async def send_keys(session: CDPSession, events: Iterable[Json]) -> None:
    """Queued at once, so that not even a cancelled call leaves a key down."""
    await asyncio.gather(*(session.post("Input.dispatchKeyEvent", event) for event in events))


def insert(session: CDPSession, text: str, *, last_by_key: bool = True) -> asyncio.Future[list[Json]]:
    """Enter text in one go, and still wake whatever listens to keys."""
    down, up = stroke(CHARACTERS.get(text[-1]) or key_named(text[-1])._replace(key="Unidentified"))
    if last_by_key and text[-1] in CHARACTERS:
        head, keys = text[:-1], [down, up]
    else:  # As an input method would: key 229 goes down, and the text arrives whole.
        head, keys = text, [up]
        session.post("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229})
    inserted = [session.post("Input.insertText", {"text": head})] if head else []
    return asyncio.gather(*inserted, *(session.post("Input.dispatchKeyEvent", event) for event in keys))


async def press_key(action: Action, combination: str, target: str | None) -> None:
    events = chord(combination)
    if target is None:
        found = await action.resolver.focused()
        await action.enter(found.element.document if found else action.tab.main, found.element.id if found else 0)
    else:
        found = await action.persist(lambda: action.find(target))
        if not await found.element.run("focus", False) and found.description.facts.tag not in ("body", "html"):
            raise ActionError(f"{action.name(found)} cannot take the focus. Click it, then press without a target.")
    action.did(f"Pressed {combination}" + (f" in {action.name(found)}." if found else "."))
    await send_keys(found.element.document.session if found else action.tab.session, events)
    await action.settle(debounce=len(combination) == 1 or combination.lower() in ("backspace", "delete"), last=True)
    now = await action.ask(action.resolver.focused())
    if now and not (found and found.element == now.element):
        action.lines.append(f"The focus is on {action.name(now)}.")
