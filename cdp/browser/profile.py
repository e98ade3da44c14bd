"""Profile folders, each used by one browser at a time."""

import json
import os
import shutil
import time
import uuid
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from .origins import start_list

_LOCK = "tabwire.lock"
MARKERS = (_LOCK, "local state")  # No tool may create these: they make a folder a profile.
EXIT_SECONDS = 10  # What a browser may take to save its profile, on a busy machine.
# Chrome's own prefetching goes around the address guard, and its password prompts take the input.
_PREFERENCES = {
    "net": {"network_prediction_options": 2},
    "session": {"restore_on_startup": 1},  # Or a new profile drops its session cookies with its last window.
    "printing": {"enabled": False},  # Its preview stops the page. PDFs through DevTools still work.
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
}


def is_profile(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (_LOCK, "Local State"))


def is_claimed(folder: Path) -> bool:
    """Whether a live process holds the folder."""
    if profile := Profile.claim(folder):
        profile.release()
    return not profile


class Profile:
    """A claimed folder. The system drops the claim when its holder dies, so none goes stale."""

    def __init__(self, path: Path, lock: FileLock, persistent: bool) -> None:
        self.path = path
        self.persistent = persistent
        self._lock = lock

    @classmethod
    def claim(cls, path: Path, persistent: bool = True) -> Self | None:
        """None if a live process holds the folder."""
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return cls(path, lock, persistent)

    @classmethod
    def throwaway(cls, parent: Path) -> Self:
        """A new profile under `parent`."""
        with _sweep_lock(parent):
            profile = cls.claim(parent / uuid.uuid4().hex[:12], persistent=False)
        assert profile
        return profile

    @classmethod
    def sweep(cls, parent: Path) -> None:
        """Remove the throwaway profiles that killed servers left under `parent`."""
        with _sweep_lock(parent):
            for folder in filter(Path.is_dir, parent.iterdir()):
                if abandoned := cls.claim(folder, persistent=False):
                    abandoned.release()

    def prepare(self) -> None:
        """Make ready for a launch. The browser of a killed server may still be saving its cookies."""
        end = time.monotonic() + EXIT_SECONDS
        while self._has_browser():
            if time.monotonic() > end:
                return
            time.sleep(0.02)
        if self.persistent:
            start_list(self.path)
        default = self.path / "Default"
        for old_tabs in default.glob("Sessions*"):
            shutil.rmtree(old_tabs, ignore_errors=True)
        if not default.exists():
            default.mkdir()
            (default / "Preferences").write_text(json.dumps(_PREFERENCES), encoding="utf-8")

    def _has_browser(self) -> bool:
        """Chrome's lock is a link to `host-pid`. Windows has none."""
        try:
            os.kill(int(str((self.path / "SingletonLock").readlink()).rpartition("-")[2]), 0)
        except OSError, ValueError:
            return False
        return True

    def release(self) -> None:
        self._lock.release()
        if not self.persistent:
            shutil.rmtree(self.path, ignore_errors=True)


def _sweep_lock(parent: Path) -> FileLock:
    """Keeps a sweep from taking a folder between its creation and its claim."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(parent / "sweep.lock")
