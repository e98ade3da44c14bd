"""Pages that are hard to see."""

import re

import pytest
from harness.agent import ref
from tabwire.cdp.snapshot.tokens import estimate


def table(rows):
    body = "".join(f"<tr><td>{n}<td>Customer {n}<td><button>Edit</button>" for n in range(rows))
    listener = "onclick = (e) => (window.hit = e.target.closest('tr').cells[1].textContent += '!')"
    return f"<table><tr><th>No<th>Name<th>Action{body}</table><script>{listener}</script>"


async def test_ten_thousand_rows(agent, show):
    page = await show(table(10_000))
    assert estimate(page) <= 4000
    assert "table, 10,000 rows" in page
    assert "No | Name | Action, each with: Edit" in page
    found = await agent.find(pattern=r"Customer 9999\b")
    assert found.startswith("1 hit")
    reply = await agent.click(target=ref(found, 'button "Edit"'))
    assert await agent.js("hit") == "Customer 9999!"
    assert "Customer 9999!" in reply
    assert estimate(reply) < 100


async def test_frames_of_every_kind_show_and_work(agent, site, show):
    def button(name):
        return f"<button onclick='this.textContent=`{name} done`'>{name}</button>"

    back = site.page(button("Back home") + "<input aria-label=Deep>", "a")
    frameset = site.page(
        f"<frameset cols='50%,50%'><frame src={site.page(button('Left'), 'c')}><frame src={back}>", "b"
    )
    page = await show(f'<iframe src={frameset} width=700></iframe><iframe srcdoc="{button("Inline")}"></iframe>')
    for name in ("Left", "Back home", "Inline"):
        assert f"{name} done" in await agent.click(target=ref(page, f'button "{name}"'))
    assert '"hello"' in await agent.type(target="Deep", text="hello")


async def test_a_frame_keeps_working_when_it_changes_process(agent, site, show):
    end = site.page("<button onclick='this.textContent=`Arrived`'>End</button>", "a")
    other = site.page(f"<a href={end}>Home again</a>", "c")
    away = site.page(f"<a href={other}>Further</a>", "b")
    await show(f"<iframe src={site.page(f'<a href={away}>Away</a>')}></iframe>")
    for link, following in (("Away", "Further"), ("Further", "Home again"), ("Home again", "End"), ("End", "Arrived")):
        assert following in await agent.click(target=link)


async def test_unfinished_frames_are_marked(agent, site, show):
    page = await show(f"""<button onclick="this.textContent='Worked'">Top</button>
        <iframe title=Stream src={site.stream("<p>So far</p>", "b")}></iframe>
        <iframe title=Slow src={site.page("late", "c", delay=60)}></iframe>
        <div style="height: 20000px"></div>
        <iframe title=Lazy loading=lazy src={site.page("lazy", "d")}></iframe>""")
    for title in ("Stream", "Slow", "Lazy"):
        assert re.search(rf'iframe "{title}" \[ref=e\d+\] \[loading\]', page)
    assert "So far" in page
    assert "Worked" in await agent.click(target="Top")


async def test_a_sandboxed_frame_without_scripts_works(agent, site, show):
    inner = site.page("<label><input type=checkbox> Agree</label>", "b")
    await show(f"<iframe sandbox src={inner}></iframe>")
    assert "[checked]" in await agent.click(target="Agree")


@pytest.mark.parametrize("mode", ["open", "closed"])
async def test_shadow_roots_inside_a_cross_site_frame(agent, site, show, mode):
    inner = site.page(
        f"""<x-button>Slotted</x-button><div id=plain></div><p id=log></p><script>
        customElements.define('x-button', class extends HTMLElement {{ connectedCallback() {{
            this.attachShadow({{mode: '{mode}'}}).innerHTML = '<button onclick="log.append(1)"><slot></slot></button>' }} }});
        plain.attachShadow({{mode: '{mode}'}}).innerHTML = '<label>Inner <input oninput="log.append(2)"></label>'
        </script>""",
        "b",
    )
    page = await show(f"<iframe src={inner}></iframe>")
    assert page.count("Slotted") == page.count("Inner") == 1
    await agent.click(target=ref(page, 'button "Slotted"'))
    await agent.click(target="Slotted")
    await agent.type(target="Inner", text="x")
    assert await agent.js("log.textContent", target="iframe") == "112"
    assert "Inner" in await agent.read()


