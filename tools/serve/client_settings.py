"""A shared server keeps the settings that it started with. A client that asks for others is told so."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...cdp.errors import UsageError
from ...cdp.protocol.codec import Json
from ..config.settings import Settings, flag, load_settings, named_by, named_in
from .locate import surroundings


class ClientSettings(BaseModel):
    """The settings that a client names itself, and the folder that its paths start from."""

    flags: Json = {}
    environment: dict[str, str] = {}
    cwd: Path = Path()

    @classmethod
    def here(cls, flags: Json) -> ClientSettings:
        return cls(flags=flags, **surroundings())

    def check(self, running: Settings) -> None:
        """Ignoring `--isolated` or `--block-host` in silence would be unsafe."""
        named = named_in(self.environment) | named_by(self.flags)
        for own in ("tools", "structured"):  # Each client has its own.
            named.pop(own, None)
        if not named:
            return
        wanted = load_settings(**named)
        if others := [
            flag(name)
            for name in named
            if _absolute(getattr(wanted, name), self.cwd) != _absolute(getattr(running, name), Path())
        ]:
            raise UsageError(
                f"The running server was started with another {', '.join(others)}. Leave that setting out, or run "
                "`tabwire stop` first, which closes its tabs. Another TABWIRE_HOME gets a server of its own."
            )


def _absolute(value: Any, start: Path) -> Any:
    if isinstance(value, list):
        return [_absolute(each, start) for each in value]
    return (start / value).resolve() if isinstance(value, Path) else value
