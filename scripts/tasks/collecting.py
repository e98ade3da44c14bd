"""Jobs that collect a whole list. A server that cannot save a table only has to show every row."""

import re
from collections.abc import Callable, Iterable
from itertools import batched
from typing import ClassVar

from agents.agent import Agent
from agents.tabwire import Tabwire
from agents.targets import Named
from apps import App
from apps.gitea import REPORTS, TRACKER, Gitea
from apps.streamlit import LEDGER, Streamlit
from apps.wagtail import Wagtail
from benchmark.servers import Failed

from .job import Job
from .run import NOT_TRIED

_FILE = "rows.csv"


class _Collect[A: App](Job[A]):
    collects = True
    key: ClassVar[str]  # A regex for what tells one row from the others.

    def wanted(self) -> list[str]:
        raise NotImplementedError

    async def turn_pages(self, agent: Agent) -> None:
        raise NotImplementedError

    async def prepare(self) -> None:
        for file in self.folder.rglob("rows*.csv"):
            file.unlink()

    async def script(self, agent: Agent) -> None:
        if isinstance(agent, Tabwire):
            agent.step("collect", save_as=_FILE)
        else:
            await self.turn_pages(agent)

    async def is_done(self, replies: str) -> bool:
        if saved := next(self.folder.rglob(_FILE), None):
            rows = [found[0] for line in saved.read_text().splitlines() if (found := re.search(self.key, line))]
            return sorted(rows) == sorted(self.wanted())
        return set(re.findall(self.key, replies)) >= set(self.wanted())


class Issues(_Collect[Gitea]):
    name = "collect-issues"
    start = f"{TRACKER}/issues"
    task = f'Make a table "{_FILE}" of all open issues, with the title of each report.'
    key = r"Report \d+ about (?:the )?[a-z]+"

    def wanted(self) -> list[str]:
        return REPORTS

    async def turn_pages(self, agent: Agent) -> None:
        await _read_pages(agent, batched(reversed(REPORTS), 20, strict=False), lambda page: Named("Next", "link"))


class Users(_Collect[Wagtail]):
    name = "collect-users"
    start = "/django-admin/auth/user/"
    task = f'Make a table "{_FILE}" of all users, with the username of each reader.'
    key = r"\b(?:ada|reader\d+)\b"

    def wanted(self) -> list[str]:
        return [name for (name,) in self.app.query("SELECT username FROM auth_user ORDER BY username")]

    async def turn_pages(self, agent: Agent) -> None:
        await _read_pages(agent, batched(self.wanted(), 100, strict=False), lambda page: Named(str(page), "button"))


class Ledger(_Collect[Streamlit]):
    name = "collect-grid"
    start = "/?ledger"
    task = f'Make a table "{_FILE}" of all lots by reading the grid.'
    key = r"\bL\d{5}\b"

    def wanted(self) -> list[str]:
        return [lot for lot, *_ in LEDGER]

    async def turn_pages(self, agent: Agent) -> None:
        raise Failed(f"{NOT_TRIED}: the grid draws 16 rows at a time, so it would take over 600 scrolls and looks")


async def _read_pages(agent: Agent, pages: Iterable[tuple[str, ...]], link: Callable[[int], Named]) -> None:
    """A page's last row only tells whether a look came too early."""
    for number, rows in enumerate(pages, 1):
        if number > 2:
            agent.carry_on()
        if number > 1:
            await agent.click(link(number))
            agent.forget()
        await agent.see(rf"\b{rows[-1]}\b")
