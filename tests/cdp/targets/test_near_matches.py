"""An action never lands on something that only resembles its target."""

import random
import re

import pytest

RECORD = "<script>hits = []; addEventListener('click', (e) => (e.preventDefault(), hits.push(e.target.closest('[id]')?.id)), true)</script>"


@pytest.mark.parametrize(
    ("html", "target", "near"),
    [
        ("<button>Unsubscribe</button>", "Subscribe", "Unsubscribe"),
        ("<a href=/x>Un<b>subscribe</b></a>", "subscribe", "Unsubscribe"),
        ("<label><input type=checkbox>Unsubscribe</label>", "label=Subscribe", "Unsubscribe"),
        ("<button hidden>Delete</button><button>Delete all</button>", "Delete", "Delete all"),
        ("<a href=/a hidden>Delete</a><a href=/b>Delete all</a>", "Delete", "Delete all"),
        ("<button><b>Delete</b> all</button>", '"Delete"', "Delete all"),
        ("<button>Delete all</button>", 'role=button[name="Delete"]', "Delete all"),
        ("<div role=menuitem>Close other tabs</div>", "Close", "Close other tabs"),
        ("<div onclick=0><span>Delete</span> all</div>", "Delete", "Delete"),
        ("<a href=# onclick=0>Delete all</a>", "Delete", "Delete all"),
        ("<button>Select all</button><select><option>x</select>", "select", "Select all"),
        ("<button class=delete-all style='padding: 9px'></button>", "delete", "delete"),
        ("<li>prod-db-backup <button>Del</button>", "prod-db >> Del", "prod-db-backup"),
        ("<li><mark>prod-db</mark>-backup <button>Del</button>", "prod-db >> Del", "prod-db"),
        ("<li hidden>Ann <button>Del</button><li>Ann Lee <button>Del</button>", "Ann >> Del", "Ann Lee"),
        ("<section><h3>Ann</h3><h3>Bo</h3><button>Del</button></section>", "Ann >> Del", "Del"),
        ("<section><div><b>Ann</b></div><div><b>Bo</b> <button>Del</button></div></section>", "Ann >> Del", "Del"),
        ("<section><dl><dt>Bo<dd><button>Del</button><dt>Ann<dd>Locked</dl></section>", "Ann >> Del", "Del"),
        ("<ul><li>Ann<ul><li>Bo <button>Del</button></ul></ul>", "Ann >> Del", "Del"),
    ],
)
async def test_a_near_match_is_listed_and_not_clicked(agent, show, html, target, near):
    await show(html + RECORD)
    reply = await agent.fails("click", target=target, timeout_ms=50)
    assert re.search(rf'"[^"]*{near}[^"]*"( \(guess\))? \[ref=e\d+\]', reply.partition(". ")[2])
    assert await agent.js("hits") == []


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ("<button id=it>Inbox<span>12</span></button>", "Inbox"),
        ("<a id=it href=/x>Issues<span>12</span></a>", "Issues"),
        ("<a id=it href=/x>Ann<span style='margin-left: 4px'>admin</span></a>", "Ann"),
        ("<button id=it><span class=material-icons>delete</span> Remove</button>", "Remove"),
        ("<div id=it role=menuitem><span>Save</span><kbd>S</kbd></div>", "Save"),
        ("<button id=it><h3>Pro plan</h3><p>For teams</p></button>", "Pro plan"),
        (
            "<button id=it style='display: grid; grid-template-columns: auto 1fr'>"
            "<span style='grid-row: span 2'>t1</span><span>Account</span><span>example.com</span></button>",
            "Account",
        ),
        ("<button id=it><u>S</u>ave</button>", "Save"),
        ("<button id=it><img alt=Print></button>", "Print"),
        ("<a id=it href=/x>Learn more about lamps</a>", "Learn more"),
        ("<button id=it>Unsubscribe</button>", "text=subscribe"),
        ("<button id=it class='icon-trash row-action' style='padding: 9px'></button>", "trash"),
        ("<li>Ann <button id=it aria-label='Delete Ann'>×</button><li>Bo <button>×</button>", "Ann >> Delete"),
        ("<ul><li>src<ul><li><a id=it href=/x>main.py</a></ul></ul>", "src >> main.py"),
        ("<section><h3>Ann</h3><p>Admin</p><button id=it>Del</button><h3>Bo</h3></section>", "Ann >> Del"),
        (
            "<div class=c><p>Ann<p>Admin</p><button id=it>Del</button></div><div class=c><p>Bo<p>Guest</div>",
            "Ann >> Del",
        ),
    ],
)
async def test_what_a_person_would_call_the_same_is_clicked(agent, show, html, target):
    await show(html + RECORD)
    await agent.click(target=target)
    assert await agent.js("hits") == ["it"]


