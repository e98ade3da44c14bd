"""Passing a command's words to the server, and printing how it ended. Every command imports this."""

import json
import sys

from ...cdp.errors import TabwireError, UsageError
from ...cdp.text import printable
from ..serve.locate import Link, surroundings

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def before_dashes(words: list[str]) -> list[str]:
    """The words that may be flags."""
    return words[: words.index("--")] if "--" in words else words


def forward(link: Link, words: list[str], stdin: str) -> int:
    return show(**link.post("/api/cli", {"words": words, "stdin": stdin} | surroundings()))


def refusal(error: TabwireError, words: list[str]) -> tuple[str, int, bool]:
    """How a command ends that ran no tool."""
    text, code = printable(str(error)), MISUSED if isinstance(error, UsageError) else FAILED
    if "--json" in before_dashes(words):
        failure = {"code": error.code, "message": text}
        return json.dumps({"text": text, "images": [], "is_error": True, "data": None, "error": failure}), code, False
    return f"tabwire: {text}", code, True


def show(text: str, code: int, to_stderr: bool, remarks: str = "") -> int:
    print(text, file=sys.stderr if to_stderr else sys.stdout)
    if remarks:
        print(remarks, file=sys.stderr)
    return code
