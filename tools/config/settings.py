"""Settings: from a flag, else TABWIRE_<NAME>, else the user's config.toml."""

import os
import re
import shlex
import sys
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from ...cdp.browser.find import BROWSERS
from ...cdp.errors import UsageError
from ...cdp.network.addresses import HostPattern
from ...cdp.network.headers import parse_header
from ...cdp.network.proxy import Proxy
from .accounts import this_machine, why_shared
from .folders import Stored, home, state_dir

_MAX_SIDE = 10_000
OPPOSITES = {"headless": "headed", "debug_port": "no_debug_port"}  # Each may stand wherever its setting does.


def config_file() -> Path:
    return (home() or platformdirs.user_config_path("tabwire", appauthor=False)) / "config.toml"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _variable(name: str) -> str:
    return f"TABWIRE_{name.upper()}"


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*[xX×]\s*([0-9]{1,5})\s*", text)
    if not match or not all(100 <= int(side) <= _MAX_SIDE for side in match.groups()):
        raise ValueError(f"write it like 1280x800, with each side from 100 to {_MAX_SIDE}")
    return int(match[1]), int(match[2])


def _viewport(text: str) -> str:
    return text if text == "maximized" else "{}x{}".format(*parse_size(text))


def _browser(name: str) -> str:
    if (name := name.strip().lower()) in ("firefox", "webkit", "safari"):
        raise ValueError(f"{name} does not speak CDP. Choose from {', '.join(BROWSERS)}")
    if name not in BROWSERS:
        raise ValueError(f"choose from {', '.join(BROWSERS)}")
    return name


def _header(line: str) -> str:
    return "{}: {}".format(*parse_header(line))


def _host(text: str) -> str:
    HostPattern.parse(text)
    return text


def _proxy(text: str) -> str:
    Proxy.parse(text)
    return text


def _listed(value: Any) -> Any:
    """Hosts may be repeated, or come with commas or spaces between them."""
    texts = [value] if isinstance(value, str) else value
    if isinstance(texts, list) and all(isinstance(text, str) for text in texts):
        return [host for text in texts for host in text.replace(",", " ").split() or [text]]
    return value


def _endpoint(text: str) -> str:
    text = text.strip()
    if text.isdecimal() and 0 < int(text) < 65536:
        return text
    if text.lower() == "auto":
        return "auto"
    if re.fullmatch(r"[\w.-]+:[0-9]+", text):
        text = f"http://{text}"
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https", "ws", "wss") or not parts.hostname or parts.port == 0:
        raise ValueError("give auto, a port such as 9222, or an http, https, ws or wss URL")
    return text


def _named(path: Any) -> Any:
    if path == "":  # As from a variable that is not set. It would mean the working folder.
        raise ValueError("the path is empty. Give one, or leave the setting out")
    return path


def _program(path: Any) -> Any:
    """A Path forgets the dot of ./chrome, and would then be a name to look up on PATH."""
    return Path(path).absolute() if isinstance(path, str) and path.startswith(("./", f".{os.sep}")) else path


def _folders(value: Any) -> Any:
    return [each for each in str(value).split(os.pathsep) if each] if isinstance(value, str | Path) else value


UserPath = Annotated[Path, BeforeValidator(_named), AfterValidator(Path.expanduser)]
Words = Annotated[list[str], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]
Folders = Annotated[list[UserPath], BeforeValidator(_folders)]
Hosts = Annotated[list[Annotated[str, AfterValidator(_host)]], BeforeValidator(_listed)]
Headers = Annotated[
    list[Annotated[str, AfterValidator(_header)]],
    BeforeValidator(lambda v: v.splitlines() if isinstance(v, str) else v),
]