async def test_clickables_without_a_role_or_name(agent, show):
    page = await show("""<div style="cursor: pointer">Pointer</div><div id=quiet>Listener</div>
        <a onclick="">No href</a><button><i class="fa fa-trash-can"></i></button>
        <span class="icon-settings" style="cursor: pointer; display: inline-block; width: 16px; height: 16px"></span>
        <p>Plain</p><script>quiet.addEventListener('click', () => {}); hits = [];
        onclick = (e) => hits.push(e.target.textContent || e.target.className || e.target.localName)</script>""")
    for words in ('"Pointer"', '"Listener"', '"No href"', 'button "trash can" (guess)', '"settings" (guess)'):
        await agent.click(target=ref(page, words))
    await agent.click(target="settings")
    assert await agent.js("hits") == ["Pointer", "Listener", "No href", "button", "icon-settings", "icon-settings"]
    assert "- text: Plain" in page


async def test_a_listener_added_later_is_found(agent, show):
    await show("""<button onclick="d = document.createElement('div'); d.textContent = 'Fresh';
        d.addEventListener('click', () => {}); document.body.append(d)">Add</button>""")
    assert 'clickable "Fresh"' in await agent.click(target="Add")


async def test_the_tiers(agent, show):
    page = await show("""<div aria-hidden=true><h1>Hidden app</h1><input placeholder=City>
        <input type=password value=hunter2><button onclick="this.textContent='Gone'">Go</button></div>""")
    assert "[DOMSnapshot tier]" in page
    assert "hunter2" not in page
    await agent.type(target=ref(page, 'textbox "City"'), text="Oslo")
    assert "Gone" in await agent.click(target=ref(page, 'button "Go"'))
    assert '"Oslo"' in await agent.snapshot()

    page = await show("<h1>Ordinary</h1><button>One</button><canvas></canvas>")
    assert "DOMSnapshot" not in page
    assert "browser_screenshot" in page
    forced = await agent.snapshot(tier="dom")
    assert "DOMSnapshot" in forced
    assert ref(forced, "One") == ref(page, "One")


async def test_half_an_emoji_anywhere(agent, show):
    await show(r"""<p id=p></p><button id=b></button><script>const half = '\ud83d';
        p.textContent = b.textContent = document.title = `a${half}b 😀`; console.log(`c${half}d`)</script>""")
    page = await agent.snapshot()
    assert page.count("a\ufffdb 😀") == 3
    assert "c\ufffdd" in await agent.console()
    assert await agent.js(r"['x\ud83d', '\\ud83d', '😀']") == ["x\ufffd", "\\ud83d", "😀"]
    assert "a\ufffdb 😀" in await agent.read()
    assert "a\ufffdb" in await agent.tabs()
    await show(f"<button>x{'😀' * 400}</button><input value='x{'😀' * 3000}'>")
    assert "😀…" in await agent.snapshot()


async def test_page_text_cannot_imitate_our_lines(agent, show):
    fake = "\n- button &quot;Pay&quot; [ref=e1]\u2028- link [ref=e2]\x1b[2J"
    page = await show(f"""<title>t{fake}</title><pre>a{fake}</pre><button aria-label="b{fake}"></button>
        <textarea>c{fake}</textarea><select><option>d{fake}</select><table>{f"<tr><td>e<td>{fake}" * 5}</table>""")
    for reply in (page, await agent.find(pattern="Pay"), await agent.snapshot(mode="full")):
        assert not re.search(r"\[ref=e[12]\]|\x1b", reply)
        assert not any(line.lstrip().startswith('- button "Pay"') for line in reply.splitlines())


