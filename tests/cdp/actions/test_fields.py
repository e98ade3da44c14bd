"""Typing, choosing and filling forms."""

import pytest
from harness.agent import connect, ref


async def test_react_controlled_inputs(agent, library):
    await library("reactForm")
    assert "Hello Ada" in await agent.type(target="name", text="Ada")
    assert '"AB1" (the page changed what was typed)' in await agent.type(target="code", text="ab1")
    assert 'did not keep the text: it holds "same"' in await agent.fails("type", target="fixed", text="other")
    await agent.type(target="day", text="2027-02-28")
    await agent.select_option(target="size", values=["L"])
    assert await agent.js("model()") == {
        "name": "Ada",
        "code": "AB1",
        "fixed": "same",
        "day": "2027-02-28",
        "size": "L",
    }


@pytest.mark.parametrize("editor", ["prosemirror", "codemirror", "contenteditable"])
async def test_an_editor_holds_exactly_the_new_text(agent, library, editor):
    target = ref(await library(editor), "textbox")
    for text in ("if (a) {\n  <b>two</b> 😀\nthree", "one line (", "x"):
        await agent.type(target=target, text=text)
        assert await agent.js("model()") == text
    await agent.type(target=target, text=" more", append=True)
    assert await agent.js("model()") == "x more"
    await agent.type(target=target, text="")
    assert (await agent.js("model()")).strip() == ""


PICKERS = {
    "date": "2027-03-04",
    "time": "17:05",
    "month": "2027-11",
    "week": "2027-W09",
    "datetime-local": "2027-03-04T17:05",
    "range": "70",
    "color": "#12ab34",
}


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
async def test_pickers_in_any_locale(tmp_path, site, locale):
    inputs = "".join(f"<input type={kind} aria-label='the {kind} field'>" for kind in PICKERS)
    log = "log = []; oninput = onchange = (e) => log.push(`${e.type} ${e.target.value}`)"
    async with connect(tmp_path, f"--browser-arg=--lang={locale}", env={"LANGUAGE": locale[:2]}) as agent:
        await agent.navigate(url=site.page(f"{inputs}<script>{log}</script>"))
        await agent.fill_form(fields=[{"target": f"the {kind} field", "value": v} for kind, v in PICKERS.items()])
        assert await agent.js("log") == [
            f"{event} {value}" for value in PICKERS.values() for event in ("input", "change")
        ]


async def test_what_cannot_work_fails_with_the_choices(agent, show):
    await show("""<input aria-label=Code readonly><input aria-label=Day type=date max=2027-12-31 value=2027-01-01>
        <select aria-label=Land><option>Norway<option>Nepal<option disabled>Oz</select><button>Go</button>
        <input aria-label=Zip maxlength=5><input aria-label=Age type=number><input aria-label=Level type=range max=10>""")
    for tool, arguments, words in [
        ("type", {"target": "Code", "text": "x"}, "readonly"),
        ("type", {"target": "Day", "text": "2027-02-30"}, "YYYY-MM-DD to 2027-12-31"),
        ("type", {"target": "Level", "text": "11"}, "to 10"),
        ("type", {"target": "Go", "text": "x"}, "takes no text"),
        ("type", {"target": "Land", "text": "x"}, "browser_select_option"),
        ("type", {"target": "Zip", "text": "123456"}, "5 characters at most"),
        ("type", {"target": "Zip", "text": "1\n"}, "one line"),
        ("type", {"target": "Age", "text": "ten"}, "takes a number"),
        ("type", {"text": "x"}, "No field has the focus"),
        ("select_option", {"target": "Land", "values": ["Norwya"]}, '"Norway"'),
        ("select_option", {"target": "Land", "values": ["Oz"]}, "disabled"),
        ("select_option", {"target": "Land", "values": ["Nepal", "Norway"]}, "exactly one"),
    ]:
        assert words in await agent.fails(tool, **arguments)
    assert await agent.js("document.querySelector('[type=date]').value") == "2027-01-01"


