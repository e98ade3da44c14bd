"""When an action is over. No I/O and no clock: `advance` takes an event in, and `decide` says what to do next."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ...injected.records import Probe, Timer
from ..pending import Pending

CAP = 2.0
FRAME_MS = 20  # A timer this short is a step of rendering or of an animation.
DEBOUNCE_MS = 550
_PLACEHOLDER_MS = 999  # A few words may only stand in for the effect. Those that stay longer are mostly the effect.
_TOOLTIP_MS = 1000
_IMMINENT_MS = 250  # Waiting for a timer that is this near costs less than a call to see its effect.
_NAMED_MS = 5000  # A longer timer is not worth a mention.
_FIRST_ANSWER, _NEXT_ANSWER = 0.5, 0.3  # Over a WebSocket. Nothing tells which message is the last.
_LULL = 0.06  # Steps of rendering are awaited until the DOM has been still for this long.
_BEAT_MARGIN = 0.005  # The page's clock and ours differ by the way of a probe.
_POPUP = 0.5  # Then it was blocked, or sent to a window that was open already.
_STREAM_CHECK = 0.1  # No event tells that a body has turned out to be a stream.


@dataclass(frozen=True)
class Policy:
    """Which timers to wait for. Navigations, requests, transitions and steps of rendering are always awaited."""

    horizon_ms: float | None  # The longest timer that is awaited although an effect shows. None: no timer is.
    needs_cause: bool = True  # Only those that the input, or the answer to a request, has set.
    cap: float = CAP
    awaits_tooltip: bool = False


STEP = Policy(None)  # More input follows at once.
EFFECT = Policy(0)  # Short timers count only while there is nothing to show.
DEBOUNCE = Policy(DEBOUNCE_MS)  # Typing takes effect after a pause.
HOVER = Policy(DEBOUNCE_MS, awaits_tooltip=True)  # Menus and tooltips open after a delay.
SCROLL = Policy(DEBOUNCE_MS, needs_cause=False)  # The timers of observers show no cause.
SUBMIT = Policy(CAP * 1000, cap=CAP + 0.5)  # A page that has yet to take a value in would send the old one.


class Traffic(NamedTuple):
    """What the browser says of the tab."""

    started: int = 0  # Counts requests and navigations.
    loading: bool = False  # A request or a frame of this action is still to arrive.
    navigating: bool = False
    new_page: bool = False
    popup: bool = False  # Asked for, and not yet open.
    chooser: bool = False  # A file chooser was the effect.
    socket_sent: bool = False
    socket_answers: int = 0


class Observed(NamedTuple):
    at: float
    traffic: Traffic


class Probed(NamedTuple):
    """The page has answered, and the traffic is as of then."""

    at: float
    traffic: Traffic
    probe: Probe


type Event = Observed | Probed


class Look(NamedTuple):
    may_be_last: bool


class Wait(NamedTuple):
    """For this long, or until the traffic changes."""

    reason: Literal["navigation", "closing", "request", "popup", "transition", "spinner", "socket", "timer"]
    seconds: float


class Done(NamedTuple):
    reason: Literal["quiet", "new page", "cap"]


@dataclass(frozen=True)
class State:
    policy: Policy
    began_at: float
    traffic: Traffic
    probe: Probe | None = None  # The latest.
    probed_at: float = 0
    outdated: bool = False  # Something has arrived since that probe began.
    changed_at: float | None = None  # When a probe last found more changes.
    answered_at: float | None = None  # When the action's requests last ended.
    changes_before_answer: int = 0
    socket_at: float | None = None  # The first message sent, or else the latest answer.
    popup_at: float | None = None


def advance(state: State, event: Event) -> State:
    old, new = state.traffic, event.traffic
    state = replace(state, traffic=new)
    if isinstance(event, Probed):
        if event.probe.changes != (state.probe.changes if state.probe else 0):
            state = replace(state, changed_at=event.at)
        state = replace(state, probe=event.probe, probed_at=event.at, outdated=False)
    if not new.loading and (old.loading or new.started != old.started):
        changes = state.probe.changes if state.probe else 0
        state = replace(state, outdated=True, answered_at=event.at, changes_before_answer=changes)
    if old.navigating or (old.popup and not new.popup):
        state = replace(state, outdated=True)
    is_talking = state.socket_at is None or new.socket_answers != old.socket_answers
    if new.socket_sent and is_talking and state.policy.horizon_ms is not None:
        state = replace(state, socket_at=event.at)
    if new.popup and state.popup_at is None:
        state = replace(state, popup_at=event.at)
    return state


def decide(state: State, now: float) -> Look | Wait | Done:
    traffic, probe, left = state.traffic, state.probe, state.began_at + state.policy.cap - now
    if left <= 0:
        return Done("cap")
    if traffic.navigating:
        return Wait("navigation", left)
    if traffic.new_page:
        return Done("new page")
    if not probe or state.outdated:
        return Look(may_be_last=not traffic.loading)
    if probe.closing:
        return Wait("closing", left)
    if traffic.loading:
        return Wait("request", min(left, _STREAM_CHECK))
    if traffic.popup and state.popup_at is not None:
        if now < (due := state.popup_at + _POPUP):
            return Wait("popup", min(left, due - now))
        if state.probed_at < due:
            return Look(may_be_last=True)
    if not (work := _work_in_page(state, probe)):
        return Done("quiet")
    due = state.probed_at + min(0.05, max(0.002, work.seconds))
    return Wait(work.reason, min(left, due - now)) if now < due else Look(may_be_last=False)


def unfinished(state: State) -> list[Pending]:
    """Once done: the work in the page from which an effect is likely to follow."""
    if not (probe := state.probe):
        return []
    if timers := _promising(state, probe):
        return [Pending("timer", due_ms=max(0, round(min(each.left for each in timers))))]
    if work := _work_in_page(state, probe):
        return [Pending("busy" if probe.spinning else "socket" if work.reason == "socket" else "changes")]
    if any(each.kind == "hover" and FRAME_MS < each.delay <= _TOOLTIP_MS for each in probe.timers):
        return [Pending("tooltip")]
    return []


def _promising(state: State, probe: Probe) -> list[Timer]:
    """The timers from which an effect is likely to follow."""
    is_open = not probe.changes or probe.busy or probe.text == "slight" or (probe.edited and probe.text == "none")
    timers = [each for each in probe.timers if each.caused and each.kind in ("once", "repeats") and is_open]
    return [each for each in timers if FRAME_MS < each.delay <= _NAMED_MS and not _has_stopped_changing(state, each)]


def _work_in_page(state: State, probe: Probe) -> Wait | None:
    """What was to end first, as of the probe."""
    work = [
        Wait("timer", 0 if each.kind == "answer" else each.left / 1000)
        for each in probe.timers
        if _is_awaited(state, probe, each)
    ]
    if state.policy.horizon_ms is not None:
        work += [Wait("timer", each.left / 1000) for each in _promising(state, probe) if each.left <= _IMMINENT_MS]
    if probe.transition:
        work.append(Wait("transition", probe.transition / 1000))
    if probe.dimming and state.policy.horizon_ms is not None:
        work.append(Wait("transition", probe.dimming / 1000))
    if probe.spinning and state.policy.horizon_ms is not None:
        work.append(Wait("spinner", CAP))
    if _is_within(_NEXT_ANSWER if probe.changes else _FIRST_ANSWER, state.socket_at, state):
        work.append(Wait("socket", FRAME_MS / 1000))
    return min(work, key=lambda each: each.seconds, default=None)


def _is_awaited(state: State, probe: Probe, timer: Timer) -> bool:
    policy, is_answered = state.policy, state.answered_at is not None
    if timer.delay <= FRAME_MS:
        if timer.caused:
            return _is_within(_LULL, state.changed_at or state.began_at, state)
        return _is_within(_LULL / 2, state.answered_at, state)
    if policy.horizon_ms is None or (policy.needs_cause and not timer.caused and not is_answered):
        return False
    if timer.kind == "hover" and policy.awaits_tooltip:
        return timer.delay <= _TOOLTIP_MS
    horizon, has_effect = policy.horizon_ms, probe.changes != state.changes_before_answer
    if (not has_effect and not state.traffic.chooser) or probe.text == "slight":
        horizon = max(horizon, DEBOUNCE_MS)
    if has_effect and not is_answered:
        horizon = max(horizon, CAP * 1000 if probe.busy else _PLACEHOLDER_MS if probe.text == "slight" else 0)
    if _has_stopped_changing(state, timer):
        return False
    # One that is about to fire often ends a transition, and removes what faded out.
    return timer.delay <= horizon or timer.left <= 2 * FRAME_MS


def _has_stopped_changing(state: State, timer: Timer) -> bool:
    """Whether a timer that repeats has had a beat with no effect."""
    since_beat = (timer.delay - timer.left) / 1000
    if since_beat < _LULL:  # Its effect may yet be drawn, so the beat before it decides.
        since_beat += timer.delay / 1000
    return timer.kind == "repeats" and not _is_within(
        since_beat + _BEAT_MARGIN, state.changed_at or state.began_at, state
    )


def _is_within(seconds: float, since: float | None, state: State) -> bool:
    return since is not None and state.probed_at < since + seconds
