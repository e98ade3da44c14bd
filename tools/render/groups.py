"""`render`, with the results of every group registered."""

# ruff: noqa: F401
from . import (
    actions,
    collecting,
    downloads,
    editing,
    extras,
    inspecting,
    navigating,
    network,
    prompts,
    scripting,
    seeing,
    sessions,
    storage,
)
from .text import render as render
