"""Holding a browser to the address rules.

Network conditions take the refused addresses offline. The network service applies them, so they
cover navigations, redirects and WebSockets, and cost a page load nothing. Fetch joins in where they
are not enough: see `Interceptor.guards`.
"""

from ..driver.chrome.page import chrome_page
from ..page.tab import Tab
from ..protocol.codec import Json
from .addresses import AddressRules, as_ip, host_and_port
from .exchange import Exchange
lazy from ..protocol.names import Command

BY_RULE: Command = "Network.emulateNetworkConditionsByRule"
_UNTHROTTLED = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}


class Guard:
    def __init__(self, rules: AddressRules) -> None:
        self.offline = False  # Emulated here, because both use the same conditions.
        self._rules = rules

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        patterns = self._rules.url_patterns()
        offline = [("", True)] if self.offline else patterns  # An empty pattern matches everything.
        conditions = [{"urlPattern": each, "offline": blocks, **_UNTHROTTLED} for each, blocks in offline]
        # The conditions let a CORS preflight out. This stops subresources earlier, in the renderer.
        blocked = [{"urlPattern": each, "block": blocks} for each, blocks in patterns]
        return [
            ("Network.overrideNetworkState", {"offline": self.offline, **_UNTHROTTLED}),
            (BY_RULE, {"matchedNetworkConditions": conditions, "emulateOfflineServiceWorker": self.offline}),
            ("Network.setBlockedURLs", {"urlPatterns": blocked}),
        ]

    def explain(self, hop: Exchange, tab: Tab | None) -> None:
        """Chrome calls a refused request offline."""
        if reason := self.announce(tab, hop.url):
            hop.error = f"Blocked: {reason}"

    def announce(self, tab: Tab | None, failed_url: str) -> str | None:
        """Tell a tab why a request failed, if the rules are the cause."""
        reason = self._rules.refusal(failed_url)
        if reason and tab and (notice := f"Blocked a request. {reason}") not in tab.notices:
            tab.notices.append(notice)
        return reason

    def unmask(self, hop: Exchange) -> bool:
        """Whether a response shows that its host is a name for a link-local address, which is then refused."""
        server = hop.response.server
        if not server.lower().startswith(("169.254.", "[fe", "[::ffff:")) or not (place := host_and_port(hop.url)):
            return False
        if (address := as_ip(server)) and address.is_link_local:
            self._rules.unmasked.add(place[0])
        return place[0] in self._rules.unmasked

    def evict(self, tab: Tab, url: str) -> None:
        """The last line of defence: a page that arrived from a refused address is left before it is read."""
        if reason := self._rules.refusal(url):
            chrome_page(tab).session.send_always("Page.navigate", {"url": "about:blank"})
            tab.notices.append(f"Left a page that is off limits. {reason}")
