"""Markup that could hide content from an outline, or a change from a reply."""

import re

import pytest
from harness.agent import ref


async def test_a_password_stays_hidden_when_shown_or_dotted_by_style(agent, show):
    page = await show("""<input type=password id=saved value=swordfish><input style="-webkit-text-security: disc" value=x9182>
        <button onclick="saved.type = 'text'">Show</button>""")
    replies = page + await agent.click(target="Show") + await agent.snapshot() + await agent.read(format="html")
    assert "swordfish" not in replies
    assert "x9182" not in replies


async def test_a_time_that_each_click_changes_is_no_clock(agent, show):
    await show("""<button onclick="setTimeout(() => (due.textContent = 'Due 10:' + ++minute), 30)">Later</button>
        <p id=due>Due 10:10</p><script>let minute = 10</script>""")
    for minute in (11, 12, 13):
        assert f"Due 10:{minute}" in await agent.click(target="Later")


async def test_the_label_of_a_hidden_select_is_no_textbox(show):
    assert (await show("<label>Size <select hidden><option>S</select></label>")).endswith("- text: Size")


async def test_controls_inside_a_named_drawing(agent, show):
    page = await show("""<svg aria-label=Seats width=200 height=60><a href=#help><text y=20>Help</text></a>
        <circle cx=150 cy=30 r=20 onclick="window.seat = 7"><title>Seat 7</title></circle></svg>""")
    assert 'link "Help"' in page
    assert '"Seat 7" [ref=' in page
    await agent.click(target="Seat 7")
    assert await agent.js("seat") == 7


async def test_a_fixed_app_shell_is_no_dialog(show):
    page = await show('<a href=#main>Skip</a><div style="position: fixed; inset: 0"><main><h1>Mail</h1></main></div>')
    assert "dialog" not in page


async def test_a_fast_ticker_stays_one_when_it_ticks_during_a_click(agent, show):
    await show("""<p id=up></p><button onclick="tick(); this.after('Done')">Go</button><script>let count = 0;
        const tick = () => { up.textContent = `Up ${++count}`; if (count === 40) document.title = 'warm' };
        setInterval(tick, 10)</script>""")
    await agent.wait_for(title="warm")
    effect, ticker = (await agent.click(target="Go")).splitlines()[1:]
    assert effect == "- text: Done"
    assert ticker.startswith("- text: Up ")


FILLER = "<div>" + "<p><b>Filler</b>" * 300 + "</div>"


async def test_a_popover_on_a_large_page_is_in_the_reply(agent, show):
    await show(f"<button popovertarget=tip>Help</button>{FILLER}<div popover id=tip><button>Got it</button></div>")
    assert 'button "Got it"' in await agent.click(target="Help")
    assert "Removed" in await agent.press_key(key="Escape")


async def test_a_value_that_a_script_sets_far_away_is_in_the_reply(agent, show):
    await show(f"""<button onclick="city.value = 'Oslo'">Copy</button>{FILLER}<input id=city aria-label=City>""")
    assert ': "Oslo"' in await agent.click(target="Copy")


async def test_a_drawer_at_the_end_of_a_long_run(agent, show):
    await show(f"""<style>body:not(.open) #drawer {{ display: none }}</style>
        <button onclick="document.body.className = 'open'">Menu</button>{"<div><b>Row</b></div>" * 300}
        <div id=drawer style="position: fixed; top: 0; right: 0"><a href=#out>Sign out</a></div>""")
    await agent.click(target="Menu")
    assert 'link "Sign out"' in await agent.snapshot()


async def test_a_modal_that_is_faded_out_is_closed(agent, show):
    page = await show("""<style>.closed { opacity: 0; pointer-events: none }</style>
        <div id=box class=closed style="position: fixed; inset: 30%"><div role=dialog aria-modal=true>Really?
        <button>Save</button></div></div><button onclick="box.className = ''">Save</button>""")
    assert "Really?" not in page
    assert "Really?" in await agent.click(target="Save")


