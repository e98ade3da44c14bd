"""Running a user's script in a document."""

import asyncio

from ..errors import DeadlineError, DocumentGone, ScriptError
from ..timing import Deadline
from .document import Document, Element
from .tab import Tab

_RESULT_CHARACTERS = 90_000


async def evaluate(
    tab: Tab, document: Document, script: str, element: Element | None, isolated: bool, deadline: Deadline
) -> str:
    """The script's result as JSON. A script that is a function is called, with the element if there is one."""
    tab.prompts.vacate()
    try:
        async with asyncio.timeout(deadline.left):
            argument = await element.handle() if element else None
            return await document.driver.evaluate(script, argument, isolated, _RESULT_CHARACTERS)
    except TimeoutError:
        if await tab.responds(0.2, document.frame.process):
            cause = "it awaits something that has not happened. Give it a longer timeout_ms"
        else:
            tab.driver.stop_script(document.frame.process)
            cause = "the page was busy, so the running script was stopped"
        raise DeadlineError(f"The script did not finish within {deadline.seconds:g} s: {cause}.") from None
    except DocumentGone:
        raise ScriptError("The page navigated before the script finished.", advice="look") from None
