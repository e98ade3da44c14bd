"""The Python API: the tools as typed methods, in this process or on a running server."""

import secrets
from typing import Any, Self

from pydantic_core import to_jsonable_python

from ...cdp.errors import UsageError
from ..config.settings import load_settings
from ..runtime.engine import Caller, Engine
from ..runtime.registry import tool_named
from ..runtime.reply import Reply, ToolError
from .backend import Backend, Local
from .client_settings import ClientSettings
from .methods import Methods
from .remote import Remote


class Tools(Methods):
    """Each tool as a method, named without its `browser_` prefix. A failure raises ToolError."""

    def __init__(self, tab: str | None = None) -> None:
        self._backend: Backend | None = None
        self._tab = tab

    async def call(self, name: str, /, **arguments: Any) -> Reply:
        """Run a tool by its name."""
        tool = tool_named(name)
        if self._tab and tool and "tab" in tool.arguments.model_fields:
            arguments.setdefault("tab", self._tab)
        reply = await self._opened().call(name, to_jsonable_python(arguments))
        if reply.is_error:
            raise ToolError(reply)
        return reply

    async def resource(self, uri: str) -> Reply:
        """Read `browser://logs` or `screenshot://NAME`."""
        return await self._opened().read(uri)

    def in_tab(self, tab: str) -> Tools:
        """The same tools, working in this tab whichever is current."""
        bound = Tools(tab)
        bound._backend = self._opened()
        return bound

    def _opened(self) -> Backend:
        if not self._backend:
            raise UsageError(f"Use it inside `async with {type(self).__name__}(...) as browser:`.")
        return self._backend


class Tabwire(Tools):
    """A browser in this process. The keywords are the settings; the environment and config.toml give the rest."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = load_settings(**settings)

    async def __aenter__(self) -> Self:
        self._engine = Engine(self.settings)
        self._backend = Local(Caller(self._engine, "all", may_reveal=True))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._backend = None
        await self._engine.close()


class Client(Tools):
    """A client of `tabwire serve` at `url`, or else of the background server, which starts on demand.

    Clients with the same `name` share a current tab. With none, this client has its own.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, name: str | None = None) -> None:
        super().__init__()
        self.name = name or f"python-{secrets.token_hex(4)}"
        self._url, self._token = url, token

    async def __aenter__(self) -> Self:
        self._remote = Remote(
            self.name, self._url, self._token, ClientSettings() if self._url else ClientSettings.here({})
        )
        try:
            await self._remote.connect()
        except BaseException:
            await self._remote.close()
            raise
        self._backend = self._remote
        return self

    async def __aexit__(self, *_: object) -> None:
        self._backend = None
        await self._remote.close()
