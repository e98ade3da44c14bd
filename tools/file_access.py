"""Which files tools may read and write."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ..cdp.browser.find import everyday_profiles
from ..cdp.browser.profile import MARKERS, is_profile
from ..cdp.errors import Refused, UsageError
from ..cdp.files import NewFile, writing
from ..cdp.network.state import looks_like_state
from ..cdp.text import quote
from .folders import state_dir, working_dir
from .settings import Settings, config_file


class FileAccess:
    def __init__(self, settings: Settings) -> None:
        self.output = settings.output_dir.resolve()
        self._folders = [self.output, *(folder.resolve() for folder in settings.allow_dir)]
        self._private = {
            "the secrets file": settings.secrets,
            "the CDP log": settings.log_cdp,
            "the server's token": state_dir() / "token",
            "the server's record": state_dir() / "server.json",
            "tabwire's configuration": config_file(),
        }

    def inside(self, given: str) -> Path:
        """A path in an allowed folder, with its links resolved. A relative one starts in the output folder."""
        path = _resolved(self.output, given)
        if not any(path.is_relative_to(folder) for folder in self._folders):
            raise Refused(
                f"{path} is outside the output folder ({self.output}). "
                f"Start tabwire with --allow-dir {path.parent} to allow it."
            )
        if what := self._private_part(path):
            raise Refused(f"{path} is {what}, which no tool may read or write. Choose another path.")
        return path

    def existing(self, given: str) -> Path:
        if not (path := self.inside(given)).is_file():
            raise UsageError(f"There is no file {path}. Check the path; a relative one starts in the output folder.")
        return path

    def uploadable(self, given: str) -> Path:
        if _is_state(path := self.existing(given)):
            raise Refused(f"{path} is a saved login, which is never given to a page. Choose another file.")
        return path

    def destination(self, given: str) -> Path:
        if (wanted := self.inside(given)).is_dir() or wanted in self._folders or given.endswith(("/", os.sep)):
            raise UsageError(f"{wanted} is a folder. Give a file name.")
        return wanted

    def folder(self, given: str) -> Path:
        """One to save files in, created if need be."""
        path = self.inside(given)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot make the folder {path}: {error.strerror}. Choose another path.") from None
        return path

    @contextmanager
    def writing(self, given: str, *, private: bool = False) -> Iterator[NewFile]:
        """A new file, which appears when it is complete. If the name is taken, it gets a number."""
        wanted = self.destination(given)
        try:
            with writing(wanted, 0o600 if private else 0o666) as new:
                yield new
        except OSError as error:
            if type(error).__module__ != "builtins" or isinstance(error, TimeoutError):
                raise  # It comes from the source of the data, not from the disk.
            raise UsageError(f"Cannot write {wanted}: {error.strerror}. Choose another path.") from None

    def url_refusal(self, url: str) -> str | None:
        """For a file: URL, once those are allowed."""
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(url2pathname(urlsplit(url).path)).resolve()
            if what := self._private_part(path) or ("a saved login" if _is_state(path) else None):
                return f"That file is {what}, which no page may read."
        return None

    def _private_part(self, path: Path) -> str | None:
        for what, private in self._private.items():
            with suppress(OSError):
                if private and (path == private.resolve() or path.samefile(private)):
                    return what
        in_profile = any(each.name.lower() in MARKERS or is_profile(each) for each in (path, *path.parents))
        in_ours = any(path.is_relative_to(state_dir() / name) for name in ("profiles", "throwaway"))
        return "part of a browser profile" if in_profile or in_ours else None


def profile_folder(given: str | Path) -> Path:
    """A chosen profile folder. Its logins must not end up in a repository, or among other files."""
    path, project = _resolved(working_dir(), str(given)), _project()
    if project and path.is_relative_to(project):
        raise Refused(
            f"The profile folder {path} is inside the project {project}, where its logins could be committed. "
            "Choose a folder outside it, or leave the choice to tabwire."
        )
    if any(path.is_relative_to(each.resolve()) for each in everyday_profiles()):
        raise Refused(f"{path} is your everyday browser's profile, which cannot be debugged. Use --attach auto.")
    if path.is_file() or (any(path.glob("*")) and not is_profile(path)):
        raise UsageError(f"{path} is neither empty nor a browser profile. Choose a new folder.")
    return path


def _project() -> Path | None:
    """The repository that we were started in, or else the working folder, unless that is a general one."""
    here = working_dir().resolve()
    general = [Path.home().resolve(), Path(tempfile.gettempdir()).resolve()]
    folders = [each for each in (here, *here.parents) if not any(other.is_relative_to(each) for other in general)]
    return next((each for each in folders if (each / ".git").exists()), folders[0] if folders else None)


def _resolved(base: Path, given: str) -> Path:
    try:
        path = (base / Path(given).expanduser()).resolve()
        path.exists()
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"{quote(given)} is not a usable path: {str(error)[:100]}.") from None
    return path


def _is_state(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return looks_like_state(file.read(200))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
