"""Outlines, replies, find, read, extract and targets all go by the text that a person sees."""

import json
import re

import pytest
from aiohttp import web
from harness.agent import ref
from tabwire.cdp.snapshot.sheets import generating_rules


def lines(reply):
    return [line for line in re.sub(r" \[ref=e\d+\]", "", reply).splitlines() if line.lstrip().startswith("- ")]


DIFF_STYLE = """@media screen { .diff { counter-reset: line 6; & tr { counter-increment: line }
    .no::before { content: counter(line) } } } [data-sign]:before { content: attr(data-sign) } code { white-space: pre }
    .icon::after { content: "\\f101" } .word::after { content: "home"; font-family: "Material Icons" }"""
DIFF = """<table class=diff><tr><td class=no><td><span data-sign=-></span><td><code>    s = 1</code><i class=icon></i>
    <tr><td class=no><td><span data-sign=+></span><td><code>    s = 2</code><i class=word></i></table>"""


@pytest.mark.parametrize("place", ["inline", "another site", "imported there", "shadow root"])
async def test_the_signs_and_numbers_of_a_diff(agent, site, show, place):
    sheet = site.page(DIFF_STYLE, "b", content_type="text/css")
    importer = site.page(f'@import "{sheet}";', "c", content_type="text/css")
    page = await show(
        {
            "inline": f"<style>{DIFF_STYLE}</style>{DIFF}",
            "another site": f"<link rel=stylesheet href={sheet}>{DIFF}",
            "imported there": f"<link rel=stylesheet href={importer}>{DIFF}",
            "shadow root": f"<div><template shadowrootmode=closed><style>{DIFF_STYLE}</style>{DIFF}</template></div>",
        }[place]
    )
    assert lines(page)[1:] == ["  - row: 7 | - |     s = 1", "  - row: 8 | + |     s = 2"]
    assert (await agent.extract()).endswith("8 | + |     s = 2")
    assert re.search(r"8 \| \\?\+ \| `    s = 2` +\|", await agent.read())
    assert (await agent.find(pattern=r"\+ s = 2")).startswith("1 hit")


def test_only_the_rules_that_generate_or_count_are_kept():
    wanted = '@media print{b::after{content:"}{";top:0}}ol{counter-reset:n}.a{top:0;&:before{content:"\\""}}'
    assert generating_rules(f"p{{justify-content:end}}{wanted}/* {{ */i{{background:url('}}')}}") == wanted


async def test_counters_nest_and_have_styles(show):
    page = await show("""<style>ol { counter-reset: n; list-style: none } li { counter-increment: n }
        li::before { content: counters(n, ".") ") " } p::after { content: " " counter(n, upper-roman) / "unseen" }</style>
        <ol><li>A<ol><li>B<li hidden>Gone<li>C</ol><li>D</ol><p style="counter-set: n 14">Part""")
    assert lines(page) == [f"- text: {each}" for each in ("1) A", "1.1) B", "1.2) C", "2) D", "Part XIV")]


async def test_generated_text_is_told_and_can_be_a_target(agent, show):
    await show("""<style>.on::after { content: " ✓" } #next::before { content: "Next step" }
        :host::before, .tip::after { content: "Unseen"; opacity: 0 }</style><p class=tip onclick="this.className = 'on'">Oslo</p>
        <div id=next onclick="document.styleSheets[0].insertRule('b::after { content: `sent` }'.replaceAll('`', `'`));
        this.after(document.createElement('b'))"></div>""")
    assert "Unseen" not in await agent.snapshot()
    assert '"Oslo ✓"' in await agent.click(target="Oslo")
    assert "- text: sent" in await agent.click(target="Next step")


