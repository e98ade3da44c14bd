"""The generated pages."""

import random

from harness.site import Site

_WORDS = "time year people way day thing world life hand part child eye place work week case point number group".split()  # noqa: SIM905


def controls(site: Site, host: str = "a") -> str:
    """A small page's worth. Each effect shows as `Result N.`"""
    slow = site.page("ok", host, delay=0.15, headers={"Cache-Control": "no-store"})
    links = "".join(f"<li><a href='#{word}'>{word.title()}</a>" for word in _WORDS[:10])
    return f"""<title>Bench</title><h1>Workbench</h1><script>let n = 0; const show = (x) => (out.textContent = `Result ${{x}}.`)</script>
        <p><button onclick="show(++n)">Add</button> <button onclick="fetch('{slow}').then((r) => r.text()).then(() => show(++n))">Load</button>
        <button onclick="fetch('{slow}').then(() => show(++n))">Send</button>
        {field("Name")}<p id=out>Nothing yet</p><nav><ul>{links}</ul></nav>"""


def field(name: str) -> str:
    return f'<p><label>{name} <input oninput="show(this.value)"></label>'


def table(rows: int) -> str:
    rng = random.Random(rows)
    body = "".join(
        f"<tr><td>{n}<td>Customer {n}<td>{rng.choice(_WORDS)}<td>{rng.randint(1, 9999)}.00<td><button>Edit</button>"
        for n in range(rows)
    )
    return f"<h2>Customers</h2><table><tr><th>No<th>Name<th>Kind<th>Total<th>Action{body}</table>"


def three_frames_deep(site: Site) -> str:
    html = controls(site, "d")
    for host, size in (("d", 500), ("c", 560), ("b", 620)):
        html = f"<iframe src={site.page(html, host)} width={size + 300} height={size}></iframe>"
    return html


def article(seed: int) -> str:
    """Stands in for a real page when no folder of them is given."""
    rng = random.Random(seed)

    def words(count: int) -> str:
        return " ".join(rng.choices(_WORDS, k=count))

    menu = "".join(f"<li><a href=#>{words(2)}</a>" for _ in range(40))
    cards = "".join(
        f"<li><h3><a href=#>{words(6)}</a></h3><p>${n}.99<p><button>Add to cart</button>" for n in range(24)
    )
    sections = "".join(
        f"<h2>{words(3)}</h2>" + "".join(f"<p>{words(40)} <a href=#>{words(2)}</a> {words(30)}" for _ in range(6))
        for _ in range(10 * seed)
    )
    return (
        f"<title>{words(4)}</title><nav><ul>{menu}</ul></nav><main><h1>{words(5)}</h1><ul>{cards}</ul>{sections}</main>"
    )
