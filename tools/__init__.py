"""The product's surface: one registry of tools, and the interfaces derived from it.

This is also the Python API: `from tabwire.tools import Tabwire, Client`.
"""

# The CLI's commands import this package too, and must not load the API.
lazy from ..cdp.errors import TabwireError
lazy from .catalog.acting import FormField
lazy from .results import Evaluated, Extracted, ListedTab, Pictured, Tabs
lazy from .runtime.reply import Failure, Image, Reply, ToolError
lazy from .runtime.steps import Step
lazy from .serve.api import Client, Tabwire

__all__ = [
    "Client",
    "Evaluated",
    "Extracted",
    "Failure",
    "FormField",
    "Image",
    "ListedTab",
    "Pictured",
    "Reply",
    "Step",
    "Tabs",
    "Tabwire",
    "TabwireError",
    "ToolError",
]