async def test_what_is_drawn_apart_reads_apart(agent, show):
    cells = {
        "$19<sup>99</sup>": "$19 99",
        "$19<span style='font-size: 60%'>99</span>": "$19 99",
        "<span style='display: block'>Qty 1</span><span>25 EUR</span>": "Qty 1 25 EUR",
        "<span style='display: flex'><span>Qty 2</span><span>25 EUR</span></span>": "Qty 2 25 EUR",
        "<span style='margin-right: 8px'>Qty 3</span><span>25 EUR</span>": "Qty 3 25 EUR",
        "<b>Un</b>paid H<sub>2</sub>O 1<mark>2</mark>3": "Unpaid H2O 123",
        "<span aria-hidden=true>−</span>7<span aria-hidden=true>k</span> <i aria-hidden=true>›</i>": "−7k",
    }
    page = await show("<table><tr><th>No<th>Text" + "".join(f"<tr><td>x<td>{each}" for each in cells))
    assert lines(page)[1:] == [f"  - x | {each}" for each in cells.values()]
    assert [row["Text"] for row in json.loads(await agent.extract(format="json"))] == list(cells.values())
    text = " ".join((await agent.read(format="text")).split())
    assert [each for each in cells.values() if each not in text] == []
    assert (await agent.inspect(target="Qty 3 25 EUR")).startswith("1 match")
    assert (await agent.inspect(target="$19 99")).startswith(("1 match", "2 match"))


async def test_names_read_as_they_are_drawn(agent, show):
    page = await show("""<button>$18<sup>99</sup></button><h2><span aria-hidden=true>−</span>8</h2><a href=#><s>$9</s> $5</a>
        <button aria-label="Pay 12">1<sup>3</sup></button><div style="display: flex"><div>-</div><div>gone</div></div>""")
    names = [
        'button "$18 99"',
        'heading "−8" [h2]',
        'link "~~$9~~ $5"',
        'button "Pay 12" (shows "1 3")',
        "text: -",
        "text: gone",
    ]
    assert lines(page) == [f"- {each}" for each in names]
    assert 'Clicked button "$18 99"' in await agent.click(target='role=button[name="$18 99"]')
    assert ref(page, "$5") in await agent.click(target="~~$9~~ $5")


async def test_a_sheet_of_another_site_is_not_requested_again(site, show):
    requests = []

    async def sheet(request):
        requests.append(request)
        return web.Response(
            text="p::after { content: '!' }", content_type="text/css", headers={"Cache-Control": "no-store"}
        )

    assert "Hi!" in await show(f"<link rel=stylesheet href={site.route(sheet, 'b')}><p>Hi")
    assert len(requests) == 1


async def test_white_space_that_is_drawn_is_kept(agent, show):
    page = await show("""<div style="white-space: pre"><div>if a:</div><div><span>    </span><b>go</b>()</div></div>
        <pre>one\n\ttwo</pre><p style="white-space: pre-wrap">Dear Ann,\n  hello</p><p>  plain\n  text</p>""")
    texts = ["if a:", "    go()", "one\\n\ttwo", "Dear Ann,\\n  hello", "plain text"]
    assert lines(page) == [f"- text: {each}" for each in texts]
    text = await agent.read(format="text")
    assert [each for each in ("\n    go()", "one\n\ttwo", "Dear Ann,\n  hello") if each not in text] == []
    assert (await agent.find(pattern="Ann, hello")).startswith("1 hit")


async def test_reading_shows_what_a_person_sees(agent, show):
    await show("""<p><span style="text-decoration: line-through">$<b>9</b></span> <del>$8</del> $5</p>
        <div style="height: 0; overflow: hidden">Folded</div><details><summary>More</summary>Closed</details><p hidden=until-found>Later</p>
        <div style="position: fixed; opacity: 0">Faded</div><div style="visibility: hidden">Gone <b style="visibility: visible">Here</b></div>
        <svg aria-label=Sales><text y=20>Q1</text><text x=50 y=20>40</text><rect width=9 height=9><title>Peak</title></rect></svg>""")
    assert " ".join((await agent.read(format="text")).split()) == "~~$9~~ ~~$8~~ $5 More Here Sales Q1 40 Peak"
    assert "~~$8~~ $5" in await agent.read()


