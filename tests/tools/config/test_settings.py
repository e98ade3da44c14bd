import os
import subprocess

import pytest
from harness.agent import TABWIRE, connect, environment
from tabwire.tools import Tabwire


async def test_a_flag_wins_over_a_variable_and_that_over_the_file(tmp_path):
    (tmp_path / "config.toml").write_bytes(b'\xef\xbb\xbfviewport = "900x700"\r\nscale = 3\r\ntools = "core"\r\n')
    variables = {"TABWIRE_SCALE": "2", "TABWIRE_TOOLS": "all"}
    async with connect(tmp_path, "--tools", "default", env=variables) as agent:
        assert await agent.js("[innerWidth, innerHeight, devicePixelRatio]") == [900, 700, 2]
        assert len((await agent.client.list_tools()).tools) == 30


@pytest.mark.parametrize(
    ("flags", "variables", "config", "message"),
    [
        (["--viewport", "big"], {}, "", "Bad --viewport: write it like 1280x800"),
        ([], {"TABWIRE_HEADLESS": "maybe"}, "", "Bad TABWIRE_HEADLESS"),
        ([], {"TABWIRE_HEADED": "maybe"}, "", "Bad TABWIRE_HEADED"),
        (["--allow-dir", ""], {}, "", "Bad --allow-dir: the path is empty"),
        ([], {}, "headles = true", "there is no such setting"),
        ([], {}, "browser = edge", "not valid TOML"),
    ],
)
def test_a_bad_setting_names_where_it_stands(tmp_path, flags, variables, config, message):
    (tmp_path / "config.toml").write_text(config)
    command = [TABWIRE, "mcp", *flags]
    done = subprocess.run(command, env=environment(tmp_path) | variables, input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_other_spellings_of_a_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABWIRE_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_text("headed = true")
    assert not Tabwire(headless=None).settings.headless
    monkeypatch.setenv("TABWIRE_HEADED", "0")
    assert Tabwire().settings.headless
    assert not Tabwire(headed=True).settings.headless
    monkeypatch.setenv("TABWIRE_ALLOW_DIR", f"{os.pathsep}{tmp_path / 'a'}")
    assert Tabwire().settings.allow_dir == Tabwire(allow_dir=tmp_path / "a").settings.allow_dir == [tmp_path / "a"]
    assert Tabwire(browser_path="./chrome").settings.browser_path == tmp_path / "chrome"
