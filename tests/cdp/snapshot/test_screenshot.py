import base64
import json
import re

import pytest
from harness.agent import connect, ref
from PIL import Image

LIME, MASK = (0, 255, 0), (255, 0, 255)


def spot(top):
    return f"""<body style="margin: 0; height: 30000px"><div style="position: absolute; left: 300px; top: {top}px;
        width: 8px; height: 8px; background: lime" onclick="document.title = 'hit'"></div>"""


def find_lime(image):
    data = image.tobytes()
    at = next(at // 3 for at in range(0, len(data), 3) if data[at : at + 3] == bytes(LIME))
    return at % image.width + 3, at // image.width + 3


async def click_what_the_picture_shows(agent, **arguments):
    text, image = await agent.picture(**arguments)
    assert max(image.size) <= 2000
    x, y = find_lime(image)
    dx, dy = map(int, added.groups()) if (added := re.search(r"add (-?\d+) to its x and (-?\d+)", text)) else (0, 0)
    assert "Title: hit" in await agent.click(x=x + dx, y=y + dy)
    return text, image


async def test_a_very_tall_page(agent, show):
    await show(spot(21_500))
    await agent.scroll(dy=20_000)
    text, image = await click_what_the_picture_shows(agent, full_page=True, save_as="tall.png")
    assert image.height == 2000
    assert "Cropped from" in text
    with Image.open(text.rpartition(" px to ")[2]) as whole:
        assert whole.height == 30_000
        assert whole.getpixel((303, 21_503)) == LIME


@pytest.mark.parametrize(("scale", "zoom"), [(1.5, 0), (2, 0), (1, 1.2239)])
async def test_a_pixel_is_a_css_pixel_at_any_scale_or_zoom(tmp_path, site, scale, zoom):
    preferences = tmp_path / "profiles/default/Default/Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"partition": {"default_zoom_level": {"x": zoom}}}))
    async with connect(tmp_path, "--scale", scale) as agent:
        for arguments in ({}, {"full_page": True}, {"target": "css=div"}):
            await agent.navigate(url=site.page(spot(1400)))
            assert await agent.js("scrollTo(0, 1000); devicePixelRatio") == pytest.approx(1.25 if zoom else scale, 0.01)
            _, image = await click_what_the_picture_shows(agent, **arguments)
            assert arguments or image.width == await agent.js("innerWidth")


async def test_a_background_tab(agent, site, show):
    other = site.page("<body style='background: red'>")
    await show(f"<body style='background: lime'><a href={other} target=_blank>Open</a>")
    first = re.search(r"t\d+", await agent.tabs())[0]
    await agent.click(target="Open")
    assert (await agent.picture(tab=first))[1].getpixel((500, 500)) == LIME
    assert (await agent.picture())[1].getpixel((500, 500)) == (255, 0, 0)


async def test_elements_frames_and_masks(agent, site, show):
    inner = site.page("<body style='margin: 0; background: lime'><p style='margin: 0; height: 30px'>Card 4242</p>", "b")
    await show(
        f"<div style='height: 2000px'></div><iframe src={inner} style='border: 0' width=200 height=100></iframe>"
    )
    _, frame = await agent.picture(target="iframe", mask=["Card 4242"])
    assert frame.size == (200, 100)
    assert (frame.getpixel((100, 15)), frame.getpixel((100, 60))) == (MASK, LIME)
    assert "matches nothing" in await agent.fails("screenshot", mask=["Absent"])


async def test_refs_drawn_formats_and_names(agent, show):
    page = await show("<button style='position: absolute; left: 100px; top: 100px'>Go</button>")
    text, image = await agent.picture(annotate=True)
    assert ref(text, "Go") == ref(page, "Go")
    assert image.getpixel((110, 100)) == (215, 38, 61)
    shot = await agent.raw("screenshot", format="jpeg", name="first")
    assert base64.b64decode(shot.content[1].data).startswith(b"\xff\xd8")
    assert "screenshot://first" in [str(each.uri) for each in (await agent.client.list_resources()).resources]
    assert (await agent.client.read_resource("screenshot://first")).contents[0].blob == shot.content[1].data
    assert "letters, digits" in await agent.fails("screenshot", name="../x")


TALL = "<div id=tall style='width: 200px; height: 1800px; background: linear-gradient(lime 50%, blue 50%)'></div>"


@pytest.mark.parametrize(
    ("html", "height"),
    [
        (f"<div style='height: 300px; overflow: auto'>{TALL}</div>", 300),
        (f"<div style='height: 250px; overflow: clip'><div style='overflow: hidden'>{TALL}</div></div>", 250),
        (f'<iframe height=200 srcdoc="<body style=margin:0>{TALL}"></iframe>', 200),
        (
            "<div style='height: 150px; overflow: clip'><iframe height=400 style='border: 0' src=INNER></iframe></div>",
            150,
        ),
        (f"<div style='height: 50px; overflow: hidden'><div style='position: absolute'>{TALL}</div></div>", 1800),
        (f"<body style='overflow-x: hidden'>{TALL}", 1800),
    ],
)
async def test_an_element_is_whole_or_said_to_be_cut(agent, site, show, html, height):
    await show(html.replace("INNER", site.page(f"<body style='margin: 0'>{TALL}", "b")))
    text, image = await agent.picture(target="#tall")
    assert image.size == (200, height)
    assert image.getpixel((100, height - 2)) == ((0, 0, 255) if height == 1800 else LIME)
    assert (f"only 200x{height} of the element's 200x1800 px" in text) == (height < 1800)


async def test_the_next_part_of_a_cut_element(agent, show):
    await show(f"<div id=box style='height: 300px; overflow: auto'>{TALL}</div>")
    await agent.scroll(target="#box", dy=1000)
    assert (await agent.picture(target="#tall"))[1].getpixel((100, 2)) == (0, 0, 255)