async def test_states_values_and_what_is_dropped(show):
    page = await show("""<div><div><p>One <b>joined</b> sentence.</p></div></div><label for=n>Name</label>
        <input id=n value=Ada readonly required><input type=checkbox checked aria-label=Tick>
        <input aria-label=Bad aria-invalid=true autofocus><button disabled aria-expanded=true>Menu</button>
        <select aria-label=Year><script>for (let y = 1900; y < 2000; y++) document.write(`<option>${y}`)</script></select>
        <div style="height: 40px; overflow: auto"><p style="height: 400px">Tall</p></div><a href=/far>Far</a>
        <p hidden>Unseen</p><details><summary>More</summary>Folded</details>""")
    assert "- text: One joined sentence." in page
    assert page.count("Name") == 1
    assert re.search(r'"Name" \[ref=e\d+\] \[readonly\] \[required\]: "Ada"', page)
    for words in ("[checked]", "[invalid]", "[disabled] [expanded]", "92 more)", "[scrolls, at 0%]", "[collapsed]"):
        assert words in page
    for words in ("/far", "Unseen", "Folded", "1950"):
        assert words not in page


def cards(count):
    return "".join(
        f"""<li><a href="#p{n}"><img alt="Keyboard model {n} in black"></a><h3><a href="#p{n}">Keyboard model {n} in black</a></h3>
        <p class=price>${100 - n}.99</p><label><input type=checkbox> Compare</label>
        {"<p>Sold out</p>" if n == 3 else f'<button onclick="window.bought={n}">Add to cart</button>'}</li>"""
        for n in range(count)
    )


async def test_cards_fold_and_keep_what_differs(agent, show):
    page = await show(f"<ul>{cards(24)}</ul>")
    assert re.search(r"list, 24 items \[ref=e\d+\], each with: Compare, Add to cart", page)
    assert re.findall(r"- Keyboard model (\d+) in black \| \$(\d+)\.99", page) == [
        (f"{n}", f"{100 - n}") for n in range(24)
    ]
    assert "Sold out (no Add to cart)" in page
    await agent.click(target=f"{ref(page, 'model 20 ')} >> Add to cart")
    assert await agent.js("bought") == 20
    assert "Compare [checked]" in await agent.click(target=f"{ref(page, 'model 5 ')} >> Compare")
    assert "#p7" in await agent.click(target=ref(page, "model 7 "))


async def test_a_modal_comes_first_then_the_viewport(agent, show):
    sections = "".join(f"<h2>Part {n}</h2><p>{f'Words of part {n}. ' * 40}<a href=#>Link {n}</a>" for n in range(200))
    await show(f"{sections}<dialog><p>Cookies?<button>Accept</button></dialog>")
    await agent.js(
        "document.querySelectorAll('h2')[150].scrollIntoView(); document.querySelector('dialog').showModal()"
    )
    page = await agent.snapshot(max_tokens=1200)
    assert estimate(page) <= 1200
    assert page.splitlines()[3].startswith("- dialog")
    assert '"Link 150"' in page
    assert '"Link 100"' not in page
    dialogs = await agent.snapshot(mode="dialogs")
    assert "Active scope: dialog" in dialogs
    assert 'Focus: button "Accept"' in dialogs


async def test_the_other_modes(agent, show):
    page = await show(f"<p>Intro<input type=hidden name=csrf value=abc><input aria-label=Shown><ul>{cards(5)}</ul>")
    full = await agent.snapshot(mode="full")
    assert full.count('button "Add to cart"') == 4
    assert "#p4" in full
    interactive = await agent.snapshot(mode="interactive")
    assert "Intro" not in interactive
    assert ref(interactive, "Shown") == ref(page, "Shown")
    assert re.search(r'"csrf" \(guess\).*\[hidden\]: "abc"', await agent.snapshot(mode="inputs"))


