"""Hearing what a page's password fields hold, whoever fills them, and what fields make of secrets."""

from collections.abc import Callable, Hashable
from contextlib import suppress

import msgspec

from ..injected.linker import linked
from ..injected.records import Record
from ..masks.masks import Masks
from ..protocol.codec import Json, decode
from ..protocol.connection import CDPSession
from .document import WORLD
from .tab import Tab

_BINDING = "tabwireReport"  # It exists in our isolated world alone.


class _Report(Record):
    password: str
    field: int
    names: list[str]
    shown_as: str  # Empty for a password.


def watch_secret_fields(tab: Tab, session: CDPSession, masks: Masks) -> None:
    """Call while the target is paused."""

    def reported(event: Json) -> None:
        if event["name"] != _BINDING:
            return
        with suppress(msgspec.DecodeError):
            report, tab.has_secret_fields = decode(event["payload"].encode(), _Report), True
            if report.shown_as:
                masks.add_variant(report.password, report.shown_as)
            else:
                field: Hashable = session.id, event["executionContextId"], report.field
                masks.add_password(report.password, field, report.names, while_open(tab))

    def leaving(event: Json) -> None:
        if event["reason"] != "anchorClick":  # A link's address, like one that a tool opens, was there before.
            masks.note_request(event["url"])

    session.on("Page.frameRequestedNavigation", leaving)
    script = f"void {linked('secrets.js')}"
    tab.console.hide = masks.known
    session.on("Runtime.bindingCalled", reported)
    session.post("Runtime.addBinding", {"name": _BINDING, "executionContextName": WORLD})
    session.post(
        "Page.addScriptToEvaluateOnNewDocument", {"source": script, "worldName": WORLD, "runImmediately": True}
    )


def while_open(tab: Tab) -> Callable[[], bool]:
    """Whether the tab still has the page that it has now."""
    page = tab.frames.main
    return lambda: not page.gone
