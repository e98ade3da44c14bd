"""Clicks that are hard to land, and targets that are hard to tell apart."""

import re

import pytest
from harness.agent import connect, ref
from tabwire.cdp.snapshot.tokens import estimate

LOG = "<script>hits = []; onclick = (e) => hits.push([e.target.textContent, e.isTrusted])</script>"
PLACES = {
    "far down": "<div style='height: 9000px'></div><button>Go</button>",
    "nested smooth scrollers": """<style>* { scroll-behavior: smooth } div { overflow: auto; height: 200px }</style>
        <p style='height: 2000px'></p><div><p style='height: 900px'></p><div><p style='height: 900px'></p>
        <button>Go</button></div></div>""",
    "under a sticky header": """<header style='position: sticky; top: 0; height: 500px; background: red'>Bar</header>
        <p style='height: 300px'></p><button>Go</button><p style='height: 3000px'></p><script>scrollTo(0, 700)</script>""",
    "sliding in": """<style>@keyframes in { from { translate: 900px } }</style>
        <div style='animation: in 0.7s linear'><button>Go</button></div>""",
    "moved by a script": """<button id=b style='position: absolute'>Go</button><script>let x = 600;
        (function step() { b.style.left = `${(x -= 20)}px`; if (x > 0) requestAnimationFrame(step) })()</script>""",
    "wrapped over two lines": "<p style='width: 140px'>aaaa bbbb cccc <a href=#>Go on</a> dddd eeee ffff</p>",
    "enabled later": "<button id=b disabled>Go</button><script>setTimeout(() => (b.disabled = false), 600)</script>",
    "added later": "<body><script>setTimeout(() => (document.body.innerHTML = '<button>Go</button>'), 600)</script>",
}


@pytest.mark.parametrize("place", PLACES)
async def test_exactly_one_trusted_click(agent, show, place):
    await show(PLACES[place] + LOG)
    await agent.click(target="Go")
    assert await agent.js("hits.map(([text, trusted]) => [text.slice(0, 2), trusted])") == [["Go", True]]


async def test_a_browser_that_scrolls_smoothly_as_an_attached_one_does(tmp_path, site):
    async with connect(tmp_path, "--isolated", "--browser-arg=--enable-smooth-scrolling") as agent:
        await agent.navigate(url=site.page(PLACES["nested smooth scrollers"] + LOG))
        assert await agent.js("scrollBy(0, 1000), scrollY") < 1000
        await agent.click(target="Go")
        assert await agent.js("hits") == [["Go", True]]


@pytest.mark.parametrize("framed", [False, True])
async def test_a_banner_stops_the_click_and_is_named(agent, site, show, framed):
    pay = "<button onclick='top.postMessage(1, `*`)'>Pay</button>"
    await show(f"""{f'<iframe src="{site.page(pay, "b")}"></iframe>' if framed else pay}
        <div role=dialog aria-label=Cookies style="position: fixed; inset: 0; background: white">
        <button onclick="this.parentNode.remove()">Accept</button><button>Reject</button></div>
        <script>paid = 0; onmessage = () => paid++</script>""")
    error = await agent.fails("click", target="Pay", timeout_ms=100)
    assert re.match(r'Not clicked: button "Pay" \[ref=e\d+\] is covered by dialog "Cookies"', error)
    assert 'button "Reject"' in error
    assert await agent.js("paid") == 0
    await agent.click(target=re.search(r'"Accept" \[ref=(e\d+)', error)[1])
    await agent.click(target="Pay")
    assert await agent.js("paid") == 1


async def test_a_cover_that_comes_with_the_mouse_gets_no_click(agent, show):
    await show(f"""<button onmouseenter="cover.hidden = false">Go</button>
        <div id=cover hidden style="position: fixed; inset: 0">Advert</div>{LOG}""")
    assert "Not clicked" in await agent.fails("click", target="Go", timeout_ms=200)
    assert await agent.js("hits") == []


@pytest.mark.parametrize("hosts", ["aa", "bc", "bb", "ab"])
async def test_tiny_buttons_in_transformed_frames(agent, site, show, hosts):
    buttons = "".join(
        f"<button style='all: unset; width: 12px; height: 12px; float: left'>{c}</button>" for c in "pqrst"
    )
    inner = site.page(
        f"{buttons}<script>onclick = (e) => top.postMessage(e.target.textContent, '*')</script>", hosts[1]
    )
    frame = "<iframe src={} style='margin: 60px; border: 9px solid; padding: 7px; transform: {}' width={} height={}></iframe>"
    middle = site.page(frame.format(inner, "rotate(-20deg) scale(1.3)", 150, 60), hosts[0])
    await show(f"""<p style="height: 1500px"></p>{frame.format(middle, "rotate(33deg) scale(0.8)", 400, 300)}
        <p style="height: 1500px"></p><script>hits = ''; onmessage = (e) => (hits += e.data)</script>""")
    for letter in "rpt":
        await agent.js("scrollTo(0, 0)")
        await agent.click(target=f'"{letter}"')
    assert await agent.js("hits") == "rpt"


