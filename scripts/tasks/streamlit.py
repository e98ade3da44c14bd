"""Jobs in Streamlit, judged by what its script wrote and by the downloaded file."""

import json
import re
from contextlib import suppress

from agents.agent import Agent, Look
from agents.agent_browser import AgentBrowser
from agents.devtools import DevTools
from agents.playwright import Playwright
from agents.tabwire import Tabwire
from agents.targets import Named, Seen
from apps.streamlit import Streamlit

from .job import Job

_INPUTS = {"crop": "Rye", "soils": ["clay", "sand"], "sown": "2026-04-02", "hectares": 40, "irrigated": True}
_INPUTS |= {"weeks": 20, "rain": [200, 650]}
# Each with its value, the keys that lead there, and that place in a screenshot of 1280x800.
_SLIDERS = (
    ("Weeks", "20", ["ArrowRight"] * 2, (898, 233)),
    ("Rain in mm — start", "200", ["ArrowRight"], (596, 317)),
    ("Rain in mm — end", "650", ["ArrowLeft"], (944, 317)),
)
_TONNES = r"(?<!\w)4,?800\b"


class Forecast(Job[Streamlit]):
    name = "set-widgets"
    start = "/"
    task = (
        'Set the crop to "Rye", the soils to "clay" and "sand", the date of sowing to "2026-04-02", 40 hectares, '
        "irrigated, 20 weeks, and rain from 200 to 650. How many tonnes are forecast?"
    )

    async def script(self, agent: Agent) -> None:
        await agent.locate(Seen("slider", "Rain in mm — end"))
        crop, soils = [await agent.locate(Seen("combobox", name)) for name in ("Crop", "Soils")]
        if isinstance(agent, Tabwire):
            await agent.fill(crop, "Rye")
            agent.choose(soils, ["clay", "sand"])
            await agent.fill(Seen("", "Sown on"), "2026-04-02")
        else:
            for field, option in ((crop, "Rye"), (soils, "clay"), (soils, "sand")):
                await agent.fill(field, option, enter=True)
            agent.press("Escape")
            month = await agent.locate(Seen("spinbutton", "month"))
            if not isinstance(agent, Playwright):
                await agent.focus(month)
            await agent.type("04-02", month)
        hectares = Seen("spinbutton", "Hectares")
        if isinstance(agent, DevTools):  # Its fill would add to the old number.
            await agent.click(hectares)
            agent.press("Control+a")
            await agent.type("40", hectares)
        else:
            await agent.fill(hectares, "40")
        await _set_sliders(agent)
        if isinstance(agent, Tabwire):
            await agent.fill(Seen("switch", "Irrigated"), True)
        else:  # The switch itself is hidden under its label.
            await agent.click(Seen('"Irrigated"') if isinstance(agent, DevTools) else Named("Irrigated"))
        await agent.see(_TONNES, "tonnes")

    async def is_done(self, replies: str) -> bool:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            inputs = json.loads((self.app.data / "inputs.json").read_text())
            return inputs == _INPUTS and bool(re.search(_TONNES, replies))
        return False


async def _set_sliders(agent: Agent) -> None:
    """The app overlooks a value that a peer fills in."""
    if isinstance(agent, Playwright | DevTools):
        await agent.screenshot("Download the plots")
    for name, value, keys, (x, y) in _SLIDERS:
        match agent:
            case Tabwire():
                await agent.fill(Seen("slider", name), value)
            case AgentBrowser():
                await agent.focus(Seen("slider", name))
                agent.press(*keys)
            case _:
                agent.step("click_at" if isinstance(agent, DevTools) else "mouse_click_xy", x=x, y=y)


class Download(Job[Streamlit]):
    name = "download-grid"
    start = "/"
    task = 'Download the plots, as "plots.csv".'

    async def prepare(self) -> None:
        for file in self.folder.rglob("plots*.csv"):
            file.unlink()

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("download")
        button = await agent.locate(Seen("button|paragraph", "Download the plots"))
        if isinstance(agent, AgentBrowser):
            agent.step("download", selector=button, path="plots.csv")
        else:
            await agent.click(button)

    async def is_done(self, replies: str) -> bool:
        rows = [f"{plot},Barley,{rain}" for plot in range(200) if 150 <= (rain := plot * 53 % 900) <= 700]
        return any(file.read_text().split() == ["plot,crop,rain", *rows] for file in self.folder.rglob("plots*.csv"))


JOBS: list[type[Job]] = [Forecast, Download]
