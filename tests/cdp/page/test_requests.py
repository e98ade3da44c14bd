"""Which requests are worth waiting for."""

import itertools

import pytest
from tabwire.cdp.page.requests import Request, Requests, use_body


class Page:
    def __init__(self):
        self.requests, self.numbers = Requests(), itertools.count(1)

    def send(self, place, action=0, kind="fetch", at_ms=0):
        request = Request("/graphql", "top", kind, place, at_ms, action=action)
        if self.requests.sent(id(request), request, 0):
            request.number = next(self.numbers)
        return request

    def poll(self, place, times, pause=1):
        for _ in range(times):
            self.requests.ended(id(self.send(place)), -pause)

    def awaited(self, now):
        return self.requests.is_awaited(0, now), bool(self.requests.since(0, now))


def test_the_address_decides_nothing():
    page = Page()
    page.poll("timer", 10)
    assert not page.send("timer").number
    assert not page.send("handler", action=1).is_doubtful
    assert page.awaited(now=100) == (True, True)


def test_requests_that_go_out_together_make_no_routine():
    page = Page()
    assert [page.send("api").number for _ in range(10)] == list(range(1, 11))
    assert not page.send("api", action=1).is_doubtful


def test_a_routine_is_awaited_briefly_and_once_and_then_named():
    page = Page()
    page.poll("timer", 3)
    first = page.send("timer", action=1)
    assert (page.awaited(now=0.4), page.awaited(now=0.6)) == ((True, True), (False, True))
    page.requests.ended(id(first), 0)
    assert not page.send("timer", action=1).number
    page.requests.ended(id(page.send("handler", action=1)), 0)
    assert page.send("timer", action=1).number


def test_a_routine_that_ran_for_our_input_is_ours():
    page = Page()
    page.poll("api", 3)
    own, _ = page.send("api", action=1, at_ms=1005), page.send("api", action=1, at_ms=1020)
    assert page.requests.vouch([(1000, 1010)]) == [own]
    assert page.awaited(now=100) == (True, True)


@pytest.mark.parametrize(
    ("use", "headers", "soon", "late"),
    [
        ("unread", {"Content-Length": "4"}, (False, False), (False, False)),
        ("read", {}, (True, True), (True, True)),
        ("streamed", {}, (True, True), (False, True)),
        ("unknown", {"Content-Length": "4"}, (True, True), (True, True)),
        ("unknown", {}, (True, True), (False, True)),
        ("unknown", {"Content-Length": "4", "Cache-Control": "no-store"}, (True, True), (False, False)),
        ("unknown", {"Content-Type": "text/event-stream"}, (False, False), (False, False)),
    ],
)
def test_a_body_is_awaited_and_named_by_what_the_page_does_with_it(use, headers, soon, late):
    page = Page()
    page.requests.headers_received(id(request := page.send("handler", action=1)), headers, {"top"}, 0)
    assert page.requests.open_bodies("top") == [request]
    use_body(request, use, 0)
    assert (page.awaited(now=0.01), page.awaited(now=1)) == (soon, late)


def test_a_loop_that_never_pauses_counts_for_longer_than_a_poll():
    page = Page()
    page.poll("loop", 10, pause=0)
    assert page.send("loop").number
    page.poll("endless", 20, pause=0)
    assert not page.send("endless").number