async def test_a_ref_survives_a_row_inserted_above(agent, show):
    page = await show(f"<ul id=list><li>Pear <button>Buy pear</button></ul>{LOG}")
    await agent.js("list.insertAdjacentHTML('afterbegin', '<li>Fig <button>Buy fig</button>')")
    assert "Buy fig" in await agent.click(target=ref(page, "Buy pear"))
    assert await agent.js("hits") == [["Buy pear", True]]


async def test_a_ref_follows_a_rebuilt_form_and_says_so(agent, show):
    page = await show(f"<div id=d><form><h2>Profile</h2><button type=button>Save</button></form></div>{LOG}")
    await agent.js("d.innerHTML = d.innerHTML")
    save = ref(page, "Save")
    assert f"it has replaced {save}" in await agent.click(target=save)
    await agent.js("d.innerHTML = d.innerHTML.replace('Profile', 'Billing')")
    error = await agent.fails("click", target=save)
    assert "has left the page" in error
    assert 'near "Billing' in error
    assert len(await agent.js("hits")) == 1


async def test_a_ref_never_moves_to_a_twin(agent, show):
    page = await show("<button>Remove</button><button>Remove</button>")
    await agent.js("document.querySelector('button').remove()")
    assert "has left the page" in await agent.fails("click", target=re.search(r"ref=(e\d+)", page)[1])


@pytest.mark.parametrize("change", ["cell.textContent = '16'", "month.textContent = 'March 2027'"])
async def test_a_reused_calendar_cell_is_not_clicked(agent, show, change):
    page = await show(f"""<div><h2 id=month>February 2027</h2>
        <table><tr><td><button id=cell>15</button><td><button>17</button></table></div>{LOG}""")
    await agent.js(change)
    assert "that element is now" in await agent.fails("click", target=ref(page, '"15"'))
    assert await agent.js("hits") == []


async def test_a_recycled_row_does_not_delete_someone_else(agent, library):
    alice, bob, _ = re.findall(r'"Delete" \[ref=(e\d+)', await library("reactList"))
    assert 'Removed: text "Alice"' in await agent.click(target=alice)
    assert "Bob" in await agent.fails("click", target=alice)
    assert "it has replaced" in await agent.click(target=bob)
    assert await agent.js("model()") == ["Carol"]


async def test_a_new_name_retires_a_ref_and_a_new_count_does_not(agent, show):
    row = "<li>{}: <b>0</b><button onclick='this.previousSibling.textContent++'>More</button>"
    page = await show(
        f"<button onclick='this.textContent=`Pause`'>Play</button><ul>{row.format('Figs')}{row.format('Nuts')}</ul>"
    )
    play, more = ref(page, "Play"), re.findall(r'"More" \[ref=(e\d+)', page)[1]
    assert ref(await agent.click(target=play), "Pause") != play
    assert 'button "Pause"' in await agent.fails("click", target=play)
    await agent.click(target=more)
    assert "Nuts: 2" in await agent.click(target=more)
    await show("<p>Elsewhere")
    assert "no longer open" in await agent.fails("click", target=more)
    assert "No reply has given" in await agent.fails("click", target="e99999999")


TARGETS = """<h1>Save</h1><button>Save</button><button>Save draft</button><button hidden>Ghost</button>
    <section id=one><button disabled>Send</button></section><section id=two><button data-x="a >> b">Send</button></section>
    <button>Next >></button><button>dialog</button><a href=#>15" screen</a><button aria-label=Close>×</button>
    <ul><li>Tea <button>Add</button><li>Jam <button>Add</button></ul><div role=tab aria-selected=true>Tab A</div>
    <div role=tab>Tab B</div><div popover id=pop><button>Save as</button></div>
    <script>onclick = (e) => (window.hit = `${e.target.localName} ${e.target.textContent}`)</script>"""


