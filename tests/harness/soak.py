"""Seeded mixed calls over parallel sessions, among crashes, closed tabs, dialogs and cancelled calls.

It runs the dispatcher in this process, where leaked tasks can be counted. A click's page reports
the session (by its cookie) and the element to the fixture server, which is what judges it.
"""

import argparse
import asyncio
import gc
import logging
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

import psutil
from aiohttp import web
from tabwire.tools.config.settings import load_settings
from tabwire.tools.runtime.dispatch import dispatch
from tabwire.tools.runtime.engine import Caller, Engine

from .agent import LOOPBACK_ONLY
from .site import Site

SESSIONS = 8
SETTLING = 2  # What a call may take beyond its deadline.
DEADLINES = {"navigate": 30, "tabs": 30, "session": 30, "screenshot": 15, "cdp": 30, "click": 5, "type": 5}
WORDS = ["Ant", "Bee", "Cat", "Dog", "Elk", "Fox"]


class Soak:
    def __init__(self, engine, site):
        self.engine = engine
        self.calls = Counter()
        self.faults = Counter()
        self.problems = []
        self.hits = {}
        self.slowest = 0.0

        def script(host):
            return f"""<script>function hit(word) {{
                const session = new URLSearchParams(location.search).get('s');
                fetch(`{site.route(self._hit, host)}?word=${{word}}&page=${{session}}&cookie=${{document.cookie}}`) }}</script>"""

        inner = site.page(script("b") + "<button onclick='hit(`Framed`)'>Framed</button>", "b")
        rows = "".join(f"<li>{word} <button onclick='hit(`{word}`)'>Pick {word}</button><input>" for word in WORDS)
        self.url = site.page(f"""{script("a")}<ul id=list>{rows}</ul><input aria-label=Note>
            <button onclick="list.innerHTML = [...list.children].reverse().map((li) => li.outerHTML).join('')">Shuffle</button>
            <button onclick="confirm('Sure?')">Ask</button><a href="about:blank" target=_blank>Popup</a><iframe id=f></iframe>
            <script>f.src = '{inner}' + location.search; document.cookie ||= new URLSearchParams(location.search).get('s');
            setInterval(() => console.log('tick'), 500)</script>""")

    async def _hit(self, request):
        query = request.query
        if query["cookie"] not in ("", query["page"]):
            self.problems.append(f"the page of {query['page']} has the cookie of {query['cookie']}")
        self.hits.setdefault(query["page"], []).append(query["word"])
        return web.Response()

    async def call(self, caller, tool, **arguments):
        self.calls[tool] += 1
        start = time.monotonic()
        reply = await dispatch(caller, tool, arguments)
        self.slowest = max(self.slowest, took := time.monotonic() - start)
        if took > DEADLINES.get(tool, 10) + SETTLING:
            self.problems.append(f"{tool} {arguments} took {took:.1f} s: {reply.text[:200]}")
        if "unexpectedly" in reply.text:
            self.problems.append(f"{tool} {arguments}: {reply.text}")
        return reply

    async def must(self, caller, tool, **arguments):
        if (reply := await self.call(caller, tool, **arguments)).is_error:
            self.problems.append(f"{tool} {arguments} failed: {reply.text[:300]}")
        return reply.text

    async def work(self, name, caller, rng, until):
        page = await self.must(caller, "navigate", url=f"{self.url}?s={name}")
        while self.calls.total() < until and len(self.problems) < 20:
            if rng.random() < 0.04:
                await self.fault(caller, rng)
                page = await self.must(caller, "navigate", url=f"{self.url}?s={name}")
            elif rng.random() < 0.45:
                word = rng.choice([*WORDS, "Framed"])
                label = f"Pick {word}" if word in WORDS else word
                ref = re.search(rf'button "{label}" \[ref=(e\d+)', page)
                self.hits[name] = []
                await self.must(
                    caller, "click", target=ref[1] if ref and rng.random() < 0.7 else f'role=button[name="{label}"]'
                )
                if self.hits[name] != [word]:
                    self.problems.append(f"{name} clicked {word}, and its page reported {self.hits[name]}")
            else:
                tool, arguments = rng.choice(
                    [
                        ("click", {"target": "Shuffle"}),
                        ("type", {"target": "Note", "text": f"{name} {rng.random()}"}),
                        ("snapshot", {}),
                        ("find", {"pattern": "Pick"}),
                        ("read", {}),
                        ("evaluate", {"script": "location.search"}),
                        ("screenshot", {"target": "Note"}),
                        ("network", {}),
                        ("console", {}),
                    ]
                )
                text = await self.must(caller, tool, **arguments)
                if tool == "evaluate" and not text.startswith(f'"?s={name}"'):
                    self.problems.append(f"{name} ran a script in {text}")

    async def fault(self, caller, rng):
        self.faults[kind := rng.choice(["crash", "close", "dialog", "popup", "cancel"])] += 1
        if kind in ("crash", "close"):
            await self.call(caller, "cdp", method=f"Page.{kind}")
            await self.call(caller, "wait_for", text="Never", timeout_ms=1000)
        elif kind == "dialog":
            await self.must(caller, "click", target="Ask")
            if rng.random() < 0.5:
                await self.must(caller, "handle_dialog", accept=True)
        elif kind == "popup":
            await self.must(caller, "click", target="Popup")
            await self.must(caller, "tabs", action="close")
        else:
            tool, arguments = rng.choice(
                [("drag", {"target": "Note", "dx": 80}), ("wait_for", {"text": "Never"}), ("snapshot", {})]
            )
            task = asyncio.create_task(self.call(caller, tool, **arguments))
            await asyncio.sleep(rng.random() * 0.1)
            task.cancel()
            await asyncio.wait([task])