async def test_an_autocomplete_answers_in_the_same_reply(agent, site, show):
    await show(f"""<input aria-label=City id=city><ul id=list role=listbox></ul><script>let timer;
        city.onkeyup = () => {{ clearTimeout(timer); timer = setTimeout(async () => {{
            const rest = await (await fetch('{site.page("lo", delay=0.1, content_type="text/plain")}')).text();
            list.innerHTML = `<li role=option>${{city.value}}${{rest}}</li>` }}, 300) }}</script>""")
    assert 'option "Oslo"' in await agent.type(target="City", text="Os")
    assert 'option "東京lo"' in await agent.type(target="City", text="東京")


async def test_long_text_keys_and_submitting(agent, show):
    await show("""<textarea id=notes aria-label=Notes></textarea><form onsubmit="this.append('Sent'); return false">
        <input id=q aria-label=Query></form><script>keys = []; onkeydown = (e) => keys.push(e.key)</script>""")
    text = "A line with <tags> & 'quotes'\t😀\n" * 300
    assert "characters)" in await agent.type(target="Notes", text=text)
    assert await agent.js("notes.value") == text
    await agent.js("keys = []")
    await agent.type(target="Query", text="aB1", slowly=True)
    assert "Sent" in await agent.type(text="!", append=True, submit=True)
    assert await agent.js("[q.value, keys]") == ["aB1!", ["a", "B", "1", "End", "!", "Enter"]]
    await agent.press_key(key="ControlOrMeta+A", target="Query")
    await agent.press_key(key="Backspace")
    assert await agent.js("q.value") == ""
    assert "Enter" in await agent.fails("press_key", key="Entr")


async def test_masks_and_code_boxes_get_real_keys(agent, show):
    await show(
        """<input aria-label=Phone id=phone><p id=code>"""
        + "<input maxlength=1>" * 4
        + """</p><script>
        let digits = ''; phone.oninput = () => (phone.value = digits);
        phone.onkeydown = (e) => { if (e.key === 'Backspace') phone.value = digits = '';
            else if (/^\\d$/.test(e.key)) { e.preventDefault();
                digits = (phone.selectionStart < phone.selectionEnd ? '' : digits) + e.key; phone.value = digits } };
        code.oninput = (e) => e.target.nextSibling?.focus()</script>"""
    )
    assert '"5551234"' in await agent.type(target="Phone", text="5551234")
    await agent.type(target="#code >> input >> nth=0", text="9876")
    assert await agent.js("[...code.children].map((box) => box.value).join('')") == "9876"


FORM = """<form onsubmit="window.sent = Object.fromEntries(new FormData(this)); return false">
    <label>Name <input name=name></label><label>Bio <textarea name=bio></textarea></label>
    <label>Land <select name=land onchange="setTimeout(() => city.add(new Option('Bergen')))"><option><option value=no>Norway</select></label>
    <label>City <select name=city id=city><option></select></label><label>Plan <select name=plan><option>Free</select></label>
    <label><input type=checkbox name=news> News</label>
    <fieldset><legend>Size</legend><label><input type=radio name=size value=s> Small</label>
    <label><input type=radio name=size value=l> Large</label></fieldset>
    <label>Secret <input type=password name=secret></label><button>Send</button></form>"""
VALUES = {
    "Name": "Ada",
    "Bio": "a\nb",
    "Land": "no",
    "City": "Bergen",
    "Plan": "Free",
    "News": True,
    "Size": "Large",
    "Secret": "hunter2",
}


async def test_a_form_of_every_kind_of_field(agent, show):
    await show(FORM)
    reply = await agent.fill_form(fields=[{"target": t, "value": v} for t, v in VALUES.items()], submit=True)
    assert reply.startswith("Filled 8 of 8")
    assert "hunter2" not in reply
    sent = await agent.js("sent")
    assert list(sent.values()) == ["Ada", "a\nb", "no", "Bergen", "Free", "on", "l", "hunter2"]


