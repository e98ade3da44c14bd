"""Which list browser_extract takes, and the columns that it gives."""

import json
import re

import pytest
from harness.agent import ref


@pytest.fixture
def rows(agent, show):
    async def extract(html=None, **arguments):
        if html:
            await show(html)
        return json.JSONDecoder().raw_decode(await agent.extract(format="json", **arguments))[0]

    return extract


def column(rows, name):
    return [row[name] for row in rows]


def product(n):
    struck = f"<s class=text-sm>${n + 20}.00</s>" * (n % 3 == 0)
    badge = "<span class='size-base badge'>Best seller</span>" * (n % 4 == 1)
    price = f"<span class='size-base bold'><span>$</span><span>{n + 10}</span><sup>99</sup></span>" * (n != 5)
    return f"""<div class=col-4>{badge}<a href=/p/{n}><img src=/i/{n}.png width=90 height=90 alt=""></a>
        <div class=size-base><a href=/p/{n}><span>Desk lamp, model {n}</span></a></div>
        <span aria-label="4.{n} out of 5 stars" role=img>★</span><div>{struck} {price}</div>
        <div class=size-small>${n}.50 shipping</div><button>Add to cart</button></div>"""


FOOTER = f"<footer><table>{'<tr><td><a href=/a>About us</a><td><a href=/b>Jobs</a><td><a href=/c>Help</a>' * 9}</table></footer>"


async def test_a_shops_results_with_an_ad_struck_prices_and_missing_fields(agent, site, rows):
    ad = "<aside class=promo><h4>Sponsored</h4><p>Insure your lamps from $1.00 a month</aside>"
    found = await rows(f"<div>{''.join(map(product, range(4)))}{ad}{''.join(map(product, range(4, 8)))}</div>{FOOTER}")
    assert [*found[0]][:5] == ["title", "url", "price", "image", "rating"]
    assert column(found, "title") == [f"Desk lamp, model {n}" for n in range(8)]
    assert column(found, "url") == [site.url(f"/p/{n}") for n in range(8)]
    assert column(found, "price") == [f"${n + 10}.99" * (n != 5) for n in range(8)]
    assert column(found, "old price") == [f"${n + 20}.00" * (n % 3 == 0) for n in range(8)]
    assert column(found, "rating") == [f"4.{n}" for n in range(8)]
    picked = await rows(columns=["title", "post=2.50", "picture=css=img@src"], sort="-price", limit=1)
    assert picked == [{"title": "Desk lamp, model 7", "post": "7.50", "picture": site.url("/i/7.png")}]
    reply = await agent.extract(where=["price<12"])
    assert "2 rows of 8" in reply
    assert 'Could not be read as a number, and left out: 1 value of "price"' in reply
    assert "Skipped 1 block" in reply


async def test_the_main_list_is_taken_and_the_others_are_named(agent, rows):
    assert len(await rows(f"<div>{''.join(map(product, range(3)))}</div>{FOOTER}")) == 3
    result = "<div><h3><a href=/r/{0}>Result {0}</a></h3><cite>site{0}.test</cite><p>What page {0} says of it.</div>"
    found = await rows(f"""<main>{"".join(map(result.format, range(9)))}</main>
        <table><tr><th>Day<th>Open<tr><td>Mon<td>9<tr><td>Tue<td>10</table>{FOOTER}""")
    assert column(found, "title") == [f"Result {n}" for n in range(9)]
    other = re.search(r'Other lists: 2 rows "Day Open" \[ref=(e\d+)\]', await agent.extract())
    assert column(await rows(target=other[1]), "Day") == ["Mon", "Tue"]


async def test_equal_prices_stay_and_columns_are_limited(agent, rows):
    facts = "".join(f"<dt>Fact {letter}<dd>{letter}{{0}}" for letter in "abcdefghijklmn")
    found = await rows("".join(map(f"<article><h2>Book {{0}}</h2><p>$9.99<dl>{facts}</dl></article>".format, range(4))))
    assert (column(found, "price"), len(found[0])) == (["$9.99"] * 4, 12)
    assert 'Columns left out: "Fact k", "Fact l", "Fact m", "Fact n"' in await agent.extract()
    assert column(await rows(columns=["Fact n"]), "Fact n") == ["n0", "n1", "n2", "n3"]


async def test_a_range_of_prices_stays_whole(rows):
    prices = ["EUR 4,11<span class=word> bis </span>EUR 29,50", "EUR 5,00", "EUR 1.200,00"]
    found = await rows("".join(f"<li><h3>Tablet {n}</h3><p>{each}" for n, each in enumerate(prices)), sort="price")
    assert column(found, "price") == ["EUR 4,11 bis EUR 29,50", *prices[1:]]