async def levels():
    await asyncio.sleep(0.5)
    gc.collect()
    me = psutil.Process()
    return {"MB": me.memory_info().rss / 2**20, "tasks": len(asyncio.all_tasks()), "files": len(me.open_files())}


async def soak(calls, seed, home):
    """Prints the figures, and gives the problems."""
    import_module("tabwire.tools.catalog")
    errors = []
    logging.getLogger().addHandler(handler := logging.Handler(logging.ERROR))
    handler.emit = lambda record: errors.append(f"logged: {handler.format(record)}")
    began = time.monotonic()
    async with Site() as site:
        engine = Engine(load_settings(headless=True, isolated=True, browser_arg=LOOPBACK_ONLY))
        run, callers = Soak(engine, site), {f"s{n}": Caller(engine, "all") for n in range(SESSIONS)}
        rngs = {name: random.Random(f"{seed} {name}") for name in callers}
        try:
            for name, caller in callers.items():
                await run.must(caller, "session", action="start", name=name)
            marks = []
            for until in (calls // 5, calls):  # The first fifth is the warm-up.
                await asyncio.gather(*(run.work(name, caller, rngs[name], until) for name, caller in callers.items()))
                marks.append(await levels())
            browser = psutil.Process().children(recursive=True)
        finally:
            await engine.close()
    warm, end = marks
    left = psutil.wait_procs(browser, timeout=5)[1]
    print(f"{run.calls.total():,} calls in {time.monotonic() - began:.0f} s, the slowest {run.slowest:.1f} s")
    print(
        f"Faults: {dict(run.faults)}",
        *(f"{key}: {warm[key]:.0f} after warm-up, {end[key]:.0f} at the end" for key in end),
        sep="\n",
    )
    checks = {
        "memory grew by over 20%": end["MB"] > 1.2 * warm["MB"],
        "tasks leaked": len(asyncio.all_tasks()) > 1,
        "files leaked": end["files"] > warm["files"],
        "processes are left": [each for each in left if each.status() != psutil.STATUS_ZOMBIE],
        "profiles are left": [each for each in (home / "throwaway").iterdir() if each.is_dir()],
    }
    return [*run.problems, *errors, *(problem for problem, found in checks.items() if found)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/soak")
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TABWIRE_HOME"] = scratch
        problems = asyncio.run(soak(options.calls, options.seed, Path(scratch)))
    print(*problems or ["No problems."], sep="\n")
    sys.exit(bool(problems))
