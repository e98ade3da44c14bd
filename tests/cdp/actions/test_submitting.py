"""What is submitted is what was typed."""

import pytest
from harness.traffic import Recorder

DIGITS = "this.value = this.value.replace(/\\D/g, '')"


@pytest.fixture
def server(site):
    return Recorder(site, content_type="text/html")


async def submit(agent, tool, text):
    arguments = {"target": "Sum", "text": text} if tool == "type" else {"fields": [{"target": "Sum", "value": text}]}
    return await agent.raw(tool, **arguments, submit=True)


@pytest.mark.parametrize("tool", ["type", "fill_form"])
@pytest.mark.parametrize("event", ["oninput", "onchange"])
@pytest.mark.parametrize(
    ("text", "rewrite", "held"),
    [("12.50", DIGITS, "1250"), ("-7", DIGITS, "7"), ("150", "this.value = Math.min(100, this.value)", "100")],
)
async def test_a_changed_meaning_is_not_submitted(agent, show, server, tool, event, text, rewrite, held):
    await show(
        f'<form action={server.url}><input name=sum aria-label=Sum {event}="{rewrite}"><button>Pay</button></form>'
    )
    reply = await submit(agent, tool, text)
    assert reply.is_error
    assert f'"{held}"' in reply.content[0].text
    assert server.queries == []
    await agent.press_key(key="Enter", target="Sum")
    assert server.queries == [f"sum={held}"]


@pytest.mark.parametrize("tool", ["type", "fill_form"])
@pytest.mark.parametrize("event", ["onchange", "onblur"])
@pytest.mark.parametrize("button", ["", "<button>Pay</button>"])
async def test_a_new_format_is_submitted_once(agent, show, server, tool, event, button):
    rewrite = "this.value = (+this.value).toFixed(2)"
    await show(f'<form action={server.url}><input name=sum aria-label=Sum {event}="{rewrite}">{button}</form>')
    assert not (await submit(agent, tool, "12.5")).is_error
    assert server.queries in (["sum=12.5"], ["sum=12.50"])


async def test_a_page_that_submits_as_the_key_comes_up(agent, show):
    await show(f"""<input aria-label=Sum onchange="{DIGITS}" onkeyup="if (event.key === 'Enter') sent.push(value)">
        <script>sent = []</script>""")
    assert '"1250"' in await agent.fails("type", target="Sum", text="12.50", submit=True)
    await agent.type(target="Sum", text="3 000", submit=True)
    assert await agent.js("sent") == ["3000"]


async def test_a_password_that_lost_characters_is_not_submitted(agent, show, server):
    await show(f"""<form action={server.url}><input type=password name=p aria-label=Sum
        oninput="value = value.replace('!', '')"></form>""")
    assert (await submit(agent, "type", "ab!cd")).is_error
    assert not (await submit(agent, "type", "pa😀ss1")).is_error
    assert server.queries == ["p=pa😀ss1"]


@pytest.mark.parametrize("tool", ["type", "fill_form"])
@pytest.mark.parametrize(("timer", "delay"), [("Timeout", 250), ("Timeout", 1000), ("Interval", 250)])
async def test_a_debounced_model_has_the_new_value(agent, show, tool, timer, delay):
    await show(f"""<form onsubmit="sent = model; return false"><input aria-label=Sum value=old
        oninput="clearTimeout(wait); wait = set{timer}(() => {{ clearTimeout(wait); model = this.value }}, {delay})"></form>
        <script>model = 'old'; wait = 0</script>""")
    assert not (await submit(agent, tool, "new")).is_error
    assert await agent.js("sent") == "new"


@pytest.mark.parametrize("listener", ["", "onkeydown=0"])
async def test_a_password_with_an_emoji_is_typed_once(agent, show, listener):
    await show(
        f"<input type=password aria-label=Key {listener} oninput='typed += event.data'><script>typed = ''</script>"
    )
    assert "changed what was typed" not in await agent.type(target="Key", text="pa😀ss1")
    assert await agent.js("typed === 'pa😀ss1'")
