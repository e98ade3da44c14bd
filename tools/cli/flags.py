"""The settings as command-line flags."""

import argparse
from collections.abc import Container
from typing import Any, NoReturn, get_origin

from ...cdp.errors import UsageError
from ...cdp.protocol.codec import Json
from ..config.settings import OPPOSITES, Settings, flag, load_settings

_ABOUT_OPPOSITES = {"headed": "Show a window", "no_debug_port": "Talk to the browser over a pipe only"}


class Parser(argparse.ArgumentParser):
    """Raises instead of exiting, since the server parses command lines too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message.rstrip('.')}. See `{self.prog} --help`.")


def add_setting_flags(parser: argparse.ArgumentParser, *, listed: bool = True, taken: Container[str] = ()) -> None:
    """`taken` are the names that the command uses for something else."""
    about = "Each can also be TABWIRE_<NAME>, or a line in config.toml."
    group = parser.add_argument_group("settings", about) if listed else parser

    def add(name: str, about: str | None, **options: Any) -> None:
        if name not in taken:
            shown = (about or "").replace("%", "%%") if listed else argparse.SUPPRESS
            group.add_argument(flag(name), default=argparse.SUPPRESS, help=shown, **options)

    for name, field in Settings.model_fields.items():
        if field.annotation is bool:
            add(name, field.description, action="store_true")
        else:
            action = "append" if get_origin(field.annotation) is list else "store"
            add(name, field.description, action=action, metavar=name.rpartition("_")[2].upper())
        if (opposite := OPPOSITES.get(name)) and name not in taken:
            add(opposite, _ABOUT_OPPOSITES[opposite], dest=name, action="store_false")


def join_browser_args(words: list[str]) -> list[str]:
    """argparse would take the value in `--browser-arg --lang=de` for a flag of ours."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word == "--browser-arg" else word for word in rest]


def flags_from(parsed: argparse.Namespace) -> Json:
    return {name: value for name, value in vars(parsed).items() if name in Settings.model_fields}


def settings_from(parsed: argparse.Namespace) -> Settings:
    return load_settings(**flags_from(parsed))
