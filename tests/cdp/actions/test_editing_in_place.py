"""Replacing and selecting a part of a text, and typing into what has no value."""

import json

import pytest
from harness.agent import ref
from hypothesis import given
from hypothesis import strategies as st
from tabwire.cdp.actions.terminal import new_lines

RICH = "<div contenteditable id=rich><p>It was a <i>very</i> cold&nbsp;night.</p><p>The pond didn’t freeze.</p></div>"
BOLD = """<button onmousedown='event.preventDefault()' onclick="document.execCommand('bold')"
    aria-label="Bold\nCtrl + B">B</button><dl hidden><dt>Bold<dd>Ctrl + B</dl>"""
PAINTED = """<canvas id=pad tabindex=0 width=300 height=80 aria-label=Pad></canvas><script>
    const context = (pad.editContext = new EditContext({ text: "old text" }))</script>"""


async def test_replace_changes_one_part_of_any_field(agent, show):
    await show(f"""<input id=a aria-label=Line value="😀 red fox"><input id=b aria-label=Mail type=email value=a@b.no>
        <textarea id=c aria-label=Notes>one\ntwo\nthree</textarea>{RICH}""")
    await agent.type(target="Line", replace="red", text="grey")
    await agent.type(target="Mail", replace=".no", text=".se")
    await agent.type(target="Notes", replace="two\n", text="")
    await agent.type(target="css=#rich", replace="cold night", text="dark day")
    await agent.type(target="css=#rich", replace="didn't", text="did")
    assert await agent.js("[a.value, b.value, c.value, rich.innerHTML.replaceAll('&nbsp;', ' ')]") == [
        "😀 grey fox",
        "a@b.se",
        "one\nthree",
        "<p>It was a <i>very</i> dark day.</p><p>The pond did freeze.</p>",
    ]


async def test_replace_touches_nothing_unless_it_is_sure(agent, show):
    await show("""<input id=a aria-label=Line value=aaa><input id=b aria-label=Pin type=password value=1234>
        <input aria-label=Day type=date><input id=c aria-label=Fixed value=a-b onbeforeinput="return false">
        <script>c.addEventListener("beforeinput", (event) => event.preventDefault())</script>""")
    assert "more than once" in await agent.fails("type", target="Line", replace="aa", text="b")
    assert "does not hold" in await agent.fails("type", target="Line", replace="A", text="b")
    assert "cannot be empty" in await agent.fails("type", target="Line", replace="", text="b")
    assert "append" in await agent.fails("type", target="Line", replace="aaa", text="b", append=True)
    assert "does not give its text" in await agent.fails("type", target="Pin", replace="12", text="")
    assert "no text of which" in await agent.fails("type", target="Day", replace="1", text="2")
    assert "did not keep" in await agent.fails("type", target="Fixed", replace="-", text="+")
    assert await agent.js("[a.value, b.value, c.value]") == ["aaa", "1234", "a-b"]


async def test_a_selected_phrase_is_formatted_and_the_reply_says_so(agent, show):
    await show(f"{RICH}{BOLD}<p>Plain words here</p>")
    assert 'Selected text: "very" [italic]' in await agent.select_text(target="css=#rich", text="very")
    assert 'Selected text: "very cold"' in await agent.select_text(text="very cold")
    assert 'Selected text: "very cold" [bold]' in await agent.press_key(key="ControlOrMeta+b")
    await agent.select_text(text="pond")
    assert '[bold "pond"]' in await agent.click(target="Bold")
    assert await agent.js("[...rich.querySelectorAll('b')].map((each) => each.textContent).join('')") == "very coldpond"
    await agent.select_text(target="Plain words here", text="words")
    assert await agent.js("String(getSelection())") == "words"
    assert "more than once" in await agent.fails("select_text", target="css=#rich", text="e")


async def test_a_rich_editor_with_a_model_follows_the_selection(agent, library):
    field = ref(await library("prosemirror"), "textbox")
    await agent.type(target=field, text="one two\nthree four")
    await agent.type(target=field, replace="two", text="2")
    await agent.select_text(target=field, text="three ")
    await agent.press_key(key="Backspace")
    assert await agent.js("model()") == "one 2\nfour"


async def test_a_label_reaches_the_editor_beside_its_hidden_input(agent, show):
    outline = await show(f"""<form><section><label for=body>Story</label><div><input type=hidden id=body><div>{RICH}
        </div></div></section><section><label for=token>Token</label><input type=hidden id=token></section>
        <label for=other>Other</label><input id=other></form>""")
    assert 'textbox "Story"' in outline
    await agent.fill_form(fields=[{"target": "Story", "value": "New"}])
    await agent.fails("type", target="Token", text="x")
    assert await agent.js("[rich.textContent, other.value]") == ["New", ""]


