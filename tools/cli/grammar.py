"""Every command and its arguments."""

import argparse
import math
import os
from collections.abc import Callable
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

import shtab

from ...cdp.errors import UsageError
from ...cdp.text import quote
from .. import catalog  # noqa: F401 - registers the tools
from ..runtime.registry import TOOLS
from .config import CLIENTS
from .flags import Parser, add_setting_flags, join_browser_args
from .forwarding import before_dashes
from .tool_command import ToolCommand, command_name

_EPILOG = "Exit codes: 0 done, 1 failed, 2 the command line or a setting is wrong, 130 interrupted."


class Grammar:
    def __init__(self) -> None:
        self.parser = Parser(
            prog="tabwire", usage="tabwire COMMAND [options]", description="Lets AI agents use Chrome.", epilog=_EPILOG
        )
        self.parser.add_argument("--version", action="version", version=f"tabwire {version('tabwire')}")
        self._commands = self.parser.add_subparsers(title="commands", metavar="COMMAND", prog="tabwire")
        self._add_servers()
        self._add_debugger()
        self._add_helpers()
        self.tools = {
            command_name(tool): ToolCommand(tool, self._add(command_name(tool), tool.description, settings=False))
            for tool in TOOLS.values()
            if command_name(tool) != "cdp"
        }
        add_setting_flags(self.parser)
        self._leading = Parser(prog="tabwire", add_help=False)
        self._leading.add_argument("--json", action="store_true", default=argparse.SUPPRESS)
        self._leading.add_argument("rest", nargs=argparse.REMAINDER)
        add_setting_flags(self._leading)

    def parse(self, words: list[str]) -> argparse.Namespace:
        """Settings may also come before the command, which is the only place for one that a tool's flag hides."""
        if words[:1] in ([], ["-h"], ["--help"], ["--version"]):
            self.parser.parse_args(words[:1] or ["--help"])  # Prints, and exits.
        parsed = self._leading.parse_args(join_browser_args(words))
        typed, *rest = vars(parsed).pop("rest") or [""]
        parsed.command = typed.removeprefix("browser_").replace("_", "-")
        if not (parser := self._commands.choices.get(parsed.command)):
            close = get_close_matches(parsed.command[:60], self._commands.choices)
            advice = f"Did you mean {' or '.join(close)}?" if close else "See `tabwire --help`."
            raise UsageError(f"There is no command {quote(typed, 60)}. {advice}")
        if parsed.command not in self.tools:
            return parser.parse_args(rest, parsed)
        parser.parse_intermixed_args(flags := before_dashes(rest), parsed)
        parsed.words = [*parsed.words, *rest[len(flags) + 1 :]]
        return parsed

    def _add(self, name: str, about: str, *, settings: bool = True) -> Parser:
        about = about.replace("%", "%%")
        parser = self._commands.add_parser(name, help=about.partition(". ")[0].rstrip("."), description=about)
        if settings:
            add_setting_flags(parser)
        return parser

    def _add_servers(self) -> None:
        mcp = self._add("mcp", "Serve MCP over stdio. Chrome starts on the first call that needs it.")
        mcp.add_argument("--shared", action="store_true", help="Use the background server's browser, with others")
        serve = self._add("serve", "Serve MCP, REST and the live view over HTTP. The token is TABWIRE_TOKEN, if set.")
        serve.add_argument(
            "--host",
            default=os.environ.get("TABWIRE_HOST") or "127.0.0.1",
            help="Default: 127.0.0.1, this machine only",
        )
        serve.add_argument(
            "--port",
            type=_within(int, 65535),
            default=os.environ.get("TABWIRE_PORT") or 3102,
            help="Default: 3102. 0 takes a free one",
        )
        serve.add_argument(
            "--server-name",
            action="append",
            default=[],
            metavar="NAME",
            help="A host name that clients use; repeatable",
        )
        serve.add_argument(
            "--idle-timeout",
            type=_within(float, math.inf),
            default=os.environ.get("TABWIRE_IDLE_TIMEOUT") or None,
            metavar="SECONDS",
            help="End after this long without a client. Default: 0, never; 1800 for the background server",
        )
        serve.add_argument("--background", action="store_true", help=argparse.SUPPRESS)
        self._add("view", "Print the link to the live view. The background server starts if need be.")
        self._add("stop", "End the background server and its browser.", settings=False)

    def _add_debugger(self) -> None:
        debugger = self._add("cdp", "Debug at the protocol level. Works on our Chrome, or with --attach on any.")
        actions = debugger.add_subparsers(dest="action", required=True, metavar="ACTION", prog="tabwire cdp")

        def add(name: str, about: str, *, targeted: bool = True) -> Parser:
            parser = actions.add_parser(name, help=about, description=about)
            if targeted:
                parser.add_argument(
                    "--target", help="browser, a tab such as t2, the start of a target or frame id, or a part of a URL"
                )
            parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="Print plain JSON")
            add_setting_flags(parser)
            return parser

        add("targets", "Show the tree of targets, with their sessions", targeted=False)
        add("frames", "Show a tab's tree of frames, with the session that owns each")
        send = add("send", "Send a command, and print its result")
        send.add_argument("method", metavar="METHOD", help="Such as Page.navigate")
        send.add_argument("params", nargs="*", metavar="JSON", help="An object, or NAME=VALUE pairs")
        send.add_argument("--timeout", type=_within(float, 86400), default=30, metavar="SECONDS", help="Default: 30")
        watch = add("watch", "Print events as they come, with their timing")
        watch.add_argument(
            "patterns", nargs="*", metavar="PATTERN", help="Such as 'Network.*'. Default: the usual ones"
        )
        watch.add_argument("--count", type=_within(int, math.inf), metavar="N", help="End after this many events")
        watch.add_argument("--seconds", type=_within(float, 1e9), metavar="N", help="End after this long")
        add("ax", "Print the raw accessibility tree")
        add("dom", "Print the raw DOMSnapshot").add_argument(
            "--style", action="append", default=[], metavar="NAME", help="A computed style to include; repeatable"
        )
        add("repl", "Send commands and watch events at a prompt, with completion and help")

    def _add_helpers(self) -> None:
        replay = self._add("replay", "Run a recording, with no model.")
        replay.add_argument("file", type=Path, metavar="FILE", help="As saved by browser_recording")
        doctor = self._add("doctor", "Check that a browser can run here, and say how to fix what is wrong.")
        doctor.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="Print the checks as JSON")
        install = self._add("install-browser", "Download Chrome for Testing, and use it from now on.", settings=False)
        install.add_argument("--channel", choices=("stable", "beta", "dev", "canary"), default="stable")
        install.add_argument("--index", metavar="URL", help="A mirror's last-known-good-versions-with-downloads.json")
        config = self._add("config", "Print the entry for an MCP client. The settings given go into it.")
        config.add_argument("client", type=str.lower, choices=CLIENTS)
        config.add_argument("--shared", action="store_true", help="Share one browser with other clients")
        completion = self._add("completion", "Print a shell's completion script.", settings=False)
        completion.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def _within(kind: Callable[[str], float], most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text} is out of range")
        return value

    return number
