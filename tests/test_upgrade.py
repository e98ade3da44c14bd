"""What tabwire 0.1 wrote still opens whole. Its profile is cut down to cookies, local storage and preferences."""

import json
import shutil
import sys
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from harness.agent import connect
from harness.shell import Shell
from harness.traffic import Recorder, saved_path

OLD = Path(__file__).parent / "fixtures/release-0.1"
PORT = 41873  # Of the site that the files were made on. Nothing here contacts it.


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(OLD, tmp_path / "home")


async def check_logged_in(agent, site):
    server = Recorder(site)
    await agent.navigate(url=server.url)
    assert server.last.cookie == "sid=from-0.1"
    for host in ("a.localhost", "b.localhost"):
        assert f"Zoë at {host}" in await agent.storage(kind="local", url=f"http://{host}:{PORT}", reveal=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems encrypt cookies with a key of the user's")
async def test_a_profile_opens_and_is_saved_whole(home, site):
    async with connect(home, "--allow-reveal", "--browser-arg=--password-store=basic") as agent:
        reply = await agent.session(action="save_state", path="again.json")
        await check_logged_in(agent, site)
    new, old = (json.loads(path.read_text("utf-8")) for path in (saved_path(reply), OLD / "output/state.json"))
    new["origins"].sort(key=lambda each: each["origin"])
    assert new == old
    assert "used earlier" in reply


async def test_saved_state_and_config(home, site):
    async with connect(home, "--isolated", "--allow-reveal") as agent:
        assert "except" not in await agent.session(action="load_state", path="state.json")
        await check_logged_in(agent, site)
        assert await agent.js("[innerWidth, innerHeight]") == [900, 700]
        assert "--block-host" in await agent.fails("navigate", url=site.page("", "ads"))
        assert "browser_cdp" in [each.name for each in (await agent.client.list_tools()).tools]
        assert not list(home.glob("throwaway/*/DevToolsActivePort"))


async def test_a_recording_replays_with_its_secrets(home, site):
    done = Recorder(site, content_type="text/html")
    form = site.page(f"""<meta charset=utf-8><form method=post action={done.url}><input name=user aria-label=User>
        <input name=pw type=password aria-label=Password>
        <select name=size aria-label=Size><option>Small<option>Large</select><button>Sign in</button></form>""")
    recording = home / "output/recording.json"
    recording.write_text(recording.read_text().replace(f"http://a.localhost:{PORT}/form", form))
    async with Shell(home) as shell:
        await shell.ok("replay", recording, "--secrets", home / "secrets.toml", "--isolated")
    assert parse_qs(done.last.data.decode()) == {"user": ["ada"], "pw": ["correct horse & é"], "size": ["Large"]}
