"""The step that recovers from a failure, in the names of the tools."""

from typing import Protocol

from ...cdp.errors import Advice
from ...cdp.snapshot.lines import Hints

HINTS = Hints(canvas="see it with browser_screenshot, click it with x, y", cut="browser_read has it all")

_SENTENCES: dict[Advice, str] = {
    "look": "Take a browser_snapshot.",
    "look_again": "Take a new browser_snapshot.",
    "look_anyway": "browser_snapshot shows what is there.",
    "list_inputs": "browser_snapshot with mode=inputs lists the file inputs, hidden ones too.",
    "search": "browser_find searches the whole page.",
    "read": "browser_read gives the text.",
    "click": "Use browser_click.",
    "click_or_type": "Click it, or use browser_type.",
    "type": "To enter text, use browser_type.",
    "select": "Use browser_select_option.",
    "choose": "Choose with browser_select_option.",
    "fill": "Use browser_fill_form.",
    "upload": "Use browser_upload_file.",
    "drag_or_press": "Move it with browser_drag or browser_press_key.",
    "answer_dialog": "Answer it with browser_handle_dialog.",
    "list_tabs": "browser_tabs lists the open tabs.",
    "select_tab": "Select it with browser_tabs.",
    "reopen_page": "browser_navigate opens it again.",
    "restart_browser": "browser_navigate starts it again.",
    "go_online": "The machine is offline, or browser_emulate has set offline.",
}


class Advised(Protocol):
    @property
    def message(self) -> str: ...

    @property
    def advice(self) -> Advice | None: ...


def failure_text(failure: Advised) -> str:
    return f"{failure.message} {_SENTENCES[failure.advice]}" if failure.advice else failure.message
