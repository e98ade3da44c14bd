"""Performance traces, in the format that the DevTools Performance panel opens."""

import asyncio
from typing import BinaryIO

from ..driver.chrome.page import cdp_session
from ..driver.interface import Capability
from ..errors import ProtocolError, UsageError
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.streams import copy_stream

_CATEGORIES = [
    "blink.console",
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.screenshot",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-devtools.timeline.stack",
    "disabled-by-default-v8.cpu_profiler",
    "latencyInfo",
    "loading",
    "v8.execute",
]


async def start_trace(tab: Tab) -> None:
    session = cdp_session(tab, Capability.TRACING)
    config = {"includedCategories": _CATEGORIES, "excludedCategories": ["*"]}
    try:
        await session.send("Tracing.start", {"transferMode": "ReturnAsStream", "traceConfig": config})
    except ProtocolError as error:
        if "already" not in error.reason:
            raise
        raise UsageError("A trace is running in this browser. End it with stop_trace in its tab.") from None


async def stop_trace(tab: Tab, file: BinaryIO) -> bool:
    """False if the browser's buffer filled up, so that the trace ends early."""
    session = cdp_session(tab, Capability.TRACING)
    done: asyncio.Queue[Json] = asyncio.Queue()
    stop_listening = session.on("Tracing.tracingComplete", done.put_nowait)
    try:
        await session.send("Tracing.end")
        event = await done.get()
    except ProtocolError:
        raise UsageError("No trace is running in this tab. Begin one with start_trace.") from None
    finally:
        stop_listening()
    await copy_stream(session, event["stream"], file)
    return not event["dataLossOccurred"]
