"""A call does what its arguments say and no more, and its hints say what it may do."""

import pytest
from harness.traffic import Recorder


@pytest.mark.parametrize(
    "script",
    [
        "document.onclick = () => ran++",
        "window.f = function () { ran++ }",
        "const f = () => ran++; f",
        "count",
        "0 || (() => ran++)",
        "(() => () => ran++)()",
        "function a() {}; function b() { ran++ }",
        "class A { constructor() { ran++ } }",
    ],
)
async def test_a_script_that_only_yields_a_function_is_not_called(agent, show, script):
    await show("<script>ran = 0; function count() { ran++ }</script>")
    await agent.evaluate(script=script)
    assert await agent.js("ran") == 0


@pytest.mark.parametrize(
    "script",
    ["() => 7", " (async function () { return 7 }) ;", "// Seven\n() => 7 /* ) */", "function f() { return 7 }"],
)
async def test_a_script_that_is_a_function_is(agent, show, script):
    await show("")
    assert await agent.js(script) == 7


@pytest.mark.parametrize("kind", ["cookies", "local", "session"])
async def test_clearing_a_name_leaves_the_rest(agent, show, kind):
    await show("", host=f"only-{kind}")
    for name in ("gone", "kept"):
        await agent.storage(kind=kind, action="set", name=name, value="1")
    await agent.storage(kind=kind, action="clear", name="gone")
    assert "Nothing was deleted" in await agent.fails("storage", kind=kind, action="clear", attributes="Path=/other")
    held = "document.cookie" if kind == "cookies" else f"Object.keys({kind}Storage) + '=1'"
    assert await agent.js(held) == "kept=1"


async def test_clearing_requests_goes_by_the_filters(agent, show, site):
    await show(f"<script>fetch('{Recorder(site).url}?gone')</script>")
    assert await agent.network(action="clear", url="?gone") == "Cleared 1 request."
    assert "document" in (listing := await agent.network())
    assert "gone" not in listing


async def test_closing_by_address_closes_nothing(agent, show):
    await show("Here")
    assert "Nothing was closed" in await agent.fails("tabs", action="close", url="other.localhost")
    assert "Here" in await agent.snapshot()


async def test_no_tool_that_can_save_or_clear_is_hinted_read_only(agent):
    tools = (await agent.client.list_tools()).tools
    read_only = {each.name: each.input_schema["properties"] for each in tools if each.annotations.read_only_hint}
    assert "browser_snapshot" in read_only
    assert [name for name, takes in read_only.items() if takes.keys() & {"save_as", "path", "clear", "action"}] == []
