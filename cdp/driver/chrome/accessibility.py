"""The AX tier: Chrome's own roles, names and states, asked for one element at a time.

A partial tree costs about 0.1 ms a node when pipelined, so the price follows what a reply shows.
"""

import asyncio
from collections.abc import Sequence

from ...errors import ProtocolError
from ...injected.records import Handle, Record
from ...protocol.connection import CDPSession
from ..records import Accessible

_FLAGS = ("disabled", "readonly", "required", "selected", "focused", "modal", "busy")


class _Value(Record):
    value: object = None


class _Property(Record):
    name: str
    value: _Value


class _AXNode(Record):
    ignored: bool
    role: _Value | None = None
    name: _Value | None = None
    properties: tuple[_Property, ...] = ()


class _Partial(Record):
    nodes: list[_AXNode]


async def accessibles(session: CDPSession, handles: Sequence[Handle]) -> list[Accessible | None]:
    sent = [
        session.send_as(_Partial, "Accessibility.getPartialAXTree", {"backendNodeId": each, "fetchRelatives": False})
        for each in handles
    ]
    found: list[Accessible | None] = []
    for answer in await asyncio.gather(*sent, return_exceptions=True):
        if isinstance(answer, ProtocolError):
            found.append(None)
        elif isinstance(answer, BaseException):
            raise answer
        else:
            found.append(_accessible(answer.nodes[0]) if answer.nodes else None)
    return found


def _accessible(node: _AXNode) -> Accessible | None:
    if node.ignored or not node.role:
        return None
    properties = {each.name: each.value.value for each in node.properties}
    states = [name for name in _FLAGS if properties.get(name)]
    for name in ("checked", "pressed"):
        if properties.get(name) in ("true", "mixed"):
            states.append(name if properties[name] == "true" else "mixed")
    if "expanded" in properties:
        states.append("expanded" if properties["expanded"] else "collapsed")
    elif properties.get("hasPopup") == "menu":
        states.append("opens a menu")
    if properties.get("invalid", "false") != "false":
        states.append("invalid")
    return Accessible(str(node.role.value), str((node.name and node.name.value) or ""), tuple(states))