async def test_every_tool_folds_text_alike(agent, show):
    options = "".join(f"<option>Town {n}" for n in range(700))
    await show(f"""<title>Zoe\u0308</title><select aria-label=Town>{options}<option>Zoe\u0308’s</select>
        <p>Don’t miss <a href=#a>our terms</a>, <a href=#b>prices</a> and more.</p><p>Next paragraph</p>
        <button>Call Zoe\u0308</button><table><tr><th>Rene\u0301e<th>N<tr><td>Zoe\u0308<td>1<tr><td>Al<td>2</table>""")
    assert "(options: Town 630, 700 more)" in await agent.find(pattern="Town 630")
    sentence = await agent.find(pattern="Don't miss our terms, prices")
    assert lines(sentence) == [
        "- text: Don’t miss our terms, prices and more.",
        '  - link "our terms"',
        '  - link "prices"',
    ]
    assert (await agent.find(pattern="more. Next")).startswith("0 hits")
    assert (await agent.find(pattern="Zoë")).startswith("3 hits")
    assert (await agent.extract(where=["Renée=^Zoë$"])).startswith("1 row of 2")
    await agent.click(target="Call Zoë")
    await agent.select_option(target="Town", values=["Zoë's"])
    await agent.wait_for(title="Zoë", text="Don't miss")


async def test_a_menu_with_only_an_icon_is_a_control(agent, show):
    page = await show("""<div role=menu tabindex=0 aria-label=Create onclick="this.lastChild.hidden = false">
        <svg aria-hidden=true width=16 height=16></svg><a role=menuitem hidden>New repository</a></div>""")
    menu = ref(page, 'menu "Create"')
    assert menu == ref(await agent.find(pattern="Create"), 'menu "Create"')
    assert menu in (await agent.picture(annotate=True))[0]
    assert 'menuitem "New repository"' in await agent.click(target=menu)


async def test_what_is_transparent_says_so(show):
    page = await show("""<div style="opacity: 0"><button>Edit</button></div>
        <input type=checkbox aria-label=Styled style="opacity: 0"><p style="margin-top: 2000px; opacity: 0">From $5""")
    assert lines(page) == ['- button "Edit" [transparent]', '- checkbox "Styled"', "- text: From $5 [transparent]"]


async def test_the_rows_of_a_treegrid_keep_their_level_and_state(agent, show):
    states = ["aria-level=1 aria-expanded=true", "aria-level=2 aria-selected=true", "aria-level=2", "aria-level=1"]
    rows = "".join(f"<tr {state}><td>Dir {n}<td>{n} kB" for n, state in enumerate(states))
    page = await show(f"<table role=treegrid onclick='this.rows[3].ariaSelected = true'>{rows}</table>")
    assert lines(page)[1:3] == ["  - Dir 0 [expanded] [level 1] | 0 kB", "  - Dir 1 [selected] [level 2] | 1 kB"]
    assert "Dir 3 [selected] [level 1]" in await agent.click(target="Dir 3")


async def test_the_dom_snapshot_tier_reads_alike(agent, show):
    page = await show("""<style>p::before { content: counter(n) ") "; counter-increment: n 4 } p::after { content: "!" }</style>
        <p>Tea <s>$9</s> $5<sup>99</sup> now</p><div style="white-space: pre">  indented</div>""")
    assert (
        lines(page)
        == lines(await agent.snapshot(tier="dom"))
        == ["- text: 4) Tea ~~$9~~ $5 99 now!", "- text:   indented"]
    )


@pytest.mark.parametrize(
    "filler",
    ["<div><span></span></div>" * 200, "<p><a href=#>Some words to fill the page</a>" * 600],
    ids=["whole", "cut"],
)
async def test_a_closed_shadow_root_on_a_large_page(agent, show, filler):
    html = f"""<div style="height: 2000px">Top</div>{filler}
        <section><template shadowrootmode=closed><slot></slot><button>Inner</button></template>Slotted</section>"""
    page = await show(html)
    assert ('button "Inner"' in page) != ("…" in page)
    assert "Inner" in await agent.read(target="css=section")
    await show(html)
    assert (await agent.find(pattern="Inner")).startswith("1 hit")


