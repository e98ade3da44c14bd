"""Who gets a debugging port."""

import json

import pytest
from harness.shell import Shell, over_stdio
from tabwire.tools import Tabwire
from tabwire.tools.config import settings
from tabwire.tools.config.accounts import Account, Machine, this_machine, why_shared

SERVICES = [
    Account("root", 0, "/bin/bash"),
    Account("postgres", 101, "/bin/bash"),
    Account("nobody", 65534, "/bin/sh"),
    Account("nixbld1", 30001, "/usr/sbin/nologin"),
]
ADA, BOB = Account("ada", 1000, "/bin/bash"), Account("bob", 1001, "/usr/bin/fish")
MAC = [Account("root", 0, "/bin/sh"), Account("_mbsetupuser", 248, "/bin/bash"), Account("ada", 501, "/bin/zsh")]
WINDOWS = [Account("Administrator", disabled=True), Account("defaultuser0"), Account("Ada")]


@pytest.mark.parametrize(
    "machine",
    [
        Machine("linux", [*SERVICES, ADA], ["ada"], ["files", "systemd"]),
        Machine("linux", SERVICES, ["root"]),
        Machine("linux", [*SERVICES, ADA], ["root", "ada"]),
        Machine("linux", [ADA, Account("alias", 1000, "/bin/sh"), BOB._replace(shell="/bin/false")], ["ada"]),
        Machine("darwin", MAC, ["ada"], ["/Local/Default"], 500),
        Machine("win32", WINDOWS, ["ada"]),
    ],
)
def test_one_person(machine):
    assert why_shared(machine) is None


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        (Machine("linux", [*SERVICES, ADA, BOB], ["ada"]), "bob"),
        (Machine("linux", [*SERVICES, ADA], ["root"]), "ada"),
        (Machine("linux", [ADA, Account("homed", 60100, "")], ["ada"]), "homed"),
        (Machine("linux", [ADA, BOB._replace(uid=500)], ["ada"], first_uid=500), "bob"),
        (Machine("linux", [], ["ada"], ["files", "sss"]), "sss"),
        (Machine("darwin", [*MAC, BOB._replace(uid=502)], ["ada"], ["/Local/Default"], 500), "bob"),
        (Machine("darwin", MAC, ["ada"], ["/Local/Default", "/LDAPv3/corp"], 500), "LDAP"),
        (Machine("win32", [*WINDOWS, Account("Bob")], ["ada"]), "Bob"),
        (Machine("win32", WINDOWS, ["ada"], ["CORP"]), "CORP"),
        (Machine("linux", [], ["ada"]), "cannot"),
        (Machine("freebsd14", [ADA], ["ada"]), "cannot"),
        (None, "cannot"),
    ],
)
def test_shared_or_unknown(machine, words):
    assert words in why_shared(machine)


@pytest.mark.parametrize("accounts", [[ADA], [ADA, BOB]])
def test_the_accounts_give_the_default_and_a_higher_layer_wins(tmp_path, monkeypatch, accounts):
    monkeypatch.setattr(settings, "this_machine", lambda: Machine("linux", accounts, ["ada"]))
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))
    assert Tabwire().settings.debug_port == (BOB not in accounts)
    (tmp_path / "config.toml").write_text("no-debug-port = true")
    assert not Tabwire().settings.debug_port
    monkeypatch.setenv("TABWIRE_DEBUG_PORT", "1")
    assert Tabwire().settings.debug_port
    assert not Tabwire(no_debug_port=True).settings.debug_port
    monkeypatch.delenv("TABWIRE_DEBUG_PORT")
    (tmp_path / "config.toml").write_text("debug_port = true")
    monkeypatch.setenv("TABWIRE_NO_DEBUG_PORT", "1")
    assert not Tabwire().settings.debug_port
    assert Tabwire(debug_port=True).settings.debug_port


async def test_the_browser_and_doctor_follow_this_machines_accounts(tmp_path):
    why = why_shared(this_machine())
    async with Shell(tmp_path, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path)) as shell:
        await shell.ok("navigate", "about:blank")
        assert (tmp_path / "profiles/default/DevToolsActivePort").exists() == (not why)
        (port,) = [each for each in json.loads(await shell.ok("doctor", "--json")) if each["name"] == "port"]
        assert (why or "is open") in port["found"]
        assert (await shell.run("tabs", "--debug-port" if why else "--no-debug-port")).code == 2
        for flag in ("--debug-port", "--no-debug-port"):
            assert json.loads(await shell.ok("config", "cursor", flag))["mcpServers"]["tabwire"]["args"][-1] == flag


async def test_the_debugger_takes_no_other_browser_for_one_on_a_pipe(tmp_path, site):
    async with Shell(tmp_path) as shell, over_stdio(shell, "--no-debug-port") as agent:
        await agent.navigate(url=site.page("The agent's"))
        result = await shell.run("cdp", "targets")
        assert (result.code, result.out) == (1, "")
        assert "--debug-port" in result.err
        assert not (tmp_path / "server.json").exists()
