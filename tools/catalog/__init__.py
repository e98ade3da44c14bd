"""The tools, one module for each group. Importing this package registers them all."""

from . import (
    clicking,
    collecting,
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
    "collecting",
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
