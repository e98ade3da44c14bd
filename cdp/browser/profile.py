"""Profile folders, each used by one browser at a time."""

import shutil
import uuid
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout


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
        lock = FileLock(path / "tabwire.lock", thread_local=False)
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

    def release(self) -> None:
        self._lock.release()
        if not self.persistent:
            shutil.rmtree(self.path, ignore_errors=True)


def _sweep_lock(parent: Path) -> FileLock:
    """Keeps a sweep from taking a folder between its creation and its claim."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(parent / "sweep.lock")
