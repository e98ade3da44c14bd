"""Whether a page's user is signed in, with the evidence."""

import re
from typing import Literal
from urllib.parse import urlsplit

from ..injected.linker import linked
from ..network.cookies import sent_to
from ..page.tab import Tab
from ..text import quote
from .context import Context
from .storage import World

Verdict = Literal["yes", "no", "unsure"]
_LOGIN_COOKIE = re.compile(r"sess|sid|auth|token|jwt|login|logged|remember|user", re.IGNORECASE)
_NO_LOGIN = re.compile(r"[cx]srf|consent|anon|guest", re.IGNORECASE)
_LOGIN_PATH = re.compile(r"/(log|sign)[-_]?in\b", re.IGNORECASE)


async def signed_in(context: Context, tab: Tab) -> tuple[Verdict, list[str]]:
    """A cookie alone decides nothing: sites give them to visitors too."""
    world = await World.of(tab.main)
    page = await world.call(f"{linked('signed_in.js')}.loginSigns")
    names = [each["name"] for each in sent_to(tab.url, await context.cookies())]
    if tab.url.startswith("http"):
        names += await world.items("localStorage")
    logins = [quote(name, 40) for name in names if _LOGIN_COOKIE.search(name) and not _NO_LOGIN.search(name)]
    has_way_out = page["signOut"] is not None
    signs = {
        "a password field is on show": page["password"],
        f"there is a sign-in control, {quote(page['signIn'] or '')}": page["signIn"] is not None,
        "the address is that of a login page": _LOGIN_PATH.search(urlsplit(tab.url).path),
        "the server answered HTTP 401": tab.activity.response.status == 401,
    }
    against = [sign for sign, holds in signs.items() if holds]
    evidence = [f"against: {sign}" for sign in against]
    if has_way_out:
        kind = "sign-out control" if page["signOutShows"] else "hidden sign-out control"
        evidence.append(f"for: there is a {kind}, {quote(page['signOut'])}")
    if logins:
        evidence.append(f"weakly for: cookies or stored keys named like a login: {', '.join(logins[:8])}")
    else:
        evidence.append("weakly against: no cookie or stored key is named like a login")
    if against:
        return "unsure" if page["signOutShows"] else "no", evidence
    return "yes" if page["signOutShows"] or (has_way_out and logins) else "unsure", evidence
