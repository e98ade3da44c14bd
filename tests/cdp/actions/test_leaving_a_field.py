"""What a page does when a field loses the focus must not cost the next action."""

import pytest

BUTTON = "<p id=part><button onclick=clicks++>Save</button></p><script>clicks = 0</script>"


@pytest.mark.parametrize(
    "effect",
    ["complaint.hidden = false", "part.innerHTML = part.innerHTML", "part.style.marginLeft = '2px'"],
    ids=["pushed away", "rebuilt", "nudged"],
)
async def test_the_click_lands_once(agent, show, effect):
    await show(f"""<input aria-label=Name onblur="{effect}">
        <div id=complaint hidden style="height: 80px">Too short</div>{BUTTON}""")
    await agent.type(target="Name", text="A")
    assert (await agent.click(target="Save")).count("Clicked") == 1
    assert await agent.js("clicks") == 1


@pytest.mark.parametrize("effect", ["veil.hidden = false", "this.remove()", "this.hidden = true"])
async def test_what_acts_on_the_press_is_not_pressed_again(agent, show, effect):
    await show(f"""<input aria-label=Name><p><button onmousedown="presses++; {effect}">Open</button>
        <div id=veil hidden style="position: fixed; inset: 0">Menu</div><script>presses = 0</script>""")
    await agent.type(target="Name", text="A")
    await agent.click(target="Open")
    assert await agent.js("presses") == 1


async def test_what_is_disabled_until_then(agent, show):
    await show("""<input aria-label=Land onchange="city.disabled = false">
        <input id=city aria-label=City disabled onchange="go.disabled = false">
        <button id=go disabled onclick="this.textContent = 'Sent'">Send</button>""")
    await agent.fill_form(fields=[{"target": "Land", "value": "Norway"}, {"target": "City", "value": "Oslo"}])
    assert 'button "Sent"' in await agent.click(target="Send")


@pytest.mark.parametrize("more", ["", "maxlength=9"])
async def test_a_field_that_is_rebuilt_as_the_focus_moves(agent, show, more):
    await show(f"""<input aria-label=Land onchange="part.innerHTML = part.innerHTML">
        <p id=part><input id=city aria-label=City {more}>""")
    await agent.type(target="Land", text="Norway")
    assert (await agent.type(target="City", text="Oslo")).endswith(': "Oslo"')
    assert await agent.js("city.value") == "Oslo"


async def test_a_form_whose_fields_depend_on_those_before(agent, site, show):
    await show(f"""<input aria-label=Zip onchange="fetch('{site.page("", delay=0.1)}').then(() => city.append(new Option('Oslo')))">
        <select id=city aria-label=City onchange="setTimeout(() => street.append(new Option('Storgata')), 100)"><option>-</select>
        <select id=street aria-label=Street><option>-</select>""")
    values = {"Zip": "0150", "City": "Oslo", "Street": "Storgata"}
    await agent.fill_form(fields=[{"target": target, "value": value} for target, value in values.items()])
    assert await agent.js("[city.value, street.value]") == ["Oslo", "Storgata"]


async def test_a_form_is_submitted_once_the_page_has_taken_the_values_in(agent, show):
    await show("""<form onsubmit="this.append('Sent ' + window.model); return false">
        <input aria-label=Name oninput="setTimeout(() => (model = this.value), 200)"><button>Go</button></form>""")
    assert "Sent Ada" in await agent.fill_form(fields=[{"target": "Name", "value": "Ada"}], submit=True)


async def test_a_field_in_another_frame(agent, site, show):
    frame = site.page("<input aria-label=Card onchange=\"parent.postMessage(1, '*')\">", "b")
    await show(f"""<iframe src={frame}></iframe><button id=pay disabled onclick="this.textContent = 'Paid'">Pay</button>
        <script>onmessage = () => (pay.disabled = false)</script>""")
    await agent.type(target="Card", text="4242")
    assert 'button "Paid"' in await agent.click(target="Pay")
