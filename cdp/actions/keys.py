"""The keys of a US keyboard, and the events that press them. No I/O."""

import string
import sys
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..driver.input import MODIFIER_BITS, Key, KeyEvent
from ..errors import UsageError
from ..text import quote

SHORTCUT = "Meta" if sys.platform == "darwin" else "Control"
_COMPOSING = KeyEvent(Key("Process", "", 229), down=True)  # As from an input method.
_NUMBERS = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
    "ContextMenu": 93, **{f"F{n}": 111 + n for n in range(1, 25)},
}  # fmt: skip
_PUNCTUATION = {
    ";:": ("Semicolon", 186), "=+": ("Equal", 187), ",<": ("Comma", 188), "-_": ("Minus", 189),
    ".>": ("Period", 190), "/?": ("Slash", 191), "`~": ("Backquote", 192), "[{": ("BracketLeft", 219),
    "\\|": ("Backslash", 220), "]}": ("BracketRight", 221), "'\"": ("Quote", 222),
}  # fmt: skip
_PAIRS = {
    **_PUNCTUATION,
    **{letter + letter.upper(): (f"Key{letter.upper()}", ord(letter.upper())) for letter in string.ascii_lowercase},
    **{digit + sign: (f"Digit{digit}", ord(digit)) for digit, sign in zip("0123456789", ")!@#$%^&*(", strict=True)},
}
_SHIFTED = {pair[0]: pair[1] for pair in _PAIRS}
_CHARACTERS = {" ": Key(" ", "Space", 32, " ")} | {
    char: Key(char, code, number, char, shifted=bool(at))
    for pair, (code, number) in _PAIRS.items()
    for at, char in enumerate(pair)
}
_NAMED = {
    **{name: Key(name, name, number) for name, number in _NUMBERS.items()},
    **{name: Key(name, f"{name}Left", n) for name, n in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items()},
    **{key.code: key for key in _CHARACTERS.values() if not key.shifted},
    "Enter": Key("Enter", "Enter", 13, "\r"),
}
_ALIASES = {
    "ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "controlormeta": SHORTCUT,
    "return": "Enter", "esc": "Escape", "del": "Delete",
    **{side.lower(): f"Arrow{side}" for side in ("Up", "Down", "Left", "Right")},
    **{name.lower(): name for name in _NAMED},
}  # fmt: skip
# macOS does its editing shortcuts in the window system, which our events never pass through.
_MAC_COMMANDS = {
    "a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "Z": "redo",
    "ArrowUp": "moveToBeginningOfDocument", "ArrowDown": "moveToEndOfDocument",
    "ArrowLeft": "moveToBeginningOfLine", "ArrowRight": "moveToEndOfLine",
}  # fmt: skip


def modifier_mask(names: Iterable[str]) -> int:
    mask = 0
    for name in names:
        if not (bit := MODIFIER_BITS.get(_ALIASES.get(name.lower(), ""))):
            raise UsageError(f"{quote(name)} is not a modifier. Use Alt, Control, Meta or Shift.")
        mask |= bit
    return mask


def key_named(name: str) -> Key:
    if len(name) == 1:
        return _CHARACTERS.get(name) or Key(name, "", 0, name)
    if name.lower() in _ALIASES:
        return _NAMED[_ALIASES[name.lower()]]
    cause = f"There is no key {quote(name, 40)}."
    if close := get_close_matches(name[:30], _NAMED, n=3):
        raise UsageError(cause, fix=f"Did you mean {' or '.join(close)}?")
    raise UsageError(cause, advice="type")


def stroke(key: Key, mask: int = 0, commands: Sequence[str] = ()) -> list[KeyEvent]:
    """A key going down and up."""
    modifiers, text = mask | 8 * key.shifted, "" if mask & ~8 else key.text
    return [KeyEvent(key, True, modifiers, text, commands), KeyEvent(key, False, modifiers)]


def typing(text: str) -> list[KeyEvent | str]:
    """Text in one go, with its last character from a key, which wakes whatever listens to keys."""
    if key := _CHARACTERS.get(text[-1]):
        return [*filter(None, [text[:-1]]), *stroke(key)]
    return composing(text)


def one_edit(text: str) -> list[KeyEvent | str]:
    """The whole text arrives while its last key is down, so the page does not search for it without its end."""
    if key := _CHARACTERS.get(text[-1]):
        down, up = stroke(key)
        return [down._replace(text=""), text, up]
    return composing(text)


def composing(text: str) -> list[KeyEvent | str]:
    """No key of the text goes down. Enter would send a chat message or indent code, and a bracket would be closed."""
    _, up = stroke(_CHARACTERS.get(text[-1]) or Key("Unidentified", "", 0))
    return [_COMPOSING, text, up]


def one_by_one(text: str) -> list[KeyEvent | str]:
    """A key for each character, for what knows only keys. No key has a character beyond 16 bits."""
    keys = (key_named({"\n": "Enter", "\t": "Tab"}.get(character, character)) for character in text)
    return [event for key in keys for event in (composing(key.text) if key.text > "\uffff" else stroke(key))]


def to_end() -> list[KeyEvent]:
    """Puts the caret after all of a field's text."""
    return stroke(key_named("End"), MODIFIER_BITS["Control"], ["moveToEndOfDocument"])


def typed_by(combination: str) -> str:
    """The character that a combination types, if it types one."""
    return "".join(event.text for event in chord(combination)).strip("\r")


def chord(combination: str, platform: str = sys.platform) -> list[KeyEvent]:
    """The events of a combination such as `Control+A`."""
    head, plus, last = combination[:-1].rpartition("+")
    modifiers, name = head.split("+") if plus else [], last + combination[-1:]
    modifiers, name = [each.strip() for each in modifiers], name.strip() or name
    mask = modifier_mask(modifiers)
    if mask & 8:
        name = _SHIFTED.get(name, name)
    elif mask and len(name) == 1:
        name = name.lower()  # Control+A means the A key, not Shift as well.
    key = key_named(name)
    command = _MAC_COMMANDS.get(key.key) if platform == "darwin" and mask & ~8 == 4 else None
    held = [stroke(key_named(each), modifier_mask(modifiers[: at + 1])) for at, each in enumerate(modifiers)]
    releases = [up._replace(modifiers=modifier_mask(modifiers[:at])) for at, (_, up) in enumerate(held)]
    return [*(down for down, _ in held), *stroke(key, mask, [command] if command else ()), *reversed(releases)]
