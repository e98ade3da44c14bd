"""An action waits for what it caused, and for nothing else."""

import asyncio
import re

import pytest
from aiohttp import web

EFFECTS = {
    "a timer": "setTimeout(show, 300)",
    "a chain of timers": "(async () => { for (const _ of [1, 2, 3]) await new Promise((r) => setTimeout(r)); show() })()",
    "two frames": "requestAnimationFrame(() => requestAnimationFrame(show))",
    "a fetch": "fetch(slow).then((r) => r.text()).then(show)",
    "an unread fetch": "fetch(slow).then(show)",
    "two fetches": "fetch(slow).then(() => fetch(slow + '?2')).then(show)",
    "a fetch, then a timer": "fetch(slow).then(() => setTimeout(show, 100))",
    "a busy sign, then a timer": "out.textContent = 'Saving…'; setTimeout(show, 700)",
    "a transition": "out.ontransitionend = show; out.style.opacity = 0.9",
    "an animation by script": "let n = 0; const t = setInterval(() => (out.style.top = `${n}px`, ++n > 9 && (clearInterval(t), show())), 13)",
    "a step back in history": "history.pushState(0, '', '#x'); onpopstate = show; history.back()",
    "a chain of tasks": "let n = 0; const c = new MessageChannel(); c.port1.onmessage = () => (++n < 20 ? c.port2.postMessage(0) : show()); c.port2.postMessage(0)",
    "an observer": "new IntersectionObserver(show).observe(out)",
    "a view transition": "document.startViewTransition(show)",
    "a change, then a view transition": "out.style.color = 'red'; document.startViewTransition(show)",
}
WORKER = "new Worker(URL.createObjectURL(new Blob(['onmessage = (e) => setTimeout(() => postMessage(e.data), 50)'])))"


@pytest.mark.parametrize("effect", EFFECTS)
async def test_the_effect_is_in_the_reply(agent, site, show, effect):
    await show(f"""<button id=go>Go</button><p id=out style="transition: opacity 0.3s">Waiting</p><script>
        const slow = '{site.page("x", delay=0.15)}', show = () => (out.textContent = 'Finished');
        go.onclick = () => {{ {EFFECTS[effect]} }}</script>""")
    assert (await agent.click(target="Go")).splitlines()[1:] == ["- text: Finished"]


async def test_typing_waits_for_a_worker_and_a_database(agent, show):
    await show(f"""<input aria-label=Search><p id=out></p><script>
        const field = document.querySelector("input"), worker = {WORKER}, opening = indexedDB.open("words");
        opening.onupgradeneeded = () => opening.result.createObjectStore("words");
        opening.onsuccess = () => worker.postMessage("");
        worker.onmessage = ({{ data }}) => {{
            if (!data) return (document.title = "ready");
            const saving = opening.result.transaction("words", "readwrite");
            for (let key = 0; key < 100; key++) saving.objectStore("words").put(data, key);
            saving.oncomplete = () => (out.textContent = `Found ${{data}}`);
        }};
        field.oninput = () => worker.postMessage(field.value)</script>""")
    await agent.wait_for(title="ready")
    assert (await agent.type(target="Search", text="x")).splitlines()[1:] == ["- text: Found x"]


@pytest.mark.parametrize(
    "script",
    [
        f"const worker = {WORKER}; oninput = worker.onmessage = () => worker.postMessage(1)",
        "const c = new MessageChannel(); (c.port1.onmessage = () => c.port2.postMessage(0))()",
        "addEventListener('keyup', (event) => event.stopImmediatePropagation(), true)",
        "var performance = 1; class Worker {}; oninput = () => setTimeout(() => {}, 1)",
    ],
    ids=["an endless conversation", "endless tasks", "a swallowed key", "reused names"],
)
async def test_typing_ends_with_nothing_pending(agent, show, script):
    await show(f"<input aria-label=Name><script>{script}</script>")
    assert re.fullmatch(r'Typed into textbox "Name" \S+: "Ada"', await agent.type(target="Name", text="Ada"))


async def test_a_failed_action_tells_what_it_changed(agent, show):
    await show("<input aria-label=Age oninput='value = ``; out.textContent = `Digits only`'><p id=out></p>")
    cause, *changes = (await agent.fails("type", target="Age", text="x")).splitlines()
    assert "did not keep the text" in cause
    assert changes == ["- text: Digits only"]


