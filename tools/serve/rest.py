"""The registry as a REST API, and the routes that tabwire's own clients use."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Mapping

import msgspec
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from ...cdp.errors import TabwireError, UsageError
from ...cdp.protocol.codec import Json, decode
from ..runtime.registry import TOOLS, find_tool
from ..runtime.reply import Reply
from . import openapi
from .backend import Local, reply_to_json
from .client_settings import ClientSettings
from .hub import CLIENT_HEADER, ORDER_HEADER, TOOLS_HEADER, Hub

MAX_BODY = 16 << 20


def rest_routes(hub: Hub) -> list[Route]:
    def backend(request: Request) -> Local:
        if (tool_set := request.headers.get(TOOLS_HEADER)) not in (None, "core", "default", "all"):
            raise UsageError(f"{TOOLS_HEADER} must be core, default or all.")
        return Local(hub.caller(request.headers.get(CLIENT_HEADER), tool_set))

    async def call(request: Request) -> Response:
        arguments = await json_body(request)
        await hub.admit(request.headers.get(ORDER_HEADER, ""))
        try:
            tool = find_tool(request.path_params["name"], "all")
        except UsageError as error:
            return failure(404, str(error))
        reply = await while_connected(request, backend(request).call(tool.name, arguments))
        if reply.is_error:
            tool.validate(arguments)  # Bad arguments get their own status.
        return JSONResponse(reply_to_json(reply), 422 if reply.is_error else 200)

    async def tools(_: Request) -> Response:
        return JSONResponse({"tools": [openapi.summary(each) for each in TOOLS.values()]})

    async def resources(request: Request) -> Response:
        return JSONResponse({"resources": [each._asdict() for each in await backend(request).resources()]})

    async def read(request: Request) -> Response:
        return JSONResponse(reply_to_json(await backend(request).read(request.query_params.get("uri", ""))))

    async def specification(_: Request) -> Response:
        return JSONResponse(openapi.document())

    async def health(request: Request) -> Response:
        challenge = request.query_params.get("challenge")
        return JSONResponse({"status": "ok"} | ({"proof": hub.record.proof(challenge)} if challenge else {}))

    async def presence(request: Request) -> Response:
        """Stays open, so the server is not idle while this client lives, and the client sees it die."""
        (await model_body(request, ClientSettings)).check(hub.engine.settings)
        return StreamingResponse(_endless())

    async def stop(_: Request) -> Response:
        hub.stopping = True
        cancelled = [each for own in hub.engine.sessions if not own.borrowed for each in own.downloads.unfinished()]
        return JSONResponse({"notices": [*map(hub.engine.worded, cancelled)]})

    return [
        Route("/api/tools/{name}", call, methods=["POST"]),
        Route("/api/tools", tools),
        Route("/api/resources", resources),
        Route("/api/resources/read", read),
        Route("/api/presence", presence, methods=["POST"]),
        Route("/api/stop", stop, methods=["POST"]),
        Route("/openapi.json", specification),
        Route("/health", health),
    ]


def failure(status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse(
        reply_to_json(Reply.failure("refused" if status in (401, 403) else "bad_argument", text)), status, headers
    )


async def _explain(_: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return failure(400, str(error))
    advice = ". /openapi.json lists the routes." if error.status_code in (404, 405) else ""
    return failure(error.status_code, error.detail + advice, error.headers)


ERROR_HANDLERS = dict.fromkeys((TabwireError, HTTPException, ClientDisconnect), _explain)


async def json_body(request: Request) -> Json:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY:
            raise HTTPException(413, f"The body is over {MAX_BODY >> 20} MB. Send less.")
    try:
        return decode(bytes(data).strip() or b"{}", dict)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f'The body must be a JSON object, such as {{"url": "example.com"}}: {error}.') from None


async def model_body[M: BaseModel](request: Request, model: type[M]) -> M:
    try:
        return model.model_validate(await json_body(request))
    except ValidationError:
        raise UsageError("This is not a request of this version of tabwire. Run `tabwire stop` and retry.") from None


async def while_connected[T](request: Request, work: Awaitable[T]) -> T:
    """A client that hangs up cancels its call. The body must have been read."""
    task, hung_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([task, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        hung_up.cancel()


async def _endless() -> AsyncIterator[bytes]:
    yield b"\n"
    await asyncio.Event().wait()
