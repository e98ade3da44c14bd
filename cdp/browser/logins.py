"""A context's logins as a whole: its cookies, local storage and IndexedDB. What cannot be carried is named."""

import asyncio
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import msgspec

from ..errors import DeadlineError, Disconnected, ScriptError, TabwireError
from ..injected.linker import linked
from ..network.addresses import origin_of
from ..network.state import MAX_BYTES, Database, Item, Origin, State, from_stored, to_stored
from ..page.document import Document
from ..page.tab import Tab
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import count, quote
from ..timing import Deadline
from .browser import is_dormant
from .context import Context
from .origins import Origins
from .storage import World

_Task = Literal["survey", "saveDatabase", "loadItems", "loadDatabase"]

_DATABASE_BYTES = 20_000_000
_TASK_SECONDS = 12  # The script gives up on a database before that.
_PAGE_SECONDS = 2
_NO_PLACE = {"caches": "cache storage", "fileSystem": "private file system"}


@dataclass
class Transfer:
    """What was saved or loaded, and the names of what was not."""

    state: State
    left_out: list[str] = field(default_factory=list)


class _Survey(msgspec.Struct):
    items: list[Json]
    databases: list[str]
    usage: dict[str, float]


class _SavedDatabase(msgspec.Struct):
    database: Json
    skipped: dict[str, int]  # Records, by the type that a file cannot hold.


@dataclass(frozen=True)
class _Site:
    """An empty page of an origin, which runs the tasks of logins.js."""

    world: World
    origin: str
    deadline: Deadline

    @classmethod
    async def open(cls, scratch: CDPSession, origin: str, deadline: Deadline) -> Self:
        if deadline.passed:
            raise DeadlineError("the time ran out")
        return cls(await World.at(scratch, origin), origin, deadline)

    async def run(self, task: _Task, *parameters: object) -> Any:
        if self.deadline.passed:
            raise DeadlineError("the time ran out")
        function = f"{linked('logins.js')}.runTask"
        text = json.dumps(msgspec.to_builtins(parameters))
        answer = json.loads(await self.world.call(function, self.origin, task, text, timeout=_TASK_SECONDS))
        if "error" in answer:
            raise ScriptError(answer["error"])
        return answer.get("result")


async def save(context: Context, origins: Origins, deadline: Deadline) -> Transfer:
    cookies, visits = await context.cookies(), origins.visits()
    tabs = [tab for tab in context.tabs if not is_dormant(tab)]
    open_now = [origin for tab in tabs for frame in tab.frames.walk() if (origin := origin_of(frame.url))]
    suggested = [] if origins.complete else _origins_that_set(cookies)
    saver = _Saver(Transfer(State([to_stored(cookie) for cookie in cookies])))
    waiting, empty = list(dict.fromkeys([*open_now, *visits, *suggested])), set[str]()
    async with context.scratch_page() as scratch:
        while waiting and not deadline.passed:
            origin = waiting.pop(0)
            try:
                if not await saver.add(await _Site.open(scratch, origin, deadline)):
                    empty.add(origin)
            except Disconnected:  # A file without the rest must not take the place of a whole one.
                raise
            except TabwireError as error:
                saver.left_out.append(f"the storage of {origin} ({_cause(error)})")
    # A page that is still open can store something without another visit.
    origins.forget({origin: visits[origin] for origin in empty.difference(open_now) if origin in visits})
    if waiting:
        saver.left_out.append(f"{count(len(waiting), 'origin')} that the time did not reach, from {waiting[0]} on")
    in_pages = await asyncio.gather(*(_only_in_page(tab, each) for tab in tabs for each in tab.documents()))
    saver.left_out += dict.fromkeys(name for names in in_pages for name in names)
    if not origins.complete:
        saver.left_out.append("any storage of sites that this profile used earlier and that left no trace in it")
    return saver.transfer


