"""Jobs in Node-RED, judged by the flows that it runs.

Where a snapshot lacks a part of the drawing, a script reads its place off a screenshot, as a model with sight would.
"""

from itertools import batched
from typing import Any

from agents.agent import Agent, Look
from agents.agent_browser import AgentBrowser
from agents.devtools import DevTools
from agents.playwright import Playwright
from agents.tabwire import Tabwire
from agents.targets import Named, Seen
from apps.nodered import NodeRed

from .job import Job

type Point = tuple[int, int]
# In a screenshot of 1280x800.
_NODES = {"Greet": (636, 121), "Log": (826, 121), "Pause": (536, 281)}
_GREET_OUTPUT, _FIRST_WIRE = (686, 121), (496, 121)


class _FlowJob(Job[NodeRed]):
    start = "/"

    async def nodes(self) -> dict[str, dict[str, Any]]:
        return {node["id"]: node for node in await self.app.request("GET", "/flows")}

    async def wires(self) -> set[tuple[str, str]]:
        nodes = await self.nodes()
        return {(name, end) for name, node in nodes.items() for output in node.get("wires", []) for end in output}


class Wire(_FlowJob):
    name = "wire-nodes"
    task = 'Wire the output at the right edge of the node "Greet" to the node "Log", and "Deploy".'

    async def script(self, agent: Agent) -> None:
        match agent:
            case Tabwire():
                greet, log = [await agent.locate(Seen("", name, after="list, 4 items")) for name in ("Greet", "Log")]
                agent.step("drag", target=greet, x=0.97, y=0.5, relative=True, to=log)
            case DevTools():
                agent.next_look = Look(shapes=True)
                port = await agent.locate(Seen("graphics-symbol", after='"Greet"', nth=1))
                agent.step("drag", from_uid=port, to_uid=await agent.locate(Seen("graphics-symbol", after='"Log"')))
            case Playwright():
                await agent.screenshot("Pause")
                (x, y), (end_x, end_y) = _GREET_OUTPUT, _NODES["Log"]
                agent.step("mouse_drag_xy", startX=x, startY=y, endX=end_x, endY=end_y)
            case AgentBrowser():
                await agent.screenshot("Pause")
                await _drag(agent, _GREET_OUTPUT, _NODES["Log"])
        await _deploy(agent)

    async def is_done(self, replies: str) -> bool:
        return await self.wires() == {("start", "greet"), ("greet", "log")}


class Splice(_FlowJob):
    name = "splice-node"
    task = 'Splice the node "Pause" into the wire from "Start" to "Greet" on its right, and "Deploy".'

    async def script(self, agent: Agent) -> None:
        match agent:
            case Tabwire():
                pause = await agent.locate(Seen("", "Pause", after="list, 4 items"))
                wire = await agent.see(r'\[ref=(e\d+)\].*joins "Start" to "Greet"', "joins")
                agent.step("drag", target=pause, to=wire[1], hold_ms=500)
            case DevTools():  # It can drop only on an element, and has none for a wire. So it rewires.
                agent.next_look = Look(shapes=True)
                ports = [("Start", 0), ("Pause", 0), ("Pause", 1), ("Greet", 0)]
                uids = [await agent.locate(Seen("graphics-symbol", after=f'"{node}"', nth=nth)) for node, nth in ports]
                for start, end in batched(uids, 2, strict=True):
                    agent.step("drag", from_uid=start, to_uid=end)
                await agent.screenshot("Pause")
                agent.step("click_at", x=_FIRST_WIRE[0], y=_FIRST_WIRE[1])
                agent.press("Delete")
            case _:
                await agent.screenshot("Pause")
                await _drag(agent, _NODES["Pause"], _FIRST_WIRE, holds=True)
        await _deploy(agent)

    async def is_done(self, replies: str) -> bool:
        return await self.wires() == {("start", "pause"), ("pause", "greet")}


class WriteFunction(_FlowJob):
    name = "write-function"
    code = "const hour = new Date().getHours();\nmsg.payload = hour < 12 ? 'Morning' : 'Afternoon';\nreturn msg;"
    task = 'Open the editor of the node "Greet", replace its code with this, press Done, and "Deploy":\n{job.code}'

    async def script(self, agent: Agent) -> None:
        await _edit(agent, "Greet")
        if isinstance(agent, Playwright):  # It gives Monaco's field no ref.
            await agent.see("Editor content", "editor|done")
        editor = (
            Named("Editor content", "textbox") if isinstance(agent, Playwright) else Seen("textbox", "Editor content")
        )
        await agent.write_code(editor, self.code, focused=True)
        await agent.click(Seen("button", "Done"))
        await _deploy(agent)

    async def is_done(self, replies: str) -> bool:
        return (await self.nodes())["greet"]["func"].split() == self.code.split()


class Deploy(_FlowJob):
    name = "deploy"
    task = 'Change the name of the node "Pause" to "Breather", press Done, and "Deploy".'

    async def script(self, agent: Agent) -> None:
        await _edit(agent, "Pause")
        agent.next_look = Look("name|done")
        await agent.fill(Seen("textbox", "Name"), "Breather")
        await agent.click(Seen("button", "Done"))
        await _deploy(agent)

    async def is_done(self, replies: str) -> bool:
        return (await self.nodes())["pause"]["name"] == "Breather"


async def _edit(agent: Agent, node: str) -> None:
    x, y = _NODES[node]
    match agent:
        case Tabwire():
            await agent.click(Seen("", node, after="list, 4 items"), double=True)
        case Playwright():
            agent.next_look = Look(node)
            await agent.click(Seen("generic", node), double=True)
        case DevTools():
            await agent.screenshot("Pause")
            agent.step("click_at", x=x, y=y, dblClick=True)
        case AgentBrowser():
            await agent.screenshot("Pause")
            agent.step("mouse_move", x=x, y=y)
            agent.step("mouse_down")
            agent.step("mouse_up")
            agent.press("Enter")


async def _drag(agent: Agent, start: Point, end: Point, *, holds: bool = False) -> None:
    move = "mouse_move_xy" if isinstance(agent, Playwright) else "mouse_move"
    agent.step(move, x=start[0], y=start[1])
    agent.step("mouse_down")
    if holds:  # Node-RED looks for a wire only once a drag is under way.
        agent.step(move, x=end[0], y=end[1] + 20)
    agent.step(move, x=end[0], y=end[1])
    if holds:
        await agent.pause(0.5)
    agent.step("mouse_up")


async def _deploy(agent: Agent) -> None:
    await agent.pause(0.5)
    await agent.click(Seen("link", "Deploy") if isinstance(agent, Tabwire | DevTools) else Named("Deploy"))


JOBS: list[type[Job]] = [Wire, WriteFunction, Splice, Deploy]
