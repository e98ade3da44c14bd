"""The tools, one module for each group. Importing this package registers them all."""

from . import (
    clicking,
    editing,
    extras,
    forms,
    http,
    images,
    navigating,
    network,
    scripting,
    seeing,
    sessions,
    steps,
    storage,
    tabs,
)

__all__ = [
    "clicking",
    "editing",
    "extras",
    "forms",
    "http",
    "images",
    "navigating",
    "network",
    "scripting",
    "seeing",
    "sessions",
    "steps",
    "storage",
    "tabs",
]
