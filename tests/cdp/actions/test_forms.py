"""Whole forms in one call: pickers, tags, calendars, files, and fields that depend on others."""

import pytest
from harness.agent import ref
from tabwire.cdp.actions.widgets.pickers import keys_for

# Opens a floating box below a field, which a press elsewhere closes.
POPUP = """<style>body > :not([hidden], script) { display: block; margin: 8px } .popup { position: absolute; background: white; margin: 0 }
    </style><script>
    window.model = {};
    function popup(field, html, onclick) {
      document.querySelector(".popup")?.remove();
      const box = Object.assign(document.createElement("div"), {className: "popup", innerHTML: html, onclick});
      box.style.top = field.getBoundingClientRect().bottom + "px";
      return document.body.appendChild(box);
    }
    onmousedown = (event) => event.target.closest(".popup") || document.querySelector(".popup")?.remove();
    </script>"""
CALENDAR = """<script>function calendar(field) {
      let month = 2;
      const page = () => `<button aria-label="Previous month">&lt;</button>
        <b>${new Date(2026, month).toLocaleString("en", {month: "long", year: "numeric"})}</b>
        <button aria-label="Next month">&gt;</button><div style="width: 220px"><i>30</i> <i>31</i> ` +
        Array.from({length: new Date(2026, month + 1, 0).getDate()},
          (_, at) => `<button ${at == 12 ? "disabled" : ""}>${at + 1}</button>`).join("") + "</div>";
      const box = popup(field, page(), ({target}) => {
        if (target.ariaLabel) month += target.ariaLabel[0] == "N" ? 1 : -1, box.innerHTML = page();
        else field.value = new Date(2026, month, target.textContent).toLocaleDateString("en-GB");
      });
    }</script>"""


def fields(**values):
    return [{"target": name, "value" if isinstance(each, str) else "values": each} for name, each in values.items()]


async def test_lists_of_links_and_cells(agent, show):
    await show(f"""{POPUP}<div role=combobox tabindex=0 aria-label=Labels onclick="popup(this,
          '<a href=#>bug<br>It is broken</a><br><a href=#>idea</a><br><a href=#>question</a>', (event) => {{
            (model.labels ??= []).push(event.target.firstChild.data); this.textContent = model.labels; return false }})"
        >None</div>
        <input role=combobox aria-label=Owner aria-haspopup=grid readonly onclick="popup(this,
          '<table role=grid><tr><td role=gridcell>Ann<tr><td role=gridcell>Bob</table>',
          (event) => this.value = model.owner = event.target.textContent)">
        <label><input type=checkbox onchange="model.urgent = checked">Urgent</label>""")
    reply = await agent.fill_form(fields=fields(Labels=["bug", "question"], Owner="Bob", Urgent="true"))
    assert await agent.js("model") == {"labels": ["bug", "question"], "owner": "Bob", "urgent": True}
    assert '"bug", "question"' in reply
    assert '"Ann", "Bob"' in await agent.fails("select_option", target="Owner", values=["Cy"])
    assert not await agent.js("!!document.querySelector('.popup')")


async def test_calendars_are_turned_and_closed(agent, show):
    await show(f"""{POPUP}{CALENDAR}<input id=a aria-label=From readonly onclick=calendar(this)>
        <input id=b aria-label=Until placeholder=DD/MM/YYYY onfocus=calendar(this)>
        <label><input id=c type=checkbox>Paid</label>""")
    await agent.fill_form(fields=fields(From="2025-12-30", Until="2026-06-01", Paid="true"))
    assert await agent.js("[a.value, b.value, c.checked]") == ["30/12/2025", "01/06/2026", True]
    assert "does not offer 2026-04-13" in await agent.fails("fill_form", fields=fields(From="2026-04-13"))
    assert await agent.js("a.value") == "30/12/2025"