async def test_reading_tells_which_boxes_are_checked(agent, show):
    await show("<label><input type=checkbox checked>Milk</label><label><input type=checkbox>Tea</label>")
    assert await agent.read(format="text") == "☑ Milk ☐ Tea"


async def test_fields_named_like_the_members_of_their_form(agent, show):
    await show("<form></form>")
    members = await agent.js("""const form = document.forms[0], names = [];
        for (const name in form) if (typeof form[name] !== "function" || !/[A-Z]/.test(name)) names.push(name);
        return [...names, "labels", "control", "value", "type", "checked", "form", "select", "data", "host"]""")
    hidden = "".join(f"<input type=hidden name={name}>" for name in members)
    page = await show(f"""<div><form onsubmit="document.body.append('Sent'); return false">{hidden}
        <label>City <input></label><p>Note</p><button>Go</button></form><p>After</p></div>""")
    assert re.sub(r" \[ref=e\d+\]", "", page).splitlines()[2:] == [
        "- form",
        '  - textbox "City"',
        "  - text: Note",
        '  - button "Go"',
        "- text: After",
    ]
    assert "Sent" in await agent.fill_form(fields=[{"target": "form >> City", "value": "Oslo"}], submit=True)
    assert "Clicked form" in await agent.click(target="css=form", method="dom")
    assert "Note" in await agent.click(target="Note")
    assert "Oslo" in await agent.read(target="css=form")
    assert "1 match" in await agent.inspect(target="css=form")


async def test_the_areas_of_an_image_map_are_links(agent, show):
    page = await show("""<p style="height: 2000px"></p><img usemap=#m alt=Plan width=200 height=100
        src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m>
        <area shape=rect coords=0,0,50,50 href=#hall alt=Hall><area shape=circle coords=150,50,20 href=#pool alt=Pool>
        <area shape=poly coords="60,0 100,0 60,90" href=#yard alt=Yard></map>""")
    assert "#pool" in await agent.click(target=ref(page, 'link "Pool"'))
    assert "#hall" in await agent.click(target="Hall")
    assert "#yard" in await agent.click(target="Yard")


async def test_a_document_in_an_object_is_a_frame(agent, show, site):
    inner = site.page("<button onclick='this.after(`Done`)'>Inner</button>", "b")
    assert 'button "Inner"' in await show(f"<object data={inner}></object>")
    assert "Done" in await agent.click(target="css=object >> Inner")
    assert "Inner" in await agent.read()


@pytest.mark.parametrize("style", ["position: fixed; bottom: 0", "display: inline", "display: block"])
async def test_a_message_is_shown_once_it_has_faded_in(agent, show, style):
    page = await show(f"""<button onclick="toast.style.opacity = 1">Save</button>
        <div id=toast style="opacity: 0; transition: opacity 0.1s; {style}">All stored</div>""")
    assert "All stored" not in page
    assert "All stored" in await agent.click(target="Save")


async def test_what_fades_in_on_hover_or_when_scrolled_to_is_shown(show):
    page = await show("""<style>.later { opacity: 0 }</style><div class=later><button>Edit</button></div>
        <p style="height: 2000px"></p><p class=later>From $5</p>""")
    assert "Edit" in page
    assert "From $5" in page


async def test_what_css_alone_reveals_far_away_is_in_the_reply(agent, show):
    await show(f"""<style>#menu, #terms {{ display: none }} :checked ~ #menu, #terms:target {{ display: block }}</style>
        <input type=checkbox id=switch hidden><div><label for=switch>Menu</label> <a href=#terms>Terms</a></div>
        {FILLER}{FILLER}<div id=menu>Sign out</div><div id=terms>No refunds</div>""")
    assert "Sign out" in await agent.click(target="Menu")
    assert "No refunds" in await agent.click(target="Terms")


async def test_a_cell_that_holds_only_a_dash(show):
    assert "Tea | - | 4" in await show("<table><tr><td>Tea<td>-<td>4<tr><td>Milk<td>2<td>3</table>")


