"""The Python API: the tools as typed methods, in this process or on a running server."""

import inspect
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, Self

from pydantic_core import to_jsonable_python

from ...cdp.errors import UsageError
from ..catalog import (
    acting,
    extras,
    http,
    images,
    navigating,
    network,
    scripting,
    seeing,
    sessions,
    steps,
    storage,
    tabs,
)
from ..config.settings import load_settings
from ..runtime.engine import Caller, Engine
from ..runtime.registry import tool_named
from ..runtime.reply import Reply, ToolError
from .backend import Backend, Local
from .remote import Remote
from .wishes import Wishes


def _method[R, **P](
    handler: Callable[Concatenate[Any, P], Awaitable[R]],
) -> Callable[Concatenate[Tools, P], Coroutine[Any, Any, Reply[R]]]:
    """A method with the handler's parameters, for type checkers and for `help` alike."""
    signature = inspect.signature(handler)
    first, *rest = signature.parameters.values()

    async def method(self: Tools, /, *args: P.args, **kwargs: P.kwargs) -> Reply[R]:
        positional = dict(signature.bind_partial(self, *args).arguments)
        del positional[first.name]
        return await self.call(handler.__name__, **positional, **kwargs)

    own = first.replace(name="self", annotation=first.empty)
    vars(method)["__signature__"] = signature.replace(parameters=[own, *rest], return_annotation=Reply)
    method.__name__, method.__doc__ = handler.__name__.removeprefix("browser_"), handler.__doc__
    return method


class Tools:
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

    navigate = _method(navigating.browser_navigate)
    wait_for = _method(navigating.browser_wait_for)
    handle_dialog = _method(navigating.browser_handle_dialog)
    snapshot = _method(seeing.browser_snapshot)
    find = _method(seeing.browser_find)
    read = _method(seeing.browser_read)
    extract = _method(seeing.browser_extract)
    screenshot = _method(images.browser_screenshot)
    inspect = _method(images.browser_inspect)
    click = _method(acting.browser_click)
    type = _method(acting.browser_type)
    fill_form = _method(acting.browser_fill_form)
    select_option = _method(acting.browser_select_option)
    press_key = _method(acting.browser_press_key)
    hover = _method(acting.browser_hover)
    drag = _method(acting.browser_drag)
    scroll = _method(acting.browser_scroll)
    upload_file = _method(acting.browser_upload_file)
    evaluate = _method(scripting.browser_evaluate)
    console = _method(scripting.browser_console)
    run_steps = _method(steps.browser_run_steps)
    tabs = _method(tabs.browser_tabs)
    session = _method(sessions.browser_session)
    emulate = _method(sessions.browser_emulate)
    storage = _method(storage.browser_storage)
    downloads = _method(network.browser_downloads)
    route = _method(network.browser_route)
    network = _method(network.browser_network)
    http_request = _method(http.http_request)
    pdf = _method(extras.browser_pdf)
    performance = _method(extras.browser_performance)
    recording = _method(extras.browser_recording)
    cdp = _method(extras.browser_cdp)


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
        self._remote = Remote(self.name, self._url, self._token, Wishes() if self._url else Wishes.here({}))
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
