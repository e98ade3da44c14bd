"""The rule of scripts/jobs: a call may use only what the task says or an earlier reply showed."""

from pathlib import Path
from runpy import run_path

import pytest

_MODULE = run_path(str(Path(__file__).parents[1] / "scripts/agents/rule.py"))
Rule, Breach = _MODULE["Rule"], _MODULE["Breach"]
TASK = 'Open http://app.test/new . Save an issue with the label "bug", and type: x = 1'
REPLY = '- textbox "Title" [ref=e12]\n- button "Run (Ctrl+Shift+R)" [ref=e13]\nuid=1_4 link "Resubmit"'


def after_a_look():
    rule = Rule(TASK)
    rule.learn("browser_snapshot", {}, REPLY)
    return rule


def steps(*calls):
    return "browser_run_steps", {"steps": [{"tool": tool, "args": arguments} for tool, arguments in calls]}


def batch(*commands):
    return "agent_browser_batch", {"commands": [command.split() for command in commands], "bail": True}


@pytest.mark.parametrize(
    "call",
    [
        ("browser_click", {"target": "e12"}),
        ("click", {"uid": "1_4", "includeSnapshot": True}),
        ("browser_click", {"target": 'text="bug" >> visible=true'}),
        ("browser_click", {"target": 'role=link[name="Resubmit"]'}),
        ("browser_fill_form", {"fields": [{"target": "Title", "value": "  x = 1\n"}]}),
        ("browser_press_key", {"key": "Control+Shift+R"}),
        ("browser_find", {"regex": "/save|label/i"}),
        ("browser_drag", {"target": "e12", "x": 0.9, "relative": True, "to": "e13"}),
        steps(("navigate", {"url": "http://app.test/new"}), ("click", {"target": "bug"})),
        batch("click @e13", "find text bug click --exact", "press Enter", "snapshot -i"),
    ],
)
def test_allowed(call):
    assert after_a_look().check(*call) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("browser_click", {"target": "e1"}), "e1"),
        (("browser_click", {"target": "css=#save"}), "#save"),
        (("browser_click", {"target": "Save"}), "Save"),
        (("browser_click", {"target": "submit"}), "submit"),
        (("browser_click", {"target": "e12 >> Delete"}), "Delete"),
        (("agent_browser_find", {"locator": "text", "value": "Save", "action": "click"}), "Save"),
        (("browser_navigate", {"url": "http://app.test/api"}), "/api"),
        (("browser_type", {"target": "e12", "text": "x = 1\ny = 2"}), "y = 2"),
        (("browser_press_key", {"key": "Alt+L"}), "Alt"),
        (("browser_find", {"regex": "/save|commit/i"}), "commit"),
        (("browser_mouse_move_xy", {"x": 300, "y": 40}), "pixels"),
        (("browser_evaluate", {"script": "x = 1"}), "evaluate"),
        (steps(("click", {"target": "e12"}), ("click", {"target": "e14"})), "e14"),
        (batch("click @e12", "click .primary"), "primary"),
        (batch("find text Save click"), "Save"),
        (batch("eval x"), "eval"),
    ],
)
def test_refused(call, cause):
    with pytest.raises(Breach, match=cause):
        after_a_look().check(*call)


def test_no_action_on_a_page_that_was_never_seen():
    with pytest.raises(Breach, match="never seen"):
        Rule(TASK).check(*steps(("navigate", {"url": "http://app.test/new"}), ("click", {"target": "bug"})))
