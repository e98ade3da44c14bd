import pytest
from harness.shell import Shell


@pytest.fixture(scope="session")
async def server(tmp_path_factory):
    async with Shell(tmp_path_factory.mktemp("served")).serve("--isolated") as running:
        yield running
