"""Real code editors and a real terminal, judged by their own models."""

import json
import re
import shutil
import subprocess

import pytest
from harness.agent import ref
from harness.site import VENDOR

EDITORS = ["monaco", "monacoTextarea", "codemirror5", "codemirror6", "ace"]
LONG = "".join(f"def entry_{n}(x):\n    return [x, {n}]\n\n\n" for n in range(200))
CODE = 'def f(a):\n    if a:\n        return ("é😀", [\n\t1])\n\n\n\nprint(f({'


@pytest.fixture(scope="module")
def libraries(site, tmp_path_factory):
    folder = site.folders["editors"] = tmp_path_factory.mktemp("editors")
    site.folders["monaco"] = VENDOR / "node_modules/monaco-editor/min"
    subprocess.run([shutil.which("node"), "build.mjs", folder, "editors.js"], cwd=VENDOR, check=True)


@pytest.fixture
def editor(agent, show, libraries):
    async def open_editor(name, **options):
        await show(
            "<link rel=stylesheet href=/editors/editors.css><script src=/editors/editors.js></script>"
            "<input aria-label=Name value=Ada><div><div id=root style='height: 300px; width: 600px'></div></div>"
        )
        await agent.js(f"editors.{name}(root, {json.dumps(options)})")
        await agent.js("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        outline = await agent.snapshot()
        return ref(outline, "[terminal]" if name == "xterm" else "[code editor]"), outline

    return open_editor


async def holds(agent, text):
    return await agent.js(f"model() === {json.dumps(text)}")


@pytest.mark.parametrize("name", EDITORS)
async def test_a_long_text_is_one_line_and_is_read_searched_and_edited_whole(agent, editor, name):
    field, outline = await editor(name, text=LONG)
    assert outline.count("entry_0") == 1
    assert len([line for line in outline.splitlines() if line.lstrip().startswith("- ")]) <= 3
    assert await agent.read(target=field, format="text", max_tokens=9000) == LONG
    assert f"def entry_150(x): [line 601 of {field}]" in await agent.find(pattern="^def entry_150")

    scrolled = await agent.scroll(target=field)  # By one screen of the editor, or of the page if it takes the wheel.
    shown = re.search(r'\[code editor\]: "…(.*?)…?"', scrolled)[1].replace("\\n", "\n").rstrip("\\")
    assert 0 < LONG.index(shown) < len(LONG) / 10

    reply = await agent.type(target=field, replace="[x, 120]", text="(x,\n  'new'")
    edited = LONG.replace("[x, 120]", "(x,\n  'new'")
    assert await holds(agent, edited)
    assert "from line 482 (802 lines" in reply
    assert "- text:" not in reply
    assert "more than once, in lines 1, 5" in await agent.fails("type", target=field, replace="def", text="")
    assert "does not hold" in await agent.fails("type", target=field, replace="absent", text="")

    await agent.type(target=field, text="  end(", append=True)
    assert await holds(agent, edited + "  end(")
    await agent.type(target=field, text=CODE)
    assert await holds(agent, CODE)
    await agent.fill_form(fields=[{"target": field, "value": "("}, {"target": "Name", "value": "Bo"}])
    assert await holds(agent, "(")
    await agent.type(target=field, text="")
    assert await holds(agent, "")


@pytest.mark.parametrize("name", EDITORS)
async def test_reading_leaves_the_selection_the_focus_and_the_clipboard(agent, editor, name):
    text = "Head " + "".join(f"{n}: {'words that wrap ' * (n % 9)}\n" for n in range(150))
    field, _ = await editor(name, text=text, wrap=True)
    await agent.storage(action="set", kind="clipboard", value="the user's")
    await agent.select_text(text="Head")  # Found on the page, and selected in the editor.
    assert await agent.js("selection()") == [0, 4]
    assert 'Selected text: "71: words that"' in await agent.select_text(target=field, text="71: words that")
    span = [text.index("71: words"), text.index("71: words") + 14]
    assert await agent.js("selection()") == span
    await agent.click(target="Name")
    assert f"```\n{text}\n```" in await agent.read()
    assert await agent.js("[selection(), document.activeElement.value]") == [span, "Ada"]
    assert await holds(agent, text)
    assert "the user's" in await agent.storage(action="get", kind="clipboard")


@pytest.mark.parametrize("name", ["monaco", "codemirror6"])
async def test_an_editor_that_refuses_the_text_is_no_success(agent, editor, name):
    field, _ = await editor(name, text="locked", readOnly=True)
    assert "read" in await agent.fails("type", target=field, text="open")
    assert await holds(agent, "locked")


@pytest.mark.parametrize("painted", [False, True])
async def test_a_terminal_gets_only_the_keys_and_its_answer_is_told(agent, editor, painted):
    field, _ = await editor("xterm", painted=painted)
    reply = await agent.type(target=field, text="echo é-1", submit=True, wait_for="ECHO")
    assert "The terminal shows:\n  Welcome\n  $ echo é-1\n  ECHO É-1\n  $" in reply
    assert "The terminal shows:\n  $ x" in await agent.press_key(key="x")
    screen = await agent.read(target=field)
    assert "Welcome\n$ echo é-1\nECHO É-1" in screen
    assert "only its screen" in screen
    assert "1 hit" in await agent.find(pattern="ECHO")
    await agent.fails("type", target=field, replace="echo", text="")
    assert await holds(agent, "echo é-1\rx")
    assert "earlier lines have left its screen" in await agent.type(target=field, text="first\n" + "more\n" * 6)
