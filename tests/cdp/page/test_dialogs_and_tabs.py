import asyncio
import re

from harness.agent import ref


def current(listing):
    return re.search(r"- (t\d+)[^\n]*\[current\]", listing)[1]


async def test_an_alert_during_load_is_accepted_and_reported(show):
    page = await show("<script>alert('Welcome')</script><h1>Loaded</h1>")
    assert 'heading "Loaded"' in page
    assert 'alert dialog "Welcome"' in page


async def test_a_confirm_and_a_prompt_wait_for_an_answer(agent, show):
    await show("<button onclick='this.after(confirm(`Sure?`) + prompt(`Name?`))'>Ask</button>")
    reply = await agent.click(target="Ask")
    assert reply.startswith("Clicked")
    assert 'confirm dialog "Sure?"' in reply
    assert "browser_handle_dialog" in await agent.fails("snapshot")
    assert 'prompt dialog "Name?"' in await agent.handle_dialog(accept=False)
    assert "falseAda" in await agent.handle_dialog(accept=True, text="Ada")
    assert "No dialog is open" in await agent.fails("handle_dialog", accept=True)


async def test_a_confirm_during_load(agent, show):
    assert 'confirm dialog "Enter?"' in await show("<body><script>document.write(`Said ${confirm('Enter?')}`)</script>")
    assert "Said true" in await agent.handle_dialog(accept=True)


async def test_a_confirm_from_a_timer_in_a_frame_blocks_no_other_tab(agent, site, show):
    inner = site.page("<button onclick='setTimeout(() => this.after(`${confirm(`Late?`)}`), 100)'>Ask</button>", "b")
    await show(f"<iframe src={inner}></iframe>")
    first = current(await agent.tabs())
    assert 'confirm dialog "Late?"' in await agent.click(target="Ask")
    await agent.tabs(action="new", url=site.page("<button onclick='this.after(`Fine`)'>Other</button>", "c"))
    assert "Fine" in await agent.click(target="Other")
    assert "[dialog open]" in await agent.tabs()
    assert "true" in await agent.handle_dialog(accept=True, tab=first)


async def test_beforeunload(agent, site, show):
    await show("<button>Touch</button><script>onbeforeunload = (e) => e.preventDefault()</script>")
    await agent.click(target="Touch")
    away = site.page("<h1>Away</h1>")
    assert "beforeunload" in await agent.navigate(url=away)
    assert "pending" not in await agent.handle_dialog(accept=False)
    assert "Touch" in await agent.snapshot()
    await agent.navigate(url=away)
    assert 'heading "Away"' in await agent.handle_dialog(accept=True)


async def test_a_blank_link_is_followed_and_closing_returns(agent, site, show):
    page = await show(f"<a href={site.page('<h1>New</h1>', 'b')} target=_blank>Open</a><button>Stay</button>")
    first = current(await agent.tabs())
    reply = await agent.click(target="Open")
    assert 'heading "New"' in reply
    assert f"{first} opened the tab" in reply
    assert "Clicked" in await agent.click(target=re.search(r'"Stay" \[ref=(e\d+)', page)[1])
    assert current(await agent.tabs(action="close")) == first


async def test_a_late_login_popup_that_posts_and_closes(agent, site, show):
    login = site.page("<button onclick='opener.postMessage(`Ada`, `*`); window.close()'>Allow</button>", "b")
    await show(f"""<button onclick="setTimeout(() => open('{login}', '', 'width=400'), 900)">Log in</button>
        <script>onmessage = (e) => document.body.append(`Hello ${{e.data}}`)</script>""")
    await agent.click(target="Log in")
    reply = await agent.wait_for(seconds=1.5)
    assert "which is now the current tab" in reply
    reply = await agent.click(target="Allow")
    assert "is the current tab again" in reply
    assert "Hello Ada" in reply


async def test_named_tabs_work_side_by_side(agent, site):
    for name in ("left", "right"):
        url = site.page(f"<title>{name} page</title><button onclick='this.after(`{name}`)'>Go</button>")
        await agent.tabs(action="new", url=url, name=name, description=f"the {name} one")
    replies = await asyncio.gather(*(agent.click(target="Go", tab=name) for name in ("left", "right")))
    assert [reply.splitlines()[1] for reply in replies] == ["- text: left", "- text: right"]
    assert re.search(r'\(left\) "left page" http\S+ - the left one', await agent.tabs())
    assert "left page" in await agent.tabs(action="select", tab="left")
    assert "taken" in await agent.fails("tabs", action="new", name="left")
    assert "(left)" in await agent.fails("snapshot", tab="middle")


async def test_the_refs_of_a_form_find_their_own_tab(agent, show):
    name = ref(await show("<input aria-label=Name><input aria-label=Town>"), "Name")
    await agent.tabs(action="new")
    reply = await agent.fill_form(fields=[{"target": "Town", "value": "Bath"}, {"target": name, "value": "Ada"}])
    assert "Filled 2 of 2" in reply
