"""Where state lives. Every command of the CLI imports this, so it imports next to nothing."""

import os
from enum import Enum
from pathlib import Path

import platformdirs


def home() -> Path | None:
    """TABWIRE_HOME, which moves all state."""
    return Path(given).expanduser().resolve() if (given := os.environ.get("TABWIRE_HOME")) else None


def state_dir() -> Path:
    return home() or platformdirs.user_data_path("tabwire", appauthor=False)


class Stored(Enum):
    """What the state folder holds."""

    TOKEN = "token"
    SERVER_RECORD = "server.json"
    SERVER_LOG = "server.log"
    DEBUGGER_HISTORY = "cdp-history"
    PROFILES = "profiles"
    THROWAWAYS = "throwaway"
    BROWSERS = "browsers"

    @property
    def path(self) -> Path:
        return state_dir() / self.value


def working_dir() -> Path:
    """A shell or the background server can outlast its folder."""
    try:
        return Path.cwd()
    except FileNotFoundError:
        return Path.home()
