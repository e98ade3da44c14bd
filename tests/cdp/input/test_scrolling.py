"""What browser_scroll moves."""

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
