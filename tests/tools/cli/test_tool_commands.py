"""Tools as commands, and the background server behind them."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from aiohttp import web
from harness.agent import TABWIRE
from harness.shell import Shell, ended
from tabwire.cdp.errors import UsageError
from tabwire.tools.cli.flags import flags_from
from tabwire.tools.cli.grammar import Grammar
from tabwire.tools.cli.main import OWN_COMMANDS
from tabwire.tools.runtime.registry import TOOLS

FORM = """<label>Name <input id=who></label><label>Size <select id=size><option>S<option>L</select></label>
<button onclick="this.after(`Sent ${who.value} ${size.value}`)">Send</button>"""
GRAMMAR = Grammar()


@pytest.fixture(scope="module")
async def shell(tmp_path_factory):
    async with Shell(tmp_path_factory.mktemp("cli")) as running:
        await running.ok("navigate", "about:blank", "--isolated")
        yield running


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        (["click", "Go", "--count", "2", "--modifiers", "Shift"], {"target": "Go", "count": 2, "modifiers": ["Shift"]}),
        (["browser_click", "--x", "-5", "--y=7"], {"target": None, "x": -5, "y": 7}),
        (["type", "Name", "--submit", "Ada"], {"target": "Name", "text": "Ada", "submit": True}),
        (["emulate", "--geolocation", "-33.86,151.2"], {"geolocation": "-33.86,151.2"}),
        (["type", "Ada"], {"target": None, "text": "Ada"}),
        (["type", "Name", "--text", "Ada"], {"target": "Name", "text": "Ada"}),
        (["type", "Name", "--", "--help"], {"target": "Name", "text": "--help"}),
        (["type", "Name", ""], {"target": "Name", "text": ""}),
        (["press_key", "Enter"], {"key": "Enter"}),
        (["select-option", "Size", "S", "L"], {"target": "Size", "values": ["S", "L"]}),
        (["handle-dialog", "no"], {"accept": False}),
        (["handle-dialog", "--accept"], {"accept": True}),
        (["tabs", "select", "--tab", "t2"], {"action": "select", "tab": "t2"}),
        (
            ["fill-form", "[name=a]", "1", "B", "{x}"],
            {"fields": [{"target": "[name=a]", "value": "1"}, {"target": "B", "value": "{x}"}]},
        ),
        (["fill-form", '[{"target": "A", "value": "1"}]'], {"fields": [{"target": "A", "value": "1"}]}),
        (["run-steps", '{"tool": "snapshot"}'], {"steps": [{"tool": "snapshot"}]}),
    ],
)
def test_words_become_arguments(words, arguments):
    parsed = GRAMMAR.parse(words)
    command = GRAMMAR.tools[parsed.command]
    validated = command.tool.arguments.model_validate(command.arguments(parsed, "")).model_dump(exclude_none=True)
    assert {name: validated.get(name) for name in arguments} == arguments


def test_settings_go_before_or_after_the_command():
    parsed = GRAMMAR.parse(["--headed", "--browser-arg", "--lang=de", "navigate", "x", "--isolated"])
    assert flags_from(parsed) == {"headless": False, "browser_arg": ["--lang=de"], "isolated": True}


def test_every_tool_but_cdp_is_a_command_with_help_for_all_its_arguments(capsys):
    assert {each.tool.name for each in GRAMMAR.tools.values()} == set(TOOLS) - {"browser_cdp"}
    for name in [*GRAMMAR.tools, *OWN_COMMANDS]:
        with pytest.raises(SystemExit, match="0"):
            GRAMMAR.parse([name, "--help"])
        shown = capsys.readouterr().out
        assert f"usage: tabwire {name}" in shown
        for argument in GRAMMAR.tools[name].tool.arguments.model_fields if name in GRAMMAR.tools else ():
            assert f"--{argument.replace('_', '-')}" in shown
    with pytest.raises(UsageError, match="out of range"):
        GRAMMAR.parse(["serve", "--port", "70000"])


async def test_state_lasts_between_commands(shell, site):
    assert 'button "Send"' in await shell.ok("navigate", site.page(FORM))
    await shell.ok("fill-form", "Size", "L")
    await shell.ok("type", "Name", "--stdin", stdin="Zoë 😀\n")
    assert "Sent Zoë 😀 L" in await shell.ok("click", "Send", env={"PYTHONIOENCODING": "ascii"})
    assert "Sent" not in await shell.ok("snapshot", "--client", "other")
    assert json.loads(await shell.ok("evaluate", "who.value", "--json")) == {
        "text": '"Zoë 😀"',
        "images": [],
        "is_error": False,
        "data": {"value": "Zoë 😀"},
        "error": None,
    }
    saved = (await shell.ok("screenshot")).rpartition("Saved the image to ")[2].strip()
    assert Path(saved).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["evaluate", "throw new Error('\\x1b[2Jbroken')"], 1, "broken"),
        (["clik", "Go"], 2, "Did you mean click?"),
        (["click", "Sign", "in"], 2, "in quotes"),
        (["click", "--count", "many"], 2, "`count`"),
        (["click", "--\x1b[2J"], 2, "tabwire click --help"),
        (["drag"], 2, "`target` is required"),
        (["fill-form", "Name"], 2, "TARGET VALUE"),
        (["snapshot", "--viewport", "500x500"], 2, "tabwire stop"),
    ],
)
async def test_failures_have_a_code_and_a_cause(shell, words, code, said):
    plain, as_json = await shell.run(*words), await shell.run(*words, "--json")
    assert (plain.code, plain.out, as_json.code) == (code, "", code)
    assert said in plain.err
    assert "\x1b" not in plain.err
    assert json.loads(as_json.out)["is_error"]
    assert said in json.loads(as_json.out)["text"]


async def test_a_warm_command_loads_nothing_heavy(shell):
    result = await shell.run("tabs", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert result.code == 0
    assert "http.client" in loaded
    assert not loaded & {"asyncio", "argparse", "pydantic", "msgspec", "mcp", "aiohttp", "rich", "filelock"}


async def test_help_and_mistakes_start_no_server(tmp_path):
    shell = Shell(tmp_path)
    results = await asyncio.gather(shell.run(), shell.run("drag"), shell.run("tabs", "--viewport", "wide"))
    assert [each.code for each in results] == [0, 2, 2]
    assert "select-option" in results[0].out
    assert "Bad --viewport" in results[2].err
    assert list(tmp_path.iterdir()) == []


async def test_commands_at_once_start_one_server_and_stop_ends_its_browser(tmp_path):
    async with Shell(tmp_path) as shell:
        await asyncio.gather(*(shell.ok("tabs", "new", "--name", name) for name in ("one", "two", "three")))
        listed = await shell.ok("tabs")
        assert all(f"({name})" in listed for name in ("one", "two", "three"))
        server = psutil.Process(shell.record["pid"])
        (browser,) = server.children()
        assert "Stopped" in await shell.ok("stop")
        assert not browser.is_running()
        assert await ended(server.pid)
        assert "No server" in await shell.ok("stop")


async def test_a_stale_record_gives_nothing_away_and_the_new_server_ends_when_idle(tmp_path, site):
    seen = []

    async def impostor(request):
        seen.append(request.headers.get("Authorization"))
        return web.json_response({"status": "ok", "proof": "guess"})

    site.handlers |= {"/health": impostor, "/api/cli": impostor}
    (tmp_path / "server.json").write_text(json.dumps({"host": "127.0.0.1", "port": site.port, "pid": 0, "key": "old"}))
    async with Shell(tmp_path, TABWIRE_IDLE_TIMEOUT="2") as shell:
        assert "No tab is open" in await shell.ok("tabs")
        assert set(seen) == {None}
        assert await ended(shell.record["pid"])
        assert not (tmp_path / "server.json").exists()


async def test_bash_completes_commands_flags_and_choices(shell):
    script = await shell.ok("completion", "bash")

    def complete(*words):
        ask = (
            f'COMP_WORDS=(tabwire {" ".join(words)}); COMP_CWORD={len(words)}; _shtab_tabwire; echo "${{COMPREPLY[@]}}"'
        )
        done = subprocess.run([shutil.which("bash")], input=f"{script}\n{ask}", text=True, capture_output=True)
        return done.stdout.split()

    assert complete("navi") == ["navigate"]
    assert complete("click", "--wait") == ["--wait-for"]
    assert complete("click", "--button", "r") == ["right"]
    assert complete("cdp", "fr") == ["frames"]


async def test_the_working_folder_may_be_deleted(tmp_path):
    (gone := tmp_path / "gone").mkdir()
    (tmp_path / "taken").touch()
    async with Shell(tmp_path / "home") as shell:
        script = '"$0" tabs && rmdir "$PWD" && "$0" session start --profile-dir "$1"'
        process = await asyncio.create_subprocess_exec(
            "sh", "-c", script, TABWIRE, tmp_path / "taken", cwd=gone, env=shell.env, stdout=-1, stderr=-1
        )
        _, said = await process.communicate()
    assert b"neither empty nor a browser profile" in said


async def test_csv_has_all_rows_and_nothing_else(shell, site):
    rows = [f"{n},Customer number {n}" for n in range(1000)]
    body = "".join(f"<tr><td>{row.replace(',', '<td>')}" for row in rows)
    await shell.ok("navigate", site.page(f"<table><tr><th>No<th>Name{body}<tr><td>=1<td>-</table>"))
    assert (await shell.ok("extract", "--format", "csv")).splitlines() == ["No,Name", *rows, "'=1,-"]
