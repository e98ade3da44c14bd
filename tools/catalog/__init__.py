"""The tools, one module for each group. Importing this package registers them all."""

from . import acting, extras, http, images, navigating, network, scripting, seeing, sessions, steps, storage, tabs

__all__ = [
    "acting",
    "extras",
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
