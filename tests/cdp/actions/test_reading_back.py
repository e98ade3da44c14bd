"""What a reply says a field holds is what it holds."""

import pytest
from harness.agent import ref


def fill(value):
    return {"fields": [{"target": "Field", "value": value}]}


@pytest.mark.parametrize(
    ("html", "tool", "arguments", "held"),
    [
        ("<select id=field aria-label=Field><option>A<option>B</select>", "select_option", {"target": "Field", "values": ["B"]}, '"B"'),
        ("<input id=field aria-label=Field>", "type", {"target": "Field", "text": "B"}, '"B"'),
        ("<input id=field aria-label=Field type=checkbox>", "fill_form", fill("true"), ": checked"),
    ],
)  # fmt: skip
async def test_a_field_that_the_page_rebuilds(agent, show, html, tool, arguments, held):
    await show(f'<div oninput="this.innerHTML = this.innerHTML">{html}</div>')
    reply = await agent.fails(tool, **arguments)
    assert "did not keep" in reply or "still unchecked" in reply
    await show(f"""<div oninput="const {{ value, checked }} = field; this.innerHTML = this.innerHTML;
        Object.assign(field, {{ value, checked }})">{html}</div>""")
    assert held in await getattr(agent, tool)(**arguments)


@pytest.mark.parametrize("wanted", ["true", "false"])
async def test_a_mixed_checkbox(agent, show, wanted):
    await show("<input type=checkbox id=field aria-label=Field><script>field.indeterminate = true</script>")
    await agent.fill_form(**fill(wanted))
    assert await agent.js("[field.checked, field.indeterminate]") == [wanted == "true", False]


def slider(steps, delay=None):
    move = "() => (this.ariaValueNow = +this.ariaValueNow + step)"
    return f"""<div id=field role=slider tabindex=0 aria-label=Field aria-valuemin=0 aria-valuemax=2000 aria-valuenow=50
        onkeydown="const step = {steps}[event.key.slice(5)] ?? 0; {f"setTimeout({move}, {delay})" if delay else f"({move})()"}">|</div>"""


@pytest.mark.parametrize(
    ("html", "goal"),
    [
        (slider({"Right": -1, "Left": 1}), 60),
        (slider({"Up": 1, "Down": -1}), 40),
        (slider({"Right": 1, "Left": -1}), 1300),
        (slider({"Right": 0.1, "Left": -0.1}), 50.7),
        (slider({"Right": 1, "Left": -1}, delay=100), 55),
    ],
    ids=["right to left", "upright", "far", "fractions", "late"],
)
async def test_sliders(agent, show, html, goal):
    await show(html)
    await agent.fill_form(**fill(goal))
    assert await agent.js("+field.ariaValueNow") == pytest.approx(goal)


async def test_what_a_slider_cannot_take(agent, show):
    await show(slider({"Right": 10, "Left": -10}))
    assert "goes from 0 to 2000" in await agent.fails("fill_form", **fill(2010))
    assert "takes a number" in await agent.fails("fill_form", **fill("nan"))
    assert await agent.js("field.ariaValueNow") == "50"
    assert "cannot be set to 75" in await agent.fails("fill_form", **fill(75))


@pytest.mark.parametrize(
    "handler",
    [
        'onfocus="queueMicrotask(() => (this.value = 1000))"',
        'onfocus="setTimeout(() => this.setSelectionRange(5, 5))"',
        'onbeforeinput="this.setSelectionRange(5, 5); this.onbeforeinput = null"',
        "readonly onfocus=\"this.removeAttribute('readonly')\"",
    ],
)
@pytest.mark.parametrize("kind", ["text", "password"])
async def test_the_old_text_is_replaced_whatever_the_focus_sets_off(agent, show, handler, kind):
    await show(f'<input id=field aria-label=Field type={kind} value="1,000" {handler}>')
    assert "changed what was typed" not in await agent.type(target="Field", text="25")
    assert await agent.js("field.value") == "25"


async def test_text_does_not_follow_the_focus_into_another_field(agent, show):
    await show(
        '<input aria-label=Field onfocus="queueMicrotask(() => other.focus())"><input id=other aria-label=Other>'
    )
    assert 'which is on textbox "Other"' in await agent.fails("type", target="Field", text="private")
    assert await agent.js("other.value") == ""


async def test_the_same_answer_to_the_next_question_is_another_field(agent, show):
    await show("""<h1>Survey</h1><div id=quiz oninput=ask()></div><script>let n = 0;
        const ask = () => (quiz.innerHTML = `<p>Question ${++n}</p>
          <label><input type=radio name=a>Yes</label><label><input type=radio name=a>No</label>`); ask()</script>""")
    reply = await agent.fill_form(fields=[{"target": "Yes", "value": True}])
    assert "Question 2" in reply
    assert "has left the page" in await agent.fails("click", target=ref(reply, "has since left"))


async def test_words_are_one_edit_between_the_events_of_their_last_key(agent, show):
    await show("""<input id=field aria-label=Field value=old><script>log = [];
        onkeydown = oninput = onkeyup = (event) => log.push([event.type, event.key ?? "", field.value].join())</script>""")
    await agent.type(target="Field", text="Oslo")
    assert await agent.js("log") == ["keydown,o,old", "input,,Oslo", "keyup,o,Oslo"]


@pytest.mark.parametrize("kind", ["text", "password"])
async def test_a_mask_that_enters_each_key_itself_from_above_the_field(agent, show, kind):
    await show(f"""<input id=field aria-label=Field type={kind}><script>onkeydown = (event) => {{
        event.preventDefault(); field.setRangeText(event.key, field.selectionStart, field.selectionEnd, "end") }}</script>""")
    await agent.type(target="Field", text="1234")
    assert await agent.js("field.value") == "1234"
