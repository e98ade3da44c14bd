"""The model of settling, on replayed events."""

from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace as replace_fields
from tabwire.cdp.injected.records import Probe, Timer
from tabwire.cdp.page.settle.model import (
    DEBOUNCE,
    EFFECT,
    SCROLL,
    STEP,
    SUBMIT,
    Done,
    Look,
    Observed,
    Probed,
    State,
    Traffic,
    Wait,
    advance,
    decide,
    unfinished,
)

CALM, FETCHING, FETCHED = Traffic(), Traffic(started=1, loading=True), Traffic(started=1)


def probed(at, traffic=CALM, **found):
    return Probed(at, traffic, Probe(**found))


def timer(delay, left=None, caused=True, kind="once"):
    return Timer(delay, delay if left is None else left, caused, kind)


def after(*events, policy=EFFECT, now=None):
    """The decision, as a word."""
    decision = decide(reduce(advance, events, State(policy, 0, CALM)), events[-1].at if now is None else now)
    return "look" if isinstance(decision, Look) else decision.reason


def test_a_quiet_page_takes_one_look():
    assert decide(State(EFFECT, 0, CALM), 0) == Look(may_be_last=True)
    assert after(probed(0.001, changes=1)) == "quiet"


def test_a_request_is_awaited_and_the_page_is_then_read_again():
    events = [
        probed(0.001, FETCHING),
        Observed(0.1, FETCHING),
        Observed(0.15, FETCHED),
        probed(0.151, FETCHED, changes=1),
    ]
    assert [after(*events[:length]) for length in (1, 2, 3, 4)] == ["request", "request", "look", "quiet"]


@pytest.mark.parametrize("before", [[], [Observed(0, FETCHING)]], ids=["began and ended", "ended"])
def test_a_probe_does_not_count_if_a_request_ended_meanwhile(before):
    assert after(*before, probed(0.01, FETCHED)) == "look"


def test_a_request_that_never_ends_is_given_up_at_the_cap():
    assert after(probed(0, FETCHING), now=1.99) == "request"
    assert after(probed(0, FETCHING), now=2) == "cap"
    assert after(probed(0, FETCHING), now=2, policy=SUBMIT) == "request"


def test_a_navigation_ends_in_a_new_page_or_in_another_look():
    leaving = [probed(0), Observed(0.01, Traffic(1, navigating=True))]
    assert after(*leaving) == "navigation"
    assert after(*leaving, Observed(0.2, Traffic(1, new_page=True))) == "new page"
    assert after(*leaving, Observed(0.2, Traffic(1))) == "look"


@pytest.mark.parametrize(
    ("policy", "found", "decision"),
    [
        (EFFECT, {"timers": (timer(300),)}, "timer"),
        (EFFECT, {"timers": (timer(300),), "changes": 1}, "quiet"),
        (EFFECT, {"timers": (timer(300, left=30),), "changes": 1}, "timer"),
        (EFFECT, {"timers": (timer(300, caused=False),)}, "quiet"),
        (EFFECT, {"timers": (timer(900),)}, "quiet"),
        (EFFECT, {"timers": (timer(900),), "changes": 1, "busy": True}, "timer"),
        (EFFECT, {"transition": 200, "changes": 1}, "transition"),
        (EFFECT, {"timers": (timer(900),), "changes": 1, "text": "slight"}, "timer"),
        (EFFECT, {"timers": (timer(900),), "changes": 1, "text": "full"}, "quiet"),
        (EFFECT, {"spinning": True, "changes": 1}, "spinner"),
        (EFFECT, {"closing": True}, "closing"),
        (STEP, {"timers": (timer(300),)}, "quiet"),
        (STEP, {"timers": (timer(16),)}, "timer"),
        (DEBOUNCE, {"timers": (timer(300),), "changes": 1}, "timer"),
        (DEBOUNCE, {"timers": (timer(900),), "changes": 1}, "quiet"),
        (EFFECT, {"timers": (replace_fields(timer(3000), left=200),)}, "timer"),
        (EFFECT, {"dimming": 800, "changes": 1}, "transition"),
        (STEP, {"dimming": 800, "changes": 1}, "quiet"),
        (SCROLL, {"timers": (timer(300, caused=False),), "changes": 1}, "timer"),
        (SUBMIT, {"timers": (timer(1500),), "changes": 1}, "timer"),
    ],
)
def test_what_each_policy_waits_for(policy, found, decision):
    assert after(probed(0.001, **found), policy=policy) == decision


def test_a_timer_that_an_answer_has_set_is_awaited_until_something_shows():
    answered, timers = [probed(0, FETCHING, changes=1), Observed(0.1, FETCHED)], (timer(100, caused=False),)
    assert after(*answered, probed(0.101, FETCHED, changes=1, timers=timers)) == "timer"
    assert after(*answered, probed(0.101, FETCHED, changes=2, timers=timers)) == "quiet"


