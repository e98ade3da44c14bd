"""A browser's targets and frames, and the sessions that reach them."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, cast

from ....cdp.errors import TabwireError, UsageError
from ....cdp.protocol.codec import Json
from ....cdp.protocol.connection import COMMAND_SECONDS, CDPSession, Connection
from ....cdp.text import clip, one_line, quote
lazy from ....cdp.protocol.names import Command

BROWSER = "browser"
_BROWSER_DOMAINS = ("Browser", "Target", "SystemInfo")
_TAKE_A_FRAME = (
    "Accessibility.getFullAXTree",
    "Accessibility.getRootAXNode",
    "Page.navigate",
    "Page.createIsolatedWorld",
)
_LISTING_SECONDS = 3


class Place(NamedTuple):
    """Where a command goes. A frame in its parent's process has no session of its own."""

    session: CDPSession
    target_id: str
    frame_id: str | None = None


class Targets:
    """Attaches only to what is asked for, so that other tabs are left asleep."""

    def __init__(self, connection: Connection, tab_names: Mapping[str, str], current: str | None) -> None:
        self.root = connection.root
        self._tab_names = tab_names  # t2 and the like, with their target ids.
        self._current = current
        self._infos: dict[str, Json] = {}  # By session.
        self._sessions: dict[str, CDPSession] = {}  # By target.

    def adopt(self, info: Json, session_id: str) -> CDPSession:
        self._infos[session_id] = info
        session = self._sessions[info["targetId"]] = self.root.connection.sessions[session_id]
        return session

    def target_of(self, session_id: str) -> str:
        return str(self._infos.get(session_id, {}).get("targetId", BROWSER))

    def label(self, target_id: str) -> str:
        """A short name that `place` takes."""
        return next((name for name, each in self._tab_names.items() if each == target_id), target_id[:8])

    async def infos(self) -> list[Json]:
        return list((await self.root.send("Target.getTargets"))["targetInfos"])

    async def place(self, wanted: str | None) -> Place:
        """By default the current tab, else the first."""
        if wanted == BROWSER:
            return Place(self.root, BROWSER)
        infos = await self.infos()
        pages = [each for each in infos if each["type"] == "page" and not each["url"].startswith("devtools:")]
        if wanted is None:
            if not pages:
                raise UsageError("No tab is open. Open one: Target.createTarget url=about:blank")
            return await self._attach(next((each for each in pages if each["targetId"] == self._current), pages[0]))
        if info := _one(self._tab_names.get(wanted, wanted), infos, "targetId"):
            return await self._attach(info)
        frames = []
        for page in pages:
            with suppress(TabwireError):
                frames += await self.frames(await self._attach(page))
        if frame := _one(wanted, frames, "id"):
            return Place(self._sessions[frame["targetId"]], frame["targetId"], frame["id"])
        raise UsageError(f"No target or frame matches {quote(wanted)}. `targets` and `frames` list them.")

    async def place_for(self, method: str, wanted: str | None) -> Place:
        return await self.place(wanted or (BROWSER if is_for_browser(method) else None))

    async def send(self, place: Place, method: str, params: Json, timeout: float = COMMAND_SECONDS) -> Json:
        if place.frame_id and method in _TAKE_A_FRAME:
            params = {"frameId": place.frame_id} | params
        elif place.frame_id and method == "Runtime.evaluate" and not {"contextId", "uniqueContextId"} & set(params):
            params = params | {"contextId": await self._context(place)}
        return await place.session.send(cast("Command", method), params, timeout=timeout)

    async def with_sessions(self) -> list[Json]:
        """Every target's info, with the `sessionId` that reaches it. Attaching runs nothing in a page."""
        infos = await self.infos()
        places = await asyncio.gather(*map(self._attach, infos), return_exceptions=True)
        return [
            info | {"sessionId": place.session.id if isinstance(place, Place) else None}
            for info, place in zip(infos, places, strict=True)
        ]

    async def frames(self, place: Place) -> list[Json]:
        """The frames at and below a target, across processes, each with its `targetId` and `sessionId`."""
        if place.target_id == BROWSER:
            raise UsageError("The browser has no frames. Choose a tab.")
        infos, found, waiting = await self.infos(), {}, [place]
        while waiting:
            owner = waiting.pop()
            try:
                trees = [(await owner.session.send("Page.getFrameTree", timeout=_LISTING_SECONDS))["frameTree"]]
            except TabwireError as error:
                if owner is place:
                    raise
                info = self._infos[owner.session.id]  # One stuck frame must not hide the others.
                frame = {"id": owner.target_id, "parentId": info["parentFrameId"], "url": info["url"]}
                trees = [{"frame": frame | {"error": str(error)}}]
            for tree in trees:
                frame = tree["frame"]
                found[frame["id"]] = frame | {"targetId": owner.target_id, "sessionId": owner.session.id}
                trees += tree.get("childFrames", [])
                inside = (each for each in infos if each["type"] == "iframe" and each["parentFrameId"] == frame["id"])
                waiting += [await self._attach(each) for each in inside]
        return list(found.values())

    async def _attach(self, info: Json) -> Place:
        if not (session := self._sessions.get(info["targetId"])) or session.closed:
            attached = await self.root.send("Target.attachToTarget", {"targetId": info["targetId"], "flatten": True})
            session = self.adopt(info, attached["sessionId"])
        return Place(session, info["targetId"])

    async def _context(self, place: Place) -> int:
        """Chrome names contexts only when Runtime is first enabled, so a session is opened for that."""
        attached = await self.root.send("Target.attachToTarget", {"targetId": place.target_id, "flatten": True})
        session, contexts = self.root.connection.sessions[attached["sessionId"]], list[Json]()
        session.on("Runtime.executionContextCreated", lambda event: contexts.append(event["context"]))
        try:
            await session.send("Runtime.enable")
        finally:
            self.root.send_always("Target.detachFromTarget", attached)
        for context in contexts:
            if context.get("auxData", {}).get("isDefault") and context["auxData"]["frameId"] == place.frame_id:
                return int(context["id"])
        raise UsageError("That frame is gone, or runs no scripts. `frames` lists the present ones.")


def is_for_browser(method: str) -> bool:
    return method.partition(".")[0] in _BROWSER_DOMAINS


def _one(wanted: str, candidates: list[Json], key: str) -> Json | None:
    """By the start of its id, else by a part of its URL."""
    by_id = [each for each in candidates if len(wanted) >= 4 and each[key].startswith(wanted.upper())]
    matches = by_id or [each for each in candidates if each["url"] == wanted]
    matches = matches or [each for each in candidates if wanted in each["url"]]
    if len(matches) > 1:
        listed = "".join(f"\n  {each[key][:8]} {clip(one_line(each['url']), 100)}" for each in matches[:20])
        raise UsageError(f"{quote(wanted)} matches {len(matches)}. Give the id of one:{listed}")
    return matches[0] if matches else None
