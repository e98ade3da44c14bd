"""The package as users get it, outside the checkout."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness.agent import connect
from harness.course import work_through_the_course

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    subprocess.run([shutil.which(command[0]), *map(str, command[1:])], cwd=cwd, check=True, capture_output=True)


@pytest.mark.timeout(300)
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_installed_copy_runs_the_main_job(tmp_path, site, source):
    run("git", "clone", ROOT, "clone", cwd=tmp_path)
    package = f"git+{(tmp_path / 'clone').as_uri()}"
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", "dist", "clone", cwd=tmp_path)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run("uv", "venv", "env", cwd=tmp_path)
    run("uv", "pip", "install", "--python", "env", package, cwd=tmp_path)
    assert not [*tmp_path.glob("env/**/site-packages/cdp"), *tmp_path.glob("env/**/site-packages/tools")]
    (program,) = tmp_path.glob("env/[bS]*/tabwire*")
    async with connect(tmp_path / "home", command=[str(program)], cwd=tmp_path) as agent:
        await work_through_the_course(agent, site)
