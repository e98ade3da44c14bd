"""Runs one job on one server, and measures it."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from agents.agent import Agent, Exchange
from agents.contenders import Contender
from agents.rule import Breach
from agents.targets import Seen
from apps import App
from apps.app import PASSWORD, USER
from benchmark.servers import Failed, Server, start
from harness.agent import hold

from .job import Job

SCRIPT_FAULT, NOT_TRIED = "a fault of the script", "not tried"
_JUDGE_SECONDS = 0.05
_WARM_UP_SECONDS = 40


@dataclass
class Attempt:
    job: Job
    server: str
    exchanges: list[Exchange]
    elapsed: float  # Until the judge was content, with all waits.
    failure: str | None

    def transcript(self) -> str:
        parts = [self.job.text] if self.exchanges else []
        for each in self.exchanges:
            mark = ">>>" if each.is_call else "..."
            parts.append(f"{mark} {each.request[0]} {each.texts[0]} ({each.seconds:.2f} s)\n{each.reply}")
        return "\n\n".join([*parts, f"Failed: {self.failure}" if self.failure else "Done"]) + "\n"


@dataclass
class Runner:
    """Keeps one contender's server, and starts a new one if that cannot leave a job's page."""

    contender: Contender
    folder: Path
    patience: float
    _running: tuple[Server, Callable[[], Awaitable[None]]] | None = None
    _visited: set[str] = field(default_factory=set)

    async def attempt(self, kind: type[Job], app: App) -> Attempt:
        server = await self._server()
        if app.name not in self._visited:
            try:
                await self._warm_up(server, app, log_in=not kind.logs_in)
            except Failed as error:
                await self.stop()
                return Attempt(kind(app, self.folder), self.contender.name, [], 0, f"{SCRIPT_FAULT}: warm-up: {error}")
        await app.reset()
        job = kind(app, self.folder)
        await job.prepare()
        agent, failure, begun = self.contender.agent(server, job.text, self.patience), None, time.perf_counter()
        try:
            await agent.open(app.url(job.start))
            await job.script(agent)
            await agent.finish()
            await self._judge(job, agent)
        except Failed as error:
            failure = str(error)
        except Breach as error:
            failure = f"{SCRIPT_FAULT}: {error}"
        attempt = Attempt(job, self.contender.name, agent.exchanges, time.perf_counter() - begun, failure)
        await self._leave(server)
        return attempt

    async def stop(self) -> None:
        if self._running:
            await self._running[1]()
        self._running = None
        self._visited.clear()

    async def _server(self) -> Server:
        if not self._running:
            self._running = await hold(start(self.contender.kind, self.folder, *self.contender.flags))
            for request in self.contender.setup:
                await self._running[0].call(request)
        return self._running[0]

    async def _warm_up(self, server: Server, app: App, *, log_in: bool) -> None:
        """Fills the browser's cache and the app's, and signs in. None of it is counted."""
        await app.reset()
        url = app.url(app.pages[0])
        agent = self.contender.agent(server, f"{url} {USER} {PASSWORD}", _WARM_UP_SECONDS)
        await agent.open(url)
        asks = await agent.poll(f"Password|{app.landmark}") == "Password"
        if asks and log_in:
            await sign_in(agent)
            await agent.poll(app.landmark)
        if log_in:
            self._visited.add(app.name)
        await self.contender.agent.leave(server)

    async def _leave(self, server: Server) -> None:
        try:
            async with asyncio.timeout(_WARM_UP_SECONDS):
                await self.contender.agent.leave(server)
        except Failed, TimeoutError:
            await self.stop()

    async def _judge(self, job: Job, agent: Agent) -> None:
        deadline = time.monotonic() + self.patience
        replies = re.sub(r"\\[nt]", " ", "\n".join(agent.rule.replies))  # Some replies are JSON.
        while not await job.is_done(replies):
            if time.monotonic() > deadline:
                raise Failed("every call succeeded, but the app does not have the result")
            await asyncio.sleep(_JUDGE_SECONDS)


async def sign_in(agent: Agent) -> None:
    await agent.fill(Seen("textbox", "Username"), USER)
    await agent.fill(Seen("textbox", "Password"), PASSWORD, enter=True)
    agent.forget()
