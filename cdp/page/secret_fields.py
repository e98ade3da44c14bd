"""Hearing what a page's password fields hold, whoever fills them, and what fields make of secrets."""

from collections.abc import Callable, Hashable
from contextlib import suppress

import msgspec

from ..injected.linker import linked
from ..injected.records import Record
from ..masks.masks import Masks
from ..protocol.codec import decode
from .tab import Tab


class _Report(Record):
    password: str
    field: int
    names: list[str]
    shown_as: str  # Empty for a password.


def watch_secret_fields(tab: Tab, process: str, masks: Masks) -> None:
    """Call while the process is paused."""

    def reported(document: Hashable, payload: str) -> None:
        with suppress(msgspec.DecodeError):
            report, tab.has_secret_fields = decode(payload.encode(), _Report), True
            if report.shown_as:
                masks.add_variant(report.password, report.shown_as)
            else:
                masks.add_password(report.password, (document, report.field), report.names, while_open(tab))

    tab.console.hide = masks.known
    tab.driver.preload(process, f"void {linked('secrets.js')}", reported)


def while_open(tab: Tab) -> Callable[[], bool]:
    """Whether the tab still has the page that it has now."""
    page = tab.frames.main
    return lambda: not page.gone
