"""The frame tree, replayed with its events in every order that Chrome may send them.

Events of one session keep their order. So do the browser's attach and detach events. Nothing else does.
"""

import itertools
import random

import pytest
from tabwire.cdp.driver.records import Frame
from tabwire.cdp.page.frames import FrameTree


class World:
    """A simulated tab. It changes at random, and queues the events that each source would send."""

    def __init__(self, rng):
        self.rng = rng
        self.numbers = itertools.count()
        self.frames = {"top": {"parent": None, "session": "s-top", "url": ""}}

    def children(self, frame):
        return [child for child, facts in self.frames.items() if facts["parent"] == frame]

    def is_remote(self, frame):
        parent = self.frames[frame]["parent"]
        return parent and self.frames[parent]["session"] != self.frames[frame]["session"]

    def drop_children(self, frame):
        for child in self.children(frame):
            self.drop_children(child)
            if self.is_remote(child):
                self.queue("browser", "process_detached", self.frames[child]["session"])
            del self.frames[child]

    def queue(self, source, *event):
        self.streams.setdefault(source, []).append(event)

    def commit(self, frame):
        facts = self.frames[frame]
        facts["url"] = f"url{next(self.numbers)}"
        self.queue(facts["session"], "navigated", frame, facts["session"], facts["parent"], facts["url"])

    def change(self):
        """Gives the events by source, and the session that cannot speak before it is attached."""
        self.streams, new_session = {}, None
        frame = self.rng.choice(list(self.frames))
        facts = self.frames[frame]
        kind = self.rng.choice(["add", "add", "navigate", *(["swap", "swap", "remove"] if facts["parent"] else [])])
        if kind == "add":
            child = f"f{next(self.numbers)}"
            self.frames[child] = {"parent": frame, "session": facts["session"], "url": ""}
            self.queue(facts["session"], "attached", facts["session"], child, frame)
            self.commit(child)
            return self.streams, None
        self.drop_children(frame)
        outer = facts["parent"] and self.frames[facts["parent"]]["session"]
        if kind != "navigate" and self.is_remote(frame):
            self.queue("browser", "process_detached", facts["session"])
        if kind == "remove":
            self.queue(outer, "detached", outer, frame)
            del self.frames[frame]
            return self.streams, None
        if kind == "swap" and self.is_remote(frame):
            facts["session"] = outer
            self.queue(outer, "attached", outer, frame, facts["parent"])
        elif kind == "swap":
            facts["session"] = new_session = f"s{next(self.numbers)}"
            self.queue(outer, "detached", outer, frame)
            self.queue("browser", "process_attached", new_session, frame, facts["parent"])
        self.commit(frame)
        return self.streams, new_session

    def state(self):
        return {frame: (facts["parent"], facts["session"], facts["url"]) for frame, facts in self.frames.items()}


def orders(streams, unattached):
    if not any(streams.values()):
        yield []
    for source, events in streams.items():
        if events and source != unattached:
            still = None if events[0][:2] == ("process_attached", unattached) else unattached
            yield from ([events[0], *rest] for rest in orders(streams | {source: events[1:]}, still))


def replay(events):
    tree = FrameTree("top", "s-top")
    for method, *arguments in events:
        getattr(tree, method)(*([Frame(*arguments)] if method == "navigated" else arguments))
        list(tree.walk())  # It must be usable between any two events.
    return {frame.id: (frame.parent_id, frame.process, frame.url) for frame in tree.walk()}


@pytest.mark.parametrize("seed", range(40))
def test_every_order_gives_the_true_tree(seed):
    world, history = World(random.Random(seed)), []
    for _ in range(30):
        every = list(orders(*world.change()))
        for order in every:
            assert replay(history + order) == world.state(), order
        history += world.rng.choice(every)


def test_a_listing_does_not_undo_what_events_have_told():
    tree = FrameTree("top", "s")
    tree.navigated(document := Frame("top", "s", None, "u", "1"))
    tree.listed(Frame("top", "s", None, "u", "1"))
    tree.listed(Frame("f", "s", "top", "v", "2"))
    assert [frame.url for frame in tree.walk()] == ["u", "v"]
    assert tree.main is document
    tree.navigated(Frame("top", "s", None, "u", "3"))
    assert document.gone
    assert [frame.id for frame in tree.walk()] == ["top"]
