"""doctor, install-browser and config."""

import asyncio
import io
import json
import os
import socket
import stat
import tomllib
import zipfile
from pathlib import Path

import pytest
from aiohttp import web
from harness.agent import FLAGS, Agent
from harness.shell import Shell
from mcp import Client, StdioServerParameters
from tabwire.cdp.browser.find import find_browser
from tabwire.cdp.browser.profile import Profile
from tabwire.tools.cli.install import build_name

FOLDER = f"chrome-{build_name()}"


@pytest.fixture
def shell(tmp_path):
    """With a home of its own, so that no real browser's profile is looked at."""
    user = tmp_path / "user"
    shell = Shell(
        tmp_path / "state", HOME=str(user), XDG_CONFIG_HOME=str(user / ".config"), DISPLAY="", WAYLAND_DISPLAY=""
    )
    given = shell.env.pop("TABWIRE_BROWSER_PATH", None)
    shell.browser = find_browser(None, given and Path(given))
    shell.home.mkdir()
    return shell


async def checks(shell, *flags):
    result = await shell.run("doctor", "--json", *flags)
    found = json.loads(result.out)
    assert all(each["fix"] for each in found if each["status"] != "ok")
    assert result.code == any(each["status"] == "fail" for each in found)
    return {each["name"]: (each["status"], f"{each['found']} {each['fix']}") for each in found}


async def test_doctor_passes_a_working_setup_and_notes_a_held_profile(shell):
    held = Profile.claim(shell.home / "profiles/default")
    report = await shell.ok("doctor", "--browser-path", shell.browser)
    held.release()
    for words in ("starts, from", "sandbox", "runs headless", "A running tabwire holds", "chrome://inspect"):
        assert words in report


async def test_doctor_names_each_fault_with_its_fix(shell, tmp_path):
    (broken := tmp_path / "broken").write_text("#!/bin/sh\necho 'No usable sandbox!' >&2; exit 1")
    broken.chmod(0o755)
    Profile.claim(profile := shell.home / "profiles/default").release()
    (profile / "SingletonLock").symlink_to(f"{socket.gethostname()}-{os.getpid()}")
    missing, unsandboxed, wrong = await asyncio.gather(
        checks(shell, "--headed", "--browser-path", tmp_path / "none"),
        checks(shell, "--browser-path", broken),
        checks(shell, "--viewport", "wide"),
    )
    for (status, said), words in [
        (missing["browser"], "install-browser"),
        (missing["display"], "--headless"),
        (unsandboxed["sandbox"], "user namespaces"),
        (missing["profiles"], f"Process {os.getpid()}"),
        (wrong["settings"], "1280x800"),
    ]:
        assert status == "fail"
        assert words in said


async def test_doctor_tells_a_live_debugging_port_from_a_stale_one(shell):
    (profile := Path(shell.env["XDG_CONFIG_HOME"], "chromium")).mkdir(parents=True)
    with socket.socket() as browser:
        browser.bind(("127.0.0.1", 0))
        (profile / "DevToolsActivePort").write_text(f"{browser.getsockname()[1]}\n/devtools/browser/x")
        assert (await checks(shell, "--attach", "auto"))["attach"][0] == "fail"
        browser.listen()
        assert (await checks(shell, "--attach", "auto"))["attach"][0] == "ok"


def archive(*members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as packed:
        for name, mode, content in members:
            (info := zipfile.ZipInfo(name)).external_attr = mode << 16
            packed.writestr(info, content)
    return data.getvalue()


def mirror(site, body, downloads, version="150.0.1.2"):
    async def download(_):
        downloads.append(1)
        return web.Response(body=body, status=200 if body else 404)

    build = {"platform": build_name(), "url": site.route(download).replace("a.localhost", "127.0.0.1")}
    index = json.dumps({"channels": {"Stable": {"version": version, "downloads": {"chrome": [build]}}}})
    return site.page(index, content_type="application/json").replace("a.localhost", "127.0.0.1")


async def test_the_installed_browser_is_the_one_that_runs(shell, site):
    program = (f"{FOLDER}/real", stat.S_IFREG | 0o755, f'#!/bin/sh\nexec "{shell.browser}" "$@"')
    index = mirror(site, archive(program, (f"{FOLDER}/chrome", stat.S_IFLNK | 0o777, "real")), downloads := [])
    (shell.home / "config.toml").write_text("# Mine\nisolated = true\n")
    result = await shell.run("install-browser", "--index", index, env={"FORCE_COLOR": "1", "TERM": "xterm"})
    assert "Installed Chrome for Testing 150.0.1.2" in result.out
    assert "━" in result.err
    assert (shell.home / "config.toml").read_text().startswith("# Mine\nisolated = true\n")
    status, said = (await checks(shell))["browser"]
    assert status == "ok"
    assert str(shell.home / "browsers/150.0.1.2") in said

    (shell.home / "config.toml").write_text('browser = "edge"')
    assert "installed already" in await shell.ok("install-browser", "--index", index)
    assert (shell.home / "config.toml").read_text() == 'browser = "edge"'
    assert downloads == [1]


async def test_a_bad_download_installs_nothing(shell, site):
    cases = {
        mirror(site, b"", []): "404",
        mirror(site, b"not a zip", []): "damaged",
        mirror(site, archive(("readme", 0o644, "")), []): "has no chrome",
        mirror(site, archive(("../../out", 0o644, "")), []): "leads out",
        mirror(site, archive(("link", stat.S_IFLNK, "../..")), []): "leads out",
        mirror(site, b"", [], version="../up"): "does not list",
    }
    results = await asyncio.gather(*(shell.run("install-browser", "--index", index) for index in cases))
    for result, words in zip(results, cases.values(), strict=True):
        assert result.code == 1
        assert words in result.err
    assert [each.name for each in shell.home.rglob("*")] == ["browsers"]


async def test_each_client_gets_an_entry_that_starts_the_server(shell, site, tmp_path):
    keys = {"claude-desktop": "mcpServers", "claude-code": "mcpServers", "cursor": "mcpServers", "vscode": "servers"}
    flags = [*FLAGS, "--isolated", "--browser-path", shell.browser, "--allow-dir", 'my "files"']
    *printed, codex = await asyncio.gather(
        *(shell.ok("config", name, *flags, cwd=tmp_path) for name in [*keys, "codex"])
    )
    entry = tomllib.loads(codex)["mcp_servers"]["tabwire"]
    for text, key in zip(printed, keys.values(), strict=True):
        assert json.loads(text)[key]["tabwire"].items() >= entry.items()
    assert entry["args"][-2:] == ["--allow-dir", str(tmp_path / 'my "files"')]
    async with Client(StdioServerParameters(**entry)) as client:
        assert "Configured" in await Agent(client, None).navigate(url=site.page("<h1>Configured</h1>"))


async def test_an_entry_names_a_browser_on_the_path_by_its_place(shell):
    browser = Path(shell.browser)
    path = {"PATH": f"{browser.parent}{os.pathsep}{os.environ['PATH']}"}
    entry = json.loads(await shell.ok("config", "cursor", "--browser-path", browser.name, env=path))
    assert entry["mcpServers"]["tabwire"]["args"] == ["mcp", "--browser-path", str(browser)]
