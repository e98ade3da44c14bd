import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.timeout(300)
def test_a_short_soak():
    command = [sys.executable, "-m", "harness.soak", "--calls", "600"]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert done.stdout.endswith("No problems.\n"), done.stdout + done.stderr
