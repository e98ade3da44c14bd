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


async def sort_about(agent):
    """To both sides of a goal, in both directions."""
    for name, position, goal, order in [
        ("Ant", "after", "Cat", "Bee Cat Ant Dog"),
        ("Dog", "before", "Cat", "Bee Dog Cat Ant"),
        ("Bee", "before", "Ant", "Dog Cat Bee Ant"),
        ("Ant", "after", "Dog", "Dog Ant Cat Bee"),
    ]:
        await agent.drag(target=name, to=goal, position=position)
        assert await agent.js("model()") == order.split()


@pytest.mark.parametrize("options", ["{}", "{forceFallback: true}"])
async def test_a_sortable_list(agent, library, options):
    await library("sortable", options)
    await sort_about(agent)


@pytest.mark.parametrize("kind", ["dndKit", "pangea"])
async def test_a_list_that_shifts_its_cards(agent, site, bundle, kind):
    page = site.page(f"<!doctype html><div id=root></div><script src={bundle.replace('fixtures', 'lists')}></script>")
    await agent.navigate(url=f"{page}#{kind}")
    await sort_about(agent)


async def test_a_list_that_only_marks_the_place(agent, show):
    cards = "".join(
        f"<li draggable=true><h4>{name}</h4><p>An animal<p>of some size" for name in ("Ant", "Bee", "Cat", "Dog")
    )
    await show(f"""<ul id=list>{cards}</ul><script>let held; const line = document.createElement("hr");
        const model = () => [...list.querySelectorAll("h4")].map((each) => each.textContent);
        line.style = "margin: 0";
        list.ondragstart = (event) => (held = event.target);
        list.ondrop = () => line.replaceWith(held);
        list.ondragover = (event) => {{
            const isBelow = (box) => event.clientY < box.top + box.height / 2;
            list.insertBefore(line, [...list.querySelectorAll("li")].find((each) => isBelow(each.getBoundingClientRect())));
            return false }}</script>""")
    await sort_about(agent)


async def test_a_list_that_keeps_its_order_fails(agent, library):
    await library("sortable", "{sort: false, forceFallback: true}")
    assert "did not land right after" in await agent.fails("drag", target="Ant", to="Cat", position="after")


async def test_a_copy_counts_as_landed(agent, show):
    await show("""<ul><li draggable=true>Ant</ul><ul ondragover="return false"
        ondrop="event.target.insertAdjacentHTML('afterend', '<li>Ant')"><li>Bee<li>Cat</ul>""")
    assert "did not land" not in await agent.drag(target="Ant", to="Bee", position="after")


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
    await show("""<p>Text</p><input type=file aria-label=One><input type=file aria-label=Tree webkitdirectory>
        <button onclick="showOpenFilePicker().catch(() => {})">Pick</button>""")
    assert "takes a folder" in await agent.fails("upload_file", target="Tree", paths=["a.txt"])
    assert "File System Access" in await agent.fails("upload_file", target="Pick", paths=["a.txt"])
    assert "opened no file input" in await agent.fails("upload_file", target="Text", paths=["a.txt"])
    assert "one file at a time" in await agent.fails("upload_file", target="One", paths=["a.txt", "a.txt"])
    assert "no file" in await agent.fails("upload_file", target="One", paths=["absent.txt"])
    assert "use browser_upload_file" in await agent.click(target="One")


async def test_a_drag_from_a_corner_resizes(agent, show):
    await show("<textarea aria-label=Notes style='width: 200px; height: 100px'></textarea>")
    assert "same place and size" in await agent.drag(target="Notes", dy=30)
    assert "It grew by 0, 30." in await agent.drag(target="Notes", x=0.98, y=0.96, relative=True, dy=30)
