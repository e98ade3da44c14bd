"""A form is never sent again unasked."""

import pytest
from harness.traffic import Recorder

THANKS = (
    "<h1>Thanks</h1><a href=#more>More</a><button onclick='history.replaceState(0, ``, location.href)'>Tidy</button>"
)


@pytest.fixture
async def orders(agent, show, site):
    """Gives the methods that have reached the shop, which has one order so far."""
    shop = Recorder(site, text=THANKS, content_type="text/html", headers={"Cache-Control": "no-store"})
    await show(f"<form method=post action={shop.url}><button name=item value=7>Buy</button></form>")
    await agent.click(target="Buy")
    return lambda: [f"{each.method} {each.data.decode()}".strip() for each in shop.requests]


@pytest.mark.parametrize("go", ["reload", "hard_reload"])
async def test_a_reload_waits_for_an_answer(agent, orders, go):
    await agent.click(target="More")
    assert "browser_handle_dialog" in await agent.navigate(go=go)
    assert "resubmit" in await agent.fails("snapshot")
    await agent.handle_dialog(accept=False)
    assert orders() == ["POST item=7"]
    assert "Thanks" in await agent.snapshot()
    await agent.navigate(go=go)
    assert "Thanks" in await agent.handle_dialog(accept=True)
    assert orders() == ["POST item=7"] * 2
    assert "browser_handle_dialog" in await agent.navigate(go=go)


@pytest.mark.parametrize("by_page", [False, True])
async def test_going_back_waits_for_an_answer(agent, show, orders, by_page):
    await show("<button onclick=history.back()>Back</button>")
    assert "resubmit" in await (agent.click(target="Back") if by_page else agent.navigate(go="back"))
    assert orders() == ["POST item=7"]
    assert "Thanks" in await agent.handle_dialog(accept=True)
    assert orders() == ["POST item=7"] * 2


async def test_navigating_away_sends_nothing(agent, show, orders):
    await agent.navigate(go="reload")
    assert "Elsewhere" in await show("Elsewhere")
    assert "Elsewhere" in await agent.navigate(go="reload")
    assert orders() == ["POST item=7"]


async def test_an_entry_that_the_page_has_replaced_reloads_as_a_get(agent, orders):
    await agent.click(target="Tidy")
    assert "Thanks" in await agent.navigate(go="reload")
    assert orders() == ["POST item=7", "GET"]