def test_a_timer_that_repeats_is_awaited_until_a_beat_has_no_effect():
    def at(moment, left):
        return probed(moment, changes=2, text="slight", timers=(timer(200, left, kind="repeats"),))

    assert after(at(0.21, left=190), at(0.35, left=50)) == "timer"
    assert after(at(0.21, left=190), at(0.6, left=-200)) == "timer"  # The beat is late.
    assert after(at(0.21, left=190), at(0.42, left=180)) == "timer"
    assert after(at(0.21, left=190), at(0.5, left=100)) == "quiet"


@pytest.mark.parametrize(
    ("found", "named"),
    [
        ({"timers": (timer(3000),)}, ["timer"]),
        ({"timers": (timer(3000, caused=False),)}, []),
        ({"timers": (timer(9000),)}, []),
        ({"timers": (timer(3000),), "changes": 1}, []),
        ({"timers": (timer(3000),), "changes": 1, "edited": True}, ["timer"]),
        ({"timers": (timer(3000),), "changes": 1, "text": "slight"}, ["timer"]),
        ({"timers": (timer(3000),), "changes": 1, "text": "full"}, []),
        ({"spinning": True}, ["busy"]),
        ({"transition": 100}, ["changes"]),
    ],
)
def test_what_is_named_at_the_end(found, named):
    assert [each.kind for each in unfinished(advance(State(EFFECT, 0, CALM), probed(1.99, **found)))] == named


def test_a_file_chooser_is_an_effect():
    assert after(probed(0, Traffic(chooser=True), timers=(timer(300),))) == "quiet"


def test_frames_are_awaited_only_while_the_page_changes():
    frame = (timer(0),)
    moving = [probed(at / 100, changes=at, timers=frame) for at in range(1, 21)]
    assert after(*moving) == "timer"
    assert after(*moving, now=0.21) == "look"
    assert after(*moving, probed(0.27, changes=20, timers=frame)) == "quiet"


def test_a_socket_message_is_given_time_for_an_answer():
    sent = Traffic(socket_sent=True)
    assert after(probed(0, sent), probed(0.4, sent)) == "socket"
    assert after(probed(0, sent), probed(0.5, sent)) == "quiet"
    answered = [probed(0, sent), Observed(0.25, again := sent._replace(socket_answers=1))]
    assert [after(*answered, probed(at, again, changes=1)) for at in (0.5, 0.56)] == ["socket", "quiet"]
    assert after(probed(0, sent), policy=STEP) == "quiet"


def test_a_popup_is_awaited_unless_it_was_blocked():
    asked = probed(0, Traffic(popup=True))
    assert after(asked, now=0.4) == "popup"
    assert after(asked, Observed(0.1, CALM)) == "look"
    assert after(asked, now=0.5) == "look"
    assert after(asked, asked._replace(at=0.501)) == "quiet"


TIMERS = st.builds(
    Timer, st.floats(0, 3000), st.floats(-50, 3000), st.booleans(), st.sampled_from(["once", "repeats", "answer"])
)
MOMENTS = st.tuples(
    st.builds(Traffic, st.integers(0, 3), st.booleans(), st.booleans(), popup=st.booleans(), socket_sent=st.booleans()),
    st.builds(
        Probe,
        st.integers(0, 3),
        st.booleans(),
        st.sampled_from([0, 40]),
        timers=st.lists(TIMERS, max_size=3).map(tuple),
    ),
)


@given(st.sampled_from([STEP, EFFECT, DEBOUNCE, SCROLL, SUBMIT]), st.lists(MOMENTS, min_size=1, max_size=8))
def test_any_page_ends_by_the_cap_and_is_quiet_only_on_a_look_after_all_traffic(policy, moments):
    """The page is in each moment for 30 ms, and stays in the last."""
    state, now, last_look, last_busy = State(policy, 0, CALM), 0, -1, -1
    while not isinstance(decision := decide(state, now), Done):
        assert now < policy.cap
        if isinstance(decision, Wait):
            assert 0 < decision.seconds <= policy.cap - now
        began, now = now, now + (min(decision.seconds, 0.03) + 1e-9 if isinstance(decision, Wait) else 0.005)
        traffic, probe = moments[min(int(now / 0.03), len(moments) - 1)]
        state = advance(state, Observed(now, traffic) if isinstance(decision, Wait) else Probed(now, traffic, probe))
        last_look = began if isinstance(decision, Look) else last_look
        last_busy = now if traffic.loading or traffic.navigating else last_busy
    if decision.reason == "quiet":
        assert last_look > last_busy
        assert not state.probe.transition