async def test_a_guess_tells_things_apart(show):
    page = await show("""<style>span, li { display: inline-block; width: 20px; height: 20px; cursor: pointer }</style>
        <div class=acme-app><div class=acme-bar><div class=acme-tools><span class="acme-tool acme-undo disabled"></span>
        <span class="acme-tool acme-redo"></span><span class="acme-tool"><i class="myicon myicon-trash"></i></span></div></div></div>
        <ul><li class=xy-Menu-item>Open</li><li class="xy-Menu-item xy-mod-disabled"></li></ul>""")
    assert re.findall(r'- (?:clickable|listitem)(?: "(.*)" .guess.)? .ref', page) == [
        "undo tool",
        "redo tool",
        "trash tool",
        "",
    ]


async def test_a_guess_drops_a_long_namespace_and_has_a_radios_value(show):
    page = await show("""<style>span { display: inline-block; width: 20px; height: 20px; cursor: pointer }</style>
        <div class=big-ui-kit-page><div class=big-ui-kit-panel><div class=big-ui-kit-list>
        <span class=big-ui-kit-toggle></span></div></div></div>
        <input type=radio name=view value=TABLE><input type=radio name=view value=CHART>""")
    assert re.findall(r'"(.*)" .guess.', page) == ["toggle", "table view", "chart view"]


async def test_what_a_navigation_left_unchanged_takes_one_line(agent, site, show):
    header = "<header>" + "".join(f"<a href=#>{each}</a> " for each in ("Home", "Shop", "Help")) + "</header>"
    await show(f"{header}<a href={site.page(f'{header}<h1>Second</h1>')}>Next</a>")
    second = await agent.click(target="Next")
    assert lines(second) == ["- banner … as before", '- heading "Second" [h1]']
    assert 'link "Shop"' in await agent.snapshot(target=ref(second, "banner"))
    assert 'link "Shop"' in await agent.snapshot()
    await agent.js("document.links[0].textContent = 'Cart 1'")
    assert "Cart 1" in await agent.wait_for(text="Cart 1")
    assert 'link "Home"' in await show(f"{header}<h1>Third</h1>")


async def test_a_label_does_not_hide_the_text_of_its_control(agent, show):
    outline = await show(
        """<button aria-label=Inbox onclick="this.textContent = '4 new'">3 new</button>
        <button aria-label="Save the draft">Save</button><button aria-label=Close>×</button>
        <a href=# aria-label="Add these to a set">Add to a set</a>
        <div role=combobox aria-label="At most 30">Author <input hidden></div>
        <style>p::before { content: "Write here" }</style><div contenteditable aria-label=Story><p><br></div>
        <label aria-label="Nobody will see it" for=hide>Hide email</label><input type=checkbox id=hide>
        <table><thead aria-hidden=true><tr><th>Mo<th>Tu<tbody><tr><td>1<td>2</table>
        <h2>Ann <span role=note aria-label="She made this">Owner</span></h2>"""
    )
    assert 'heading "Ann Owner"' in outline
    assert re.findall(r'shows "(.*)"', outline) == ["3 new", "Add to a set", "Author", "Write here", "Hide email"]
    assert "Mo | Tu" in outline
    assert '(shows "4 new")' in await agent.click(target="Inbox")


async def test_text_that_a_state_generates_far_away_is_told(agent, show):
    await show(
        f"""<label><input type=checkbox id=why> Explain</label><div>{"<p><b>Lot</b>" * 400}</div><footer></footer>
        <style>body:has(#why:checked) footer::after {{ content: "Counted weekly" }}</style>"""
    )
    assert "- text: Counted weekly" in await agent.click(target="Explain")
    assert "Removed:" in await agent.click(target="Explain")
