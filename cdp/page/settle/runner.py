"""Gathers the events for the model of settling, and does what it decides."""

import time
from collections.abc import Callable
from contextlib import suppress

from ...driver.input import FileChooser, Input
from ...errors import DocumentGone
from ...injected.linker import linked
from ...injected.records import Answers, Asking, Probe, Questions, Timer
from ...timing import Deadline
from ..document import Document, Element
from ..loading import APP_PATIENCE, wait_for_load
from ..pending import Pending, pending_traffic
from ..tab import Tab
from .model import (
    DEBOUNCE_MS,
    FRAME_MS,
    Done,
    Look,
    Observed,
    Policy,
    Probed,
    State,
    Traffic,
    Wait,
    advance,
    decide,
    unfinished,
)


class Settler:
    """Lives for one action. Enter it, and `watch` each document before acting there."""

    def __init__(self, tab: Tab) -> None:
        self.documents: list[Document] = []
        self.invalid: dict[Element, str] = {}  # Fields that kept a form from being sent, and why.
        self._choosers: list[FileChooser] = []
        self._catching: dict[Input, Callable[[], None]] = {}
        self._tab = tab
        self._top = tab.main
        self._began = self._since = tab.activity.count  # A new page's requests are named, and not awaited again.
        self._settled = self._began  # The count at the end of the last settling.
        self._timers: tuple[Timer, ...] = ()
        self._probed_at = 0.0
        self._stuck = False
        self._unfinished: list[Pending] = []
        self._messages_sent = tab.activity.messages_sent
        self._hears_answers = not tab.activity.has_chatty_socket

    def __enter__(self) -> None:
        self._tab.activity.start_action()

    async def watch(self, document: Document) -> None:
        if document in self.documents:
            return
        self.documents.append(document)
        if document.input not in self._catching:
            self._catching[document.input] = document.input.catch_file_choosers(self._choosers.append)
        self._tab.activity.watch(document.frame.id)
        await document.driver.run_in_page(f"{linked('timers.js')}.watchTimers()")

    def __exit__(self, *_: object) -> None:
        self._tab.activity.end_action()
        for timer in self._timers:
            if timer.caused and timer.delay > FRAME_MS:
                self._tab.activity.timer_set(self._probed_at + (timer.left - FRAME_MS) / 1000)
        for stop in self._catching.values():
            stop()
        for document in self.documents:
            document.scripts.finish_action()

    async def settle(self, policy: Policy, questions: Questions) -> Answers:
        """In a tab without frames, the `questions` go along with each probe that may well be the last.

        If it was, their answers are returned, which saves the caller a round trip for each.
        """
        tab = self._tab
        questions = questions if len(tab.documents()) == 1 else Questions()
        traffic = self._traffic()  # A quick request may be over already.
        state = State(policy, time.monotonic(), traffic._replace(started=self._settled))
        state = advance(state, Observed(time.monotonic(), traffic))
        while not isinstance(decision := decide(state, time.monotonic()), Done):
            probe = None
            match decision:
                case Wait(_, seconds):
                    await tab.until(lambda: self._traffic() != state.traffic, seconds)  # noqa: B023
                case Look(may_be_last):
                    awaits_frame = policy.horizon_ms is not None and not self._choosers
                    asking = Asking(questions, awaits_frame) if may_be_last else Asking(Questions())
                    probe = await self._look(asking, state.began_at + policy.cap - time.monotonic())
            now, traffic = time.monotonic(), self._traffic()
            state = advance(state, Probed(now, traffic, probe) if probe else Observed(now, traffic))
        if state.socket_at is not None:
            self._messages_sent = tab.activity.messages_sent
        if state.popup_at is not None:
            tab.activity.give_up_popups()
        if decision.reason == "new page":
            self._top, self._timers, self.invalid = tab.main, (), {}
            self._unfinished = [each for each in await wait_for_load(tab, Deadline(APP_PATIENCE)) if not each.url]
            self._since, self._messages_sent = tab.activity.count, tab.activity.messages_sent
        else:
            self._unfinished = unfinished(state)
        self._settled = tab.activity.count
        return state.probe.answers if state.probe and decision.reason == "quiet" else Answers()

    def outwaited(self) -> None:
        """Time has passed since the last probe, so what that found under way may be over."""
        self._unfinished = []

    def take_chooser(self) -> FileChooser | None:
        """The file chooser that the action would have opened."""
        return self._choosers.pop() if self._choosers else None

    def pending(self) -> list[Pending]:
        """A request explains a spinner, and much else."""
        work = pending_traffic(self._tab.activity, self._began) or self._unfinished
        return [*work, Pending("script")] if self._stuck else work

    @property
    def has_short_timer(self) -> bool:
        """One that the input has set, and that was not awaited."""
        return any(
            each.caused and each.kind == "once" and FRAME_MS < each.delay <= DEBOUNCE_MS for each in self._timers
        )

    @property
    def can_read(self) -> bool:
        return not self._stuck and not self._tab.activity.navigation

    def _traffic(self) -> Traffic:
        tab, activity = self._tab, self._tab.activity
        return Traffic(
            started=activity.count,
            loading=activity.is_waiting(self._since),
            navigating=bool(activity.navigation),
            new_page=tab.main is not self._top,
            popup=activity.awaits_popup,
            chooser=bool(self._choosers),
            socket_sent=activity.messages_sent != self._messages_sent,
            socket_answers=activity.messages_received if self._hears_answers else 0,
        )

    async def _look(self, asking: Asking, seconds: float) -> Probe | None:
        """None if the page is leaving or does not answer."""
        tab = self._tab
        probe = await tab.race(self._probe(asking), lambda: tab.activity.navigation, seconds)
        self._stuck = probe is None and not tab.activity.navigation and not await tab.responds(0.2)
        return probe

    async def _probe(self, asking: Asking) -> Probe:
        """Of all the documents that the action is in, as one."""
        tab, total = self._tab, Probe()
        self._timers, self.invalid = (), {}
        for document in self.documents:
            with suppress(DocumentGone):
                if document.frame.id in tab.activity.navigations:
                    continue
                bodies = tab.activity.open_bodies(document.frame.id)
                own = await document.scripts.activity(asking)
                tab.activity.probed(bodies, own.bodies, own.spans)
                total.text = max(total.text, own.text, key=("none", "slight", "full").index)
                total.edited |= own.edited
                total.spinning |= own.spinning
                total.answers = own.answers
                total.timers += own.timers
                total.changes += own.changes
                total.busy |= own.busy
                total.closing |= own.closing
                total.transition = max(total.transition, own.transition)
                total.dimming = max(total.dimming, own.dimming)
                self._timers, self._probed_at = total.timers, time.monotonic()
                self.invalid |= {Element(document, field): message for field, message in own.invalid}
                for url, age in own.downloads:
                    tab.activity.download_links.append((tab.activity.cause(ago=age / 1000), url))
                # A frame often tells its parents, and a message takes a turn in each.
                frame = document.frame
                while parent := tab.frames.parent(frame):
                    await tab.document(frame := parent).scripts.tick()
        return total