class Settings(BaseModel):
    """Each description is also the flag's help."""

    model_config = ConfigDict(extra="forbid")

    headless: bool = Field(
        default_factory=lambda: not has_display(),
        description="Show no window. Default: headed where there is a display",
    )
    browser: Annotated[str, AfterValidator(_browser)] | None = Field(
        None, description="chrome, chromium, edge or brave. Default: the first one installed"
    )
    browser_path: Annotated[UserPath, BeforeValidator(_program)] | None = Field(
        None, description="The browser's program"
    )
    browser_arg: Words = Field([], description="An extra argument for the browser; repeatable")
    isolated: bool = Field(False, description="Use a throwaway profile instead of the persistent one")
    profile_dir: UserPath | None = Field(None, description="The folder of the persistent profile")
    attach: Annotated[str, BeforeValidator(str), AfterValidator(_endpoint)] | None = Field(
        None, description="Use a running browser: auto for your everyday one, a port, or an http or ws URL"
    )
    attach_header: Headers = Field([], description="'Name: value' to send when attaching; repeatable")
    debug_port: bool = Field(
        default_factory=lambda: not why_shared(this_machine()),
        description="Open the browser's debugging port; --no-debug-port uses a pipe. "
        "Default: open unless another person has an account on this machine",
    )
    viewport: Annotated[str, AfterValidator(_viewport)] | None = Field(
        None, description="WxH or maximized. Default: 1280x800 headless, maximized headed"
    )
    scale: float | None = Field(None, ge=0.25, le=4, description="Device pixels for each CSS pixel")
    proxy: Annotated[str, AfterValidator(_proxy)] | None = Field(
        None, description="A proxy for all traffic, such as http://user:password@host:3128", repr=False
    )
    output_dir: UserPath = Field(default_factory=lambda: state_dir() / "output", description="Where tools save files")
    allow_dir: Folders = Field([], description="Another folder that tools may read and write; repeatable")
    allow_file_urls: bool = Field(False, description="Let file: URLs open")
    allow_host: Hosts = Field([], description="Reach only this host and its subdomains; repeatable")
    block_host: Hosts = Field([], description="Never reach this host or its subdomains; repeatable")
    allow_reveal: bool = Field(False, description="Let MCP clients unmask cookies and credential headers")
    secrets: UserPath | None = Field(None, description="A TOML file of secrets for {{NAME}}, a table for each host")
    log_cdp: UserPath | None = Field(None, description="Append every CDP message to this file, as JSON Lines")
    tools: Literal["core", "default", "all"] = Field("default", description="Which tools MCP clients get")
    structured: bool = Field(False, description="Give MCP clients output schemas, and each reply as structuredContent")

    @property
    def size(self) -> tuple[int, int] | None:
        """The viewport; None for a maximized window."""
        if self.viewport in (None, "maximized"):
            return (1280, 800) if self.headless else None
        return parse_size(self.viewport or "")

    @property
    def default_profile(self) -> Path:
        return self.profile_dir or Stored.PROFILES.path / "default"

    @property
    def attach_headers(self) -> dict[str, str]:
        return dict(map(parse_header, self.attach_header))


def named_in(environment: Mapping[str, str]) -> dict[str, Any]:
    """The settings that these variables give. An empty one gives none."""
    names = [*Settings.model_fields, *OPPOSITES.values()]
    given = {name: value for name in names if (value := environment.get(_variable(name)))}
    return _without_opposites(given, _variable)


def named_by(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that these flags or keyword arguments give. None gives none."""
    return _without_opposites({name: value for name, value in flags.items() if value is not None}, str)


def _without_opposites(given: dict[str, Any], place: Callable[[str], str]) -> dict[str, Any]:
    for name, opposite in OPPOSITES.items():
        if opposite in given:
            try:
                is_set = TypeAdapter(bool).validate_python(given.pop(opposite))
            except ValidationError:
                raise UsageError(f"Bad {place(opposite)}: give true or false.") from None
            if is_set or name != "debug_port":  # To say nothing against the port is not to open it to everyone.
                given[name] = not is_set
    return given


def load_settings(**flags: Any) -> Settings:
    path = config_file()
    stored = {key.replace("-", "_"): value for key, value in read_config().items()}
    stored = _without_opposites(stored, lambda name: f"{name} in {path}")
    flags = named_by(flags)
    from_environment = named_in(os.environ)
    try:
        return Settings(**stored | from_environment | flags)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        place = flag(name) if name in flags else _variable(name) if name in from_environment else f"{name} in {path}"
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = f"there is no such setting. The settings are {', '.join(Settings.model_fields)}"
        raise UsageError(f"Bad {place}: {reason}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f"{path} is not valid TOML: {error}. Put text in quotes, and Windows paths in single quotes."
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot read {path.absolute()}: {error.strerror}. Check the path.") from None


def read_config() -> dict[str, Any]:
    """Empty only if there is none. Path.exists also denies one that we may not look at, which may block hosts."""
    try:
        config_file().lstat()
    except FileNotFoundError, NotADirectoryError:
        return {}
    except OSError as error:
        raise UsageError(f"Cannot read {config_file()}: {error.strerror}. Check its folder.") from None
    return read_toml(config_file())