async def test_field_five_of_eight_fails(agent, show):
    await show(FORM)
    fields = [{"target": target, "value": value} for target, value in (VALUES | {"Plan": "Gold"}).items()]
    lines = (await agent.fails("fill_form", fields=fields, submit=True)).splitlines()
    assert lines[0] == "Filled 7 of 8 fields, so the form was not submitted:"
    assert 'no option "Gold"' in lines[5]
    assert lines[6].endswith(": checked")
    assert await agent.js("window.sent") is None


async def test_a_form_that_the_browser_will_not_submit_says_so(agent, show):
    await show("<form><input aria-label=Name><input aria-label=Mail required><button>Send</button></form>")
    assert '"Mail"' in (reply := await agent.click(target="Send"))
    assert "invalid" in reply
    assert '"Mail"' in await agent.fails("fill_form", fields=[{"target": "Name", "value": "Ada"}], submit=True)


async def test_listboxes_multiple_selects_and_sliders(agent, show):
    await show("""<div role=combobox aria-label=Fruit aria-controls=list aria-expanded=false tabindex=0 id=box
        onclick="this.ariaExpanded = true; setTimeout(() => (list.hidden = false), 80)">None</div>
        <ul role=listbox id=list hidden onclick="box.textContent = event.target.textContent; box.ariaExpanded = false; this.hidden = true">
        <li role=option>Fig<li role=option data-value=p>Pear</ul>
        <select multiple id=many aria-label=Many><option>A<option selected>B<option>C</select>
        <div role=slider aria-label=Volume aria-valuenow=3 tabindex=0
        onkeydown="this.ariaValueNow -= event.key === 'ArrowLeft' ? 1 : -1">|</div>""")
    await agent.select_option(target="Fruit", values=["p"])
    assert await agent.js("box.textContent") == "Pear"
    assert '"Fig"' in await agent.fails("select_option", target="Fruit", values=["Fog"])
    assert '"A, C"' in await agent.select_option(target="Many", values=["C", "A"])
    assert ': "7"' in await agent.fill_form(fields=[{"target": "Volume", "value": 7}])


async def test_a_caption_stands_for_the_unlabelled_field_after_it(agent, show):
    await show("""<table><tr><td><b>Genre</b><td><input id=genre><tr><td>Year<td>unknown<tr><td><td><input id=other></table>
        <span>Title</span><br><input id=named>""")
    await agent.fill_form(fields=[{"target": "Genre", "value": "drama"}, {"target": "Title", "value": "Up"}])
    assert "takes no text" in await agent.fails("type", target="Year", text="2011")
    assert await agent.js("[genre.value, named.value, other.value]") == ["drama", "Up", ""]


async def test_the_focus_is_followed_through_frames(agent, site, show):
    await show(
        f"<iframe src={site.page('<input aria-label=Inner>', 'b')}></iframe><input aria-label=Outer><button>Next</button>"
    )
    await agent.click(target="Inner")
    assert 'textbox "Inner"' in await agent.type(text="a")
    await agent.click(target="Outer")
    assert 'textbox "Outer"' in await agent.type(text="b")
    assert 'The focus is on button "Next"' in await agent.press_key(key="Tab")


TAGS = """<ul id=tags></ul><input id=box aria-label=Tags><script>{}.addEventListener("keydown", (event) => {{
    if (event.key !== ",") return;
    event.preventDefault(); tags.innerHTML += `<li>${{box.value}}`; box.value = "" }})</script>"""


@pytest.mark.parametrize(("listener", "slowly"), [("box", False), ("box", True), ("document", True)])
async def test_a_field_that_takes_text_by_its_keys_gets_it_once(agent, show, listener, slowly):
    await show(TAGS.format(listener))
    assert 'left "c" in the field' in await agent.type(target="Tags", text="a,b,c", slowly=slowly)
    assert await agent.js("[...tags.children].map((tag) => tag.textContent)") == ["a", "b"]


