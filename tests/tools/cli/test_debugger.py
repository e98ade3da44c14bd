"""`tabwire cdp`, on our Chrome over a pipe and on one that it attaches to."""

import asyncio
import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
from harness.agent import LOOPBACK_ONLY, TABWIRE
from harness.shell import Shell, over_stdio
from harness.traffic import eventually
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from tabwire.cdp.browser.find import find_browser
from tabwire.cdp.browser.launch import LaunchOptions, launch
from tabwire.tools.cli.debugger.completer import ProtocolCompleter
from tabwire.tools.cli.debugger.protocol import Protocol


@pytest.fixture(scope="module")
async def shell(tmp_path_factory, site):
    inner = site.page("<script>where = 'inner'</script><button>Deep</button>", "b")
    outer = site.page(f"<script>where = 'outer'</script><iframe name=deep src={inner}></iframe>", "b")
    page = site.page(f"<title>Top \x9b2J</title><script>where = 'top'</script><h1>Hi</h1><iframe src={outer}></iframe>")
    async with Shell(tmp_path_factory.mktemp("debugged")) as running:
        await running.ok("navigate", "about:blank", "--isolated", "--no-debug-port")
        await running.ok("tabs", "new", "--url", page, "--name", "framed")
        running.inner = inner
        yield running


@pytest.fixture(scope="module")
async def port(tmp_path_factory):
    path = Shell("").env.get("TABWIRE_BROWSER_PATH")
    options = LaunchOptions(find_browser(None, path and Path(path)), args=LOOPBACK_ONLY)
    launched = await launch(options, tmp_path_factory.mktemp("theirs"))
    yield launched.port
    await launched.process.stop()
    await launched.connection.close()


async def test_the_trees_show_targets_and_frames_with_their_sessions(shell):
    targets, frames, data = await asyncio.gather(
        shell.ok("cdp", "targets"), shell.ok("cdp", "frames"), shell.ok("cdp", "frames", "--json")
    )
    lines = targets.splitlines()
    below = lines[next(at for at, line in enumerate(lines) if line.startswith("page t2 ")) + 1]
    assert below.startswith("└─ iframe")
    assert "\x9b" not in targets
    assert [line.partition("frame ")[0] for line in frames.splitlines()] == ["", "└─ ", "   └─ "]
    assert ["out of process" in line for line in frames.splitlines()] == [False, True, False]
    top, outer, inner = json.loads(data)
    assert top["sessionId"] != outer["sessionId"] == inner["sessionId"]


async def test_send_reaches_the_browser_a_tab_or_a_frame(shell):
    async def where(*flags):
        answer = await shell.ok("cdp", "send", "Runtime.evaluate", '{"expression": "self.where"}', *flags)
        return json.loads(answer)["result"].get("value")

    _, outer, _ = json.loads(await shell.ok("cdp", "frames", "--json"))
    chosen = [where("--target", each) for each in ("t1", "framed", outer["id"][:8], shell.inner)]
    assert await asyncio.gather(where(), *chosen) == ["top", None, "top", "outer", "inner"]
    assert "browserContextIds" in await shell.ok("cdp", "send", "Target.getBrowserContexts")


async def test_errors_give_a_non_zero_exit(shell):
    cases = [
        (["send", "Page.nothing"], 1, "wasn't found"),
        (["send", "Page.navigate", "{oops"], 2, "not valid JSON"),
        (["ax", "--target", "nowhere"], 2, "No target or frame"),
        (["ax", "--target", "localhost"], 2, "matches 2"),
        (["watch", "Netwrok"], 2, "spelling"),
    ]
    results = await asyncio.gather(*(shell.run("cdp", *words) for words, _, _ in cases))
    for result, (_, code, said) in zip(results, cases, strict=True):
        assert (result.code, result.out) == (code, "")
        assert said in result.err


async def test_the_raw_trees_are_json(shell):
    ax, dom = await asyncio.gather(
        shell.ok("cdp", "ax", "--target", shell.inner), shell.ok("cdp", "dom", "--style", "display")
    )
    assert "Deep" in [node.get("name", {}).get("value") for node in json.loads(ax)["nodes"]]
    assert {"Hi", "block"} <= set(json.loads(dom)["strings"])
    assert "\x9b" not in dom


