"""A person, played by a second browser, watches the agent's and takes it over."""

import asyncio
import base64
import io

import pytest
from aiohttp import web
from harness.traffic import eventually
from PIL import Image

LOGIN = """<title>Sign in</title>
<style>input, button { position: absolute; left: 600px; width: 80px; height: 24px }</style>
<form method=post target=_top action={action}><input name=user style="top: 300px" value=old>
<input name=password type=password style="top: 340px"><button style="top: 700px">Sign in</button></form>"""
FILLING = "style='position: fixed; inset: 0'"


@pytest.fixture
async def person(agent, server):
    await server.call("tabs", action="new")
    await agent.navigate(url=f"{server.url}/?token={server.token}")
    await agent.wait_for(target="css=#picture")
    yield agent
    await agent.navigate(url="about:blank")


async def take_over(person):
    await person.click(target='"Take over"', wait_for='"Hand back"')


async def click_at(person, x, y):
    await person.click(target="css=#picture", x=x / 1280, y=y / 800, relative=True)


async def next_of(socket, kind):
    while (message := await socket.receive_json())["kind"] != kind:
        pass
    return message


def shows(server, words):
    async def probe():
        return words in (await server.post("snapshot"))[1]["text"]

    return eventually(probe)


@pytest.mark.parametrize("framed", [False, True])
async def test_a_person_logs_in_and_the_agent_goes_on(person, server, site, framed):
    received = asyncio.get_running_loop().create_future()

    async def sign_in(request):
        received.set_result(form := dict(await request.post()))
        return web.Response(text=f"<title>Account</title><h1>Welcome, {form['user']}</h1>", content_type="text/html")

    login = site.page(LOGIN.replace("{action}", site.route(sign_in)), "b")
    frame = f"<iframe style='position: fixed; inset: 0; width: 100%; height: 100%; border: 0' src={login}></iframe>"
    await server.call("navigate", url=site.page(frame) if framed else login)
    await take_over(person)
    status, reply = await server.post("click", target="Sign in")
    assert status == 422
    assert "A person has taken over" in reply["text"]

    await click_at(person, 640, 312)
    for key in ("ControlOrMeta+A", "a", "d", "x", "Backspace", "a", "Tab", "P", "+", "Space", "é"):
        await person.press_key(key=key)
    await person.raw("type", text="ß😀 rest", append=True)  # Reports that the field is empty again, as it should be.
    await click_at(person, 640, 712)
    assert await received == {"user": "ada", "password": "P+ éß😀 rest"}

    await person.wait_for(target="css=#tabs >> Account")
    await person.click(target='"Hand back"', wait_for='"Take over"')
    page = await server.call("snapshot")
    assert "Welcome, ada" in page
    assert "has handed it back" in page


async def test_the_picture_and_the_calls_are_live_and_page_text_stays_text(person, server, site):
    title = "<img src=x onerror=document.title=1><b>bold</b>"
    await server.call("navigate", url=site.page(f"<title>{title}</title><input type=password aria-label=Secret>"))
    await server.call("type", target="Secret", text="pw1")
    await server.call("evaluate", script="document.body.style.background = 'rgb(0, 200, 0)'")

    async def is_green():
        red, green, blue = (await person.picture(target="css=#picture"))[1].getpixel((200, 200))
        return max(red, abs(green - 200), blue) < 10

    await eventually(is_green)
    await person.wait_for(target=f'css=#tabs >> text="{title}"')
    tools = await person.js("[...document.querySelectorAll('#calls .tool')].map((each) => each.textContent)")
    assert tools == ["evaluate", "type", "navigate"]
    assert await person.js("document.querySelectorAll('b, img:not(#picture)').length") == 0
    assert "pw1" not in await person.js("document.body.textContent")
    assert server.token not in await person.js("location.href")


