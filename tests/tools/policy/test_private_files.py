"""The file guard, and files that cannot be read or written."""

import json
import shutil
import subprocess
import sys

import pytest
from harness.agent import TABWIRE, connect, hold
from harness.shell import Shell
from harness.traffic import server_process
from tabwire.cdp.browser.space import require_space
from tabwire.cdp.errors import LaunchError

STATE = {"cookies": [{"name": "sid", "value": "MARKER", "domain": "a.localhost"}]}
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and ulimit")


@pytest.fixture(scope="module")
async def opened(tmp_path_factory):
    home = tmp_path_factory.mktemp("opened")
    (home / "output").mkdir()
    agent, release = await hold(connect(home, "--isolated", "--allow-file-urls", "--allow-dir", home.anchor))
    yield agent
    await release()


@pytest.mark.parametrize("name", ["token", "server.log", "cdp-history"])
async def test_no_spelling_of_a_url_opens_a_private_file(opened, name):
    home = opened.home
    (home / name).write_text("MARKER")
    (home / "plain.txt").write_text("Plain")
    for start in (f"file://localhost/{home}/", f"file:///{home}/", f"file:{home}\\", f"file://{home}/none/%2e%2e/"):
        assert "no page may read" in await opened.fails("navigate", url=f"{start}%{ord(name[0]):x}{name[1:]}?x")
        assert "Plain" in await opened.navigate(url=f"{start}plain.txt")
    (home / "page.html").write_text(
        "".join(f"<iframe src='file://localhost/{home}/{each}'></iframe>" for each in (name, "plain.txt"))
    )
    outline = await opened.navigate(url=(home / "page.html").as_uri())
    assert "Plain" in outline
    assert "MARKER" not in outline


@linux
async def test_what_a_process_holds_is_private(opened, site):
    pid = server_process(opened.home).pid
    (opened.home / "door").symlink_to("/proc/self/cwd")
    for path in (f"/proc/{pid}/environ", f"/proc/{pid}/cmdline", "/dev/fd/0", "/dev/stdin", f"{opened.home}/door/x"):
        assert "running process" in await opened.fails("navigate", url=f"file://{path}")
    await opened.navigate(url=site.page("<input type=file aria-label=File>"))
    assert "running process" in await opened.fails("upload_file", target="File", paths=[f"/proc/{pid}/environ"])


async def test_a_path_that_cannot_be_resolved_is_refused(opened):
    (opened.home / "loop").symlink_to("loop")
    for path in (opened.home / "loop/x", opened.home / ("x" * 300)):
        assert "Cannot tell" in await opened.fails("navigate", url=path.as_uri())
        assert "not a usable path" in await opened.fails("session", action="save_state", path=str(path))


@pytest.mark.parametrize(
    ("data", "loads"),
    [
        (json.dumps({"note": "x" * 100_000} | STATE).encode(), True),
        ((" \r\n" * 50_000 + json.dumps(STATE)).encode("utf-8-sig"), True),
        (json.dumps(STATE).replace("cookies", r"\u0063ookies").encode("utf-16"), True),
        (b" " * 1000 + json.dumps(STATE).encode()[:-5], False),
        (json.dumps({"cookies": [STATE["cookies"][0] | {"expires": float("nan")}]}).encode(), False),
    ],
    ids=["other first key", "white space", "UTF-16", "damaged", "NaN"],
)
async def test_state_is_private_however_it_is_written(opened, site, data, loads):
    (path := opened.home / "output/any.txt").write_bytes(data)
    assert (await opened.raw("session", action="load_state", path=path.name)).is_error != loads
    assert "saved login" in await opened.fails("navigate", url=path.as_uri())
    await opened.navigate(url=site.page("<input type=file aria-label=File>"))
    assert "saved login" in await opened.fails("upload_file", target="File", paths=[path.name])
    path.write_text('{"recipe": "Tea", "cookies": ["ginger"]}')
    assert "Gave" in await opened.upload_file(target="File", paths=[path.name])


async def test_a_config_that_cannot_be_read_is_not_ignored(tmp_path):
    (tmp_path / "config.toml").symlink_to("config.toml")
    result = await Shell(tmp_path).run("mcp")
    assert result.code == 2
    assert "Cannot read" in result.err


@linux
async def test_a_profile_is_left_alone_when_its_disk_takes_no_more(tmp_path):
    (profile := tmp_path / "profiles/default").mkdir(parents=True)
    limited = ("/bin/sh", "-c", 'ulimit -f 2000; exec "$@"', "sh", TABWIRE)
    async with connect(tmp_path, command=limited) as agent:
        assert "Make room for 50 MB" in await agent.fails("navigate", url="about:blank")
    assert list(profile.iterdir()) == []
    env = Shell(tmp_path, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path)).env
    report = subprocess.run(
        [*limited, "doctor", "--json", "--browser-path", tmp_path / "none"], env=env, capture_output=True
    )
    assert {each["name"]: each["status"] for each in json.loads(report.stdout)}["space"] == "fail"


def test_a_nearly_full_disk_is_refused(tmp_path, monkeypatch):
    require_space(tmp_path / "new")
    usage = shutil.disk_usage(tmp_path)._replace(free=12_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(LaunchError, match="only 12 MB free"):
        require_space(tmp_path / "new")
