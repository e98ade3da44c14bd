"""A display for a browser with a window."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def display():
    reads, writes = os.pipe()
    with subprocess.Popen(
        ["Xvfb", "-displayfd", str(writes), "-screen", "0", "1200x800x24"], pass_fds=[writes]
    ) as xvfb:
        os.close(writes)
        try:
            with os.fdopen(reads) as number:
                yield f":{number.readline().strip()}"
        finally:
            xvfb.terminate()
