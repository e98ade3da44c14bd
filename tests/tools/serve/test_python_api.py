import asyncio
import inspect
import re
import socket
import sys
from asyncio.subprocess import PIPE
from pathlib import Path

import pytest
from harness.agent import LOOPBACK_ONLY
from harness.shell import Shell
from tabwire.tools import Client, Evaluated, FormField, Step, Tabwire, TabwireError, ToolError
from tabwire.tools.runtime.registry import TOOLS

ROOT = Path(__file__).parents[3]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/http-and-python.md").read_text("utf-8"), re.DOTALL)
SHOP = """<title>Shop</title><form onsubmit="this.after('Found 3 for ' + q.value); return false">
<label>Search <input id=q></label><button>Go</button></form>"""


async def exercise(browser, site):
    await browser.tabs("new", url=site.page(SHOP), name=f"shop-{id(browser)}")
    await browser.tabs("new")
    shop = browser.in_tab(f"shop-{id(browser)}")
    await shop.fill_form([FormField(target="Search", value="tea")])
    assert "Found 3 for tea" in (await shop.run_steps([Step(tool="click", args={"target": "Go"})])).text
    assert "Found" not in (await browser.snapshot()).text
    await shop.evaluate("document.cookie = 'id=plain-to-see'")
    assert "plain-to-see" in (await browser.storage("cookies", "get", reveal=True)).text
    shot = await shop.screenshot(name="shop")
    assert (await browser.resource("screenshot://shop")).images == shot.images
    with pytest.raises(ToolError, match="`count`") as raised:
        await browser.call("browser_click", target="Go", count=9)
    assert raised.value.reply.is_error
    assert raised.value.code == "bad_argument"
    assert (await shop.evaluate("({ a: [1, null] })")).data == Evaluated({"a": [1, None]})


async def test_in_this_process(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))
    async with Tabwire(headless=True, isolated=True, browser_arg=LOOPBACK_ONLY) as browser:
        await exercise(browser, site)
    with pytest.raises(TabwireError, match="async with Tabwire"):
        await browser.snapshot()


async def test_as_a_client(server, site):
    async with Client(server.url, server.token) as browser:
        await exercise(browser, site)


async def test_a_client_says_why_it_cannot_connect(server, site):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        cases = {
            server.url: "token is missing or wrong",
            f"http://127.0.0.1:{site.port}": "not as tabwire",
            f"http://127.0.0.1:{unused.getsockname()[1]}": "No server answers",
        }
        for url, words in cases.items():
            with pytest.raises(TabwireError, match=words):
                await Client(url, "wrong").__aenter__()


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_tool_is_a_method_with_its_arguments(tool):
    method = getattr(Tabwire, tool.name.removeprefix("browser_"))
    assert set(inspect.signature(method).parameters) - {"self", "tab"} == set(tool.arguments.model_fields) - {"tab"}


@pytest.mark.parametrize("number", range(2))
async def test_the_documented_examples_run(server, site, tmp_path, number):
    assert len(EXAMPLES) == 2
    code = (
        EXAMPLES[number].replace("https://shop.example", site.page(SHOP)).replace("http://127.0.0.1:3102", server.url)
    )
    env = Shell(tmp_path, TABWIRE_TOKEN=server.token).env
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env=env, cwd=tmp_path, stdout=PIPE)
    out, _ = await process.communicate()
    assert process.returncode == 0
    assert "Found 3 for keyboard" in out.decode()
