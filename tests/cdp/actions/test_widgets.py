"""Fields and controls that pages build for themselves."""


async def test_slotted_text_is_a_target(agent, show):
    await show("""<x-chip onclick="window.hit = true">Wifi</x-chip><div style="display: contents">Loose</div>
        <div hidden><div style="display: contents">Unseen</div></div><script>
        document.querySelector('x-chip').attachShadow({mode: 'open'}).innerHTML = '<slot></slot>'</script>""")
    await agent.click(target="Wifi")
    assert await agent.js("hit")
    await agent.wait_for(text="Loose")
    await agent.wait_for(text="Unseen", state="hidden")


async def test_a_custom_select_shows_its_value(agent, show):
    page = await show("""<button role=combobox aria-label=Fruit onclick="this.textContent = 'Pear'">Fig</button>""")
    assert page.endswith(': "Fig"')
    assert (await agent.click(target="Fruit")).endswith(': "Pear"')


async def test_an_option_is_not_taken_from_another_list(agent, show):
    await show("""<ul role=listbox aria-label=Other><li role=option onclick="window.wrong = true">Pear</ul>
        <button role=combobox aria-label=Fruit aria-expanded=false id=box
        onclick="this.ariaExpanded = true; portal.hidden = false">None</button>
        <ul role=listbox id=portal hidden onclick="box.textContent = event.target.textContent; this.hidden = true">
        <li role=option>Pear</ul>""")
    await agent.select_option(target="Fruit", values=["Pear"])
    assert await agent.js("[box.textContent, 'wrong' in window]") == ["Pear", False]


async def test_a_choice_that_the_page_ignores_fails(agent, show):
    await show("""<div role=radiogroup aria-label=Ship><div role=radio aria-checked=false>Sea</div></div>
        <fieldset onclick="return false"><legend>Size</legend><label><input type=radio> Large</label></fieldset>""")
    error = await agent.fails(
        "fill_form", fields=[{"target": "Ship", "value": "Sea"}, {"target": "Size", "value": "Large"}]
    )
    assert "Filled 0 of 2" in error
    assert '"Sea" is not selected' in error


async def test_values_replace_the_selection_of_a_multiple_listbox(agent, show):
    await show("""<div role=listbox aria-label=Days aria-multiselectable=true id=days
        onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
        <p role=option aria-selected=true>Mon<p role=option aria-selected=true>Tue<p role=option>Wed</div>""")
    await agent.select_option(target="Days", values=["Tue", "Wed"])
    assert await agent.js("[...days.children].map((day) => day.ariaSelected)") == ["false", "true", "true"]


async def test_text_that_went_elsewhere_is_not_typed_twice(agent, show):
    await show("""<p id=tags></p><input aria-label=Tags onkeydown="if (event.key === ',') {
        event.preventDefault(); tags.append(this.value); this.value = '' }">
        <input aria-label=Decoy onbeforeinput="event.preventDefault(); real.focus()"><input aria-label=Real id=real>""")
    assert "took the text" in await agent.type(target="Tags", text="red,")
    assert await agent.js("tags.textContent") == "red"
    assert 'moved to textbox "Real"' in await agent.fails("type", target="Decoy", text="abc")


async def test_an_editor_that_fills_a_frame(agent, show):
    page = await show("""<iframe title=Post srcdoc="<body contenteditable>old"></iframe>
        <iframe title=Note srcdoc="old<script>document.designMode = 'on'</script>"></iframe>""")
    assert page.count("- textbox") == 2
    await agent.fill_form(fields=[{"target": "Post", "value": "one"}, {"target": "Note", "value": "two"}])
    await agent.type(text="!", append=True)
    assert await agent.js("[0, 1].map((at) => frames[at].document.body.innerText)") == ["one", "two!"]


async def test_a_button_that_ignores_the_mouse_is_not_called_covered(agent, show):
    await show('<button style="pointer-events: none">Pay</button><p inert><button>Send</button>')
    for target in ("Pay", "Send"):
        assert "ignores the mouse" in await agent.fails("click", target=target, timeout_ms=50)


async def test_a_switch_that_flips_late_does_not_stop_the_submission(agent, show):
    await show("""<form onsubmit="window.sent = true; return false"><button type=button role=switch aria-checked=false
        onclick="setTimeout(() => (this.ariaChecked = true), 150)">Alerts</button><button>Send</button></form>""")
    await agent.fill_form(fields=[{"target": "Alerts", "value": True}], submit=True)
    assert await agent.js("sent")


