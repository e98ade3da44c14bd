"""The `tabwire` command.

Loading the registry takes far longer than a click. So the words of a tool command go unparsed to
the running server, and only what that needs is imported up here.
"""

import gc
import io
import os
import sys

from ...cdp.errors import TabwireError
from ..serve.locate import find_server
from .forwarding import INTERRUPTED, before_dashes, forward, refusal, show
lazy from .commands import run

OWN_COMMANDS = ("mcp", "serve", "stop", "view", "cdp", "replay", "doctor", "install-browser", "config", "completion")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows is not UTF-8 by default.
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = sys.argv[1:]
    try:
        code = _run(words)
        sys.stdout.flush()
    except TabwireError as error:
        code = show(*refusal(error, words))
    except KeyboardInterrupt:
        code = INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would flush once more on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    sys.exit(code)


def _run(words: list[str]) -> int:
    flags = before_dashes(words)
    stdin = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if "--stdin" in flags else ""
    is_tool = words and words[0] not in OWN_COMMANDS and words[0][:1] != "-" and not {"-h", "--help"} & set(flags)
    if is_tool and (link := find_server()):
        return forward(link, words, stdin)
    gc.disable()  # Importing makes no garbage worth looking for.
    command = run  # Its first use imports it.
    gc.freeze()
    gc.enable()
    return command(words, stdin)
