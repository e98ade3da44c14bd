"""Recording a flow, and replaying it in a new process."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from aiohttp import web
from harness.agent import FLAGS, TABWIRE, connect, environment, ref
from harness.course import work_through_the_course
from harness.site import FIXTURES
from harness.traffic import saved_path
from tabwire.cdp.browser.profile import Profile


async def replay(home, path, *flags):
    process = await asyncio.create_subprocess_exec(
        TABWIRE, "replay", path, *FLAGS, *flags, env=environment(home), stdout=-1, stderr=-1
    )
    out, errors = await process.communicate()
    return process.returncode, out.decode(), errors.decode()


async def stop(agent):
    return Path(re.search(r"steps? to (.*)", await agent.recording(action="stop"))[1])


def redesign(name, html):
    """The same site with other ids and classes, and its elements in another order."""
    html = re.sub(r'(id="|class="|\.|<script>|  )(shell|lesson|player|slides|option)(?=["{ ]|\.src)', r"\1\2V2", html)
    if name == "player.html":
        sections = re.findall(r"<section>.*?</section>", html, re.DOTALL)
        html = re.sub(
            r"<section>.*</section>", lambda _: sections[1] + sections[2] + sections[0], html, flags=re.DOTALL
        )
    return html.replace("<h1>", "<button>Help</button><input aria-label=Search><h1>")


@pytest.fixture
def republish(site):
    def serve(change):
        for path in (FIXTURES / "course").iterdir():

            async def handler(_, html=change(path.name, path.read_text())):  # noqa: B008
                return web.Response(text=html, content_type="text/html")

            site.handlers[f"/site/course/{path.name}"] = handler

    yield serve
    site.handlers = {path: each for path, each in site.handlers.items() if not path.startswith("/site/")}


async def test_the_course_replays_after_a_redesign_and_fails_without_its_button(agent, site, tmp_path, republish):
    await agent.recording(action="start")
    await work_through_the_course(agent, site)
    await agent.wait_for(text="Done: blanket true;slide;green;")
    path = await stop(agent)
    text = path.read_text()
    assert "{{PASSWORD}}" in text
    assert not re.search(r'lovelace|"e\d+|nth=', text)
    (secrets := tmp_path / "secrets.toml").write_text('["a.localhost"]\nPASSWORD = "lovelace"\n')

    republish(redesign)
    assert 'id="playerV2"' in redesign("lesson.html", (FIXTURES / "course/lesson.html").read_text())
    code, out, errors = await replay(tmp_path, path, "--secrets", secrets)
    assert code == 0, errors
    assert re.search(r"\[(\d+)/\1\] Done waiting", out)
    assert "lovelace" not in out

    republish(lambda _, html: re.sub(r"<button[^>]*>Open course</button>", "", html))
    code, out, errors = await replay(tmp_path, path, "--secrets", secrets)
    assert code == 1
    assert re.match(r"Step 5 of \d+ failed: browser_click .*Open course.*\nNothing matches", errors)
    assert Path(errors.rpartition(" px to ")[2].strip()).read_bytes().startswith(b"\x89PNG")


async def test_refs_in_rows_are_recorded_by_their_row(agent, site, tmp_path):
    names = ["Ann", "Bo", "Cy", "Di", "Ed"]

    async def people(_):
        rows = "".join(f"<li><b>{name}</b> <button onclick='document.title=`{name}`'>Pick</button>" for name in names)
        return web.Response(text=f"<ul>{rows}</ul>", content_type="text/html")

    page = await agent.navigate(url=site.route(people))
    await agent.recording(action="start")
    await agent.snapshot()
    await agent.network(action="detail", id=re.search(r"- (r\d+)", await agent.network())[1])
    await agent.fails("click", target="e0")
    click = {"tool": "click", "args": {"target": f"{ref(page, 'Bo')} >> Pick", "wait_for": "title=Bo"}}
    await agent.run_steps(steps=[click])
    await agent.tabs(action="new", url="about:blank")
    path = await stop(agent)
    steps = json.loads(path.read_text())["steps"]
    assert [step["tool"] for step in steps] == ["navigate", "click", "tabs"]
    assert steps[1]["args"]["target"] == '"Bo" >> role=button[name="Pick"]'
    names.reverse()
    assert (await replay(tmp_path, path))[0] == 0


GOOD = {"tool": "navigate", "args": {"url": "about:blank"}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a recording"),
        ({"version": 2, "steps": [GOOD]}, "version 2"),
        ({"version": 1, "steps": [GOOD, {"tool": "click", "args": {"tar": "x"}}]}, "Step 2: browser_click"),
        ({"version": 1, "steps": [GOOD, "click"]}, "Step 2 must look like"),
    ],
)
async def test_a_malformed_file_is_refused_before_any_step(tmp_path, content, cause):
    path = tmp_path / "steps.json"
    path.write_text(content if isinstance(content, str) else json.dumps({"format": "tabwire-recording", **content}))
    code, out, errors = await replay(tmp_path, path)
    assert (code, out) == (2, "")
    assert cause in errors


async def test_credentials_stay_out_of_a_recording(agent, site, show):
    await show("<p>Page")
    await agent.recording(action="start")
    await agent.storage(kind="cookies", action="set", name="id", value="marker-one")
    await agent.http_request(
        url=site.page("ok") + "?api_key=marker-two", headers=["Authorization: Bearer marker-three"]
    )
    reply = await agent.recording(action="stop")
    assert reply.count("had a credential") == 2
    assert "marker" not in Path(re.search(r"steps to (.*)", reply)[1]).read_text()


async def test_a_typed_password_does_not_take_the_name_of_a_secret(tmp_path, site):
    (secrets := tmp_path / "secrets.toml").write_text('["a.localhost"]\nUSER = "ada@x.test"\nPASSWORD = "old-one"\n')
    form = "<input aria-label=User><input type=password aria-label=Old><input type=password aria-label=New>"
    values = {"User": "{{USER}}", "Old": "{{PASSWORD}}", "New": "new-one-1"}
    async with connect(tmp_path / "home", "--isolated", "--tools", "all", "--secrets", secrets) as agent:
        await agent.navigate(url=site.page(f"{form}<button>ada@x.test</button>") + "?access_token=abc")
        await agent.recording(action="start")
        await agent.fill_form(fields=[{"target": target, "value": value} for target, value in values.items()])
        await agent.click(target="ada@x.test")
        saved, needed, *warnings = (await agent.recording(action="stop")).splitlines()
    fields = json.loads(Path(saved.partition(" to ")[2]).read_text())["steps"][1]["args"]["fields"]
    assert [field["value"] for field in fields] == ["{{USER}}", "{{PASSWORD}}", "{{PASSWORD_2}}"]
    assert needed.endswith("giving USER, PASSWORD, PASSWORD_2.")
    assert [warning[:19] for warning in warnings] == ["Step 1 had a creden", "Step 3 has a secret"]


async def test_waiting_for_downloads_is_a_step_and_listing_them_is_not(agent, site):
    await agent.recording(action="start")
    await agent.navigate(url=site.page("data", content_type="text/csv", headers={"Content-Disposition": "attachment"}))
    await agent.downloads(wait=True)
    await agent.downloads()
    steps = json.loads((await stop(agent)).read_text())["steps"]
    assert steps[1:] == [{"tool": "downloads", "args": {"wait": True}}]


async def test_a_replay_waits_for_its_last_download_and_says_that_the_profile_is_held(tmp_path, site):
    release = asyncio.Event()

    async def slow(request):
        response = web.StreamResponse(headers={"Content-Disposition": "attachment; filename=a.bin"})
        await response.prepare(request)
        await response.write(b"x" * 4096)
        await release.wait()
        return response

    steps = [
        {"tool": "navigate", "args": {"url": site.page(f"<a download href={site.route(slow)}>Get</a>")}},
        {"tool": "click", "args": {"target": "Get"}},
    ]
    (path := tmp_path / "steps.json").write_text(
        json.dumps({"format": "tabwire-recording", "version": 1, "steps": steps})
    )
    held = Profile.claim(tmp_path / "profiles/default")
    process = await asyncio.create_subprocess_exec(
        TABWIRE, "replay", path, *FLAGS, env=environment(tmp_path), stdout=-1
    )
    said = await process.stdout.readuntil(b"[2/2]")
    release.set()
    said += (await process.communicate())[0]
    held.release()
    assert process.returncode == 0
    assert b"Another tabwire holds the profile" in said
    assert saved_path(said.decode()).read_bytes() == b"x" * 4096
