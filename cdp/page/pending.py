"""Work that had not ended when a reply was given."""

from typing import Literal

from msgspec import Struct

from .activity import Activity


class Pending(Struct, frozen=True):
    """A `script` keeps the page from responding, and `busy` is the page's own sign that it is working."""

    kind: Literal["navigation", "request", "timer", "tooltip", "socket", "changes", "busy", "script"]
    url: str | None = None
    due_ms: int | None = None


def pending_traffic(activity: Activity, since: int) -> list[Pending]:
    navigations = [Pending("navigation", each.url) for each in activity.navigations.values() if each.number > since]
    return navigations + [Pending("request", request.url) for request in activity.requests_since(since)]
