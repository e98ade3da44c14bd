"""Text that is nearly, or not quite, what a target says."""

import pytest


def rows(*names):
    return "".join(f"<li>{name} <button onclick='this.parentNode.remove()'>Delete</button>" for name in names)


async def test_a_row_that_is_gone_is_not_a_row_with_a_longer_name(agent, show):
    await show(rows("Anna Lee", "Item 12", "田中さん"))
    for target in ("Ann >> Delete", "Item 1 >> Delete", "Item 1"):
        assert "Nothing matches" in await agent.fails("click", target=target, timeout_ms=50)
    assert "Anna Lee" in await agent.click(target="anna >> Delete")
    assert "田中さん" in await agent.click(target="田中 >> Delete")
    assert "Item 12" in await agent.click(target="text=Item 1 >> Delete")


@pytest.mark.parametrize("target", ['It\'s a "go"', '"Versandkosten"', "role=button[name=Versandkosten]"])
async def test_typography_need_not_be_typed(agent, show, target):
    await show("<button>It&rsquo;s a &ldquo;go&rdquo;</button><button>Versand&shy;kosten</button>")
    assert "Clicked button" in await agent.click(target=target)


async def test_a_twin_in_a_closed_drawer_gives_way(agent, show):
    await show("""<nav style="position: fixed; left: -300px; width: 300px"><a href=#drawer>Shop</a></nav>
        <a href=#page>Shop</a>""")
    assert "#page" in await agent.click(target="Shop")


async def test_text_under_a_stretched_link(agent, show):
    await show("""<style>a::after { content: ""; position: absolute; inset: 0 }</style>
        <div style="position: relative"><a href=#lamp>Lamp</a><p>Warm light</p><button>Buy</button></div>""")
    assert "#lamp" in await agent.click(target="Warm light")
    assert "covered" in await agent.fails("click", target="Buy", timeout_ms=50)


async def test_a_click_on_a_native_option_names_the_tool(agent, show):
    await show("<select><option>Rome<option>Oslo</select>")
    assert "browser_select_option" in await agent.fails("click", target="Oslo")


@pytest.mark.parametrize(
    ("on_pick", "told"),
    [
        ("box.textContent = 'Norway'; close_()", ': "Norway"'),
        ("box.textContent = '+47'; close_()", 'was clicked, but the field shows "+47"'),
        ("", "did not take"),
    ],
)
async def test_a_combobox_is_read_back(agent, show, on_pick, told):
    await show(f"""<div id=box role=combobox aria-label=Land aria-expanded=false aria-controls=list
        onclick="list.hidden = false; this.ariaExpanded = true">None</div>
        <div id=list role=listbox hidden><div role=option onclick="{on_pick}">Norway</div></div>
        <script>function close_() {{ list.hidden = true; box.ariaExpanded = false }}</script>""")
    reply = await agent.raw("select_option", target="Land", values=["Norway"])
    assert reply.content[0].text.splitlines()[0].count(told) == 1
    assert reply.is_error == (not on_pick)