async def test_microdata_and_linked_data_fill_in(rows):
    things = [{"@type": "Product", "url": f"/p/{n}", "aggregateRating": {"ratingValue": n + 1}} for n in range(3)]
    card = """<li itemscope><a itemprop=name href=/p/{0}>Chair {0}</a><p>Made of oak
        <meta itemprop=price content={0}5.00><meta itemprop=priceCurrency content=EUR>"""
    found = await rows(
        f"<script type=application/ld+json>{json.dumps(things)}</script>{''.join(map(card.format, range(3)))}"
    )
    assert (column(found, "price")[1:], column(found, "rating")) == (["15.00 EUR", "25.00 EUR"], ["1", "2", "3"])


async def test_a_stand_in_is_no_picture_and_a_label_no_column(site, rows):
    card = """<article><img src=/blank.png width=99 height=99><img src=/{0}.jpg width=90 height=90>
        <h2><a href=/{0}>Story {0}</a></h2><p>What happened on day {0}.</p>
        <label class=tick><input type=checkbox> Compare</label><button aria-label="Keep no. {0}"></button></article>"""
    found = await rows("".join(map(card.format, range(4))))
    assert column(found, "image") == [site.url(f"/{n}.jpg") for n in range(4)]
    assert not {"Compare", "Keep no. 0"} & {*found[0].values()}


async def test_each_value_stands_whole_under_its_own_head(agent, rows):
    found = await rows(f"""<table><tr><th>name<th hidden>id<th>amount ▲<th>note
        <tr><td>Ann<td hidden>1<td>5<td>{"x" * 2503}<tr><td>Bo<td style="display: none">2<td>-<td>=1+1
        <tr><td>Cy <button aria-label=Options></button><td hidden>3<td style="visibility: hidden">7<td>late</table>""")
    assert [[*row.values()] for row in found] == [["Ann", "5", "x" * 2503], ["Bo", "-", "=1+1"], ["Cy", "", "late"]]
    assert [*found[0]] == ["name", "amount", "note"]
    reply = await agent.extract(format="csv")
    assert "\nBo,-,'=1+1\n" in reply
    assert "1 cell got a leading '" in reply
    heads = "".join(f"<span role=columnheader aria-colindex={n}>{name}</span>" for n, name in enumerate("ABC", 1))
    cells = "<span role=gridcell aria-colindex=1>a</span><span role=gridcell aria-colindex=3>c</span>"
    grid = f"<div role=grid><div role=row>{heads}</div><div role=row>{cells}</div></div>"
    assert await rows(grid) == [{"A": "a", "B": "", "C": "c"}]


async def test_the_fallback_table_of_a_canvas(agent, rows):
    found = await rows("""<button onclick="june.textContent = 11">Update</button>
        <canvas><table><tr><th>Month<th>Sales<tr><td>May<td>7<tr><td>June<td id=june>9</table></canvas>""")
    assert found == [{"Month": "May", "Sales": "7"}, {"Month": "June", "Sales": "9"}]
    assert "June" in await agent.snapshot()
    assert "June" in await agent.read()
    assert (await agent.find(pattern="June")).startswith("1 hit")
    assert "11" in await agent.click(target="Update")
    table = ref(await agent.snapshot(), "table")
    assert "June | 11" in await agent.snapshot(target=table)
    assert "June | 11" in await agent.extract(target=table)


@pytest.mark.parametrize(
    "html",
    [
        "<table><thead><tr><th>No<th>Name<tbody>{}<tr><td style='height: 9600px'></table>",
        "<div style='height: 10000px'><table role=grid><thead><tr><th>No<th>Name<tbody>{}</table></div>",
    ],
)
async def test_a_virtual_table_that_gives_no_count_is_marked(agent, show, html):
    body = "".join(f"<tr style='height: 20px'><td>{n}<td>Ann" for n in range(20))
    outline = await show(f"<div style='height: 300px; overflow: auto'>{html.format(body)}</div>")
    for reply in (outline, await agent.extract()):
        assert re.search(r"2\d rows drawn of about 4\d\d", reply)


async def test_a_missing_column_may_be_one_that_is_not_drawn(agent, show):
    rows = "".join(f"<div role=row><b role=gridcell>Run {n}</b> <b role=gridcell>{n} s</b></div>" for n in range(3))
    head = "<div role=row><b role=columnheader>Name</b> <b role=columnheader>Time</b></div>"
    await show(f"<div role=grid aria-colcount=5>{head}{rows}</div>")
    assert "3 that the grid has not drawn" in await agent.fails("extract", sort="score")
