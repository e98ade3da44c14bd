"""The product's surface: one registry of tools, and the interfaces derived from it.

This is also the Python API: `from tabwire.tools import Tabwire, Client`.
"""

# The CLI's commands import this package too, and must not load the API.
# isort: off
lazy from ..cdp.actions.inspect import Inspected
lazy from ..cdp.actions.outcomes import (
    ActionResult, Answered, Clicked, Displayed, Dragged, Filled, Highlighted, Hovered, Pressed, Scrolled, Selected,
    Typed, Uploaded,
)  # fmt: skip
lazy from ..cdp.browser.downloads import Download
lazy from ..cdp.errors import TabwireError
lazy from ..cdp.problem import Problem
lazy from ..cdp.snapshot.diff import PageChanges
lazy from .catalog.forms import FormField
lazy from .results import (
    Capturing, CdpResult, Cleared, Clipboard, Collected, Content, Cookies, Downloaded, Emulated, Entered, Evaluated,
    Excerpt, Extracted, Fetched, Found, Har, ListedTab, Logged, Navigated, Pictured, Printed, Ran, Recorded,
    RequestDetail, Requests, Routes, Sessions, SignedIn, StateFile, Tabs, Trace, Vitals, Waited, WebStorage,
)  # fmt: skip
lazy from .runtime.reply import Failure, Image, Reply, ToolError
lazy from .runtime.steps import Step
lazy from .serve.api import Client, Tabwire

__all__ = [
    "ActionResult", "Answered", "Capturing", "CdpResult", "Cleared", "Clicked", "Client", "Clipboard", "Collected",
    "Content", "Cookies", "Displayed", "Download", "Downloaded", "Dragged", "Emulated", "Entered", "Evaluated",
    "Excerpt", "Extracted", "Failure", "Fetched", "Filled", "FormField", "Found", "Har", "Highlighted", "Hovered",
    "Image", "Inspected", "ListedTab", "Logged", "Navigated", "PageChanges", "Pictured", "Pressed", "Printed",
    "Problem", "Ran", "Recorded", "Reply", "RequestDetail", "Requests", "Routes", "Scrolled", "Selected", "Sessions",
    "SignedIn", "StateFile", "Step", "Tabs", "Tabwire", "TabwireError", "ToolError", "Trace", "Typed", "Uploaded",
    "Vitals", "Waited", "WebStorage",
]  # fmt: skip