async def test_a_long_poll_is_named_and_a_stream_is_not_awaited(agent, site, show):
    poll, events = site.page("x", delay=60), site.stream(": hi\n\n", content_type="text/event-stream")
    await show(f"""<button onclick="fetch('{events}'); new EventSource('{events}')">Listen</button>
        <button onclick="fetch('{poll}')">Poll</button>""")
    assert "pending" not in await agent.click(target="Listen")
    assert f"Still pending: a request to {poll}." in await agent.click(target="Poll")


async def test_a_late_change_is_in_the_next_reply(agent, show):
    await show("<button onclick='setTimeout(() => this.after(`Late`), 900)'>Start</button><button>Other</button>")
    assert "Still pending: a timer" in await agent.click(target="Start")
    await agent.js("new Promise((resolve) => setTimeout(resolve, 1000))")
    assert "- text: Late" in await agent.click(target="Other")


@pytest.mark.parametrize("effect", ["", "document.write(1); document.close()"])
async def test_nothing_of_ours_stays_in_the_page(agent, show, effect):
    await show(f"""<button onclick="{effect}">Go</button><script>
        const now = () => [setTimeout, requestAnimationFrame, Worker.prototype.postMessage, Response.prototype.json,
            Response.prototype.__lookupGetter__('body'), Object.keys(window).length];
        const before = now()</script>""")
    assert ("Nothing changed." in await agent.click(target="Go")) == (not effect)
    assert await agent.js("now().every((each, at) => each === before[at])")


async def test_a_slow_navigation_is_named_then_shown(agent, site, show):
    slow = site.page("<h1>There</h1>", delay=3)
    await show(f"<a href={slow}>Go</a>")
    assert f"Still pending: loading {slow}" in await agent.click(target="Go")
    assert 'heading "There"' in await agent.snapshot()


async def test_waiting_as_part_of_an_action(agent, site, show):
    await show(
        """<button onclick="setTimeout(() => { this.after('Ready'); history.pushState(0, '', '/done') }, 2200)">Go</button>"""
    )
    assert "- text: Ready" in await agent.click(target="Go", wait_for="url=/done")
    error = await agent.fails("click", target="Go", wait_for="Never", timeout_ms=100)
    assert error.startswith("Clicked")
    assert '"Never" is not on the page' in error


async def test_wait_for(agent, show):
    await show("""<p id=spinner>Spinner</p><button id=b disabled>Next</button><script>
        setTimeout(() => spinner.remove(), 200); setTimeout(() => (b.disabled = false), 400);
        setTimeout(() => (b.after('a >> b'), document.title = 'Done'), 600)</script>""")
    await agent.wait_for(text="Spinner", state="hidden")
    assert await agent.js("!document.querySelector('p')")
    await agent.wait_for(target="Next", state="enabled")
    assert await agent.js("!b.disabled")
    await agent.wait_for(text="a >> b", title="Done", url="*.localhost*/r*")
    assert "still visible" in await agent.fails("wait_for", target="Next", state="hidden", timeout_ms=50)
    assert "Give a target" in await agent.fails("wait_for")


async def test_changes_on_a_large_page(agent, show):
    rows = "".join(f"<tr><td>{n}<td>Name {n}" for n in range(3000))
    await show(f"""<button onclick="t.rows[2].remove()">Drop</button><button onclick="t.append(...[...t.rows].reverse())">Sort</button>
        <button onclick="document.body.className = 'x'; document.body.append('Toast')">Toast</button>
        <table><tbody id=t>{rows}</table>""")
    assert (await agent.click(target="Drop")).splitlines()[1:] == ['Removed: text "2", text "Name 2"']
    assert (await agent.click(target="Toast")).splitlines()[1:] == ["- text: Toast"]
    assert "2999 | Name 2999" in await agent.click(target="Sort")


async def test_a_submission_with_no_effect_says_so(agent, show):
    await show("<input aria-label=Search>")
    assert (await agent.type(target="Search", text="tea", submit=True)).endswith("Enter.\nNothing else changed.")


@pytest.mark.parametrize("written", ["", "<p>Second"])
async def test_a_page_that_a_script_rewrites(agent, show, written):
    await show(f"<p>First</p><button onclick=\"document.open(); document.write('{written}')\">Go</button>")
    reply = await agent.click(target="Go")
    assert 'button "Go"' in reply.partition("Removed:")[2]
    assert ("Second" in reply) == bool(written)


