"""The servers that do the jobs, each with the settings that suit it best."""

from dataclasses import dataclass

from benchmark import servers

from .agent import Agent
from .agent_browser import AgentBrowser, BatchingAgentBrowser
from .devtools import DevTools
from .playwright import Playwright
from .tabwire import Tabwire


@dataclass(frozen=True)
class Contender:
    name: str
    agent: type[Agent]
    kind: servers.Kind
    flags: tuple[str, ...] = ()
    setup: tuple[servers.Request, ...] = ()


# With the mouse tools, without the code that each reply would echo, and with time to type code key by key.
_PLAYWRIGHT = ("--caps", "vision", "--codegen", "none", "--timeout-action", "30000")
_AGENT_BROWSER = (
    servers.AGENT_BROWSER,
    ("--tools", "all"),
    (("agent_browser_set_viewport", {"width": 1280, "height": 800}),),
)
OURS = Contender("tabwire", Tabwire, servers.OURS)
CONTENDERS = {
    each.name: each
    for each in (
        OURS,
        Contender("playwright", Playwright, servers.PLAYWRIGHT, _PLAYWRIGHT),
        Contender("playwright-tuned", Playwright, servers.PLAYWRIGHT_TUNED, _PLAYWRIGHT),
        Contender("devtools", DevTools, servers.DEVTOOLS, ("--experimental-vision",)),
        Contender("agent-browser", AgentBrowser, *_AGENT_BROWSER),
        Contender("agent-browser-batch", BatchingAgentBrowser, *_AGENT_BROWSER),
    )
}