async def test_a_watcher_cannot_act_and_leaving_hands_back(person, server, site):
    await server.call("navigate", url=site.page(f"<button {FILLING} onclick=\"this.append('!')\">Count</button>"))
    async with server.http.ws_connect("/live", headers=server.auth) as watcher:
        await watcher.receive_json()
        for kind in ("down", "up"):
            await watcher.send_json(
                {"kind": "mouse", "event": {"kind": kind, "at": [9, 9], "button": "left", "count": 1}}
            )
        await watcher.send_str("nonsense")
        await next_of(watcher, "problem")
    assert await server.call("evaluate", script="document.querySelector('button').textContent") == '"Count"'
    await take_over(person)
    await person.navigate(url="about:blank")
    assert await shows(server, 'button "Count"')


async def test_a_person_follows_a_popup_answers_its_dialog_and_is_held_to_the_address_rules(person, server, site):
    popup = site.page(
        f"<title>Second factor</title><button {FILLING} "
        "onclick=\"opener.document.title = 'Code ' + prompt('Code?'); window.close()\">Ask</button>"
    )
    await server.call("navigate", url=site.page(f"<button {FILLING} onclick=\"window.open('{popup}')\">Open</button>"))
    await take_over(person)
    await click_at(person, 20, 20)
    await person.wait_for(target="css=.tab.taken[aria-current=true] >> Second factor")
    await person.wait_for(target="css=#picture")
    await click_at(person, 20, 20)
    await person.wait_for(target="css=#dialog-input")
    await person.type(target="css=#dialog-input", text="4711", submit=True)
    await person.wait_for(target="css=.tab[aria-current=true] >> Code 4711")

    await person.type(target="css=#url", text="file:///", submit=True, wait_for="file: URLs are off")
    await person.type(target="css=#url", text=site.page("<title>Typed in</title>"), submit=True, wait_for="Typed in")
    await person.click(target='"Hand back"', wait_for='"Take over"')
    assert "Typed in" in await server.call("snapshot")


async def test_a_slow_viewer_ends_up_with_the_last_picture(server, site):
    await server.call("navigate", url=site.page(""))
    async with server.http.ws_connect("/live", headers=server.auth) as slow:
        picture = await next_of(slow, "picture")
        for green in range(10, 201, 10):
            drawn = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))"
            await server.call("evaluate", script=f"document.body.style.background = 'rgb(0, {green}, 0)'; {drawn}")
        while abs(Image.open(io.BytesIO(base64.b64decode(picture["jpeg"]))).getpixel((9, 9))[1] - 200) > 4:
            await slow.send_json({"kind": "seen", "frame": picture["frame"]})
            picture = await next_of(slow, "picture")
    assert picture["width"] == 1280


async def test_a_click_lands_on_a_zoomed_out_mobile_page_that_the_agent_cannot_close(person, server, site):
    await server.call("session", action="start", name="phone", persistent=False)
    await server.call("emulate", viewport="400x600", scale=2, mobile=True)
    button = "<button style='position: fixed; left: 74%; top: 74%; width: 2%; height: 2%; padding: 0'"
    await server.call("navigate", url=site.page(f"<title>Phone</title>{button} onclick=\"document.title = 'Hit'\">"))
    await person.wait_for(target="css=.tab[aria-current=true] >> Phone")
    await person.wait_for(target="css=#picture")
    assert "Session: phone" in await person.snapshot()
    await take_over(person)
    await person.click(target="css=#picture", x=0.75, y=0.75, relative=True, wait_for="css=#tabs >> Hit")
    for tool in ("tabs", "session"):
        assert "A person has taken over" in (await server.post(tool, action="close"))[1]["text"]
    await person.click(target='"Hand back"', wait_for='"Take over"')
    await server.call("session", action="close", name="phone")


async def test_the_view_asks_for_the_token(agent, server):
    await agent.navigate(url=f"{server.url}/?token=wrong")
    await agent.wait_for(text="That token is wrong")
    await agent.type(target="css=#token", text=server.token, submit=True, wait_for='"Live"')
    await agent.navigate(go="reload")
    await agent.wait_for(target='"Live"')
    await agent.navigate(url="about:blank")