async def test_a_click_on_a_card_avoids_a_part_that_only_has_a_listener(agent, show):
    await show("""<div id=card style="display: flex; width: 300px" onclick="window.did = 'open'">
        <span style="width: 130px">Invoice</span>
        <span style="width: 40px" onclick="event.stopPropagation(); window.did = 'delete'">x</span></div>""")
    await agent.click(target="#card")
    assert await agent.js("did") == "open"


async def test_a_field_that_is_emptied_late_did_not_keep_the_text(agent, show):
    await show("""<input aria-label=Code oninput="setTimeout(() => (this.value = ''), 200)">""")
    assert "did not keep" in await agent.fails("type", target="Code", text="abc")


async def test_a_click_on_a_native_select_says_how_to_choose(agent, show):
    await show("<select aria-label=Size><option>S<option>M</select>")
    assert "browser_fill_form" in await agent.click(target="Size")


async def test_the_label_of_a_hidden_textarea_leads_to_its_editor(agent, show):
    await show("""<label for=source>Body</label><textarea id=source hidden></textarea>
        <div><iframe srcdoc="<body contenteditable><p>old</p></body>"></iframe></div>""")
    reply = await agent.type(target="Body", text="one\ntwo")
    assert reply.startswith("Typed into textbox") and reply.endswith(r'"one\ntwo"')


async def test_a_label_for_a_group_beats_a_field_with_a_longer_name(agent, show):
    await show("""<label for=sizes>Size</label><div><b>*</b><div id=sizes role=radiogroup>
        <label><input type=radio id=large>L</label></div></div><input aria-label="Page size">""")
    await agent.fill_form(fields=[{"target": "Size", "value": "L"}])
    assert await agent.js("large.checked")


async def test_a_header_labelled_with_its_own_text_is_one_match(agent, show):
    await show("""<table><tr><th aria-label=Name style="cursor: pointer" onclick="window.sorted = true">
        <span>Name</span><th>Age</table>""")
    await agent.click(target="Name")
    assert await agent.js("sorted")


async def test_a_field_that_refuses_the_focus_takes_no_other_line_of_the_form(agent, show):
    await show("<input aria-label=A onfocus='this.blur()'><input aria-label=B>")
    error = await agent.fails("fill_form", fields=[{"target": "A", "value": "1"}, {"target": "B", "value": "2"}])
    assert "Filled 1 of 2" in error
    assert "cannot take the focus" in error


async def test_a_date_in_parts_takes_an_iso_date(agent, show):
    part = """<span role=spinbutton tabindex=0 aria-label={} aria-valuemax={}
        onkeydown="this.ariaValueNow = this.textContent += event.key">{}</span>""".format
    await show(f"""<span id=due>Due</span><div role=group aria-labelledby=due id=parts style="height: 20px">
        {part("Tag", 31, "")}.{part("Monat", 12, "")}.{part("Jahr", 9999, "")}</div>""")
    assert '"2027-03-04"' in await agent.fill_form(fields=[{"target": "Due", "value": "2027-03-04"}])
    assert await agent.js("parts.innerText") == "04.03.2027"
    assert "YYYY-MM-DD" in await agent.fails("type", target="Due", text="03/04/2027")
    assert "did not keep the date" in await agent.fails("type", target="Due", text="2028-01-01")


async def test_the_label_of_a_custom_element_leads_to_the_input_inside(agent, show):
    await show("""<label><x-box id=box></x-box>Agree</label><script>customElements.define("x-box", class extends HTMLElement {
        static formAssociated = true;
        connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = "<input type=checkbox>" } })</script>""")
    await agent.fill_form(fields=[{"target": "Agree", "value": True}])
    assert await agent.js("box.shadowRoot.firstChild.checked")


async def test_a_slider_over_a_hidden_input_commits_its_value(agent, show):
    await show("""<input type=range aria-label=Volume style="position: absolute; clip: rect(0 0 0 0)"
        onkeyup="window.committed = this.value">""")
    for value in ("0", "70", "100"):
        await agent.fill_form(fields=[{"target": "Volume", "value": value}])
        assert await agent.js("committed") == value


async def test_indentation_is_read_back(agent, show):
    await show("<textarea aria-label=Code></textarea>")
    assert (await agent.type(target="Code", text="if a:\n    b")).endswith(r'"if a:\n    b"')


async def test_a_form_that_a_dialog_cuts_short_has_failed(agent, show):
    await show("<input aria-label=A oninput='confirm(`Sure?`)'><input aria-label=B>")
    error = await agent.fails("fill_form", fields=[{"target": "A", "value": "1"}, {"target": "B", "value": "2"}])
    assert '"B": not reached' in error
    await agent.handle_dialog(accept=False)
