"""The browser's own dialogs take all of a tab's input, so each test ends by checking that the page gets a key."""

import sys

import pytest
from aiohttp import web
from harness.agent import connect
from harness.display import display

APP = "asked to open someapp://go in another app, which was prevented"
PASSKEY = "navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })"
RECORDS = """<script>
    keys = []; onkeydown = (event) => keys.push(event.key);
    ended = new Promise((resolve) => (end = (result) => resolve(result?.name ?? result?.code ?? result)));
    apis = () => [window.print, window.open, navigator.credentials.get, navigator.geolocation.watchPosition];
    isOurs = () => apis().some((each) => !Function.prototype.toString.call(each).includes(each.name));
</script>"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only there can the browser be kept from other apps.")


def button(script):
    return f'{RECORDS}<button onclick="{script}">Go</button>'


def redirect(site):
    async def handler(_):
        return web.Response(status=302, headers={"Location": "someapp://go"})

    return site.route(handler)


async def takes_input(agent):
    await agent.js("window.focus()")
    await agent.press_key(key="x")
    return await agent.js("[keys, isOurs()]") == [["x"], False]


@pytest.mark.parametrize(
    "html",
    [
        "<a href=someapp://go>Go</a>",
        "<a href=someapp://go target=_blank>Go</a>",
        "<form action=someapp://go method=post><button>Go</button></form>",
        "<button onclick='window.open(`someapp://go`)'>Go</button>",
        "<iframe srcdoc='<a href=someapp://go target=_top>Go</a>'></iframe>",
        pytest.param("<a href={redirect}>Go</a>", marks=on_linux),
        pytest.param("<iframe name=f></iframe><a onclick='f.location = `someapp://go`'>Go</a>", marks=on_linux),
    ],
)
async def test_an_address_for_another_app(agent, site, show, html):
    await show(RECORDS + html.format(redirect=redirect(site)))
    reply = await agent.click(target="Go")
    assert APP in reply
    assert "opened the tab" not in reply
    assert await takes_input(agent)


async def test_a_page_whose_variables_hide_globals(agent, show):
    names = (
        "<script>var URL = 1, performance = 1, navigation = 1, Event = 1, CustomEvent = 1; class Navigator {}</script>"
    )
    await show(button("window.open('someapp://go')") + names)
    assert (await agent.click(target="Go")).endswith(f"{APP}.")
    assert await takes_input(agent)


async def test_a_link_that_the_page_handles_itself_is_not_told(agent, show):
    await show("<a href=tel:123>Go</a><script>onclick = (event) => event.preventDefault()</script>")
    assert "another app" not in await agent.click(target="Go")


@pytest.mark.parametrize(
    ("script", "words", "result"),
    [
        (f"{PASSKEY}.then(end, end)", "passkey", "NotAllowedError"),
        ("navigator.mediaDevices.getDisplayMedia().then(end, end)", "share the screen", "NotAllowedError"),
        ("navigator.geolocation.getCurrentPosition(end, end)", "geolocation permission, which it has not", 1),
        ("Notification.requestPermission().then(end)", "notifications permission", "denied"),
    ],
)
async def test_a_request_is_refused_and_told(agent, show, script, words, result):
    await show(button(script))
    assert words in await agent.click(target="Go")
    assert await agent.js("ended") == result
    assert await takes_input(agent)


async def test_requests_while_a_page_its_frame_or_its_popup_loads(agent, site, show):
    frame = site.page("<script>navigator.mediaDevices.getUserMedia({ video: true }).catch(() => {})</script>", "b")
    popup = site.page(f"{RECORDS}<script>print()</script>")
    link = f"<a href={popup} target=_blank>Go</a>"
    page = await show(f"{RECORDS}<script>{PASSKEY}.catch(end)</script><iframe src={frame}></iframe>{link}")
    assert "passkey" in page
    assert "camera permission" in page
    assert await takes_input(agent)
    assert "asked to print, which was cancelled" in await agent.click(target="Go")
    assert await takes_input(agent)
    assert "Saved" in await agent.pdf(save_as="printed.pdf")


async def test_the_guard_leaves_by_itself(agent, show):
    watch = "const timer = setInterval(() => isOurs() || (clearInterval(timer), (document.title = 'Left')), 600)"
    await show(button(f"seen = isOurs(); {watch}"))
    await agent.click(target="Go")
    await agent.wait_for(title="Left")
    assert await agent.js("seen")


async def test_a_passkey_request_between_calls_takes_no_input(agent, show):
    await show(RECORDS)
    await agent.js(f"{PASSKEY}; print(); new Promise((resolve) => setTimeout(resolve, 400))")
    assert await takes_input(agent)
    assert "Saved" in await agent.pdf(save_as="late.pdf")


@on_linux
async def test_a_browser_with_a_window(tmp_path, site):
    script = f"print(); {PASSKEY}.catch(() => navigator.geolocation.getCurrentPosition(end, end))"
    with display() as name:
        async with connect(tmp_path, "--isolated", "--headed", "--tools", "all", env={"DISPLAY": name}) as agent:
            await agent.navigate(url=site.page(f"{button(script)}<a href={redirect(site)}>App</a>"))
            assert await agent.js("outerHeight > innerHeight")
            reply = await agent.click(target="Go")
            assert all(words in reply for words in ("to print", "passkey", "geolocation permission"))
            assert await agent.js("print(); ended") == 1
            assert APP in await agent.click(target="App")
            assert await takes_input(agent)
            await agent.emulate(geolocation="1,2")
            assert "permission" not in await agent.click(target="Go")
