"""No reply is false, early or silent on generated pages."""

import pytest
from harness.agent import hold
from harness.oracle.pages import Pages
from harness.oracle.run import oracle


@pytest.fixture(scope="module")
async def judge():
    running, release = await hold(oracle(window=0.3))
    yield running
    await release()


@pytest.mark.parametrize("seed", range(4))
async def test_random_actions(judge, site, seed):
    judge.report.findings.clear()
    url = Pages(site).generate(seed)
    await judge.open(url)
    await judge.explore([url], actions=8, seed=seed)
    assert not judge.report.findings
