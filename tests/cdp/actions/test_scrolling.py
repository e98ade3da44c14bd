"""What browser_scroll moves."""

import pytest

LINES = "".join(f"<p>Line {number}" for number in range(100))


async def test_a_body_whose_overflow_is_the_viewports(agent, show):
    await show(f'<html style="height: 100%"><body style="height: 100%; overflow-x: hidden">{LINES}')
    await agent.scroll(target="Line 3", dy=500)
    assert await agent.js("scrollY") == 500


async def test_without_a_target_a_modal_or_the_largest_scroller_moves(agent, show):
    await show(f"""<div style="height: 50px; overflow: auto">{LINES}</div>
        <div id=pane style="height: 300px; width: 30%; overflow: auto">{LINES}</div>""")
    await agent.scroll(dy=100)
    assert await agent.js("pane.scrollTop") == 100
    await show(f"{LINES}<dialog id=terms>{LINES}</dialog><script>terms.showModal()</script>")
    await agent.scroll(dy=100)
    assert await agent.js("[terms.scrollTop, scrollY]") == [100, 0]


async def test_a_reversed_list_and_a_strip_go_to_their_ends(agent, show):
    await show(f"""<div id=chat style="height: 200px; overflow: auto; display: flex; flex-direction: column-reverse"><div>{LINES}</div></div>
        <div id=strip style="width: 400px; overflow: auto"><p style="width: 3000px">Wide</div><p style="height: 3000px">""")
    reply = await agent.scroll(target="css=#chat", to="top")
    assert "to y=0 of" in reply and "Line 0" in reply
    assert "to x=360 of 2600" in await agent.scroll(target="css=#strip")
    assert "to x=2600 of 2600" in await agent.scroll(target="css=#strip", to="bottom")
    assert "Scrolled the page to y=50 " in await agent.scroll(target="Wide", dy=50)


@pytest.mark.parametrize("below", ["", "<p style='height: 3000px'>"])
async def test_a_box_that_scripts_scroll_gets_the_wheel(agent, show, below):
    await show(f"""<div id=box style="height: 200px; overflow: hidden; position: relative"
        onwheel="this.scrollTop += (event.deltaY - event.wheelDeltaY / 3) / 2; event.preventDefault()">{LINES}</div>{below}""")
    reply = await agent.scroll(target="css=#box", dy=680)
    assert "mouse wheel" in reply and "Line 21" in reply
    assert await agent.js("[box.scrollTop, scrollY]") == [680, 0]


async def test_a_clipped_text_leaves_the_scroll_to_the_page(agent, show):
    await show(f'<div id=box style="height: 200px; overflow: hidden">{LINES}</div>{LINES}')
    assert "Scrolled the page to y=300" in await agent.scroll(target="css=#box", dy=300)


async def test_the_reply_is_from_after_the_page_has_reacted(agent, show):
    await show(f"{LINES}<script>onscroll = () => scrollTo(0, 0)</script>")
    assert "Could not scroll further: the page is at y=0" in await agent.scroll(dy=600)
    await show(f"""<button id=go disabled>Accept</button>{LINES}<p id=end>End</p><script>
        new IntersectionObserver(([{{ isIntersecting }}]) => isIntersecting && setTimeout(() => {{
          go.disabled = false; end.textContent = "More has loaded" }}, 200)).observe(end)</script>""")
    reply = await agent.scroll(to="bottom")
    assert "More has loaded" in reply and 'button "Accept"' in reply and "disabled" not in reply


async def test_a_late_change_is_in_the_reply_to_a_scroll(agent, show):
    await show(f'<p id=toast style="position: fixed; right: 0"></p>{LINES}')
    await agent.js("toast.textContent = 'Saved'")
    assert "Saved" in await agent.scroll(dy=100)


async def test_what_no_scroll_can_show_fails(agent, show):
    await show(f'{LINES}<p style="position: fixed; left: -900px; top: 0">Drawer</p><div id=end></div>')
    await agent.scroll(target="css=#end", to="view")
    assert "cannot be scrolled into view" in await agent.fails("scroll", target="Drawer", to="view")


async def test_an_action_whose_only_effect_is_a_scroll_says_so(agent, show):
    await show(f"""<div id=strip style="width: 400px; overflow: auto"><p style="width: 3000px">Wide</div>
        <button onclick="strip.scrollBy({{ left: 400, behavior: 'smooth' }})">Next</button>{LINES}<button>Idle</button>""")
    assert "Something scrolled" in await agent.press_key(key="PageDown")
    assert "Nothing changed" in await agent.click(target="Idle")
    assert "Something scrolled" in await agent.click(target="Next")


async def test_a_page_that_is_only_a_frame(agent, site, show):
    await show(f"<iframe src={site.page(LINES, 'b')} height=400></iframe>")
    reply = await agent.scroll()
    assert "Scrolled the frame to y=360" in reply and "Line 15" in reply


async def test_a_scroll_tells_what_it_removed_and_changed_out_of_view(agent, show):
    await show("""<p id=progress>Unread</p><p id=tip style="position: fixed">Scroll down</p><div style="height: 3000px"></div>
        <script>onscroll = () => (window.tip?.remove(), (progress.textContent = 'Half read'))</script>""")
    reply = await agent.scroll(dy=900)
    assert "- text: Half read" in reply and 'text "Scroll down"' in reply.partition("Removed:")[2]
