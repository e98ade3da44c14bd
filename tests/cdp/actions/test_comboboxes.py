"""Comboboxes as real component kits build them."""

import pytest


@pytest.fixture(params=["mui", "ant", "reactSelect"])
async def kit(request, agent, site, bundle):
    page = site.page(f"<div id=root></div><script src={bundle.replace('fixtures', 'kits')}></script>")
    await agent.navigate(url=f"{page}#{request.param}")
    await agent.wait_for(target="Note")


async def test_a_form_chooses_in_them(agent, kit):
    values = {"Town": "City 14", "Fruit": "Cherry", "Note": "ripe"}
    await agent.fill_form(fields=[{"target": name, "value": value} for name, value in values.items()])
    assert await agent.js("model") == {"Town": "City 14", "Fruit": "Cherry"}
    outline = await agent.snapshot()
    assert "Cherry" in outline
    assert not any(noise in outline for noise in ("Banana", "City 13", "- clickable [", "[masked]"))


async def test_values_replace_the_tags_and_a_value_adds_one(agent, kit):
    await agent.select_option(target="Basket", values=["Apple", "Grape"])
    await agent.select_option(target="Basket", values=["Grape", "Banana"])
    assert await agent.js("model.Basket") == ["Grape", "Banana"]
    await agent.fill_form(fields=[{"target": "Basket", "value": "Cherry"}, {"target": "Basket", "value": "Grape"}])
    assert await agent.js("model.Basket") == ["Grape", "Banana", "Cherry"]
    await agent.fill_form(fields=[{"target": "Basket", "values": []}])
    assert await agent.js("model.Basket") == []


async def test_what_they_cannot_take_fails_and_leaves_the_form_usable(agent, kit):
    await agent.select_option(target="Fruit", values=["Banana"])
    assert '"Grape"' in await agent.fails("select_option", target="Fruit", values=["Grapes"])
    assert await agent.js("model.Fruit") == "Banana"
    assert 'not show "Apple"' in await agent.fails("select_option", target="Fruit", values=["Apple", "Cherry"])
    fields = [{"target": "Fruit", "value": "Kiwi"}, {"target": "Note", "value": "x"}]
    assert "Filled 1 of 2" in await agent.fails("fill_form", fields=fields)


async def test_a_form_takes_no_suggestion_of_a_search_box(agent, show):
    await show("""<input role=combobox aria-label=Search aria-controls=list oninput="list.hidden = false">
        <ul id=list role=listbox hidden><li role=option onclick="window.left = true">tea</ul>""")
    assert '"tea"' in await agent.fill_form(fields=[{"target": "Search", "value": "tea"}])
    assert not await agent.js("'left' in window")


async def test_a_list_that_draws_only_what_is_in_view_is_scrolled(agent, show):
    await show("""<div role=listbox aria-label=City id=list style="height: 100px; overflow: auto; overflow-anchor: none"
        onclick="window.took = event.target.textContent"></div><script>
        (list.onscroll = () => {
          const first = Math.floor(list.scrollTop / 20);
          const rows = Array.from({length: Math.min(7, 30 - first)},
            (_, at) => `<div role=option style="height: 20px">City ${first + at}</div>`);
          list.innerHTML = `<div style="box-sizing: border-box; height: 600px; padding-top: ${first * 20}px">${rows.join("")}</div>`
        })()</script>""")
    for city in ("City 21", "City 2"):
        await agent.select_option(target="role=listbox", values=[city])
        assert await agent.js("took") == city
    assert "Closest of 30" in await agent.fails("select_option", target="role=listbox", values=["Oslo"])


async def test_a_combobox_that_is_rebuilt_does_not_end_the_form(agent, show):
    await show(
        "<input role=combobox aria-label=A oninput='this.replaceWith(this.cloneNode())'><input aria-label=B id=b>"
    )
    await agent.fill_form(fields=[{"target": "A", "value": "x"}, {"target": "B", "value": "y"}])
    assert await agent.js("b.value") == "y"


async def test_a_click_on_a_buried_input_goes_to_its_box(agent, show):
    await show("""<div style="position: relative; width: 200px" onclick="this.after(` Opened by ${event.target.tagName}`)">
        <input role=combobox aria-label=Fruit style="width: 190px">
        <span style="position: absolute; inset: 0"><button style="width: 70%; height: 100%">Remove</button></span></div>""")
    assert "Opened by SPAN" in await agent.click(target="Fruit")
    await show("<p><input role=combobox aria-label=Fruit><i style='position: fixed; inset: 0'>Wait</i>")
    assert "is covered" in await agent.fails("click", target="Fruit")