async def test_the_reply_names_the_row(agent, show):
    await show(
        "<table><tr><td>prod-db (eu)<td><button>Del</button><tr><td>prod-db-backup<td><button>Del</button></table>"
    )
    assert re.match(
        r'Clicked button "Del" \[ref=e\d+\] of "prod-db \(eu\)"\.', await agent.click(target="prod-db >> Del")
    )


async def test_a_hidden_field_is_not_replaced_by_one_with_a_longer_name(agent, show):
    await show(
        "<input aria-label=Email hidden><input aria-label='Email of a friend' id=other><input aria-label=Username>"
    )
    for target in ("Email", "name"):
        await agent.fails("type", target=target, text="x", timeout_ms=50)
    assert await agent.js("[...document.querySelectorAll('input')].map((each) => each.value)") == ["", "", ""]


async def test_waits_go_by_whole_words_and_numbers(agent, show):
    await show(
        "<title>Unsaved</title><p>Payment unsuccessful<p>Count: <b>10</b><script>history.pushState(0, '', '/item/10')</script>"
    )
    for wrong in ({"text": "successful"}, {"text": "Count: 1"}, {"title": "saved"}, {"url": "/item/1"}):
        await agent.fails("wait_for", **wrong, timeout_ms=50)
    await agent.wait_for(text="Count: 10", title="Unsaved", url="/ite")
    await agent.wait_for(text="successful", state="hidden")


CONTROLS = [
    "<button id={id}>{name}</button>",
    "<input id={id} type=button value='{name}'>",
    "<div id={id} role=menuitem>{name}</div>",
    "<button id={id} aria-label='{name}'>★</button>",
    "<span id={id} onclick=0>{name}</span>",
]
WHOLE_WORDS = ["<a id={id} href=/x>{name}</a>", "<input id={id} type=checkbox aria-label='{name}'>"]


@pytest.mark.parametrize("seed", range(4))
async def test_an_action_never_lands_on_a_name_that_merely_contains_the_text(agent, show, seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("bdgklmrstaeiouéж", k=7)).title() for _ in range(20)]
    html, right = [], {}
    for number, word in enumerate(words):
        longer = [f"Un{word.lower()}", f"{word}s", f"{word}{rng.choice('-_./@')}old", f"{word}2"]
        kinds = [(rng.choice(CONTROLS + WHOLE_WORDS), name) for name in rng.sample(longer, 2)]
        kinds.append((rng.choice(CONTROLS), rng.choice([f"{word} all", f"Do not {word}"])))
        parts = [f"<div>{kind.format(id='wrong', name=name)}</div>" for kind, name in kinds]
        state = rng.choice(["absent", "hidden", "inert", "shown"])
        if state != "absent":
            parts.append(f"<div {state}>{rng.choice(CONTROLS + WHOLE_WORDS).format(id=f'c{number}', name=word)}</div>")
        if state == "shown":
            right[word] = f"c{number}"
        html += parts
    rng.shuffle(html)
    await show("".join(html) + RECORD)
    for word in words:
        result = await agent.raw("click", target=word, timeout_ms=5000 if word in right else 1)
        assert result.is_error == (word not in right)
    assert await agent.js("hits") == list(right.values()) != []
