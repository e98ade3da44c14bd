"""How a call reaches a document."""

from collections.abc import Coroutine, Sequence
from typing import Any, Protocol

from ..records import Handle, RemoteNode

type Call[T] = Coroutine[Any, Any, T]


class Channel(Protocol):
    """The ways in which a call can travel to a document."""

    async def call(self, kind: Any, name: str, *args: object) -> Any: ...
    def call_nowait(self, name: str, *args: object) -> None: ...
    async def call_on_nodes(self, name: str, handles: Sequence[Handle]) -> list[int]: ...
    async def call_for_nodes(self, name: str, *args: object) -> list[RemoteNode]: ...


class Calls:
    __slots__ = ("_channel", "_id")

    def __init__(self, channel: Channel, node_id: int = 0) -> None:
        self._channel = channel
        self._id = node_id
