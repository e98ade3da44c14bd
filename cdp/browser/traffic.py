"""A session's traffic: recorded, held to the address rules, and routed."""

import asyncio
from collections.abc import Iterator

from ..errors import ProtocolError
from ..network.addresses import AddressRules, origin_of
from ..network.capture import Capture
from ..network.exchange import Exchange
from ..network.guard import BY_RULE, Guard
from ..network.intercept import Interceptor
from ..network.proxy import Proxy
from ..page.tab import Tab
from ..protocol.codec import Json
from .context import Context, Target
from .origins import Origins
lazy from ..protocol.names import Command


class Traffic:
    def __init__(self, rules: AddressRules, proxy: Proxy | None, numbers: Iterator[int], *, attached: bool) -> None:
        self.context: Context | None = None
        self.capture = Capture(numbers)
        self.guard = Guard(rules)
        self.interceptor = Interceptor(rules, proxy)
        # Only a browser that we launched, and that resolves names itself, has the link-local range closed for free.
        self.interceptor.guards = bool(attached or proxy or rules.allowed or rules.blocked or rules.file_refusal)
        self.origins = Origins()
        self._is_proxied = bool(proxy)
        self.capture.on_failure.append(lambda hop: self.guard.explain(hop, self._tab_of(hop)))
        self.capture.on_response.append(self._responded)

    def cover(self, target: Target) -> None:
        """Call while a new target is paused."""
        session, kind, tab, url = target
        self.capture.listen(session, lambda: _lineage(tab) or self._tabs_at(url))
        self.interceptor.listen(session)
        if kind.endswith("worker"):  # A tab does this for its frames.
            session.send_always("Network.enable")
        for method, params in self.commands(kind):
            sent = session.send_always(method, params)
            if method == BY_RULE and kind == "page":
                sent.add_done_callback(self._check_support)
        if tab and kind != "worker":
            session.on("Page.frameNavigated", lambda event: self._arrived(tab, event["frame"]))
        if tab and kind == "page":  # An attached browser's popup is under way before we hear of it.
            session.send_always("Page.getFrameTree", then=lambda tree: self._arrived(tab, tree["frameTree"]["frame"]))

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        return [command for each in (self.guard, self.interceptor, self.capture) for command in each.commands(kind)]

    def refresh(self) -> None:
        """The address rules have changed."""
        if self.context:
            self.context.queue(self)

    def remember(self, url: str) -> None:
        self.origins.add(url)

    def _check_support(self, sent: asyncio.Future[Json]) -> None:
        """An older browser has no conditions by rule."""
        if isinstance(sent.exception(), ProtocolError) and not self.interceptor.guards:
            self.interceptor.guards = True
            self.refresh()

    def _arrived(self, tab: Tab, frame: Json) -> None:
        self.remember(frame["url"])
        self.guard.announce(tab, frame.get("unreachableUrl", ""))
        self.guard.evict(tab, frame["url"])

    def _responded(self, hop: Exchange) -> None:
        if not self._is_proxied and self.guard.unmask(hop):
            self.refresh()
            if tab := self._tab_of(hop):
                self.guard.evict(tab, hop.url)

    def _tabs_at(self, url: str) -> tuple[str, ...]:
        origin, tabs = origin_of(url.removeprefix("blob:")), self.context.tabs if self.context else []
        return tuple(tab.id for tab in tabs if any(origin_of(frame.url) == origin for frame in tab.frames.walk()))

    def _tab_of(self, hop: Exchange) -> Tab | None:
        return self.context.browser.tabs.get(hop.tabs[0]) if self.context and hop.tabs else None


def _lineage(tab: Tab | None) -> tuple[str, ...]:
    return (tab.id, *_lineage(tab.opener)) if tab else ()
