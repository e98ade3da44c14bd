"""Writes the names of CDP's commands and events as types, from the protocol of the installed browser.

Run it with `uv run scripts/protocol.py` after taking up a new domain or browser version.
"""

import asyncio
import tempfile
from pathlib import Path

import aiohttp
from tabwire.cdp.browser.find import find_browser
from tabwire.cdp.browser.launch import LaunchOptions, launch
from tabwire.cdp.protocol.codec import Json

MODULE = Path(__file__).parent.parent / "cdp/protocol/names.py"
DOMAINS = (
    *("Accessibility", "Browser", "DOM", "DOMDebugger", "DOMSnapshot", "Emulation", "Fetch", "IO", "Input"),
    *("Inspector", "Log", "Network", "Page", "Runtime", "Storage", "Target", "Tracing", "WebAuthn"),
)
HEAD = '''"""CDP's commands and events in {product}, without the deprecated ones. Written by scripts/protocol.py.

Only the type checker reads this: import it lazily.
"""

from typing import Literal
'''


async def published() -> tuple[str, list[Json]]:
    """The browser's name and version, and its domains."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = LaunchOptions(find_browser(), args=["--disable-background-networking"])
        launched = await launch(options, Path(profile))
        try:
            product = (await launched.connection.root.send("Browser.getVersion"))["product"]
            async with aiohttp.request("GET", f"http://127.0.0.1:{launched.port}/json/protocol") as answer:
                return product.partition(".")[0], (await answer.json())["domains"]
        finally:
            await launched.process.stop()
            await launched.connection.close()


def source(product: str, domains: list[Json]) -> str:
    parts = [HEAD.format(product=product)]
    for alias, kind in (("Command", "commands"), ("Event", "events")):
        members = [(each["domain"], member) for each in domains for member in each.get(kind, ())]
        names = [
            f"{domain}.{each['name']}" for domain, each in members if domain in DOMAINS and not each.get("deprecated")
        ]
        parts.append("".join([f"type {alias} = Literal[\n", *(f'    "{name}",\n' for name in sorted(names)), "]\n"]))
    return "\n".join(parts)


if __name__ == "__main__":
    MODULE.write_text(source(*asyncio.run(published())), encoding="utf-8")
