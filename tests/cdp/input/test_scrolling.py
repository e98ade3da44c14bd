"""What browser_scroll moves."""

LINES = "".join(f"<p>Line {number}" for number in range(100))


async def test_a_body_whose_overflow_is_the_viewports(agent, show):
    await show(f'<html style="height: 100%"><body style="height: 100%; overflow-x: hidden">{LINES}')
    await agent.scroll(target="Line 3", dy=500)
    assert await agent.js("scrollY") == 500
