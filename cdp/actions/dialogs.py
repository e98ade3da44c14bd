"""Answering the dialog that blocks a page."""

from .action import Action
from .outcomes import Answered


async def answer(action: Action, accept: bool, text: str | None) -> None:
    tab = action.tab
    if text and (asking := tab.dialog):  # A secret goes only to the frames of its own host.
        frame = next((each for each in tab.documents() if each.frame.id == asking.frame_id), tab.main)
        text = action.options.fill_in(frame, False, text)
    action.record(Answered(str(await tab.answer_dialog(accept, text)), accept))
    action.before_input()
    if not tab.activity.navigation:
        await action.ask(action.enter(tab.main))
