"""Each tool's data, as a Python client gets it from a server."""

import json
from pathlib import Path
from typing import Union, get_args, get_origin

import jsonschema
import pytest
from tabwire import tools
from tabwire.tools import Client, Step, ToolError
from tabwire.tools.render.groups import render
from tabwire.tools.runtime.registry import TOOLS, tool_named
from tabwire.tools.serve.backend import reply_schema, reply_to_json

PASSWORD, TOKEN = "tulip-Engine-4471", "k3y9Zq81LmN0pX7a"
PAGE = """<title>Shop</title><input type=password aria-label=Password oninput="leak(value)"><p id=echo></p>
<table><tr><th>Item<th>Note<tr><td>Tea<td id=cell><tr><td>Milk<td>Cold</table><button disabled>Off</button>
<a download=list.txt href="data:text/plain,hello">Get</a><canvas></canvas><p>FILLER</p>
<script>function leak(word) {
  document.title = echo.textContent = cell.textContent = localStorage.note = word;
  document.cookie = `note=${word}`;
  console.warn(word);
}</script>""".replace("FILLER", "word " * 400)


@pytest.fixture
async def call(server):
    """Gives a tool's data, which must fit its schema, give the reply's text, and hold no secret."""
    async with Client(server.url, server.token) as browser:

        async def checked(tool, /, **arguments):
            try:
                reply = await browser.call(tool, **arguments)
            except ToolError as error:
                reply = error.reply
            sent = json.dumps(reply_to_json(reply))
            jsonschema.validate(json.loads(sent), reply_schema(tool_named(tool)))
            assert reply.data is not None, reply.text
            assert reply.text.startswith(render(reply.data))
            assert reply.is_error == bool(getattr(reply.data, "failed", None))
            assert PASSWORD not in sent
            assert TOKEN not in sent
            return reply.data

        started = await checked("session", action="start", name="typed", persistent=False)
        assert (started.how, started.session.kind, started.session.current) == ("started", "throwaway", True)
        yield checked
        assert (await checked("session", action="close")).closed == "typed"


async def test_pages(call, site):
    url = site.page(PAGE, status=404)
    page = await call("navigate", url=f"{url}?token={TOKEN}")
    assert (page.url, page.title, page.status) == (f"{url}?token=[masked]", "Shop", 404)
    assert page.problem.message == "HTTP 404 Not Found"
    steps = [Step(tool="type", args={"target": "Password", "text": PASSWORD}), Step(tool="extract")]
    run = await call("run_steps", steps=[*steps, Step(tool="evaluate", args={"script": "throw 1"}), *steps])
    assert ([each.failed for each in run.steps], run.total) == ([None, None, "script_error"], 5)
    assert run.steps[1].data.rows == [{"Item": "Tea", "Note": "[masked]"}, {"Item": "Milk", "Note": "Cold"}]
    assert (await call("extract", where=["Item=Milk"], format="csv")).unfiltered == 2
    assert (run.steps[0].data.outcomes[0].element.role, "Title: [masked]" in run.after.changes.lines) == (
        "textbox",
        True,
    )
    assert (await call("wait_for", text="Milk")).changes.url == page.url
    assert "Title: [masked]" in (await call("snapshot")).lines
    first = await call("read", max_tokens=200)
    assert "word word" in (await call("read", cursor=first.cursor)).text
    assert (await call("find", pattern="milk")).ignoring_case == 1
    (message,) = (await call("console", pattern="^.warning")).messages
    assert (message.level, message.text, message.source.partition("?")[0]) == ("warning", "[masked]", url)
    assert (await call("evaluate", script="undefined")).literal == "undefined"
    (button,) = (await call("inspect", target="Off")).matches
    assert (button.enabled, button.reach, button.box.width > 10) == (False, "in view", True)
    assert (await call("inspect", x=5, y=6)).point == (5, 6)
    assert (await call("inspect")).frame.canvases[0].box[2:] == (300, 150)
    assert (await call("screenshot", target="css=canvas")).shown.height == 150
    assert [each.title for each in (await call("tabs")).tabs if each.current] == ["[masked]"]
    (cookie,) = (await call("storage", reveal=True)).cookies
    assert (cookie.name, cookie.value, cookie.expires) == ("note", "[masked]", None)
    assert [(each.name, each.value) for each in (await call("storage", kind="local")).items] == [("note", "[masked]")]
    assert (await call("cdp", method="Runtime.evaluate", params={"expression": "1+1"})).result["result"]["value"] == 2
    assert {each.name for each in (await call("performance")).vitals} >= {"LCP", "CLS"}
    pdf = await call("pdf")
    assert Path(pdf.path).stat().st_size == pdf.size
    await call("click", target="Get")
    (download,) = (await call("downloads", wait=True)).downloads
    assert (download.state, download.received, Path(download.path).read_text()) == ("completed", 5, "hello")
    assert (await call("session", action="signed_in")).verdict == "no"
    state = await call("session", action="save_state")
    assert (state.cookies, state.origins, Path(state.path).is_file()) == (1, 1, True)


async def test_requests_and_settings(call, site):
    url = site.page("Plain", headers={"X-Api-Key": TOKEN})
    assert (await call("recording", action="start")).running
    assert (await call("network", action="start")).keeps_bodies
    assert (await call("tabs", action="new", url=f"{url}?token={TOKEN}")).navigated.status == 200
    (request,) = (await call("network", type="document")).requests
    assert (request.method, request.url, request.status) == ("GET", f"{url}?token=[masked]", 200)
    assert "Plain" in (await call("network", action="detail", id=request.id)).entry["response"]["content"]["text"]
    assert len((await call("network", action="export_har", type="document")).har["log"]["entries"]) == 1
    assert (await call("network", action="clear", type="document")).requests == 1
    fetched = await call("http_request", url=url)
    assert (fetched.status, fetched.text, fetched.size) == (200, "<!doctype html>Plain", 20)
    assert ("X-Api-Key", "[masked]") in [(each.name, each.value) for each in fetched.headers]
    (route,) = (await call("route", action="add", url="*/api/*", status=503, delay_ms=70)).routes
    assert (route.status, route.delay_ms, route.hits) == (503, 70, 0)
    emulated = await call("emulate", viewport="400x300", locale="de_DE")
    assert (emulated.viewport, emulated.locale, emulated.offline) == ((400, 300), "de-DE", False)
    recorded = await call("recording", action="stop")
    assert recorded.steps == len(json.loads(Path(recorded.path).read_text())["steps"]) > 3


async def test_a_body_is_whole_in_data(server, site):
    body = "".join(f"Line {number}\n" for number in range(20_000))
    _, reply = await server.post("http_request", url=site.page(body, content_type="text/plain"))
    assert (reply["data"]["text"], "cursor=" in reply["text"]) == (body, True)


def kinds_in(result):
    own = [] if isinstance(result, Union) else [get_origin(result) or result]
    return own + [kind for each in get_args(result) for kind in kinds_in(each)]


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_result_is_exported_and_has_a_text_and_a_schema_without_refs(tool):
    for kind in kinds_in(tool.result):
        assert kind.__name__ in tools.__all__
        assert getattr(tools, kind.__name__) is kind
        assert kind in render.registry
    assert "$ref" not in json.dumps(reply_schema(tool))