async def test_watch_follows_new_frames_and_leaves_the_server_working(shell, site):
    await shell.ok("tabs", "new", "--name", "watched", "--client", "other")
    watcher = await shell.start("cdp", "watch", "Runtime.console*", "--json", "--count", "2", "--target", "watched")
    assert b"Watching" in await watcher.stderr.readline()
    frame = site.page("<script>console.log('in frame')</script><h1>Framed</h1>", "c")
    await shell.ok(
        "navigate",
        site.page(f"<script>console.log('on top')</script><iframe src={frame}></iframe>"),
        "--tab",
        "watched",
    )
    first, second = map(json.loads, (await watcher.communicate())[0].splitlines())
    assert [each["params"]["args"][0]["value"] for each in (first, second)] == ["on top", "in frame"]
    assert first["time"] < second["time"]
    assert first["targetId"] != second["targetId"]
    assert "Framed" in await shell.ok("snapshot", "--tab", "watched")
    await shell.ok("tabs", "close", "--tab", "watched")


async def test_a_script_runs_on_an_attached_browser_and_the_wire_is_logged(port, tmp_path):
    script = (
        "Runtime.evaluate expression=42\n.watch Runtime.console*\n.js console.log('seen')\nPage.navigate?\nNo.such\n.ax"
    )
    result = await Shell(tmp_path).run("cdp", "repl", "--attach", port, "--log-cdp", tmp_path / "wire", stdin=script)
    assert result.code == 1
    assert "No.such" in result.err
    for words in ('"value": 42', "Runtime.consoleAPICalled", "referrerPolicy"):
        assert words in result.out
    assert "nodes" not in result.out
    assert "Runtime.evaluate" in (tmp_path / "wire").read_text()
    assert not (tmp_path / "server.json").exists()


async def test_the_prompt_completes_and_keeps_a_history_at_a_terminal(port, tmp_path):
    keyboard, terminal = os.openpty()
    os.set_blocking(keyboard, False)
    screen = bytearray()

    async def type_then_see(keys, words):
        async def shown():
            with suppress(BlockingIOError):
                screen.extend(os.read(keyboard, 65536))
            return words in screen

        screen.clear()
        os.write(keyboard, keys)
        await eventually(shown)

    env = Shell(tmp_path, TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1").env
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    repl = await asyncio.create_subprocess_exec(TABWIRE, "cdp", "repl", "--attach", str(port), env=env, **streams)
    try:
        await type_then_see(b"", b">")
        await type_then_see(b"Browser.getVer", b"Returns version")
        await type_then_see(b"\t\r", b"protocolVersion")
        await type_then_see(b"No.such\r", b"wasn't found")
        await type_then_see(b".exit\r", b"exit")
        assert await repl.wait() == 0
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert "+Browser.getVersion" in (tmp_path / "cdp-history").read_text()


async def test_it_finds_the_browser_of_a_plain_mcp_server(tmp_path, site):
    async with Shell(tmp_path) as shell, over_stdio(shell, "--debug-port") as agent:
        await agent.navigate(url=(url := site.page("<h1>The agent's</h1>")))
        assert url in await shell.ok("cdp", "targets")
        assert not (tmp_path / "server.json").exists()


async def test_completion_comes_from_the_browsers_protocol(port):
    completer = ProtocolCompleter(await Protocol.fetch(str(port), {}), {".use": ""})

    def complete(line):
        return [each.text for each in completer.get_completions(Document(line), CompleteEvent())]

    assert complete("netw") == ["Network."]
    assert complete("Page.captureScr") == ["Page.captureScreenshot"]
    assert complete("Page.captureScreenshot for") == ["format="]
    assert complete("Page.captureScreenshot format=j") == ["format=jpeg"]
    assert complete("Page.navigate transitionType=ty") == ["transitionType=typed"]
    assert complete(".watch Page.loadEv") == ["Page.loadEventFired"]
    assert complete(".u") == [".use"]
