"""What an engine may lack."""

from enum import StrEnum
from typing import Protocol

from ..errors import ActionError


class Capability(StrEnum):
    """Each value ends the sentence "This engine cannot …"."""

    CDP = "take DevTools commands"
    DOM_SNAPSHOT = "read a page with the DOMSnapshot tier"
    FILE_DROP = "drop files on a page"
    LISTENERS = "tell which elements have listeners"
    PDF = "print to PDF"
    SCREENCAST = "stream its pictures"
    TRACING = "record a trace"


class Capable(Protocol):
    engine: str
    capabilities: frozenset[Capability]


def require(driver: Capable, capability: Capability) -> None:
    """Call where a feature is entered, before anything is sent or written."""
    if capability not in driver.capabilities:
        raise ActionError(f"{driver.engine} cannot {capability}.", "unsupported")
