"""What programs get beside the text."""

import jsonschema
import pytest
from harness.shell import Shell, over_stdio
from PIL import Image

PAGE = """<button>Twin</button><button>Twin</button><button disabled>Off</button><button onclick="confirm('?')">Ask</button>
<p style="position: relative"><button>Under</button><span style="position: absolute; inset: 0"></span></p>
<input aria-label=Fixed readonly><input aria-label=Stubborn oninput="value = ''">
<form onsubmit="document.title = 'Sent ' + note.value; return false"><input aria-label=Note name=note></form>
<form><input aria-label=Mail type=email></form>"""


@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("bad_argument", "click", {"count": 9}),
        ("not_found", "click", {"target": "Nowhere", "timeout_ms": 20}),
        ("not_found", "snapshot", {"tab": "nowhere"}),
        ("ambiguous", "click", {"target": "Twin"}),
        ("ambiguous", "run_steps", {"steps": [{"tool": "click", "args": {"target": "Twin"}}]}),
        ("disabled", "click", {"target": "Off", "timeout_ms": 20}),
        ("covered", "click", {"target": "Under", "timeout_ms": 20}),
        ("not_editable", "type", {"target": "Fixed", "text": "x"}),
        ("not_kept", "fill_form", {"fields": [{"target": "Stubborn", "value": "x"}]}),
        ("check_failed", "type", {"target": "Mail", "text": "x", "submit": True}),
        ("timeout", "wait_for", {"text": "Never", "timeout_ms": 20}),
        ("script_error", "evaluate", {"script": "throw 1"}),
        ("refused", "navigate", {"url": "chrome://settings"}),
        ("navigation_failed", "navigate", {"go": "forward"}),
    ],
)
async def test_a_failure_has_its_code(server, site, code, tool, arguments):
    await server.call("navigate", url=site.page(PAGE))
    _, reply = await server.post(tool, **arguments)
    assert (reply["is_error"], reply["error"]["code"]) == (True, code)
    assert reply["error"]["message"] in reply["text"]


async def test_a_dialog_and_a_page_that_was_left(server, site):
    await server.call("navigate", url=site.page(PAGE))
    ref = (await server.call("click", target="Ask")).partition("[ref=")[2].partition("]")[0]
    assert (await server.post("snapshot"))[1]["error"]["code"] == "dialog_open"
    await server.call("navigate", url=site.page("Next"))
    assert (await server.post("click", target=ref))[1]["error"]["code"] == "stale_ref"


async def test_a_value_that_reads_like_a_failure_is_none(server, site):
    await server.call("navigate", url=site.page(PAGE))
    await server.call("fill_form", fields=[{"target": "Note", "value": "a FAILED: b"}], submit=True)
    assert (await server.post("evaluate", script="document.title"))[1]["data"] == {"value": "Sent a FAILED: b"}


async def test_rows_are_whole_in_data_and_fit_their_schema(server, site):
    rows = "".join(f"<tr><td>{number}<td>Item number {number}" for number in range(2000))
    await server.call("navigate", url=site.page(f"<table><tr><th>Id<th>Name{rows}</table>"))
    _, reply = await server.post("extract")
    assert "cursor=" in reply["text"]
    assert (reply["data"]["columns"], reply["data"]["complete"]) == (["Id", "Name"], True)
    assert reply["data"]["rows"] == [{"Id": str(number), "Name": f"Item number {number}"} for number in range(2000)]
    async with server.http.get("/openapi.json", headers=server.auth) as answer:
        responses = (await answer.json())["paths"]["/api/tools/browser_extract"]["post"]["responses"]
    schema = responses["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(reply, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(reply | {"data": {"value": 1}}, schema)


@pytest.mark.parametrize("flags", [(), ("--shared",)])
async def test_structured_content_fits_the_output_schemas(tmp_path, site, flags):
    page = site.page(
        "<title>Shop</title><table id=t style='width: 90px; height: 70px'><tr><th>A<tr><td>1<tr><td>2</table>"
    )
    async with Shell(tmp_path) as shell, over_stdio(shell, "--structured", *flags) as agent:
        schemas = {each.name: each.output_schema for each in (await agent.client.list_tools()).tools}

        async def call(tool, **arguments):
            result = await agent.raw(tool, **arguments)
            jsonschema.validate(result.structured_content, schemas[f"browser_{tool}"])
            assert result.structured_content["text"] == result.content[0].text
            return result.structured_content

        assert (await call("navigate", url=page))["data"]["title"] == "Shop"
        assert (await call("click", target="Nowhere", timeout_ms=20))["error"]["code"] == "not_found"
        assert (await call("evaluate", script="[1, null]"))["data"] == {"value": [1, None]}
        (tab,) = (await call("tabs"))["data"]["tabs"]
        assert (tab["title"], tab["url"], tab["current"], tab["crashed"]) == ("Shop", page, True, False)
        shot = (await call("screenshot", target="#t", save_as="table.png"))["data"]
        with Image.open(shot["path"]) as picture:
            assert picture.size == (shot["width"], shot["height"])


async def test_mcp_clients_get_text_alone_by_default(agent):
    assert (await agent.raw("tabs")).structured_content is None
    assert not any(each.output_schema for each in (await agent.client.list_tools()).tools)
