"""Markup that could hide content from an outline, or a change from a reply."""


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
    assert (await agent.click(target="Go")).splitlines()[1:] == ["- text: Done"]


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