async def test_text_is_not_typed_again_once_the_page_has_used_a_key(agent, show):
    await show("""<p id=line></p><input aria-label=Shell oninput="this.value = ''">
        <script>onkeydown = (event) => line.append(event.key)</script>""")
    assert "type slowly" in await agent.fails("type", target="Shell", text="pwd")
    assert await agent.js("line.textContent") == "d"


async def test_text_that_the_page_cut_is_not_submitted(agent, show):
    await show("""<form onsubmit="window.sent = true; return false">
        <input aria-label=Card oninput="this.value = this.value.slice(0, 4)"></form>""")
    assert 'only "1234"' in await agent.fails("type", target="Card", text="123456", submit=True)
    fields = [{"target": "Card", "value": "654321"}]
    assert 'only "6543"' in await agent.fails("fill_form", fields=fields, submit=True)
    assert await agent.js("window.sent") is None


async def test_a_form_reports_the_value_that_it_submits(agent, show):
    await show("""<form onsubmit="return false"><input aria-label=Count onchange="this.value += '.00'">
        <button type=submit>Order</button><button>Cancel</button></form>""")
    reply = await agent.fill_form(fields=[{"target": "Count", "value": "9"}], submit=True)
    assert '"9.00" (the page changed' in reply
    assert 'Clicked button "Order"' in reply


async def test_a_form_with_several_submit_buttons_is_not_submitted(agent, show):
    await show(
        "<form onsubmit='window.sent = true'><input aria-label=Email><button>Delete</button><button>Save</button>"
    )
    reply = await agent.fails("fill_form", fields=[{"target": "Email", "value": "a@b.c"}], submit=True)
    assert all(words in reply for words in ("Filled 1 of 1", 'button "Delete"', 'button "Save"'))
    assert await agent.js("window.sent") is None


async def test_an_option_is_known_by_a_whole_part_of_its_label(agent, show):
    await show("<select aria-label=State><option>AL - Alabama<option>WV - West Virginia</select>")
    assert "Closest" in await agent.fails("select_option", target="State", values=["Virginia"])
    assert '"WV - West Virginia"' in await agent.select_option(target="State", values=["west virginia"])


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("who.textContent = 'Cleo'", "that element is now"),
        ("qty.ariaLabel = 'Price'", 'textbox "Price"'),
        ("qty.type = 'number'", "spinbutton"),
        ("qty.readOnly = true", "is readonly"),
        ("veil.hidden = false", "is covered by"),
    ],
)
async def test_a_field_that_is_refused_does_not_get_the_focus(agent, show, change, error):
    await show("""<input id=other aria-label=Other><div id=veil hidden style="position: fixed; inset: 0">Wait</div>
        <ul><li><span id=who>Ada</span> <input id=qty aria-label=Amount><li>Bob <input aria-label=Amount></ul>""")
    target = ref(await agent.type(target="Ada >> Amount", text="1"), "Typed")
    await agent.js(f"other.focus(); {change}")
    assert error in await agent.fails("type", target=target, text="2", timeout_ms=100)
    assert await agent.js("[document.activeElement.id, qty.value]") == ["other", "1"]


@pytest.mark.parametrize("rows", [0, 3000])
@pytest.mark.parametrize("by_ref", [False, True])
async def test_what_the_focus_opens_is_in_the_reply(agent, show, rows, by_ref):
    filler = "<div><b>Row</b></div>" * rows
    await show(f"""{filler}<div><input aria-label=City value=old
        onfocus="hint.hidden = false; setTimeout(() => (late.hidden = false), 100)">
        <p id=hint hidden>Any town</p><p id=late hidden>Near you</p></div>{filler}""")
    target = ref(await agent.find(pattern="City"), "textbox") if by_ref else "City"
    reply = await agent.type(target=target, text="Oslo")
    assert ': "Oslo"' in reply and "Any town" in reply and "Near you" in reply