@pytest.mark.parametrize(
    ("target", "hit"),
    [
        ("Save", "button Save"),
        ("save DRAFT", "button Save draft"),
        ("text=draft", "button Save draft"),
        ('text="Save"', "button Save"),
        ("text=/^save d/i", "button Save draft"),
        ("role=heading", "h1 Save"),
        ('role=button[name="Close"]', "button ×"),
        ("role=tab[selected=false]", "div Tab B"),
        ("label=Close", "button ×"),
        ("Send", "button Send"),
        ("css=section button >> enabled", "button Send"),
        ('css=[data-x="a >> b"]', "button Send"),
        ("#two >> Send", "button Send"),
        ("xpath=//h1", "h1 Save"),
        ('"Next >>"', "button Next >>"),
        ('"dialog"', "button dialog"),
        ('15" screen', 'a 15" screen'),
        ("role=tab >> nth=1", "div Tab B"),
    ],
)
async def test_target_forms(shared_agent, site, target, hit):
    await shared_agent.navigate(url=site.page(TARGETS))
    await shared_agent.click(target=target)
    assert await shared_agent.js("hit") == hit


async def test_targets_that_fail_say_why(agent, show):
    await show(TARGETS)
    ambiguous = await agent.fails("click", target="Add")
    assert re.findall(r'- button "Add" \[ref=e\d+\] near "(\w+)"', ambiguous) == ["Tea", "Jam"]
    for target, words in {
        "Ghost": "hidden",
        "#one >> Send": "disabled",
        "Save drfat": 'Closest: button "Save draft"',
        "#three >> Send": "step 1",
        "css=a[": "Bad css",
        "xpath=//[": "Bad xpath",
        "nth=1": "filters the step before it",
    }.items():
        assert words in await agent.fails("click", target=target, timeout_ms=20)
    assert await agent.js("window.hit") is None
    await agent.click(target="Ghost >> hidden", method="dom")
    assert await agent.js("hit") == "button Ghost"
    await agent.js("pop.showPopover()")
    await agent.click(target="dialog >> text=Save")
    assert await agent.js("hit") == "button Save as"


async def test_a_match_in_a_modal_wins_over_one_behind_it(agent, site, show):
    await show(f"""<button>OK</button><iframe src={site.page("<button>OK</button>", "b")}></iframe>
        <div style="position: fixed; inset: 0; background: #0008"><p>Sure? <button onclick="done = true">OK</button></div>""")
    await agent.click(target="OK")
    assert await agent.js("done")


async def test_buttons_counts_modifiers_and_points(agent, show):
    await show("""<body style="margin: 0"><div style="width: 200px; height: 100px">Pad</div><script>log = [];
        for (const type of ['click', 'dblclick', 'contextmenu']) addEventListener(type, (e) =>
            (e.preventDefault(), log.push(`${type} ${e.shiftKey} ${e.x},${e.y}`)))</script>""")
    await agent.click(target="Pad", count=2)
    await agent.click(target="Pad", button="right", x=0.25, y=0.1, relative=True)
    await agent.click(x=7, y=9, modifiers=["Shift"])
    assert (await agent.js("log"))[2:] == ["dblclick false 100,50", "contextmenu false 50,10", "click true 7,9"]
    assert "outside the page" in await agent.fails("click", x=5000, y=5)
    assert "both x and y" in await agent.fails("click", x=5)


async def test_a_clear_layer_over_a_canvas_takes_its_clicks(agent, show):
    await show("""<div style="position: relative; width: 300px"><canvas></canvas>
        <div id=layer style="position: absolute; inset: 0" onclick="at = event.offsetX"></div></div>""")
    await agent.click(target="css=canvas", x=40, y=20)
    assert await agent.js("at") == 40
    await agent.js("layer.style.background = '#0008'")
    assert "is covered" in await agent.fails("click", target="css=canvas", timeout_ms=200)


async def test_a_component_and_the_control_that_has_its_label_are_one_match(agent, show):
    await show("""<x-button title=Stop style="cursor: pointer" onclick="done = true"><template shadowrootmode=open>
        <button aria-label=Stop>■</button></template></x-button>""")
    await agent.click(target="Stop")
    assert await agent.js("done")


async def test_a_placeholder_beneath_its_field_is_clicked_through_that(agent, show):
    await show("""<div style="position: relative"><input id=field style="position: absolute; inset: 0; background: none">
        <div>Add one…</div></div>""")
    await agent.click(target="Add one…")
    assert await agent.js("document.activeElement === field")


