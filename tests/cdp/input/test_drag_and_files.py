import pytest
from aiohttp import web

BUTTONS = "<script>held = 0; onmousemove = onmouseup = (e) => (held = e.buttons)</script>"


async def test_an_html_drag_carries_its_data(agent, show):
    await show(f"""<div draggable=true ondragstart="event.dataTransfer.setData('text/x-card', '42')">Card</div>
        <p>Desert</p><div style="margin-top: 1500px; height: 80px" ondragover="return false"
        ondrop="this.textContent = `Got ${{event.dataTransfer.getData('text/x-card')}}`">Bin</div>{BUTTONS}""")
    assert "Nothing takes" in await agent.fails("drag", target="Card", to="Desert")
    assert "Got 42" in await agent.drag(target="Card", to="Bin")
    await agent.hover(target="Desert")
    assert await agent.js("held") == 0


@pytest.mark.parametrize("options", ["{}", "{forceFallback: true}"])
async def test_a_sortable_list(agent, library, options):
    await library("sortable", options)
    await agent.drag(target="Ant", to="Cat", position="after")
    assert await agent.js("model()") == ["Bee", "Cat", "Ant", "Dog"]
    await agent.drag(target="Dog", to="Bee", position="before")
    assert await agent.js("model()") == ["Dog", "Bee", "Cat", "Ant"]


async def test_a_slider_in_a_cross_site_frame(agent, site, show):
    inner = site.page(f"<input type=range id=s aria-label=Level style='width: 216px'>{BUTTONS}", "b")
    await show(f"<iframe src={inner}></iframe>")
    assert '"80"' in await agent.drag(target="Level", dx=60)
    assert await agent.js("held", target="iframe") == 0


UPLOADERS = {
    "hidden input": "<label>Attach <input type=file hidden onchange='send(this.files)'></label>",
    "input created on click": """<button onclick="const i = document.createElement('input'); i.type = 'file';
        i.onchange = () => send(i.files); i.click()">Attach</button>""",
    "drop zone": """<div style="height: 90px" ondragover="return false"
        ondrop="send(event.dataTransfer.files); return false">Attach</div>""",
}


@pytest.mark.parametrize("framed", [False, True])
@pytest.mark.parametrize("kind", UPLOADERS)
async def test_the_server_gets_the_right_bytes(agent, site, show, kind, framed):
    received, content = [], bytes(range(256)) * 99

    async def receive(request):
        received.append(await request.read())
        return web.Response()

    host = "b" if framed else "a"
    path = agent.home / "output" / "résumé 1.bin"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    script = f"send = (files) => fetch('{site.route(receive, host)}', {{method: 'POST', body: files[0]}})"
    html = f"{UPLOADERS[kind]}<script>{script}</script>"
    await show(f"<iframe src={site.page(html, host)}></iframe>" if framed else html)
    assert "résumé 1.bin" in await agent.upload_file(target="Attach", paths=[path.name])
    assert received == [content]


async def test_uploads_that_cannot_work(agent, show):
    path = agent.home / "output" / "a.txt"
    path.parent.mkdir(exist_ok=True)
    path.write_text("a")
    await show("<p>Text</p><input type=file aria-label=One>")
    assert "opened no file input" in await agent.fails("upload_file", target="Text", paths=["a.txt"])
    assert "one file at a time" in await agent.fails("upload_file", target="One", paths=["a.txt", "a.txt"])
    assert "no file" in await agent.fails("upload_file", target="One", paths=["absent.txt"])
    assert "use browser_upload_file" in await agent.click(target="One")


async def test_a_drag_from_a_corner_resizes(agent, show):
    await show("<textarea aria-label=Notes style='width: 200px; height: 100px'></textarea>")
    assert "same place and size" in await agent.drag(target="Notes", dy=30)
    assert "It grew by 0, 30." in await agent.drag(target="Notes", x=0.98, y=0.96, relative=True, dy=30)
