"""A tool as a method of the Python API."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from types import GenericAlias
from typing import Any, Concatenate

from ..runtime.reply import Reply


def method[R, **P](
    handler: Callable[Concatenate[Any, P], Awaitable[R]],
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, Reply[R]]]:
    """It has the handler's parameters and result, for type checkers and for `help` alike."""
    signature = inspect.signature(handler)
    first, *rest = signature.parameters.values()

    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> Reply[R]:
        positional = dict(signature.bind_partial(self, *args).arguments)
        del positional[first.name]
        reply: Reply[R] = await self.call(handler.__name__, **positional, **kwargs)
        return reply

    own, result = first.replace(name="self", annotation=first.empty), GenericAlias(Reply, signature.return_annotation)
    vars(call)["__signature__"] = signature.replace(parameters=[own, *rest], return_annotation=result)
    call.__name__, call.__doc__ = handler.__name__.removeprefix("browser_"), handler.__doc__
    return call