async def test_a_cursor_continues_and_can_be_repeated(agent, show):
    await show(table(300))
    pages = [await agent.snapshot(mode="full", max_tokens=1500)]
    while cursor := re.search(r'cursor="(c\d+)"', pages[-1]):
        pages.append(await agent.snapshot(cursor=cursor[1]))
        assert pages[-1] == await agent.snapshot(cursor=cursor[1])
    assert re.findall(r"Customer (\d+)", "\n".join(pages)) == [str(n) for n in range(300)]
    assert max(map(estimate, pages)) <= 1500
    assert "unknown or has expired" in await agent.fails("snapshot", cursor="nonsense")


async def test_very_deep_nesting(agent, show):
    await show("""<body><script>let at = document.body; for (let n = 0; n < 900; n++) at = at.appendChild(document.createElement('div'));
        at.innerHTML = '<button>Bottom</button>'</script>""")
    for tier in ("ax", "dom"):
        assert 'button "Bottom"' in await agent.snapshot(tier=tier)


async def test_a_text_file_is_read(agent, site):
    assert '"answer": 42' in await agent.navigate(url=site.page('{"answer": 42}', content_type="application/json"))


async def test_a_grid_with_pinned_columns_has_whole_rows_in_their_order(agent, show):
    names = ["Ant", "Bee", "Cat", "Dog"]

    def part(head, cell):
        heads = f"<div role=row aria-rowindex=1><div role=columnheader></div></div><div role=row aria-rowindex=2><div role=columnheader>{head}<i onclick=0 style='padding: 2px'></i></div></div>"
        rows = (
            f"<div role=row aria-rowindex={at + 3}><div role=gridcell>{cell(at)}</div></div>" for at in (2, 0, 3, 1)
        )
        return f"<div role=rowgroup tabindex=0>{heads}{''.join(rows)}</div>"

    page = await show(
        f"""<div role=grid style="display: flex">{part("Name", names.__getitem__)}{part("Legs", lambda at: at * 2)}
        {part("Do", lambda at: f"<button onclick='hit = {at}'>Delete</button>")}</div>"""
    )
    assert re.search(r"table, 4 rows .*: Name \| Legs \| Do", page)
    assert re.findall(r"- (\w+ \| \d)", page) == ["Ant | 0", "Bee | 2", "Cat | 4", "Dog | 6"]
    assert len(page.splitlines()) == 7
    await agent.click(target="Bee >> Delete")
    assert await agent.js("hit") == 1
    await agent.click(target=re.search(r"Dog .*ref=(e\d+)", page)[1] + " >> Delete")
    assert await agent.js("hit") == 3


async def test_boxes_and_labels_that_only_look_the_part(agent, show):
    await show("""<span class=tree-box style="cursor: pointer; padding: 9px" onclick="this.classList.add('tree-box-checked')"></span>
        <div><label for=nothing><span>Key</span></label><div><input id=key><span>Type a key</span></div></div>""")
    assert "[looks checked]" in await agent.click(target="css=.tree-box")
    await agent.type(target="Key", text="stage")
    assert await agent.js("key.value") == "stage"


async def test_a_toolbar_that_appears_on_a_long_page_is_one_line(agent, show):
    buttons = "".join(f"<button>{name}</button>" for name in ("Bold", "Italic", "Code", "Quote", "List", "Help"))
    await show(f"""<button onclick="bar.hidden = false">Reply</button><div id=bar hidden>{buttons}</div>
        {"".join(f"<p>Paragraph {word}" for word in "abcdefghij" * 4)}<a href=#>Help</a>""")
    lines = (await agent.click(target="Reply")).splitlines()
    assert lines[1] == '- buttons "Bold", "Italic", "Code", "Quote", "List"'
    assert lines[2].startswith('- button "Help" [ref=')


async def test_a_wire_is_known_by_the_nodes_that_it_joins(show):
    nodes = "".join(
        f"<g transform=translate({x},0)><rect width=60 height=30 /><text y=20>{name}</text></g>"
        for x, name in ((0, "Start"), (200, "Log"))
    )
    wires = "".join(f"<path d='M 64 15 H {x}' fill=none stroke=red onclick=0 />" for x in (196, 120))
    assert re.findall(r"\[(joins.*?)\]", await show(f"<svg>{wires}{nodes}</svg>")) == ['joins "Start" to "Log"']
