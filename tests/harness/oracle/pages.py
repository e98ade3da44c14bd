"""Seeded pages whose controls take effect in each of the ways that a reply can miss."""

import asyncio
import itertools
import json
import random

from aiohttp import web

from ..site import Site

_NOUNS = ("Orders", "Seats", "Tickets", "Parcels", "Invoices", "Guests", "Crates", "Rooms", "Stamps", "Lamps", "Maps")
# When the effect comes. `done` makes it, and `api` is the address that the page's poll uses too.
CAUSES = {
    "handler": "done()",
    "timer": "setTimeout(done, 200)",
    "chain": "setTimeout(() => fetch(api + '?wait=80').then(r => r.text()).then(() => setTimeout(done, 80)), 80)",
    "shared address": "fetch(api, {method: 'POST', body: '250'}).then(r => r.text()).then(done)",
    "slow body": "fetch(api + '?body=600').then(r => r.text()).then(done)",
}
# What it is. `out` is the section's output, `name` its noun, and `n` counts the clicks.
EFFECTS = {
    "number": "out.textContent = `${name} left: ${100 + n}`",
    "count up": "[0, 1, 2, 3].forEach(i => setTimeout(() => out.textContent = `${name} left: ${n * 10 + i}`, i * 60))",
    "add": "out.append(Object.assign(document.createElement('div'), {textContent: `${name} batch ${n}`}))",
    "toggle": "out.hidden = !out.hidden",
    "field": "out.nextElementSibling.value = `${name} draft ${n}`",
    "shadow": "(out.shadowRoot ?? out.attachShadow({mode: 'open'})).innerHTML = `<b>${name} sealed ${n}</b>`",
}
_BACKGROUND = """<p id=clock></p><p id=queue></p><script>
setInterval(() => clock.textContent = `Open for ${Math.round(performance.now())} ms`, 100);
const poll = () => fetch(api, {method: 'POST', body: '0'}).then(r => r.text()).then(n => {
  queue.textContent = `Polled ${n} times`; setTimeout(poll, 100) });
poll()</script>"""


class Pages:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._answers = itertools.count(1)
        self._api = site.route(self._answer)

    def page(self, body: str, *, restless: bool, rows: int) -> str:
        """The address of a page with this body, beside a clock and a poll if it is restless, and above some rows."""
        filler = "".join(f"<p><b>Lot {row}</b> <i>shelf {row % 7}</i> <u>{row * 13 % 97} kg</u>" for row in range(rows))
        head = f"<meta charset=utf-8><title>Depot</title><script>const api = {json.dumps(self._api)}</script>"
        return self._site.page(
            f"{head}{_BACKGROUND if restless else ''}<main>{body}</main><div>{filler}</div><footer></footer>"
        )

    def generate(self, seed: int) -> str:
        """Odd seeds give large pages, and two in each four a clock and a poll."""
        rng = random.Random(seed)
        nouns = rng.sample(_NOUNS, len(_NOUNS))
        effects = rng.sample(list(EFFECTS), len(CAUSES))
        parts = [section(nouns.pop(), cause, effect) for cause, effect in zip(CAUSES, effects, strict=True)]
        parts += [_reveal(nouns.pop()), _search(nouns.pop()), _choice(nouns.pop())]
        parts.append(f"<iframe src={self._site.page(section(nouns.pop(), 'timer', 'number'), 'b')}></iframe>")
        rng.shuffle(parts)
        return self.page("".join(parts), restless=seed % 4 > 1, rows=seed % 2 * 110)

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        await asyncio.sleep(int(request.query.get("wait") or await request.text() or 0) / 1000)
        response = web.StreamResponse(headers={"Content-Type": "application/json", "Cache-Control": "no-store"})
        body = str(next(self._answers)).encode()
        response.content_length = len(body) + 1
        await response.prepare(request)
        await response.write(b" ")
        await asyncio.sleep(int(request.query.get("body", 0)) / 1000)
        await response.write(body)
        return response


def section(noun: str, cause: str, effect: str) -> str:
    return f"""<section><button id={noun}>Update {noun}</button><div>{noun} left: 100</div>
{f"<input aria-label='{noun} note'>" if effect == "field" else ""}</section><script>{{
const name = "{noun}", out = {noun}.nextElementSibling; let n = 0;
const done = () => {{ n++; {EFFECTS[effect]} }};
{noun}.onclick = () => {{ {CAUSES[cause]} }} }}</script>"""


def _reveal(noun: str) -> str:
    """CSS alone shows a text at the far end of the page."""
    return f"""<section><label><input type=checkbox id={noun}> Explain {noun}</label></section>
<style>body:has(#{noun}:checked) footer::after {{ content: "{noun} are counted weekly" }}</style>"""


def _search(noun: str) -> str:
    return f"""<section><input id={noun} aria-label="Find {noun}"><div></div></section><script>{{ let timer;
{noun}.oninput = () => {{ clearTimeout(timer);
  timer = setTimeout(() => {noun}.nextElementSibling.textContent = `No {noun} match ${{{noun}.value}}`, 200) }} }}</script>"""


def _choice(noun: str) -> str:
    return f"""<section><select aria-label="Sort {noun}" onchange="nextElementSibling.textContent = '{noun} by ' + value">
<option>age<option>size<option>price</select><div></div></section>"""