async def test_tags_are_entered_without_submitting(agent, show):
    await show("""<form onsubmit="window.sent = true; return false"><div class=tags style="display: flex">
        <div id=box style="display: contents">
        <span>old<button type=button aria-label=Remove onclick=parentNode.remove()>x</button></span>
        <input aria-label=Topics onkeydown="if (event.key == 'Enter') {
          const tag = box.firstElementChild.cloneNode(true); tag.firstChild.data = value; this.before(tag); value = '' }">
        </div></div><p><input id=plain aria-label=Name value=Ann></p><button>Save</button></form>""")
    await agent.fill_form(fields=fields(Topics=["tea", "jam"]))
    assert await agent.js("[...box.querySelectorAll('span')].map((each) => each.firstChild.data)") == ["tea", "jam"]
    assert "made no tag" in await agent.fails("fill_form", fields=fields(Name=["Bob", "Cy"]))
    assert await agent.js("[plain.value, 'sent' in window]") == ["Ann", False]


async def test_groups_ranges_and_pairs_of_lists(agent, show):
    await show("""<fieldset><legend>Days</legend><label><input type=checkbox checked>Mon</label>
        <label><input type=checkbox>Tue</label><label><input type=checkbox>Wed</label></fieldset>
        <fieldset><legend>Price</legend><input id=low aria-label=Lowest><input id=high aria-label=Highest></fieldset>
        <fieldset><legend>Rights</legend><select multiple id=a aria-label=Available><option>read<option>write</select>
        <button onclick="b.append(...a.selectedOptions)">Add</button>
        <button onclick="a.append(...b.selectedOptions)">Remove</button>
        <select multiple id=b aria-label=Chosen><option>delete</select></fieldset>""")
    reply = await agent.fill_form(fields=fields(Days=["Tue", "Wed"], Price=["5", "9"], Rights=["read"]))
    assert await agent.js("[...document.querySelectorAll('input:checked')].map((e) => e.labels[0].innerText)") == [
        "Tue",
        "Wed",
    ]
    assert await agent.js("[low.value, high.value, b.innerText]") == ["5", "9", "read"]
    assert '"read". No longer chosen: "delete"' in reply
    await agent.fill_form(fields=fields(Available="write"))
    assert await agent.js("[...b.options].map((each) => each.text)") == ["read", "write"]


async def test_fields_that_appear_and_files(agent, show):
    folder = agent.home / "output" / "photos"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "a.txt").write_text("a")
    await show("""<label><input type=checkbox onchange="more.hidden = false">Company</label>
        <p id=more hidden><input id=vat aria-label=VAT></p><textarea aria-label=Story></textarea>
        <input id=one type=file aria-label=Logo><input id=tree type=file aria-label=Album webkitdirectory>""")
    values = fields(VAT="NO1", Company="true", Story="word " * 30, Logo="photos/a.txt", Album="photos")
    reply = await agent.fill_form(fields=values)
    held = await agent.js("[vat.value, one.files[0].name, tree.files[0].webkitRelativePath]")
    assert held == ["NO1", "a.txt", "photos/a.txt"]
    assert "(150 characters)" in reply
    assert reply.count("word") < 10
    assert "is a folder" in await agent.fails("upload_file", target="Logo", paths=["photos"])
    assert "Filled 1 of 2" in await agent.fails("fill_form", fields=fields(Logo=__file__, VAT="NO2"))
    assert await agent.js("one.files[0].name") == "a.txt"


async def test_values_that_only_aria_tells(agent, show):
    step = "{ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1}[event.key] ?? 0"
    await show(f"""<div id=guests role=spinbutton tabindex=0 aria-label=Guests aria-valuemin=0 aria-valuemax=9
          style="height: 20px" onkeydown="this.ariaValueNow = +this.ariaValueNow + ({step})"></div>
        <label>Size</label><div id=size role=slider tabindex=0 aria-valuenow=1 aria-valuetext=M style="height: 20px"
          onkeydown="this.ariaValueNow = Math.max(0, Math.min(2, +this.ariaValueNow + ({step})));
          this.ariaValueText = 'SML'[this.ariaValueNow]">1</div>""")
    await agent.fill_form(fields=fields(Guests="4", Size="S"))
    assert await agent.js("[guests.ariaValueNow, size.ariaValueText]") == ["4", "S"]
    assert '"S", "M", "L"' in await agent.fails("fill_form", fields=fields(Size="XL"))
    assert await agent.js("size.ariaValueText") == "S"


