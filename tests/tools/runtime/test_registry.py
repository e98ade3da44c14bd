"""The tool list, and what every tool does with bad arguments."""

import random

import pytest
from harness.agent import connect

CORE = "navigate snapshot find read screenshot click type fill_form press_key handle_dialog wait_for evaluate tabs"


def subschemas(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from subschemas(inner)


async def test_schemas_are_portable_and_tools_have_hints(shared_agent):
    tools = (await shared_agent.client.list_tools()).tools
    assert len(tools) == 35
    for tool in tools:
        assert tool.description
        assert None not in (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
        for schema in subschemas(tool.input_schema):
            assert isinstance(schema["type"], str)
            assert not {"$ref", "anyOf", "pattern"} & set(schema)
            assert schema["type"] != "object" or "properties" in schema or tool.name == "browser_run_steps"


async def test_tool_sets(tmp_path):
    async with connect(tmp_path, "--tools", "core") as agent:
        assert {tool.name for tool in (await agent.client.list_tools()).tools} == {f"browser_{n}" for n in CORE.split()}
        assert "--tools default" in await agent.fails("hover", target="x")
    async with connect(tmp_path) as agent:
        assert len((await agent.client.list_tools()).tools) == 30
        assert "--tools all" in await agent.fails("run_steps", steps=[{"tool": "cdp", "args": {"method": "x"}}])
    assert not (tmp_path / "profiles").exists()  # No call needed a browser.


async def test_a_wrong_argument_is_named(agent, show):
    assert "no argument `selector` (it takes target," in await agent.fails("click", selector="a")
    assert "`count`" in await agent.fails("click", target="a", count="many")
    assert "`text` is required" in await agent.fails("type", target="a")
    assert "`fields.0`: give either `value` or `values`" in await agent.fails("fill_form", fields=[{"target": "a"}])
    assert "browser_click" in await agent.fails("clik")
    await show("<button>Go</button>")
    assert "Clicked" in await agent.click(target="Go", x=None, timeout_ms=None)


async def test_run_steps(agent, site):
    url = site.page("<input aria-label=Name id=n><button onclick='this.after(`Hi ${n.value}`)'>Go</button>")
    steps = [
        {"tool": "navigate", "args": {"url": url}},
        {"tool": "browser_type", "args": {"target": "Name", "text": "Ada"}},
        {"tool": "evaluate", "args": {"script": "n.value"}},
    ]
    lines = (await agent.run_steps(steps=steps)).splitlines()
    assert lines[2] == '3. "Ada"'
    assert lines[3].startswith("URL:")
    click = {"tool": "click", "args": {"target": "Go"}}
    assert "No step was run" in await agent.fails("run_steps", steps=[click, {"tool": "click", "args": {"tar": 1}}])
    lines = (
        await agent.fails("run_steps", steps=[click, {"tool": "type", "args": {"target": "Go", "text": "x"}}, click])
    ).splitlines()
    assert lines[1].startswith("2. FAILED")
    assert lines[2:] == ["Stopped: 1 of 3 steps were done.", "- text: Hi Ada"]


ODD = [
    "",
    " ",
    "\0",
    "e0",
    "e" + "9" * 5000,
    "-1",
    "😀" * 3,
    "\u202e٣ß",
    "a\nb",
    "../..",
    "%",
    "{{x}}",
    "'\"`${",
    "(",
    "x" * 200_000,
]
WRONG = [None, True, -1, 0, 1e308, 2**70, 0.5, [], {}, [[]], [None], [""], [{}], {"a": 1}, *ODD]
PAGE = "<title>Still here</title><button>Go</button><input aria-label=Go><select aria-label=Go><option>a</select>"


def odd_value(rng, schema):
    """Mostly of the right type, so that it gets past validation."""
    if rng.random() < 0.1:
        return rng.choice(WRONG)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    match schema["type"]:
        case "object":
            required = schema.get("required", [])
            return {
                k: odd_value(rng, each)
                for k, each in schema.get("properties", {}).items()
                if k in required or rng.random() < 0.3
            }
        case "array":
            return [odd_value(rng, schema["items"]) for _ in range(rng.randint(0, 2))]
        case "string":
            return rng.choice([*ODD, *["Go"] * 5])
    return rng.choice([True, False] if schema["type"] == "boolean" else [-1, 0, 1, 3, 10**6, 10**30])


@pytest.mark.timeout(300)
async def test_no_argument_breaks_a_tool(tmp_path, site):
    async with connect(tmp_path, "--isolated", "--tools", "all", "--allow-host", "a.localhost") as agent:
        url = site.page(PAGE)
        for tool in (await agent.client.list_tools()).tools:
            await agent.navigate(url=url)
            rng = random.Random(tool.name)
            for _ in range(25):
                arguments = odd_value(rng, tool.input_schema | {"type": "object"})
                if not isinstance(arguments, dict):
                    continue
                # Waiting is not what is tested here, and a browser that we start must stay headless.
                calm = {"timeout_ms": 30, "seconds": 0, "wait": False, "headless": True, "tab": None}
                arguments |= {key: each for key, each in calm.items() if key in tool.input_schema["properties"]}
                if "target" in arguments and "timeout_ms" not in arguments and tool.annotations.read_only_hint is False:
                    arguments["target"] = rng.choice(["Go", "", "e0", "css=("])
                text = (await agent.client.call_tool(tool.name, arguments)).content[0].text
                assert 0 < len(text) <= 100_000, (tool.name, str(arguments)[:500])
                assert "unexpectedly" not in text, (tool.name, str(arguments)[:500], text)
        assert "Still here" in await agent.navigate(url=url)
