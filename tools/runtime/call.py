"""What a tool's handler gets: the caller, the tab, the deadline."""

import asyncio
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from ...cdp.actions.action import Action, Options
from ...cdp.masks.masks import Masks
from ...cdp.page.document import Document
from ...cdp.page.secret_fields import while_open
from ...cdp.page.tab import Tab
from ...cdp.snapshot.view import View
from ...cdp.targets.resolver import Resolver
from ...cdp.targets.waiting import Condition
from ...cdp.timing import Deadline
from ..render.downloads import not_saved
from .engine import Caller, Engine
from .reply import Image
from .session import OpenTab
from .turns import Turn


@dataclass
class Call:
    turn: Turn
    deadline: Deadline
    patient: bool = False  # The caller chose the deadline, so a quiet page is no reason to give up.
    reports: bool = True  # False inside browser_run_steps, which reports changes once, at its end.
    images: list[Image] = field(default_factory=list)  # For the reply.
    paging: tuple[int, str] | None = None  # The tokens of each page of the text, and the tool that gives the next.

    @property
    def caller(self) -> Caller:
        return self.turn.caller

    @property
    def masks(self) -> Masks:
        return self.engine.policy.masks

    @property
    def engine(self) -> Engine:
        return self.caller.engine


@dataclass(kw_only=True)
class PageCall(Call):
    """A call that works in one tab, and holds its lock."""

    open_tab: OpenTab
    latest_action: Action | None = None

    @property
    def view(self) -> View:
        return self.open_tab.view

    @property
    def tab(self) -> Tab:
        return self.open_tab.tab

    @property
    def resolver(self) -> Resolver:
        return Resolver(self.view)

    def action(self, wait_for: str | None = None) -> Action:
        condition = Condition.parse(wait_for) if wait_for is not None else None
        options = Options(self.patient, self.reports, condition, self._fill_in)
        self.latest_action = Action(self.view, self.deadline, options)
        return self.latest_action

    def _fill_in(self, document: Document, is_password: bool, text: str) -> str:
        policy = self.engine.policy
        filled = policy.secrets.fill_in(text, document.frame.url, is_password=is_password)
        if is_password:
            policy.masks.add_password(filled, is_on_page=while_open(self.tab))
        return filled

    async def save_download(self, save_as: str) -> str:
        """Copy the download that the latest action has started. Gives the path."""
        own, others = await self.open_tab.session.downloads.own(self.tab, self.deadline)
        if not own or not own.path:
            raise not_saved(own, others, self.deadline.seconds)
        with Path(own.path).open("rb") as file, self.engine.policy.files.writing(save_as) as new:
            await asyncio.to_thread(shutil.copyfileobj, file, new.file)
        return str(new.path)
