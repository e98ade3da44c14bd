"""What docs/switching.md promises and no other test shows."""

import asyncio

from harness.agent import connect
from harness.shell import Shell


async def test_browsers_without_cdp_are_refused_with_the_reason(tmp_path):
    async with Shell(tmp_path) as shell:
        results = await asyncio.gather(*(shell.run("mcp", "--browser", name) for name in ("firefox", "webkit")))
    for result in results:
        assert result.code == 2
        assert "does not speak CDP" in result.err


async def test_the_viewport_and_scale_follow_the_settings(tmp_path, site):
    async with connect(tmp_path, "--isolated", "--viewport", "900x600", "--scale", "2") as agent:
        await agent.navigate(url=site.page("Hello"))
        assert await agent.js("[innerWidth, innerHeight, devicePixelRatio]") == [900, 600, 2]


async def test_a_headed_window_starts_maximized(tmp_path):
    browser, seen = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > {seen}\nexit 1\n')
    browser.chmod(0o755)
    async with connect(
        tmp_path / "home", "--isolated", "--headed", "--browser-path", browser, env={"DISPLAY": ":0"}
    ) as agent:
        await agent.fails("navigate", url="about:blank")
    assert "--start-maximized" in seen.read_text()
    assert "--headless" not in seen.read_text()
