"""Pausing requests with Fetch: to refuse them, to mock them, and to log in to a proxy or a server."""

import asyncio
import base64
import re
from collections import deque
from dataclasses import dataclass
from functools import cached_property, partial

from ..protocol.codec import Json
from ..protocol.connection import CDPSession
from ..text import Pattern
from .addresses import AddressRules, origin_of
from .login import Login
from .proxy import Proxy
lazy from ..protocol.names import Command


@dataclass
class Mock:
    status: int
    headers: list[tuple[str, str]]
    body: str


@dataclass
class Route:
    """With no mock and no abort, a request goes on after the delay."""

    glob: str
    mock: Mock | None = None
    abort: bool = False
    delay: float = 0
    hits: int = 0

    @cached_property
    def pattern(self) -> Pattern:
        return glob_pattern(self.glob)


def glob_pattern(glob: str) -> Pattern:
    """Only `*` is special, and matches anything."""
    return Pattern("^" + ".*".join(map(re.escape, glob.split("*"))) + "$")


class Interceptor:
    """Fetch sends every request of a page through the browser process, even those that match no pattern,
    which slows a load by about a third. So it stays off until something needs it.
    """

    def __init__(self, rules: AddressRules, proxy: Proxy | None) -> None:
        self.routes: list[Route] = []  # The latest match wins.
        self.guards = False  # Whether the address rules need Fetch everywhere.
        self.logins: dict[str, Login] = {}  # By origin.
        self._rules = rules
        self._login = Login(proxy.user, proxy.password) if proxy and proxy.user else None
        self._tried: deque[str] = deque(maxlen=500)

    def listen(self, session: CDPSession) -> None:
        session.on("Fetch.requestPaused", partial(self._paused, session))
        session.on("Fetch.authRequired", partial(self._challenged, session))

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        """What brings a target of this kind up to date."""
        # A page in memory would otherwise reuse what a route is meant to replace.
        cache: tuple[Command, Json] = ("Network.setCacheDisabled", {"cacheDisabled": bool(self.routes)})
        if kind == "worker":  # Its requests pause in its page's session.
            return [cache]
        globs = ["*"] if self._login else [re.sub(r"([?\\])", r"\\\1", route.glob) for route in self.routes]
        globs += [f"{origin}/*" for origin in self.logins]
        if self.guards or kind == "shared_worker":  # Network conditions do not reach a shared worker.
            globs += self._rules.suspects()
        answers = bool(self._login or self.logins)
        params = {"patterns": [{"urlPattern": glob} for glob in globs], "handleAuthRequests": answers}
        return [cache, ("Fetch.enable", params) if globs else ("Fetch.disable", {})]

    def _paused(self, session: CDPSession, event: Json) -> None:
        request, which = event["request"], {"requestId": event["requestId"]}
        if self._rules.refusal(request["url"]):
            session.send_always("Fetch.failRequest", which | {"errorReason": "BlockedByClient"})
        elif route := next((each for each in reversed(self.routes) if each.pattern.matches(request["url"])), None):
            method, params, delay = *_answer(route, request), route.delay * (not _is_preflight(request))
            route.hits += not _is_preflight(request)
            asyncio.get_running_loop().call_later(delay, session.send_always, method, which | params)
        else:
            session.send_always("Fetch.continueRequest", which)

    def _challenged(self, session: CDPSession, event: Json) -> None:
        """A login goes only to whom it is for, and once: Chrome would ask again forever if it is wrong."""
        challenge = event["authChallenge"]
        is_proxy = challenge.get("source") == "Proxy"
        login = self._login if is_proxy else self.logins.get(origin_of(challenge["origin"]) or "")
        attempt = f"{event['requestId']} {challenge['origin']}"
        answer = {"response": "CancelAuth" if is_proxy or login else "Default"}
        if login and attempt not in self._tried:
            self._tried.append(attempt)
            answer = {"response": "ProvideCredentials", "username": login.user, "password": login.password}
        session.send_always(
            "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": answer}
        )


def fulfilment(mock: Mock) -> Json:
    """The parameters of Fetch.fulfillRequest."""
    headers = [{"name": name, "value": value} for name, value in mock.headers]
    body = base64.b64encode(mock.body.encode()).decode()
    return {"responseCode": mock.status, "responsePhrase": "Mocked", "responseHeaders": headers, "body": body}


def _is_preflight(request: Json) -> bool:
    return request["method"] == "OPTIONS" and "Access-Control-Request-Method" in request["headers"]


def _answer(route: Route, request: Json) -> tuple[Command, Json]:
    if route.abort:
        return "Fetch.failRequest", {"errorReason": "Failed"}
    if not (mock := route.mock):
        return "Fetch.continueRequest", {}
    # A mock is meant to be read, from whichever origin asks.
    asked = request["headers"]
    defaults = {"Content-Type": _content_type(mock.body)}
    if "Origin" in asked:
        defaults |= {"Access-Control-Allow-Origin": asked["Origin"], "Access-Control-Allow-Credentials": "true"}
        if mock.headers:
            defaults["Access-Control-Expose-Headers"] = ", ".join(name for name, _ in mock.headers)
    if _is_preflight(request):
        mock = Mock(204, [], "")
        defaults["Access-Control-Allow-Methods"] = asked["Access-Control-Request-Method"]
        defaults["Access-Control-Allow-Headers"] = asked.get("Access-Control-Request-Headers", "")
    given = {name.lower() for name, _ in mock.headers}
    headers = [*mock.headers, *(each for each in defaults.items() if each[0].lower() not in given)]
    return "Fetch.fulfillRequest", fulfilment(Mock(mock.status, headers, mock.body))


def _content_type(body: str) -> str:
    kinds = {"{": "application/json", "[": "application/json", "<": "text/html"}
    return kinds.get(body.lstrip()[:1], "text/plain") + "; charset=utf-8"
