"""Event orders and limits, by replay."""

import tracemalloc
from itertools import permutations

from tabwire.cdp.network.capture import MAX_BYTES, MAX_MESSAGES, MAX_REQUESTS, Capture


class Replay:
    def __init__(self):
        self.listeners, self.capture = {}, Capture()
        self.on = self.listeners.__setitem__
        self.capture.listen(self, lambda: ("tab",))

    def emit(self, event, request_id="1", **params):
        self.listeners[f"Network.{event}"]({"requestId": request_id, "timestamp": 1, "wallTime": 1, **params})

    def request(self, url, request_id="1", **params):
        self.emit("requestWillBeSent", request_id, request={"url": url, "method": "GET", "headers": {}}, **params)

    @property
    def hops(self):
        return self.capture.exchanges("tab")


def test_wire_headers_find_their_hop_in_any_order_and_pass_over_a_cached_redirect():
    for order in set(permutations("rrrww")):
        replay, moved = Replay(), {"redirectResponse": {"status": 301}}
        requests = iter([{}, moved | {"redirectHasExtraInfo": True}, moved | {"redirectHasExtraInfo": False}])
        cookies = iter(["first", "third"])
        for step in order:
            if step == "r":
                replay.request("http://x.test/", **next(requests))
            else:
                replay.emit("requestWillBeSentExtraInfo", headers={"Cookie": next(cookies)})
        assert [hop.request_headers for hop in replay.hops] == [[("Cookie", "first")], [], [("Cookie", "third")]]


def test_the_oldest_requests_are_dropped_and_counted():
    by_count, by_size = Replay(), Replay()
    for number in range(MAX_REQUESTS + 7):
        by_count.request(f"http://x.test/{number}", str(number))
    assert (len(by_count.hops), by_count.capture.dropped, by_count.hops[0].url) == (MAX_REQUESTS, 7, "http://x.test/7")
    for number in range(12):
        by_size.request("x" * (MAX_BYTES // 10), str(number))
    assert (len(by_size.hops), by_size.capture.dropped) == (10, 2)


def test_a_busy_socket_drops_its_own_frames():
    replay = Replay()
    replay.capture.keeps_bodies = True
    replay.request("http://x.test/", "other")
    replay.emit("webSocketCreated", url="ws://x.test/")
    for _ in range(2 * MAX_MESSAGES):
        replay.emit("webSocketFrameReceived", response={"opcode": 1, "payloadData": "x" * 60_000})
    _, socket = replay.hops
    assert 0 < len(socket.messages) < MAX_MESSAGES < socket.message_count


def test_a_record_takes_little_more_room_than_its_headers():
    def headers(number):
        return {f"Header-{n}": f"value {n} of request {number}" for n in range(12)}

    replay = Replay()
    tracemalloc.start()
    try:
        for number in map(str, range(200)):
            request = {"url": "http://x.test/", "method": "GET", "headers": headers(number)}
            replay.emit("requestWillBeSent", number, request=request)
            replay.emit("requestWillBeSentExtraInfo", number, headers=headers(number))
            replay.emit("responseReceivedExtraInfo", number, headers=headers(number))
            replay.emit("responseReceived", number, response={"status": 200, "headers": headers(number)})
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert replay.hops[7].response_headers == list(headers(7).items())
    assert held / 200 < 2 * 4 * len(str(headers(7)))