async def test_a_frame_that_fails_to_load_says_so_once(agent, site, show):
    outline = await show(f"""<button onclick="own.src = 'http://gone.invalid/'">Go</button><button>Stay</button>
        <iframe id=own title=Own src={site.page("Hi", "b")}></iframe><iframe title=Ad src=http://ads.invalid/></iframe>""")
    assert re.findall(r'"(\w+)" .* \[failed to load\]', outline) == ["Ad"]
    assert re.findall(r'"(\w+)" .* \[failed to load\]', await agent.click(target="Go")) == ["Own"]
    assert "Nothing changed." in await agent.click(target="Stay")


async def test_an_animation_in_a_shadow_root_is_awaited(agent, show):
    await show("""<button onclick="note.animate({opacity: 0}, 300).onfinish = () => note.remove()">Close</button>
        <div id=host></div><script>const note = Object.assign(document.createElement("p"), {textContent: "Note"});
        host.attachShadow({mode: "open"}).append(note)</script>""")
    assert 'Removed: text "Note"' in await agent.click(target="Close")


async def test_an_interval_that_changes_nothing_is_not_pending(agent, show):
    await show("<button onclick='setInterval(() => {}, 50); this.after(`Open`)'>Go</button>")
    assert (await agent.click(target="Go")).endswith("- text: Open")


async def test_an_option_that_a_filter_drops_is_reported_when_the_next_moves_up(agent, show):
    await show("""<button onclick="first.remove(); second.ariaSelected = true; this.parentNode.append('Done')">Filter</button>
        <div role=listbox><p role=option id=first aria-selected=true>Open<p role=option id=second>Close</div>""")
    assert 'Removed: option "Open"' in await agent.click(target="Filter")


async def test_the_answer_to_a_websocket_message_is_in_the_reply(agent, site, show):
    async def answer(request):
        await (socket := web.WebSocketResponse()).prepare(request)
        async for _ in socket:
            await asyncio.sleep(0.05)
            await socket.send_str("Saved")
        return socket

    await show(f"""<button onclick="socket.send('save')">Save</button><script>
        const socket = new WebSocket("{site.route(answer).replace("http", "ws")}");
        socket.onopen = () => (document.title = "open"); socket.onmessage = (event) => document.body.append(event.data)</script>""")
    await agent.wait_for(title="open")
    assert "- text: Saved" in await agent.click(target="Save")


async def test_a_small_table_appears_with_its_columns(agent, show):
    await show("""<button onclick="prices.hidden = false">Show</button>
        <table id=prices hidden><tr><th>Item<th>Price<tr><td>Tea<td>3<tr><td>Jam<td>4</table>""")
    assert ": Item | Price" in await agent.click(target="Show")


async def test_folded_cards_that_did_not_change_are_not_in_the_reply(agent, show):
    cards = "".join(f"<li><a href=#>Model {n}</a><label><input type=checkbox> Compare</label>" for n in range(6))
    await show(
        f"<button>Idle</button><button onclick=\"out.append('Saved')\">Save</button><p id=out></p><ul>{cards}</ul>"
    )
    await agent.click(target="Idle")
    assert (await agent.click(target="Save")).splitlines()[1:] == ["- text: Saved"]


@pytest.mark.parametrize(
    "start",
    [
        "new Worker(window.URL.createObjectURL(new Blob([])))",
        "new Worker('SCRIPT')",
        "new SharedWorker('SCRIPT')",
        "fetch('SCRIPT')",
    ],
)
async def test_a_request_whose_end_chrome_does_not_report_is_not_pending(agent, site, show, start):
    script = site.page("0", content_type="text/javascript", headers={"Cache-Control": "no-store"})
    await show(
        f"""<button onclick="window.kept = {start.replace("SCRIPT", script)}; this.textContent = 'Started'">Go</button>"""
    )
    reply = await agent.click(target="Go")
    assert "Started" in reply and "pending" not in reply


async def test_a_sandboxed_frame_that_loads_before_we_listen(agent, show):
    await show("""<button onclick="document.body.append(Object.assign(document.createElement('iframe'),
        { sandbox: '', srcdoc: `<p>Mail ${frames.length}`, height: 40 }))">Go</button>""")
    for number in range(6):
        reply = await agent.click(target="Go")
        assert f"Mail {number}" in reply and "loading" not in reply
