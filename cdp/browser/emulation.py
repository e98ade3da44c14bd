"""What a context's pages are told about the device, the place and the browser."""

import platform
import re
from dataclasses import dataclass

from ..driver.chrome.page import chrome_page
from ..page.tab import Tab
from ..protocol.codec import Json
lazy from ..protocol.names import Command

_SYSTEMS = {"Android": "Android", "iPhone": "iOS", "iPad": "iOS", "Windows": "Windows", "Mac": "macOS", "": "Linux"}
_ARCHITECTURE = "arm" if platform.machine().lower().startswith(("arm", "aarch")) else "x86"
_PHONE = "Linux; Android 10; K"


@dataclass
class Emulation:
    """An empty value means the browser's own."""

    size: tuple[int, int] | None = None
    scale: float = 0
    mobile: bool = False
    user_agent: str = ""
    locale: str = ""
    timezone: str = ""
    color_scheme: str = ""
    geolocation: tuple[float, float] | None = None
    own_agent: str = ""  # What the browser calls itself.
    changed: bool = False  # Whether anything may have to be undone.

    @property
    def agent(self) -> str:
        """The user agent that pages see. A headless browser goes by an ordinary one's."""
        agent = self.own_agent.replace("HeadlessChrome", "Chrome")
        if self.mobile:
            agent = re.sub(r"\(.*?\)", f"({_PHONE})", agent, count=1).replace(" Safari/", " Mobile Safari/")
        return self.user_agent or agent

    def commands(self, kind: str) -> list[tuple[Command, Json]]:
        """Only what is set, unless something may have to be undone."""
        width, height = self.size or (0, 0)
        metrics = {"width": width, "height": height, "deviceScaleFactor": self.scale, "mobile": self.mobile}
        if self.size:
            metrics |= {"screenWidth": width, "screenHeight": height}
        latitude, longitude = self.geolocation or (0, 0)
        place = {"latitude": latitude, "longitude": longitude, "accuracy": 10} if self.geolocation else {}
        scheme = {"features": [{"name": "prefers-color-scheme", "value": self.color_scheme}]}
        everywhere: list[tuple[object, Command, Json]] = [
            (self.agent != self.own_agent, "Network.setUserAgentOverride", self._identity())
        ]
        frames: list[tuple[object, Command, Json]] = [
            *self._of_the_process(),
            (self.color_scheme, "Emulation.setEmulatedMedia", scheme),
            (self.mobile, "Emulation.setTouchEmulationEnabled", {"enabled": self.mobile, "maxTouchPoints": 5}),
        ]
        page: list[tuple[object, Command, Json]] = [
            (self.size or self.scale, "Emulation.setDeviceMetricsOverride", metrics),
            (place, "Emulation.setGeolocationOverride" if place else "Emulation.clearGeolocationOverride", place),
        ]
        wanted = everywhere + frames * (kind in ("page", "iframe")) + page * (kind == "page")
        return [(method, params) for is_set, method, params in wanted if is_set or self.changed]

    def renew(self, tab: Tab) -> None:
        """What a frame loses when another one that shares its process, and was told first, goes away."""
        for is_set, method, params in self._of_the_process():
            if is_set:
                for session in chrome_page(tab).sessions:
                    session.send_always(method, params)

    def _of_the_process(self) -> list[tuple[object, Command, Json]]:
        return [
            (self.locale, "Emulation.setLocaleOverride", {"locale": self.locale.replace("-", "_")}),
            (self.timezone, "Emulation.setTimezoneOverride", {"timezoneId": self.timezone}),
        ]

    def _identity(self) -> Json:
        """A user agent that comes without its metadata would turn the client hints off."""
        identity: Json = {"userAgent": self.agent}
        if self.locale:
            identity["acceptLanguage"] = ",".join(dict.fromkeys([self.locale, self.locale.partition("-")[0]]))
        if "Chrome/" in self.agent:
            is_phone = "Mobile" in self.agent
            identity["userAgentMetadata"] = {
                "platform": next(name for sign, name in _SYSTEMS.items() if sign in self.agent),
                "platformVersion": "",
                "architecture": "" if is_phone else _ARCHITECTURE,
                "bitness": "" if is_phone else "64",
                "model": "",
                "mobile": is_phone,
            }
        return identity
