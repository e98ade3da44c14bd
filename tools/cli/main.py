"""The `tabwire` command.

Loading the registry takes far longer than a click. So the words of a tool command go unparsed to
the running server, and only what that needs is imported up here.
"""

import gc
import io
import json
import os
import sys

from ...cdp.errors import TabwireError, UsageError
from ...cdp.text import printable
from ..serve.locate import Link, find_server, surroundings
lazy from .commands import run

OWN_COMMANDS = ("mcp", "serve", "stop", "view", "cdp", "replay", "doctor", "install-browser", "config", "completion")
FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows is not UTF-8 by default.
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = sys.argv[1:]
    try:
        code = _run(words)
        sys.stdout.flush()
    except TabwireError as error:
        code = _show(*refusal(error, words))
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


def before_dashes(words: list[str]) -> list[str]:
    """The words that may be flags."""
    return words[: words.index("--")] if "--" in words else words


def forward(link: Link, words: list[str], stdin: str) -> int:
    return _show(**link.post("/api/cli", {"words": words, "stdin": stdin} | surroundings()))


def refusal(error: TabwireError, words: list[str]) -> tuple[str, int, bool]:
    """How a command ends that ran no tool."""
    text, code = printable(str(error)), MISUSED if isinstance(error, UsageError) else FAILED
    if "--json" in before_dashes(words):
        failure = {"code": error.code, "message": text}
        return json.dumps({"text": text, "images": [], "is_error": True, "data": None, "error": failure}), code, False
    return f"tabwire: {text}", code, True


def _show(text: str, code: int, to_stderr: bool) -> int:
    print(text, file=sys.stderr if to_stderr else sys.stdout)
    return code
