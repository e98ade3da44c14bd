"""The product's surface: one registry of tools, and the interfaces derived from it.

This is also the Python API: `from tabwire.tools import Tabwire, Client`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .serve.api import Client, FormField, Image, Reply, Step, Tabwire, TabwireError, ToolError

__all__ = ["Client", "FormField", "Image", "Reply", "Step", "Tabwire", "TabwireError", "ToolError"]


def __getattr__(name: str) -> object:
    """The API loads on first use, because the CLI's commands import this package too."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".serve.api", __name__), name)