async def test_a_dialog_of_choices_is_confirmed(agent, show):
    await show("""<button id=pet aria-haspopup=dialog aria-label=Pet onclick=box.showModal()>None</button>
        <dialog id=box><form method=dialog><label><input type=radio name=kind value=Cat>Cat</label>
        <label><input type=radio name=kind value=Dog>Dog</label><button>Cancel</button>
        <button onclick="pet.textContent = form.kind.value; pet.ariaLabel = 'Pet, ' + form.kind.value">OK</button></form></dialog><input aria-label=Name>""")
    await agent.fill_form(fields=fields(Pet="Dog", Name="Rex"))
    assert await agent.js("[pet.textContent, box.open]") == ["Dog", False]
    assert '"Cat", "Dog"' in await agent.fails("select_option", target="Pet", values=["Eel"])
    assert await agent.js("[pet.textContent, box.open]") == ["Dog", False]


async def test_labels_of_hidden_inputs_and_fields_in_other_tabs(agent, show):
    await show(f"""{POPUP}<div id=first role=tabpanel aria-labelledby=tab><div><label for=photo>Photo</label><input type=hidden id=photo><button onclick="popup(this,
          '<label><input type=checkbox checked>Large</label> <a href=#1>Barn</a> <a href=#2>Hen</a> <a href=#3>Hen</a>',
          (event) => {{ photo.value = event.target.hash; this.textContent = 'Change ' + event.target.text }})"
          >Choose an image</button></div>
        <div><label for=carrier>Town</label><input type=text id=carrier hidden><p><input id=town></p></div></div>
        <button role=tab id=tab onclick="first.hidden = false">Main</button>
        <button role=tab aria-controls=more onclick="more.hidden = false; first.hidden = true">More</button>
        <div><div id=more role=tabpanel hidden><details><summary>Rare</summary><input id=slug aria-label=Slug></details>
        </div></div>""")
    assert "clicked, but" not in await agent.fill_form(fields=fields(Photo="Barn", Town="Oslo", Slug="barn"))
    assert await agent.js("[photo.value, town.value, slug.value]") == ["#1", "Oslo", "barn"]
    assert "several options" in await agent.fails("fill_form", fields=fields(Photo="Hen"))


async def test_a_menu_of_radio_items(agent, show):
    await show("""<button aria-haspopup=menu aria-controls=list aria-expanded=false id=sort
          onclick="this.ariaExpanded = !(list.hidden = !list.hidden)">Sort</button>
        <div role=menu id=list hidden style="position: absolute" onclick="sort.click();
          for (const each of this.children) each.ariaChecked = each == event.target && each.id != 'size'">
        <p role=menuitemradio aria-checked=true>Name<p role=menuitemradio aria-checked=false id=date>Date
        <p role=menuitemradio aria-checked=false id=size>Size</div>
        <script>onkeydown = (event) => event.key == "Escape" && !list.hidden && sort.click()</script>""")
    assert '"Date"' in await agent.select_option(target="Sort", values=["Date"])
    assert await agent.js("[date.ariaChecked, list.hidden]") == ["true", True]
    assert "is not checked" in await agent.fails("select_option", target="Sort", values=["Size"])


