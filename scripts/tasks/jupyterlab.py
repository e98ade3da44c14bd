"""Jobs in JupyterLab, judged by its files."""

import json
from contextlib import suppress

from agents.agent import Agent, Look
from agents.agent_browser import AgentBrowser
from agents.devtools import DevTools
from agents.playwright import Playwright
from agents.tabwire import Tabwire
from agents.targets import Named, Seen
from apps.jupyterlab import JOURNAL, JupyterLab

from .job import Job

_LAB, _NOTEBOOK, _JOURNAL = JupyterLab.pages


class _LabJob(Job[JupyterLab]):
    def file(self, name: str) -> str:
        with suppress(FileNotFoundError):
            return (self.app.data / "files" / name).read_text()
        return ""


class RunCell(_LabJob):
    name = "run-cell"
    start = _NOTEBOOK
    code = "sum(range(1234))"
    task = "Change the code of the cell to {job.code}, run it, and save the notebook with its output."

    async def script(self, agent: Agent) -> None:
        cell = Seen("textbox", after="Cell type")
        await (agent.write_code if isinstance(agent, AgentBrowser) else agent.fill)(cell, self.code)
        await agent.until("Idle")
        agent.press("Shift+Enter")
        await agent.until("760761")
        agent.press("Control+s")

    async def is_done(self, replies: str) -> bool:
        with suppress(json.JSONDecodeError):
            cell = json.loads(self.file("answers.ipynb"))["cells"][0]
            results = ["".join(each["data"]["text/plain"]) for each in cell["outputs"] if "data" in each]
            return "".join(cell["source"]) == self.code and results == ["760761"]
        return False


class Terminal(_LabJob):
    name = "terminal"
    start = _LAB
    command = "wc -l < ~/files/rivers.csv > ~/files/count.txt"
    task = 'Start a "Terminal", and run this in it: {job.command}'

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("terminal")
        await agent.click(Seen("button|generic", "Terminal|Start a new terminal session"))
        await agent.until("Terminal input")
        await agent.pause(1)
        await agent.type(self.command, Named("", "textbox"), enter=True)

    async def is_done(self, replies: str) -> bool:
        return self.file("count.txt") == "3\n"


class Journal(_LabJob):
    name = "long-file"
    start = _JOURNAL
    task = 'Read the steps of "Entry 437" in this file. Add a last line "Record:" with that number, and save the file.'

    async def script(self, agent: Agent) -> None:
        if isinstance(agent, Tabwire):
            agent.step("wait_for", text="Entry")
            agent.step("find", pattern="Entry 437")
        if isinstance(agent, Playwright):  # Its snapshot would have every line that is drawn.
            await agent.see("tabpanel", "journal")
            editor = "role=textbox >> nth=0"
        else:
            editor = await agent.locate(Seen("textbox", after="tabpanel|Main Content"))
        if not isinstance(agent, Tabwire):
            await agent.until("Ln 1, Col 1")
            agent.press("Control+f")
            await agent.until("Close Search Box")
            await agent.type("Entry 437", "role=textbox >> nth=-1")
        steps = (await agent.see(r"(?s)Entry 437.{0,80}?: (\d+) steps", "Entry 437"))[1]
        await agent.write_code(editor, f"Record: {steps}", append=True)
        agent.press("Control+s")

    async def is_done(self, replies: str) -> bool:
        return self.file("journal.txt").rstrip("\n") == f"{JOURNAL}Record: {JOURNAL.splitlines()[436].split()[2]}"


class Upload(_LabJob):
    name = "upload-rename"
    start = _LAB
    content = "lake,km2\nOnega,9700\n"
    task = 'Upload {job.path}, and then "Rename" the file "lakes.csv" to "waters.csv".'

    async def prepare(self) -> None:
        self.path = self.folder / "output/lakes.csv"  # Where every server may read.
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(self.content)

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("upload")
        await agent.until("Other")  # The launcher comes last.
        await agent.upload(Seen("button", "Upload Files"), str(self.path))
        await agent.until(
            r'(?s)Modified.*lakes\.csv.*tab "lakes\.csv.*Delimiter'
        )  # It opens by itself, and takes the focus.
        if isinstance(agent, DevTools):  # It has no right click.
            await agent.click(Seen('"lakes.csv"|button', "Name: lakes.csv.*|lakes.csv"))
            agent.press("F2")
        elif isinstance(agent, Playwright):  # As many calls as by the menu.
            await agent.click(Named("lakes.csv"))
            agent.press("F2")
        else:
            is_scoped = isinstance(agent, Tabwire)  # Where a name has several matches, the others take the first.
            await agent.click(Named("File Browser Section >> lakes.csv" if is_scoped else "lakes.csv"), right=True)
            await agent.click(Named("Rename"))
        await agent.pause(0.5)
        if isinstance(agent, Tabwire):
            agent.step("type", text="waters.csv", submit=True)
        else:  # The field has the focus, and the stem is selected.
            await agent.type("waters", "role=textbox >> nth=0", enter=True)

    async def is_done(self, replies: str) -> bool:
        return self.file("waters.csv") == self.content and not self.file("lakes.csv")


JOBS: list[type[Job]] = [RunCell, Terminal, Journal, Upload]
