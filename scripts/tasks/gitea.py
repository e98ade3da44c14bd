"""Jobs in Gitea, judged by its API."""

import ast
import base64
from contextlib import suppress

from agents.agent import Agent, Look
from agents.agent_browser import AgentBrowser
from agents.devtools import DevTools
from agents.tabwire import Tabwire
from agents.targets import Named, Seen
from apps.app import PASSWORD, USER
from apps.gitea import COMMENT, FINES, REPOSITORY, Gitea

from .job import Job
from .run import sign_in

_API = f"/repos{REPOSITORY}"


class LogIn(Job[Gitea]):
    name = "log-in"
    start = f"{REPOSITORY}/issues/2"
    task = f'Sign in with the username "{USER}" and the password "{PASSWORD}".'
    logs_in = True

    async def prepare(self) -> None:
        self._before = self.app.visits(self.start)

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("username|password")
        await sign_in(agent)

    async def is_done(self, replies: str) -> bool:
        return self.app.visits(self.start) > self._before


class FileIssue(Job[Gitea]):
    name = "file-issue"
    start = f"{REPOSITORY}/issues/new"
    title, body = "Search ignores accents", "Searching for Zoe misses Zoë.\n\nSeen in the catalog."
    task = (
        'Create an issue with the title "{job.title}", the comment "{job.body}", the labels "bug" and "help wanted", '
        'the milestone "Spring" and the assignee "bob".'
    )

    async def script(self, agent: Agent) -> None:
        await agent.fill(title := Seen("textbox", "Title"), self.title)
        await agent.fill(Seen("textbox", "Leave a comment"), self.body)
        create = await agent.locate(Seen("button", "Create Issue"))
        choices = {"Labels": ["bug", "help wanted"], "Milestone": ["Spring"], "Assignees": ["bob"]}
        for name, options in choices.items():
            picker = await agent.locate(Seen("combobox|strong", name))
            if isinstance(agent, Tabwire):
                agent.choose(picker, options)
                continue
            await agent.click(picker)
            for option in options:
                await agent.click(Named(option, "link" if isinstance(agent, AgentBrowser) else "", whole=False))
            if name == "Labels":  # Its list stays open, over the next picker.
                await agent.click(title)
                await agent.pause(0.5)
        await agent.click(create)

    async def is_done(self, replies: str) -> bool:
        issue, *_ = await self.app.api("GET", f"{_API}/issues?type=issues")
        return (
            (issue["title"], issue["body"].replace("\r", "")) == (self.title, self.body)
            and sorted(label["name"] for label in issue["labels"]) == ["bug", "help wanted"]
            and (issue["milestone"] or {}).get("title") == "Spring"
            and [user["login"] for user in issue["assignees"] or []] == ["bob"]
        )


class EditFile(Job[Gitea]):
    name = "commit-file"
    start = f"{REPOSITORY}/_edit/main/fines.py"
    added = "\n\ndef capped(days_late):\n    return min(fine(days_late), 600)"
    task = 'Add this to the end of the file, and commit it with the message "Cap the fines":\n{job.added}'

    async def script(self, agent: Agent) -> None:
        editor = await agent.locate(Seen("textbox", "Editor content"))
        await agent.fill(Seen("textbox", "Update fines.py"), "Cap the fines")
        if by_key := isinstance(agent, DevTools):  # It cannot click Monaco's field, which has no size.
            agent.press("Shift+Tab")
        await agent.write_code(editor, self.added, append=True, focused=by_key)
        await agent.pause(0.5)
        await agent.click(Named("Commit Changes", "button"))

    async def is_done(self, replies: str) -> bool:
        file = await self.app.api("GET", f"{_API}/contents/fines.py")
        commit, *_ = await self.app.api("GET", f"{_API}/commits?limit=1")
        code, wanted = base64.b64decode(file["content"]).decode(), FINES.format(grace=0, rate=20) + self.added
        return _tree(code) == _tree(wanted) and commit["commit"]["message"].strip() == "Cap the fines"


class CommentOnLine(Job[Gitea]):
    name = "comment-on-line"
    start = f"{REPOSITORY}/pulls/1/files"
    task = 'Add the single comment "Why 25?" to the changed line that has "days_late * 25".'

    async def script(self, agent: Agent) -> None:
        if isinstance(agent, Tabwire):
            await agent.click(await agent.locate(Seen("", r"days_late \* 25")) + " >> Add line comment")
        else:
            await agent.click(Seen("button", "Add line comment", nth=-1))
        agent.next_look = Look("comment")
        await agent.fill(Seen("textbox", "Leave a comment"), "Why 25?")
        await agent.click(Seen("button", "Add single comment"))

    async def is_done(self, replies: str) -> bool:
        for review in await self.app.api("GET", f"{_API}/pulls/1/reviews"):
            comments = await self.app.api("GET", f"{_API}/pulls/1/reviews/{review['id']}/comments")
            if review["state"] == "COMMENT" and [(each["body"], each["position"]) for each in comments] == [
                ("Why 25?", 4)
            ]:
                return True
        return False


class EditComment(Job[Gitea]):
    name = "edit-comment"
    start = f"{REPOSITORY}/issues/2"
    new = "It happens on Tuesdays too."
    task = f'"Edit" the comment "{COMMENT}" so that it says "{new}", and save it.'

    async def script(self, agent: Agent) -> None:
        await agent.click(Seen("menu", after="(?i)\\bauthor\\b", nth=1))
        await agent.click(Named("Edit", "menuitem"))
        agent.forget()
        agent.next_look = Look("Mondays|save")
        await agent.fill(Seen("textbox", "Mondays"), self.new)
        await agent.click(Seen("button", "Save"))

    async def is_done(self, replies: str) -> bool:
        return [each["body"] for each in await self.app.api("GET", f"{_API}/issues/2/comments")] == [self.new]


class CloseIssue(Job[Gitea]):
    name = "close-issue"
    start = f"{REPOSITORY}/issues/2"
    task = 'Close the issue with the comment "Fixed in spring."'

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("comment|close")
        await agent.fill(Seen("textbox", "Leave a comment"), "Fixed in spring.")
        # The text renames the button, which retires tabwire's ref.
        await agent.click(Seen("button", "Close with Comment" if isinstance(agent, Tabwire) else "Close Issue"))

    async def is_done(self, replies: str) -> bool:
        issue, comments = [await self.app.api("GET", f"{_API}/issues/2{part}") for part in ("", "/comments")]
        return issue["state"] == "closed" and comments[-1]["body"] == "Fixed in spring."


class Merge(Job[Gitea]):
    name = "merge"
    start = f"{REPOSITORY}/pulls/1"
    task = "Merge the pull request with a merge commit."

    async def prepare(self) -> None:
        await self.app.until_mergeable()

    async def script(self, agent: Agent) -> None:
        agent.next_look = Look("merge commit")
        await agent.click(Seen("button", "Create merge commit"))
        agent.forget()
        await agent.click(Named("Create merge commit", "button"))  # In the form that the first has opened.

    async def is_done(self, replies: str) -> bool:
        return bool((await self.app.api("GET", f"{_API}/pulls/1"))["merged"])


def _tree(code: str) -> str | None:
    """Any spacing will do that leaves the program the same."""
    with suppress(SyntaxError):
        return ast.dump(ast.parse(code))
    return None


JOBS: list[type[Job]] = [LogIn, FileIssue, EditFile, CommentOnLine, EditComment, CloseIssue, Merge]