async def test_many_lines_go_into_a_textarea_as_one_edit_and_are_read_as_they_are(agent, show):
    text = "".join(f"  line *{n}*\n\n\n" for n in range(270)) + "😀"
    await show("""<textarea id=notes aria-label=Notes oninput="log.push(event.isTrusted && value.length)"
        onchange="log.push('change')">old</textarea><script>log = []</script>""")
    assert "(811 lines" in await agent.type(target="Notes", text=text)
    await agent.press_key(key="Tab")
    assert await agent.js(f"[notes.value === {json.dumps(text)}, log]") == [True, [len(text) + 1, "change"]]
    assert await agent.read(target="Notes", format="text") == text
    assert "[line 808 of" in await agent.find(pattern=r"\*269")


async def test_a_canvas_gets_keys_and_the_reply_claims_no_more(agent, show):
    await show(
        "<canvas tabindex=0 aria-label=Game onkeydown='keys.push(event.key)'></canvas><script>keys = []</script>"
    )
    assert "Nothing can be read back" in await agent.type(target="Game", text="aB\né")
    await agent.type(text="1", submit=True)
    assert await agent.js("keys") == ["a", "B", "Enter", "é", "1", "Enter"]


async def test_an_editor_with_only_an_edit_context(agent, show):
    assert '[code editor]: "old text"' in await show(PAINTED)
    await agent.type(target="Pad", text="one\ntwo")
    await agent.type(target="Pad", text="!", append=True)
    await agent.type(target="Pad", replace="ne", text="ff")
    assert await agent.js("context.text") == "off\ntwo!"
    assert await agent.read(target="Pad", format="text") == "off\ntwo!"


OWN = """<div style="position: relative; width: 300px"><textarea id=keys aria-label=Source
    style="position: absolute; width: 1px; height: 1px; opacity: 0"></textarea>
    <div id=sheet style="white-space: pre; font-family: monospace">first</div></div><script>
    let model = "first\\nhidden", all = false
    const put = (text) => ((model = all ? text : model + text), (all = false), (sheet.textContent = model.split("\\n")[0]))
    keys.onkeydown = (e) => { if (e.key === "a" && (e.ctrlKey || e.metaKey)) { all = true; e.preventDefault() } }
    keys.oninput = () => (put(keys.value), (keys.value = ""))</script>"""
COPIES = "<script>keys.oncopy = (e) => (e.clipboardData.setData('text/plain', all ? model : ''), false)</script>"


@pytest.mark.parametrize("copies", [True, False])
async def test_an_unknown_editor_is_verified_or_said_not_to_be(agent, show, copies):
    await show(OWN + (COPIES if copies else ""))
    read = await agent.read(target="Source")
    assert ("hidden" in read, "only the lines that it draws" in read) == (copies, not copies)
    assert ("not verified" in await agent.type(target="Source", text="a\n  b")) is not copies
    assert await agent.js("model") == "a\n  b"


async def test_the_ref_of_one_editor_never_leads_to_the_next(agent, show):
    editor = "<pre contenteditable=true spellcheck=false role=textbox aria-label=Source>first</pre>"
    field = ref(await show(f"<main id=tab>{editor}</main>"), "[code editor]")
    await agent.js("void (tab.innerHTML = tab.innerHTML.replace('>first<', '>second<'))")
    assert "Like it now" in await agent.fails("type", target=field, text="lost")
    assert await agent.js("tab.textContent") == "second"


async def test_a_helper_for_copying_makes_no_editor(agent, show):
    outline = await show("""<div style="position: relative"><pre>pip install x</pre><button>Copy</button>
        <textarea style="position: absolute; width: 1px; height: 1px; opacity: 0"></textarea></div>""")
    assert "code editor" not in outline
    assert "text: pip install x" in outline


@given(st.lists(st.integers().map(str), min_size=1, unique=True), st.lists(st.just("out")), st.integers(1, 30))
def test_no_new_line_of_a_terminal_is_withheld(earlier, output, height):
    added = ["$ run", *output, "$"]
    after = [*earlier, *added][-height:]
    assert new_lines([*earlier, "$"][-height:], after) in (added[-height:], [] if height == 1 else None)


async def test_a_double_click_on_a_phrase_selects_that_phrase(agent, show):
    await show(RICH + "<p>Other words</p>")
    assert 'Selected text: "The pond"' in await agent.click(target="The pond", count=2)
    assert await agent.js("String(getSelection())") == "The pond"
    await agent.click(target="was")
    assert await agent.js("[getSelection().anchorNode.data, getSelection().anchorOffset]") == ["It was a ", 3]
