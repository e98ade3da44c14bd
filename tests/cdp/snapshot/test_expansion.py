"""Whatever an outline leaves out can be reached from it, through the page. test_outline.py tries more plans."""

import itertools
import random
import re

import pytest
from tabwire.cdp.snapshot.tokens import estimate


def random_page(rng, site):
    """Each control is named K<number>, in document order."""
    numbers = itertools.count()

    def name():
        return f"K{next(numbers)}"

    def words():
        return " ".join(rng.choices(["alpha", "beta", "gamma", "delta"], k=rng.randint(1, 40)))

    def blocks(depth, most=6):
        return "".join(
            rng.choice(leaves if depth > 2 else leaves + nests)(depth + 1) for _ in range(rng.randint(1, most))
        )

    leaves = [
        lambda _: f"<p>{words()} <a href=#>{name()}</a> {words()}</p>",
        lambda _: f"{words()}<button>{name()}</button>",
        lambda _: f"<label>{name()} <input></label>",
        lambda _: f"<h2>{words()[:20]}</h2>",
        lambda _: f"<h3>Title <a href=#>{name()}</a></h3>",
        lambda _: "<ul>" + "".join(f"<li><a href=#>{name()}</a>" for _ in range(rng.choice([3, 8, 130]))) + "</ul>",
        lambda _: "<div>" + "".join(f"<div><a href=#>{name()}</a><p>{words()}</p></div>" for _ in range(7)) + "</div>",
        lambda _: (
            "<table>"
            + "".join(f"<tr><td>line {n}<td><button>{name()}</button>" for n in range(rng.choice([2, 9, 140])))
            + "</table>"
        ),
    ]
    nests = [
        *(lambda d, tag=tag: f"<{tag}>{blocks(d)}</{tag}>" for tag in ("nav", "main", "section", "div", "aside")),
        lambda d: f"<div style='height: 90px; overflow: auto'>{blocks(d)}</div>",
        lambda d: f"<iframe src={site.page(blocks(d), rng.choice('ab'))}></iframe>",
    ]
    return blocks(0, 3) + blocks(0, 10) + blocks(0, 3), next(numbers)


def stands_for_more(line):
    return "…" in line or re.match(r" *- (list|table).*\d (items|rows)", line)


async def expand(agent, outline, budget, depth=0):
    """The controls of an outline, with each line that stands for more replaced by what it expands to."""
    assert estimate(outline) <= budget
    assert depth < 200
    lines = [line for line in outline.splitlines() if line.lstrip().startswith("- ")]
    controls = []
    for line, following in itertools.zip_longest(lines, lines[1:], fillvalue=""):
        has_children = len(following) - len(following.lstrip()) > len(line) - len(line.lstrip())
        if stands_for_more(line) and not has_children:
            target = re.findall(r"\[ref=(e\d+)\]", line)[-1]
            controls += await expand(agent, await agent.snapshot(target=target, max_tokens=budget), budget, depth + 1)
        elif not re.match(r" *- (heading|row|item)", line):
            controls += re.findall(r"K(\d+)", line)
    return controls


@pytest.mark.parametrize("seed", range(4))
async def test_expanding_reaches_every_control_in_order(agent, site, show, seed):
    rng = random.Random(seed)
    html, total = random_page(rng, site)
    await show(html)
    await agent.js(f"scrollTo(0, {rng.random()} * document.body.scrollHeight)")
    full = await agent.snapshot(mode="full", max_tokens=24_000)
    while cursor := re.search(r'cursor="(c\d+)"\.$', full):
        full += "\n" + await agent.snapshot(cursor=cursor[1])
    expected = re.findall(r'(?:link|button|textbox) "K(\d+)"', full)
    assert expected == [str(number) for number in range(total)]
    budget = rng.choice([400, 1000, 4000])
    assert await expand(agent, await agent.snapshot(max_tokens=budget), budget) == expected
