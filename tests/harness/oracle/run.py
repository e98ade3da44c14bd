"""The oracle's loop: act, wait for quiet, judge, and find the way back into the app."""

import asyncio
import re
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from ..agent import TABWIRE, Agent, connect
from .actions import Call, Chooser
from .reading import Fact, Reading
from .replies import Reply
from .verdicts import Shape, Step, Verdict, changes_by_itself, judge, needs_follow_up, shape
from .witness import Witness, witness

_RESTLESS_WINDOWS = 4
_MOST_WINDOWS = 15
_ACTIONS_A_VISIT = 20
_DEAD_END = 8  # Calls that fail in a row.


@dataclass(frozen=True)
class Finding:
    step: int
    url: str
    call: Call
    reply: str
    follow_up: str
    evidence: dict[Verdict, list[str]]


@dataclass
class Report:
    actions: int = 0
    refused: int = 0  # Calls that failed, as on a covered element. They count as no action.
    pending: int = 0
    findings: list[Finding] = field(default_factory=list)

    def count(self, verdict: Verdict) -> int:
        return sum(verdict in finding.evidence for finding in self.findings)


class Oracle:
    def __init__(self, agent: Agent, watching: Witness, window: float) -> None:
        self.agent = agent
        self.report = Report()
        self.page = Reading()  # As last read.
        self._witness = watching
        self._window = window
        self._restless: set[Shape] = set()
        self._shown = ""  # The replies about this document.
        self._overdue: list[Fact] = []
        self._last_reply = ""

    async def open(self, url: str) -> None:
        """Go to a page without judging the reply."""
        await self._call(Call("navigate", {"url": url}))
        await self._start_afresh()

    async def explore(
        self,
        urls: Sequence[str],
        actions: int,
        seed: int,
        log_in: Callable[[Agent, str], Awaitable[bool]] | None = None,
    ) -> None:
        """Act at random. With several addresses, or at a dead end, it goes to one of them now and then."""
        chooser, goal, host = Chooser(seed), self.report.actions + actions, urlsplit(urls[0]).netloc
        document = failures = visit = depth = 0
        while self.report.actions < goal:
            if log_in and await log_in(self.agent, self.page.url):
                await self._start_afresh()
            if self.page.document != document:
                chooser.forget_all()
                document, depth = self.page.document, depth + 1
            chooser.learn(self._last_reply)
            is_lost = urlsplit(self.page.url).netloc != host or failures >= _DEAD_END
            if is_lost or (len(urls) > 1 and visit >= _ACTIONS_A_VISIT):
                call, visit = Call("navigate", {"url": chooser.random.choice(urls)}), 0
            elif failures and " is covered by " in self._last_reply and chooser.random.random() < 0.5:
                call = Call("press_key", {"key": "Escape"})
            else:
                call = chooser.choose(self.page, can_go_back=depth > 1)
            if await self.act(call):
                failures, visit = 0, visit + 1
            elif "url" in call.arguments and failures > 2 * _DEAD_END:
                raise RuntimeError(f"The app no longer opens: {self._last_reply}")
            else:
                chooser.forget(call.arguments.get("target", ""))
                failures += 1

    async def act(self, call: Call) -> bool:
        """Make a call and judge its reply. False if the call failed."""
        before, seen = self.page, self._witness
        seen.alerts.clear()
        text, failed = await self._call(call)
        alerts = list(seen.alerts)
        opened_tab = len(await seen.tabs()) > 1
        if failed or (opened_tab and "current tab" in text):
            self.report.refused += failed
            await self._catch_up(text)
            return not failed
        at_reply = await seen.read()
        quiet = await self._quiet(at_reply)
        step = Step(
            Reply(text),
            *(before, at_reply, quiet),
            Reply(self._shown),
            self._overdue,
            self._restless,
            list(seen.passing),
            alerts,
            opened_tab,
        )
        follow_up, expanded, final = "", "", quiet
        if needs_follow_up(step):
            follow_up = await self._follow_up()
            expanded = await self._expand(Reply(f"{text}\n{follow_up}"))
            final = await seen.read()
        self.report.actions += 1
        self.report.pending += step.reply.names_pending
        if evidence := judge(step, Reply(follow_up), Reply(expanded), final):
            self.report.findings.append(Finding(self.report.actions, before.url, call, text, follow_up, evidence))
        self._overdue = [] if follow_up else [fact for fact in quiet.facts if fact not in at_reply.facts]
        self._remember(f"{text}\n{follow_up}", final)
        self._shown += expanded
        if opened_tab:
            await self._catch_up("")
        return True

    async def _call(self, call: Call) -> tuple[str, bool]:
        """The text of the reply, with those to the dialogs that it opened, and whether it failed."""
        result = await self.agent.raw(call.tool, **call.arguments)
        texts = [result.content[0].text]
        while "browser_handle_dialog" in texts[-1] and len(texts) < 5:
            result = await self.agent.raw("handle_dialog", accept=True)
            texts.append(result.content[0].text)
        return "\n".join(texts), bool(result.is_error)

    async def _quiet(self, reading: Reading) -> Reading:
        """The page once a whole window has passed with no change and no request, apart from what never rests."""
        streaks: Counter[Shape] = Counter()
        calm = 0
        for _ in range(_MOST_WINDOWS):
            await asyncio.sleep(self._window)
            was_loading = self._witness.is_loading()
            previous, reading = reading, await self._witness.read()
            old, new = Counter(previous.facts), Counter(reading.facts)
            changed = {shape(fact) for fact in (old - new) + (new - old) if not changes_by_itself(fact, self._restless)}
            streaks = Counter({each: streaks[each] + 1 for each in changed})
            self._restless |= {each for each, streak in streaks.items() if streak >= _RESTLESS_WINDOWS}
            calm = calm + 1 if not was_loading and changed <= self._restless else 0
            if calm >= (1 if reading.document == self.page.document else 2):  # An app pauses as it starts.
                break
        return reading

    async def _follow_up(self) -> str:
        """A wait that is over at once replies with the changes since the last reply."""
        return (await self._call(Call("wait_for", {"url": ":"})))[0]

    async def _expand(self, reply: Reply) -> str:
        texts, refs = [], list(dict.fromkeys(reply.left_out))
        for ref in refs:
            arguments = {"target": ref, "mode": "full", "max_tokens": 20_000}
            while arguments:
                texts.append((await self._call(Call("snapshot", arguments)))[0])
                refs += [inner for inner in Reply(texts[-1]).left_out if inner not in refs]
                cursor = re.search(r'cursor="(.*?)"', texts[-1][-200:])
                arguments = {"cursor": cursor[1], "max_tokens": 20_000} if cursor else {}
        for ref in dict.fromkeys(reply.cut_values):
            texts.append((await self._call(Call("read", {"target": ref, "max_tokens": 20_000})))[0])
        if reply.cut_values:  # Reading an editor gives it the focus, which a page may show.
            texts.append(await self._follow_up())
        return "\n".join(texts)

    async def _catch_up(self, text: str) -> None:
        """After a call that is not judged: back to the one tab, with all of its changes shown."""
        if len(await self._witness.tabs()) > 1:
            _, *others = re.findall(r"^- (t\d+)", await self.agent.tabs(), re.M)
            for tab in others:
                await self.agent.raw("tabs", action="close", tab=tab)
            await self._start_afresh()
            return
        page = await self._witness.read()
        if page.facts != self.page.facts:
            await self._quiet(page)
        text += "\n" + await self._follow_up()
        self._overdue = []
        self._remember(text, await self._witness.read())

    async def _start_afresh(self) -> None:
        await self._quiet(await self._witness.read())
        outline, _ = await self._call(Call("snapshot", {}))
        self._overdue = []
        self._remember(outline, await self._witness.read())

    def _remember(self, text: str, page: Reading) -> None:
        self._shown = f"{self._shown}\n{text}" if page.document == self.page.document else text
        self.page, self._last_reply = page, text
        del self._witness.passing[:-2000]  # A reply may tell of a text that came during the last wait.


@asynccontextmanager
async def oracle(command: Sequence[str] = (TABWIRE,), window: float = 1.0) -> AsyncIterator[Oracle]:
    """Start a server with `command`. A page is quiet when it has not changed for `window` seconds."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        profile = Path(home, "profile")
        flags = ("--profile-dir", profile, "--output-dir", Path(home, "output"))
        async with connect(home, *flags, command=command, env={"TABWIRE_DEBUG_PORT": "true"}) as agent:
            agent.echo = False
            await agent.navigate(url="about:blank")
            async with witness(profile) as watching:
                yield Oracle(agent, watching, window)
