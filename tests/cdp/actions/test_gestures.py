"""Holding, points, touches, drawings, and links that only the keyboard finds."""

import json

import pytest
from harness.agent import connect

LOG = """<script>window.log = []; for (const type of {}) addEventListener(type, (event) =>
    log.push(type), {{capture: true}})</script>""".format


async def test_a_click_is_held(agent, show):
    await show("""<button onpointerdown="window.timer = setTimeout(() => (window.long = true), 150)"
        onpointerup="clearTimeout(timer); window.released = true">Hold</button>""")
    assert "held for 400 ms" in await agent.click(target="Hold", hold_ms=400)
    assert await agent.js("[long, released]") == [True, True]
    assert "single click" in await agent.fails("click", target="Hold", hold_ms=10, count=2)


async def test_hovering_over_a_point(agent, show):
    await show("""<body style="margin: 0"><canvas width=200 height=100 style="margin-left: 50px"
        onmousemove="window.at = [event.offsetX, event.offsetY]"></canvas>""")
    for arguments, point in [
        ({"target": "canvas", "x": 20, "y": 30}, [20, 30]),
        ({"target": "canvas", "x": 0.75, "y": 0.5, "relative": True}, [150, 50]),
        ({"x": 60, "y": 5}, [10, 5]),
    ]:
        await agent.hover(**arguments)
        assert await agent.js("at") == point
    assert "Give a target" in await agent.fails("hover")


DIAGRAM = """<body style="margin: 0"><svg width=500 height=300 id=sheet onpointerup="window.drop = [...[event.x, event.y].map(Math.round), window.over]"
    onpointermove="clearTimeout(window.timer); if (event.buttons && !window.over)
      timer = setTimeout((at) => (window.over = document.elementFromPoint(at.x, at.y).id || undefined), 200, event)">
    <g onclick="window.opened = 'Start'"><rect width=80 height=30 /><g><text y=20 pointer-events=none>Start</text></g></g>
    <g pointer-events=none><rect y=40 width=80 height=30 /><text y=60>Off</text></g>
    <path id=wire d="M100 200 Q250 0 400 200" fill=none stroke=red stroke-width=6 />
    <path id=flat d="M100 280 H400" fill=none stroke=red stroke-width=6 onclick="window.opened = 'flat'" /></svg>"""


async def test_labels_and_wires_of_a_drawing(agent, show):
    await show(DIAGRAM)
    for target, opened in (("Start", "Start"), ("#flat", "flat")):
        await agent.click(target=target)
        assert await agent.js("opened") == opened
    await agent.drag(target="Start", to="#wire")
    assert await agent.js("drop") == [250, 100, "wire"]


async def test_a_drop_at_a_point_after_a_pause(agent, show):
    await show(DIAGRAM.replace("200, event", "700, event").replace("clearTimeout(window.timer);", ""))
    await agent.drag(target="Start", to="#sheet", to_x=0.5, to_y=0.5, relative=True, hold_ms=800)
    assert await agent.js("drop") == [250, 150, "sheet"]
    await agent.drag(target="Start", to_x=30, to_y=120)
    assert (await agent.js("drop"))[:2] == [30, 120]
    assert "both to_x and to_y" in await agent.fails("drag", target="Start", to_x=1)


@pytest.mark.parametrize(
    ("style", "method"),
    [
        ("a { position: fixed; top: -90px; transition: top .1s } a:focus { top: 0 }", "Clicked"),
        ("a:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden }", "Clicked"),
        ("a { position: absolute; left: -9999px }", "Pressed Enter"),
    ],
)
async def test_a_skip_link(agent, show, style, method):
    await show(f"<style>{style}</style><a href=#main>Skip</a><main id=main>Text</main>")
    assert (await agent.click(target="Skip")).startswith(method)
    assert await agent.js("location.hash") == "#main"


async def test_a_test_id_is_text(agent, show):
    await show("""<p onclick="window.hit = event.target.textContent"><b data-testid=save>1</b><b data-test=save-all>2</b>
        <b data-cy='a"] b'>3</b>""")
    for target, hit in (("save", "1"), ('"save-all"', "2"), ('a"] b', "3")):
        await agent.click(target=f"testid={target}")
        assert await agent.js("hit") == hit


async def test_lists_and_objects_may_come_as_json_text(agent, show):
    await show("<input aria-label=A id=a><select aria-label=B id=b><option>x<option>y</select>")
    await agent.fill_form(fields=json.dumps([{"target": "A", "value": "[1]"}]))
    step = {"tool": "select_option", "args": json.dumps({"target": "B", "values": '["y"]'})}
    await agent.run_steps(steps=json.dumps([step]))
    assert await agent.js("[a.value, b.value]") == ["[1]", "y"]
    assert "`fields`" in await agent.fails("fill_form", fields="[{")


async def test_a_phone_gets_taps_and_swipes(tmp_path, site):
    inner = site.page(
        "<button ontouchend='window.touched = 1' onclick='this.after(`In ${touched}`)'>Inner</button>", "b"
    )
    events = LOG(["touchstart", "touchmove", "touchend", "click"])
    body = (
        f"<button>Go</button><p style='height: 90px; touch-action: none'>Slide</p><iframe src={inner}></iframe>{events}"
    )
    async with connect(tmp_path, "--isolated", "--tools", "all") as agent:
        await agent.emulate(mobile=True)
        for head in ("<meta name=viewport content='width=device-width'>", ""):
            await agent.navigate(url=site.page(head + body))
            assert (await agent.click(target="Go")).startswith("Tapped")
            assert await agent.js("log.splice(0)") == ["touchstart", "touchend", "click"]
            await agent.drag(target="Slide", dx=-120)
            assert await agent.js("[...new Set(log)]") == ["touchstart", "touchmove", "touchend"]
            assert "In 1" in await agent.click(target="Inner")