async def test_a_right_click_on_a_row_stays_off_its_link(agent, show):
    rows = "".join(f"<tr><td><a href=#{name}>{name}</a><td>Open" for name in ("Ant", "Bee", "Cat", "Dog"))
    page = await show(f"""<table width=600>{rows}</table>
        <script>oncontextmenu = (e) => (e.preventDefault(), hit = e.target.localName)</script>""")
    await agent.click(target=re.search(r"Bee .*ref=(e\d+)", page)[1], button="right")
    assert await agent.js("hit") in ("td", "tr")


@pytest.mark.parametrize(
    "style", ["width: 0; height: 0; margin: 0", "display: none", "position: absolute; left: -9999px"]
)
async def test_a_checkbox_drawn_by_its_label(agent, show, style):
    page = await show(
        f"<input id=c type=checkbox style='{style}'><label for=c>I agree to the <a href=/terms>terms</a></label>"
    )
    assert "[checked]" in await agent.click(target=ref(page, "checkbox"))
    await agent.fill_form(fields=[{"target": "I agree", "value": "false"}])
    assert await agent.js("c.checked") is False


async def test_hovering_shows_what_css_reveals(agent, show):
    await show(
        "<style>ul { display: none } nav:hover ul { display: block }</style><nav>Menu<ul><li><a href=#a>Inside</a></ul></nav>"
    )
    assert 'link "Inside"' in await agent.hover(target="Menu")
    assert "#a" in await agent.click(target="Inside")


async def test_a_small_click_has_a_small_reply(agent, show):
    await show("<button onclick='n.textContent++'>Add</button><p>Count: <span id=n>0</span>")
    reply = await agent.click(target="Add")
    assert re.fullmatch(r'Clicked button "Add" \[ref=e\d+\]\.\n- text: Count: 1', reply)
    assert estimate(reply) <= 60


async def test_scrolling_shows_what_came_into_view(agent, show):
    await show(f"""<div id=feed style="height: 200px; overflow: auto" onscroll="this.append(Object.assign(
        document.createElement('p'), {{textContent: 'Loaded more'}})); this.onscroll = null">
        {"".join(f"<p style='height: 80px'>Post {n}" for n in range(20))}</div>
        {"".join(f"<p style='height: 180px'>Part {n}" for n in range(30))}""")
    inner = await agent.scroll(target="#feed", to="bottom")
    assert "Post 19" in inner
    assert "Post 3" not in inner
    page = await agent.scroll()
    assert "Part 5" in page
    assert "Part 1\n" not in page
    assert "Part 29" in await agent.scroll(target="Part 29")
    await agent.scroll(to="top")
    assert "Could not scroll further" in await agent.scroll(dy=-100)


async def test_swatches_captions_and_rows_by_their_text(agent, show):
    swatch = "<div style='width: 20px; height: 20px; cursor: pointer; background: {}'></div>"
    page = await show(f"""{swatch.format("red")}{swatch.format("blue")}<div><span style="pointer-events: none">Caption</span></div>
        <ul><li><b>Ann</b><button id=ann>Delete</button><li><b>Bo</b><i>protected</i></ul>
        <script>onclick = (e) => (window.hit = e.target.style.background || e.target.id || e.target.localName)</script>""")
    for target, hit in {ref(page, "#0000ff"): "blue", "Caption": "div", "Ann >> Delete": "ann"}.items():
        await agent.click(target=target)
        assert await agent.js("hit") == hit
    assert "Nothing matches" in await agent.fails("click", target="Bo >> Delete", timeout_ms=20)


async def test_hovering_gives_the_tooltip_that_the_browser_or_css_draws(agent, show):
    await show("""<style>b:hover::after { content: attr(data-tip); position: absolute }</style>
        <p title="Needs a plan"><button disabled>Export</button><p><b data-tip='Say "hi"'>Info</b> <i>Plain</i>""")
    assert 'Its tooltip is "Needs a plan".' in await agent.hover(target="Export")
    assert 'Its tooltip is "Say \\"hi\\"".' in await agent.hover(target="Info")
    assert "tooltip" not in await agent.hover(target="Plain")


async def test_a_tooltip_that_the_resting_mouse_holds_open_does_not_block_the_next_click(agent, show):
    await show("""<p><button onmouseenter="tip.hidden = false" onmouseleave="setTimeout(() => (tip.hidden = true), 100)">Copy</button>
        <div id=tip role=tooltip hidden style="position: absolute; width: 300px; height: 80px">Copies the link</div>
        <p><button onclick="this.textContent = 'Sent'">Send</button>""")
    assert "Copies the link" in await agent.click(target="Copy")
    assert 'button "Sent"' in await agent.click(target="Send")
