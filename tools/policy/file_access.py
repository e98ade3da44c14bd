"""Which files tools may read and write."""

import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from ...cdp.browser.find import everyday_profiles
from ...cdp.browser.profile import MARKERS, is_profile
from ...cdp.errors import Refused, UsageError
from ...cdp.files import NewFile, keep_copy, publish, real_path, writing
from ...cdp.network.state import is_state
from ...cdp.text import quote
from ..config.folders import Stored, working_dir
from ..config.settings import Settings, config_file
from .path_text import file_url_path, windows_refusal

_WINDOWS = sys.platform == "win32"
_FOLDER_ENTRIES = 5000
_OF_A_PROCESS = re.compile(r"/(proc/([0-9]+|self|thread-self)|dev/fd)(/|$)")


class FileAccess:
    def __init__(self, settings: Settings) -> None:
        self.output = settings.output_dir.resolve()
        self._folders = [self.output, *(folder.resolve() for folder in settings.allow_dir)]
        chosen = [settings.output_dir, *settings.allow_dir]
        self._spellings = [str(folder.absolute()) for folder in (*chosen, *self._folders)]
        self._private = {
            "the secrets file": settings.secrets,
            "the CDP log": settings.log_cdp,
            "the server's token": Stored.TOKEN.path,
            "the server's record": Stored.SERVER_RECORD.path,
            "the server's log": Stored.SERVER_LOG.path,
            "the debugger's history": Stored.DEBUGGER_HISTORY.path,
            "tabwire's configuration": config_file(),
        }

    def inside(self, given: str) -> Path:
        """A path in an allowed folder, with its links resolved. A relative one starts in the output folder."""
        self._check_text(given)
        path = _resolved(self.output, given)
        if not any(path.is_relative_to(folder) for folder in self._folders):
            raise Refused(
                f"{path} is outside the output folder ({self.output}). "
                f"Start tabwire with --allow-dir {path.parent} to allow it."
            )
        try:
            what = self._private_part(path)
        except OSError as error:
            raise Refused(f"Cannot tell whether {path} is private: {error}. Check the permissions.") from None
        if what:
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

    def files_in(self, given: str) -> tuple[Path, list[Path]]:
        """A file or a folder to upload, and the files that a page would get. Each of them must be uploadable."""
        if not (path := self.inside(given)).is_dir():
            return path, [self.uploadable(given)]
        entries = list(islice(path.rglob("*"), _FOLDER_ENTRIES + 1))
        if len(entries) > _FOLDER_ENTRIES:
            raise UsageError(f"{path} has over {_FOLDER_ENTRIES:,} entries. Give a smaller folder.")
        if link := next(
            (each for each in entries if each.is_dir() and (each.is_symlink() or each.is_junction())), None
        ):
            raise Refused(f"{link} is a link to another folder, which the browser would follow. Remove it.")
        if not (files := [self.uploadable(str(each)) for each in entries if not each.is_dir()]):
            raise UsageError(f"The folder {path} has no files. Check the path.")
        return path, files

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

    def profile_folder(self, given: str) -> Path:
        """One that a tool names."""
        self._check_text(given)
        return profile_folder(given)

    @contextmanager
    def writing(self, given: str, *, private: bool = False) -> Iterator[NewFile]:
        """A new file, which appears when it is complete. If the name is taken, it gets a number."""
        wanted = self.destination(given)
        with _explaining_failure(wanted), writing(wanted, 0o600 if private else 0o666) as new:
            yield new

    def save_state(self, given: str, data: bytes) -> tuple[Path, Path | None]:
        """Where it was written, and where the state that it took the place of is kept."""
        wanted, former = self.destination(given), None

        def supersede(finished: Path, path: Path) -> Path:
            nonlocal former
            former = keep_copy(path, 0o600)
            return finished.replace(path)

        with _explaining_failure(wanted), writing(wanted, 0o600, supersede if _is_state(wanted) else publish) as new:
            new.file.write(data)
            new.file.flush()
            os.fsync(new.file.fileno())
        return new.path, former

    def url_refusal(self, url: str) -> str | None:
        """For a file: URL, once those are allowed."""
        try:
            self._check_text(text := file_url_path(url, windows=_WINDOWS))
            path = real_path(Path(text))
            what = _process_part(Path(text)) or self._private_part(path)
            if what := what or ("a saved login" if _is_state(path) else None):
                return f"That file is {what}, which no page may read."
        except (Refused, UsageError) as error:
            return str(error)
        except (OSError, ValueError, RuntimeError) as error:
            return f"Cannot tell whether that file is private: {str(error)[:100]}. Write file:///path/to/file."
        return None

    def _check_text(self, given: str) -> None:
        if _WINDOWS and (what := windows_refusal(given, self._spellings)):
            raise Refused(f"{quote(given)} is {what}. Choose an ordinary path; --allow-dir opens a share.")

    def _private_part(self, path: Path) -> str | None:
        """OSError if that cannot be told."""
        for what, private in self._private.items():
            with suppress(FileNotFoundError, NotADirectoryError):
                if private and (path == private.resolve() or path.samefile(private)):
                    return what
        in_profile = any(each.name.lower() in MARKERS or is_profile(each) for each in (path, *path.parents))
        in_ours = any(path.is_relative_to(each.path.resolve()) for each in (Stored.PROFILES, Stored.THROWAWAYS))
        return "part of a browser profile" if in_profile or in_ours else _process_part(path)


def _process_part(path: Path) -> str | None:
    """/proc has our token and flags. Its links lead elsewhere for Chrome than for us, so each hop is looked at."""
    for step in (each.parent.resolve() / each.name for each in (path, *path.parents)):
        if _OF_A_PROCESS.match(str(step)) or (step.is_symlink() and _process_part(step.parent / step.readlink())):
            return "part of a running process"
    return None


@contextmanager
def _explaining_failure(wanted: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if type(error).__module__ != "builtins" or isinstance(error, TimeoutError):
            raise  # It comes from the source of the data, not from the disk.
        raise UsageError(f"Cannot write {wanted}: {error.strerror}. Choose another path.") from None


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
    try:
        has_others = path.exists() and not is_profile(path) and (not path.is_dir() or any(path.iterdir()))
    except OSError as error:
        raise UsageError(f"Cannot look into {path}: {error.strerror}. Choose another folder.") from None
    if has_others:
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
        return real_path(base / Path(given).expanduser())
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error)[:100]
        raise UsageError(f"{quote(given)} is not a usable path: {cause}. Choose another.") from None


def _is_state(path: Path) -> bool:
    try:
        return stat.S_ISREG(path.stat().st_mode) and is_state(path)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
