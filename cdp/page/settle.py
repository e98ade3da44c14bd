"""Waiting for the work that an action caused, and no longer."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from ..errors import DocumentGone, ProtocolError
from ..injected.linker import linked
from ..injected.records import Answers, Asking, Probe, Questions, Timer
from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import clip, one_line
from ..timing import Deadline, unwatched
from .document import Document, Element
from .navigation import PATIENCE, wait_for_load
from .tab import Tab

CAP = 2
_FRAME_MS = 20  # A timer this short is a step of rendering or of an animation.
_DEBOUNCE_MS = 550
_NAMED_MS = 5000  # A longer timer is not worth a mention.
_ANSWER = 0.5  # For a change after a WebSocket message. Nothing else tells its answer from news.
_LULL = 0.06  # Steps of rendering are awaited until the DOM has been still for this long.
_CHANNEL = secrets.token_hex(8)  # Between timers.js and the isolated world.

Keys = asyncio.Future[list[Json]]  # Input that is on its way, and ends with the action's only key coming up.


def _timers_script() -> str:
    return f"{linked('timers.js')}.watchTimers('{_CHANNEL}')"


def _is_worth_naming(timer: Timer) -> bool:
    return timer.caused and not timer.is_answer and _FRAME_MS < timer.delay <= _NAMED_MS


class Settler:
    """Lives for one action. `watch` each document before acting in it, and `close` at the end."""

    def __init__(self, tab: Tab) -> None:
        self.invalid: dict[Element, str] = {}  # Fields that kept a form from being sent, and why.
        self.choosers: list[Json] = []  # The file choosers that were kept from opening.
        self._intercepting: dict[CDPSession, Callable[[], None]] = {}
        self._tab = tab
        self._top = tab.main
        self._since = tab.activity.count
        self.documents: list[Document] = []
        self._timers: list[Timer] = []
        self._probed = 0.0  # When the timers were read.
        self._stuck = False
        tab.activity.start_action()
        tab.coming_popups.clear()

    async def watch(self, document: Document) -> None:
        if document in self.documents:
            return
        self.documents.append(document)
        if (session := document.session) not in self._intercepting:
            self._intercepting[session] = session.on("Page.fileChooserOpened", self.choosers.append)
            session.post("Page.setInterceptFileChooserDialog", {"enabled": True})
        if context := self._tab.main_world(document):
            script = {"expression": _timers_script(), "contextId": context, "silent": True}
            await document.ready()  # Only the isolated world can stop it.
            with suppress(ProtocolError):
                await session.send("Runtime.evaluate", script)  # It throws if the page has locked its globals.

    def close(self) -> None:
        self._tab.activity.acting = False
        for timer in self._timers:
            if timer.caused and timer.delay > _FRAME_MS:
                self._tab.activity.timer_set(self._probed + (timer.left - _FRAME_MS) / 1000)
        for session, stop_listening in self._intercepting.items():
            stop_listening()
            session.tidy("Page.setInterceptFileChooserDialog", {"enabled": False})
        for document in self.documents:
            document.scripts.finish_action(_CHANNEL)

    async def settle(
        self,
        questions: Questions,
        keys: Keys | None,
        *,
        debounce: bool,
        timers: bool,
        any_timer: bool,
        submitting: bool,
    ) -> Answers:
        """Short timers are awaited with `debounce`, and otherwise only while there is nothing to show.
        They must have come from the input or from the answer to a request, unless `any_timer`.
        When `submitting`, a page that has yet to take a value in would send the old one, so slow timers count too.

        In a tab without frames, the `questions` go along with each probe that may well be the last. If it was,
        their answers are returned, which saves the caller a round trip for each.
        """
        tab, activity = self._tab, self._tab.activity
        questions = questions if len(tab.documents()) == 1 else Questions()
        first = await self._probe_behind(keys, questions) if keys else None
        cap, lull = Deadline(CAP + 0.5 if submitting else CAP), Deadline(_LULL)
        answered: Deadline | None = None  # Running from the end of the action's requests.
        socket_wait: Deadline | None = None  # Running from its first WebSocket message.
        changes = settled_changes = 0
        may_be_last = True
        while not cap.passed:
            if activity.navigation:
                await tab.until(lambda: not activity.navigation, cap.left)
                continue
            if tab.main is not self._top:
                self._top, self._timers, self.invalid = tab.main, [], {}
                await wait_for_load(tab, Deadline(2 * PATIENCE))
                self._since = activity.count
                break
            count, was_waiting = activity.count, activity.is_waiting(self._since)
            hopeful = Asking(questions, awaits_frame=timers and not self.choosers)
            asking = hopeful if may_be_last and not was_waiting else Asking(Questions())
            state, first = first or await self._look(asking, cap.left), None
            self._stuck = state is None and not activity.navigation and not await tab.responds(0.2)
            if state is None or tab.main is not self._top:
                continue
            if state.closing:
                await tab.until(lambda: tab.closed, cap.left)
            if state.changes != changes:
                changes, lull = state.changes, Deadline(_LULL)
            if may_be_last := was_waiting or activity.is_waiting(self._since):
                while activity.is_waiting(self._since) and not (cap.passed or activity.navigation):
                    await tab.until(lambda: not activity.is_waiting(self._since), min(cap.left, 0.1))
                answered, settled_changes = Deadline(_LULL / 2), changes
                continue
            if tab.coming_popups:
                state.answers = Answers()
                if not await tab.until(lambda: not tab.coming_popups, min(cap.left, 0.5)):
                    tab.coming_popups.clear()  # Blocked, or sent to a window that was open already.
            horizon = _DEBOUNCE_MS if debounce or (changes == settled_changes and not self.choosers) else 0
            horizon = CAP * 1000 if state.busy and changes - settled_changes and not answered else horizon
            horizon = CAP * 1000 if submitting else horizon
            waits = [state.transition] if state.transition else []
            if timers and activity.has_sent and not socket_wait:
                activity.has_sent, socket_wait = False, Deadline(_ANSWER)
            if socket_wait and not socket_wait.passed and not (changes and lull.passed):
                waits.append(_FRAME_MS / 2)
            for timer in self._timers:
                if timer.delay <= _FRAME_MS:
                    due = not lull.passed if timer.caused else bool(answered and not answered.passed)
                else:
                    # One that is about to fire often ends a transition, and removes what faded out.
                    is_near = timer.delay <= horizon or timer.left <= 2 * _FRAME_MS
                    due = timers and is_near and (timer.caused or any_timer or bool(answered))
                if due:
                    waits.append(0 if timer.is_answer else timer.left)
            if not waits and count == activity.count:
                return state.answers
            await asyncio.sleep(min(cap.left, 0.05, max(0.002, min(waits, default=0) / 1000)))
        return Answers()

    def pending(self) -> list[str]:
        """What the action started that has not ended."""
        activity = self._tab.activity
        work = [f"loading {each.url}" for each in activity.navigations.values() if each.number > self._since]
        work += [f"a request to {request.url}" for request in activity.requests_since(self._since)]
        waits = [each.left for each in self._timers if _is_worth_naming(each)]
        work += [f"a timer due in {max(0, min(waits)):.0f} ms"] if waits else []
        work += ["a script that keeps the page from responding"] * self._stuck
        return [clip(one_line(each), 120) for each in work]

    @property
    def can_read(self) -> bool:
        return not self._stuck and not self._tab.activity.navigation

    async def _probe_behind(self, keys: Keys, questions: Questions) -> Probe | None:
        """Await the keys, with a probe that waits for them in the page. None unless it did come behind them."""
        unwatched(keys)  # A dialog fails the probe first.
        count = self._tab.activity.count
        state = await self._look(Asking(questions, after_key=True), CAP) if questions else None
        is_behind = keys.done() and count == self._tab.activity.count
        await keys
        return state if is_behind and state and state.answers else None

    async def _look(self, asking: Asking, seconds: float) -> Probe | None:
        """None if the page is leaving or does not answer."""
        return await self._tab.race(self._probe(asking), lambda: self._tab.activity.navigation, seconds)

    async def _probe(self, asking: Asking) -> Probe:
        total, self._timers, self.invalid = Probe(), [], {}
        for document in self.documents:
            with suppress(DocumentGone):
                if document.frame.id in self._tab.activity.navigations:
                    continue
                state = await document.scripts.activity(_CHANNEL, asking)
                total.answers = state.answers
                self._timers += state.timers
                self._probed = time.monotonic()
                self.invalid |= {Element(document, field): message for field, message in state.invalid}
                total.changes += state.changes
                total.busy |= state.busy
                total.closing |= state.closing
                for url, age in state.downloads:
                    self._tab.activity.download_links.append((self._tab.activity.cause(ago=age / 1000), url))
                total.transition = max(total.transition, state.transition)
                # A frame often tells its parents, and a message takes a turn in each.
                frame = document.frame
                while parent := self._tab.frames.parent(frame):
                    await self._tab.document(frame := parent).scripts.tick()
        return total
