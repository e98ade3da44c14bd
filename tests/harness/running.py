"""A browser that tabwire did not start, with a connection of the test's own to look at it."""

from contextlib import asynccontextmanager

from tabwire.cdp.browser.find import find_browser
from tabwire.cdp.browser.launch import LaunchOptions, launch

from .agent import LOOPBACK_ONLY


def user_environment(home):
    """Makes `home` the only place where an everyday browser can be found."""
    return {"HOME": str(home), "XDG_CONFIG_HOME": str(home / ".config")}


def everyday_profile(home):
    (profile := home / ".config" / "google-chrome").mkdir(parents=True, exist_ok=True)
    return profile


class Running:
    def __init__(self, launched):
        self.port = launched.port
        self.connection = launched.connection
        self.send = launched.connection.root.send

    async def open(self, url, **options):
        return (await self.send("Target.createTarget", {"url": url, **options}))["targetId"]

    async def pages(self):
        return [each for each in (await self.send("Target.getTargets"))["targetInfos"] if each["type"] == "page"]

    async def titled(self, title):
        return [each for each in await self.pages() if each["title"] == title]

    @asynccontextmanager
    async def session(self, target):
        attached = await self.send("Target.attachToTarget", {"targetId": target, "flatten": True})
        yield self.connection.sessions[attached["sessionId"]]
        await self.send("Target.detachFromTarget", attached)

    async def js(self, target, script):
        async with self.session(target) as session:
            params = {"expression": script, "returnByValue": True, "userGesture": True}
            return (await session.send("Runtime.evaluate", params))["result"].get("value")


@asynccontextmanager
async def running_browser(profile, *args):
    profile.mkdir(parents=True, exist_ok=True)
    launched = await launch(LaunchOptions(find_browser(), window=(900, 700), args=[*LOOPBACK_ONLY, *args]), profile)
    try:
        yield Running(launched)
    finally:
        await launched.process.stop()
        await launched.connection.close()
