"""Jobs in Wagtail and in Django's admin, judged by the database."""

import re

from agents.agent import Agent, Look
from agents.agent_browser import AgentBrowser
from agents.playwright import Playwright
from agents.tabwire import Tabwire
from agents.targets import Named, Seen
from apps.wagtail import Wagtail

from .job import Job


class Publish(Job[Wagtail]):
    name = "publish-page"
    start = "/admin/pages/add/home/story/3/"
    plain, bold = "The barn opens at ", "nine sharp"
    task = (
        '"Publish" a story with the title "Harvest fair", the day "2026-09-12", the image "Barn" as its photo, and the '
        'text "{job.plain}{job.bold}", with "{job.bold}" in bold.'
    )

    async def script(self, agent: Agent) -> None:
        text = await agent.locate(Seen("textbox", after=r'heading "Text'))
        more = await agent.locate(Seen("button", "More actions"))
        await agent.fill(Seen("textbox", "Title"), "Harvest fair")
        await agent.fill(Seen("textbox", "Day"), "2026-09-12")
        if isinstance(agent, Tabwire):
            await agent.fill(text, self.plain + self.bold)
            agent.step("select_text", target=text, text=self.bold)
            agent.press("Control+b")
        else:
            if not isinstance(agent, Playwright):
                await agent.focus(text)
            await agent.type(self.plain, text)
            agent.press("Control+b")
            await agent.type(self.bold, text)
        chooser = Seen("button", "Choose an image")
        if isinstance(agent, AgentBrowser):  # Its click would land on the footer that floats over the button.
            await agent.focus(chooser)
            agent.press("Enter")
        else:
            await agent.click(chooser)
        await agent.click(Named("Barn", "link" if isinstance(agent, AgentBrowser) else "", whole=False))
        await agent.pause(1)
        await agent.click(more)
        await agent.click(Named("Publish", "button"))

    async def is_done(self, replies: str) -> bool:
        found = self.app.query(
            "SELECT text FROM home_story JOIN wagtailcore_page page ON page.id = page_ptr_id"
            " JOIN wagtailimages_image image ON image.id = photo_id"
            " WHERE live AND page.title = 'Harvest fair' AND day = '2026-09-12' AND image.title = 'Barn'"
        )
        return any(re.fullmatch(f"<p[^>]*>{self.plain}<b>{self.bold}</b></p>", text) for (text,) in found)


class GroupPermissions(Job[Wagtail]):
    name = "group-permissions"
    start = "/admin/groups/edit/2/"
    task = "Let this group add and change any redirect, and save it."

    async def prepare(self) -> None:
        self._wanted = self._granted() | {"add_redirect", "change_redirect"}

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("add redirect|change redirect|save")
        for verb in ("add", "change"):
            await agent.fill(Seen("checkbox", f"Can {verb} redirect"), True)
        await agent.click(Seen("button|emphasis", "Save"))

    async def is_done(self, replies: str) -> bool:
        return self._granted() == self._wanted

    def _granted(self) -> set[str]:
        sql = "SELECT codename FROM auth_group_permissions JOIN auth_permission p ON p.id = permission_id"
        return {name for (name,) in self.app.query(f"{sql} WHERE group_id = 2")}


class Promote(Job[Wagtail]):
    name = "user-permissions"
    start = "/django-admin/auth/user/"
    task = '"Search" for the user "reader317", give it staff status, add it to the group "Moderators", and save it.'

    async def script(self, agent: Agent) -> None:
        await _search(agent, "reader317")
        await agent.click(Named("reader317", "link"))
        agent.forget()
        agent.next_look = Look("staff status|group|save")
        await agent.fill(Seen("checkbox", "Staff status"), True)
        groups = await agent.locate(Seen("listbox", "Available groups"))
        if isinstance(agent, Tabwire | Playwright):
            agent.step("select_option", target=groups, values=["Moderators"])
        elif isinstance(agent, AgentBrowser):
            agent.step("select", selector=groups, values=["Moderators"])
        else:
            await agent.click(Seen("option", "Moderators"))
        await agent.click(Seen("button", "Choose selected groups"))
        await agent.click(Seen("button", "(?i:Save)"))

    async def is_done(self, replies: str) -> bool:
        return self.app.query(
            "SELECT username, is_staff, name FROM auth_user_groups JOIN auth_user u ON u.id = user_id"
            " JOIN auth_group g ON g.id = group_id"
        ) == [("reader317", 1, "Moderators")]


class LookUp(Job[Wagtail]):
    name = "look-up-user"
    start = "/django-admin/auth/user/"
    task = '"Search" for the user "reader433". What is its last name?'

    async def script(self, agent: Agent) -> None:
        await _search(agent, "reader433")
        await agent.see(_ROW, "reader433")

    async def is_done(self, replies: str) -> bool:
        [(name,)] = self.app.query("SELECT last_name FROM auth_user WHERE username = 'reader433'")
        return any(found[1] == name for found in re.finditer(_ROW, replies))


_ROW = r"(?s)reader433.{0,700}?(Row \d+)"


async def _search(agent: Agent, words: str) -> None:
    if isinstance(agent, AgentBrowser):  # The text of this page is far shorter than its controls.
        await agent.see("reader0")
        await agent.fill(Named("Search", "textbox", whole=False), words, enter=True)
    else:
        agent.next_look = Look("search")
        await agent.fill(Seen("textbox|searchbox", "Search"), words, enter=True)
    agent.forget()


JOBS: list[type[Job]] = [Publish, GroupPermissions, Promote, LookUp]