class _Saver:
    """Keeps the state small enough to be loaded again."""

    def __init__(self, transfer: Transfer) -> None:
        self.transfer = transfer
        self.left_out = transfer.left_out
        self._room = MAX_BYTES * 0.9

    async def add(self, site: _Site) -> bool:
        """Whether the origin has anything."""
        found = msgspec.convert(await site.run("survey"), _Survey)
        saved = Origin(site.origin, msgspec.convert(self._fitted(found.items), list[Item]))
        if databases := [each for name in found.databases if (each := await self._database(site, name))]:
            saved.indexed_db = databases
        if saved.local_storage or databases:
            self.transfer.state.origins.append(saved)
        others = [f"the {name} of {site.origin}" for kind, name in _NO_PLACE.items() if found.usage.get(kind)]
        self.left_out += others
        return bool(found.items or found.databases or others)

    async def _database(self, site: _Site, name: str) -> Database | None:
        where = _database_name(name, site.origin)
        try:
            answer = msgspec.convert(await site.run("saveDatabase", name, _DATABASE_BYTES), _SavedDatabase)
            database = msgspec.convert(self._fitted(answer.database), Database)
        except (ScriptError, DeadlineError) as error:
            self.left_out.append(f"{where} ({_cause(error)})")
            return None
        self.left_out += [f"{count(n, 'record')} with a {kind} in {where}" for kind, n in answer.skipped.items()]
        return database

    def _fitted[T](self, part: T) -> T:
        if (size := len(json.dumps(part))) > self._room:
            raise ScriptError("the file would be too large to load")
        self._room -= size
        return part


def _origins_that_set(cookies: Iterable[Json]) -> list[str]:
    urls = []
    for cookie in cookies:
        scheme = "http" if cookie.get("sourceScheme") == "NonSecure" else "https"
        port = f":{cookie['sourcePort']}" if cookie.get("sourcePort", -1) > 0 else ""
        urls.append(f"{scheme}://{cookie['domain'].lstrip('.')}{port}")
    return list(filter(None, map(origin_of, urls)))


async def _only_in_page(tab: Tab, document: Document) -> list[str]:
    """The storage of an open page that a page of ours at its origin does not share."""
    if not (origin := origin_of(document.frame.url)):
        return []
    look = "async () => [sessionStorage.length, localStorage.length + (await indexedDB.databases()).length]"
    try:
        async with asyncio.timeout(_PAGE_SECONDS):
            world = await World.of(document)
            in_session, lasting = await world.call(look)
            key = await world.session.send("Storage.getStorageKey", {"frameId": document.frame.id})
    except ScriptError, Disconnected:  # A sandboxed frame has no storage, and a closed one has none left.
        return []
    except TimeoutError, TabwireError:
        return [f"any session storage of {origin} (its page does not answer)"]
    names = [f"the session storage of {origin}"] if in_session else []
    if lasting and "^" in key["storageKey"]:
        names.append(f"the storage that {origin} has as a frame of {origin_of(tab.url) or 'another page'}")
    return names


async def load(context: Context, state: State, origins: Origins, deadline: Deadline) -> Transfer:
    """Add a saved state to what the context has."""
    loaded = Transfer(State([]))
    for cookie in state.cookies:
        if 0 <= cookie.expires <= time.time():  # Setting it would delete a newer one.
            loaded.left_out.append(f"the expired cookie {cookie.name}")
            continue
        try:
            await context.set_cookies([from_stored(cookie)])
            loaded.state.cookies.append(cookie)
        except TabwireError, UnicodeError:
            loaded.left_out.append(f"the cookie {cookie.name}")
    async with context.scratch_page() as scratch:
        for each in state.origins:
            if not (origin := origin_of(each.origin)):
                loaded.left_out.append(f"the storage of {each.origin} (it is no http or https origin)")
                continue
            origins.add(origin)
            try:
                await _load_origin(await _Site.open(scratch, origin, deadline), each, loaded)
            except TabwireError as error:
                loaded.left_out.append(f"the storage of {origin} ({_cause(error)})")
    return loaded


async def _load_origin(site: _Site, saved: Origin, loaded: Transfer) -> None:
    await site.run("loadItems", saved.local_storage)
    databases = []
    for database in saved.indexed_db or []:
        try:
            await site.run("loadDatabase", database)
            databases.append(database)
        except TabwireError as error:
            loaded.left_out.append(f"{_database_name(database.name, site.origin)} ({_cause(error)})")
    await site.world.items("localStorage")  # Gives Chrome the time to take the items over, before the page goes.
    loaded.state.origins.append(Origin(site.origin, saved.local_storage, databases))


def _database_name(name: str, origin: str) -> str:
    return f"the IndexedDB {quote(name, 60)} of {origin}"


def _cause(error: TabwireError) -> str:
    return error.cause.rstrip(".")[:150]