async def test_menus_without_roles_and_a_select_that_resets(agent, show):
    await show("""<style>ul ul { display: none; position: absolute; margin: 0 } li:hover > ul { display: block }</style>
        <ul><li><a href=#all>Priority</a><ul><li><a href=#low>Low</a><li><a href=#urgent>Urgent</a></ul></ul><br><br>
        <select aria-label=Add onchange="if (value == 'Author') { selectedOptions[0].disabled = true;
          rows.innerHTML = '<p>Author is</p>' } value = ''"><option><option>Author<option>Date</select><div id=rows></div>
        <a href=# class=menu-button onclick="list.hidden = !list.hidden; return false">Main</a>
        <ul id=list hidden style="position: absolute; margin: 0"><li><a href=#>View</a><ul><li><a href=#>Grid</a></ul></ul>""")
    await agent.select_option(target="Priority", values=["Urgent"])
    assert await agent.js("location.hash") == "#urgent"
    assert "no longer offered" in await agent.select_option(target="Add", values=["Author"])
    assert "did not keep" in await agent.fails("select_option", target="Add", values=["Date"])
    assert '"Grid"' in await agent.fails("select_option", target="Main", values=["View", "Rulers"])
    assert await agent.js("list.hidden")


async def test_pickers_menus_and_trees_of_a_kit(agent, site, bundle):
    page = site.page(f"<div id=root></div><script src={bundle.replace('fixtures', 'kits')}></script>")
    await agent.navigate(url=f"{page}#pickers")
    await agent.wait_for(target="Due")
    wanted = {"Due": "2026-05-20", "Topics": ["tea", "jam"], "Paid": "true"}
    await agent.fill_form(fields=fields(**wanted))
    assert await agent.js("model") == wanted
    assert '"Export > PDF"' in await agent.select_option(target="File", values=["Export", "PDF"])
    await agent.select_option(target="role=tree", values=["src > lib > a.py"])
    assert await agent.js("[model.command, model.node]") == ["PDF", "a.py"]
    assert '"PDF", "CSV"' in await agent.fails("select_option", target="File", values=["Export", "XML"])


async def test_a_ref_outlasts_the_content_that_names_it(agent, show):
    outline = await show("""<canvas tabindex=0 onclick="textContent += 'a'">Score</canvas>
        <div role=group tabindex=0 style="cursor: pointer" onclick="textContent += 'a'">Board</div>
        <fieldset><legend>Days</legend><input type=checkbox><input type=checkbox></fieldset>""")
    canvas, board = ref(outline, "canvas"), ref(await agent.click(target="Board"), "Clicked")
    for each in [canvas, board] * 2:
        assert f"[ref={each}]." in await agent.click(target=each)
    assert ref(await agent.snapshot(), "canvas") == canvas
    assert f"[ref={ref(outline, 'Days')}]" in await agent.fill_form(fields=fields(Days=[]))


@pytest.mark.parametrize(
    ("value", "parts", "keys"),
    [
        ("2026-03-09", "month day year", "2026 03 09"),
        ("0:05", "hour minute period", "12 05 a"),
        ("2026-03-09T13:30", "day month year hour minute period", "2026 03 09 01 30 p"),
    ],
)
def test_the_keys_for_each_part_of_a_date(value, parts, keys):
    typed, held = keys_for(value, parts.split())
    assert (list(typed.values()), held) == (keys.split(), value.zfill(5))


async def test_the_last_field_is_committed_and_keeps_the_focus(agent, show):
    await show("""<input aria-label=Crop><input id=area aria-label=Area onchange="out.textContent = 'Took ' + value">
        <p id=out></p>""")
    assert "Took 40" in await agent.fill_form(
        fields=[{"target": "Crop", "value": "Rye"}, {"target": "Area", "value": "40"}]
    )
    assert await agent.js("document.activeElement === area && area.selectionStart") == 2


async def test_a_typed_option_that_only_screen_readers_are_offered(agent, show):
    await show("""<div><input id=key role=combobox aria-label=Key aria-controls=list aria-expanded=false
        oninput="option.textContent = value; ariaExpanded = true; setAttribute('aria-activedescendant', 'option')"
        onkeydown="if (event.key == 'Enter') (chosen.textContent = value), (value = ''), (ariaExpanded = false)"
        onblur="value = ''"><span id=chosen></span></div>
        <div id=list role=listbox style="height: 0; width: 0; overflow: hidden"><div id=option role=option></div></div>""")
    await agent.select_option(target="Key", values=["stage"])
    assert await agent.js("chosen.textContent") == "stage"
