import re
import shutil
import subprocess

import pytest
from harness.agent import connect, hold
from harness.site import VENDOR, Site
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
async def site():
    async with Site() as running:
        yield running


@pytest.fixture(scope="session")
async def shared_agent(tmp_path_factory):
    agent, release = await hold(connect(tmp_path_factory.mktemp("home"), "--isolated", "--tools", "all"))
    yield agent
    await release()


@pytest.fixture
async def agent(shared_agent):
    """One server and browser serve most tests, each in a fresh tab."""
    old = re.findall(r"^- (t\d+)", await shared_agent.tabs(), re.MULTILINE)
    await shared_agent.tabs(action="new")
    for tab in old:
        await shared_agent.raw("tabs", action="close", tab=tab)
    return shared_agent


@pytest.fixture
def show(agent, site):
    """Open a page with this HTML, and give its outline."""

    async def open_page(html, **options):
        return await agent.navigate(url=site.page(html, **options))

    return open_page


@pytest.fixture(scope="session")
def bundle(site, tmp_path_factory):
    folder = site.folders["bundles"] = tmp_path_factory.mktemp("bundles")
    subprocess.run([shutil.which("node"), "build.mjs", folder], cwd=VENDOR, check=True)
    return site.url("/bundles/fixtures.js")


@pytest.fixture
def library(agent, show, bundle):
    """Open one of the fixtures in tests/vendor/fixtures.js, and give its outline."""

    async def open_fixture(name, options="{}"):
        await show(
            f"<div id=root></div><script src={bundle}></script><script>fixtures.{name}(root, {options})</script>"
        )
        await agent.wait_for(target="css=#root > * >> nth=0")
        return await agent.snapshot()

    return open_fixture
