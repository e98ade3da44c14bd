"""An engine in this process, where its objects can be watched and changed."""

import pytest
from harness.agent import LOOPBACK_ONLY
from tabwire.tools import catalog  # noqa: F401
from tabwire.tools.config.settings import load_settings
from tabwire.tools.runtime.dispatch import dispatch
from tabwire.tools.runtime.engine import Caller, Engine


@pytest.fixture(scope="module")
async def engine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABWIRE_HOME", str(tmp_path_factory.mktemp("home")))
        engine = Engine(load_settings(headless=True, isolated=True, browser_arg=LOOPBACK_ONLY))
        yield engine
        await engine.close()


@pytest.fixture
def caller(engine):
    return Caller(engine, "all")


@pytest.fixture
def call(caller):
    async def succeed(tool, **arguments):
        reply = await dispatch(caller, tool, arguments)
        assert not reply.is_error, reply.text
        return reply.text

    return succeed