async def test_a_page_that_keeps_replacing_its_elements(agent, show):
    await show("""<button>Stay</button><div id=list></div><script>let round = 0;
        const { port1, port2 } = new MessageChannel();
        (port1.onmessage = () => {
            list.innerHTML = `<a href=#>Link ${"x".repeat(++round % 7)}</a><x-y></x-y><input aria-label=Box><div></div>`;
            port2.postMessage(0);
        })()</script>""")
    for _ in range(5):
        assert "Stay" in await agent.snapshot()
        assert "Clicked" in await agent.click(target="Stay")
        for tool, arguments in [
            ("find", {"pattern": "Link"}),
            ("inspect", {"target": "Link"}),
            ("snapshot", {"mode": "inputs"}),
            ("snapshot", {"tier": "dom"}),
            ("screenshot", {"annotate": True}),
            *((tool, {"target": "Link"}) for tool in ("read", "snapshot", "extract")),
            ("type", {"target": "Box", "text": "a", "timeout_ms": 50}),
            ("click", {"target": "Link", "timeout_ms": 50}),
        ]:
            reply = (await agent.raw(tool, **arguments)).content[0].text
            assert not re.search("unexpectedly|script threw", reply)


async def test_text_that_is_struck_out_is_marked(agent, show):
    assert "Tea ~~$9~~ $5" in await show(
        "<p>Tea <s><b>$</b>9</s> $5</p><button onclick='job.style = this.title' title='text-decoration: line-through'>Done</button><p id=job>Buy milk"
    )
    assert "~~Buy milk~~" in await agent.click(target="Done")


async def test_a_card_stands_for_its_title_and_not_for_its_reviews(agent, show):
    names = [f"Chrome toaster model {letter}" for letter in "ABCDE"]
    page = await show(
        "".join(
            f"<li><a href=#item{n}>{name}</a><p>${n}9</p><a href=#reviews{n}>{n * 1111} stars of five for the {name}</a>"
            for n, name in enumerate(names)
        )
    )
    assert "#item2" in await agent.click(target=ref(page, "- Chrome toaster model C | $29"))


async def test_a_grid_says_how_many_rows_it_has_not_drawn(agent, show):
    rows = "".join(
        f"<div role=row><div><p role=gridcell>Car {n}</div><div><p role=gridcell>{n}<p role=gridcell>red</div></div>"
        for n in range(5)
    )
    outline = await show(f"<div role=grid aria-rowcount=500>{rows}</div>")
    assert "5 rows drawn of about 500" in outline
    assert "Car 3 | 3 | red" in outline
    for form in ("text", "csv"):
        assert "drawn of about 500" in await agent.extract(format=form)


async def test_a_header_in_a_table_of_its_own_names_the_columns(agent, show):
    await show("<table><tr><th>Name<th>Age<th></table><table><tr><td>Ada<td>36<tr><td>Bo<td>7</table>")
    assert await agent.extract(where=["Age=7"]) == "1 row of 2:\nName | Age\nBo | 7"


async def test_the_lines_that_an_editor_hides_from_screen_readers_are_shown(show):
    outline = await show(f"""<p>{"Some words. " * 5}</p><div aria-hidden=true style="height: 150px">let a = 1</div>
        <span aria-hidden=true>ornament</span>""")
    assert "let a = 1" in outline
    assert "ornament" not in outline


async def test_a_grid_with_a_scroller_inside_is_one_table(agent, show):
    rows = "".join(
        f"<div role=row><span role=gridcell>Car {n}</span><span role=gridcell>{n}</span></div>" for n in range(30)
    )
    outline = await show(f"""<div role=grid><div style="height: 100px; overflow: auto" id=inner><div role=row>
        <span role=columnheader>Name<i aria-label="Sort by name"></i></span><span role=columnheader>No</span></div>{rows}</div></div>""")
    assert "table, 30 rows" in outline
    assert "\nName | No\n" in await agent.extract()
    await agent.scroll(target="role=grid")
    assert await agent.js("inner.scrollTop")
