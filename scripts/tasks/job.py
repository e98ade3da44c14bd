"""What a job is made of."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from agents.agent import Agent
from apps import App


@dataclass
class Job[A: App]:
    """One attempt at a job. A subclass has the task, the script and the judge."""

    app: A
    folder: Path  # The server's working folder, for files to upload and to download.

    name: ClassVar[str]
    start: ClassVar[str]  # The path of the first page.
    task: ClassVar[str]  # Its placeholders are attributes of the job.
    logs_in: ClassVar[bool] = False  # The others start signed in, so such a job is its app's first.
    collects: ClassVar[bool] = False  # Such a job is reported apart.

    @property
    def text(self) -> str:
        return f"Open {self.app.url(self.start)} . {self.task.format(job=self)}"

    async def prepare(self) -> None:
        """Add what the task needs, after the app was reset."""

    async def script(self, agent: Agent) -> None:
        """The steps after the first page was opened."""
        raise NotImplementedError

    async def is_done(self, replies: str) -> bool:
        """By the app's own API, database or files, and for a question by the replies."""
        raise NotImplementedError
