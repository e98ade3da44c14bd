"""The settings as command-line flags."""

import argparse
from typing import Any, get_origin

from ..settings import Settings, load_settings


def add_setting_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings", "Each can also be TABWIRE_<NAME>, or a line in config.toml.")
    for name, field in Settings.model_fields.items():
        options: dict[str, Any] = {"dest": name, "default": argparse.SUPPRESS, "help": field.description}
        if field.annotation is bool:
            options["action"] = "store_true"
        else:
            options |= {"metavar": name.rpartition("_")[2].upper()}
            options["action"] = "append" if get_origin(field.annotation) is list else "store"
        group.add_argument(f"--{name.replace('_', '-')}", **options)
    group.add_argument(
        "--headed", dest="headless", action="store_false", default=argparse.SUPPRESS, help="Show a window"
    )


def join_browser_args(words: list[str]) -> list[str]:
    """argparse would take the value in `--browser-arg --lang=de` for a flag of ours."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word == "--browser-arg" else word for word in rest]


def settings_from(parsed: argparse.Namespace) -> Settings:
    return load_settings(**{name: value for name, value in vars(parsed).items() if name in Settings.model_fields})
