"""Whether a profile's disk has room. Chrome discards a database that it cannot write to at its start."""

import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ..errors import LaunchError

_MEGABYTES, _FILES = 50, 500
_BYTES = _MEGABYTES * 10**6


def require_space(profile: Path) -> None:
    """Changes nothing in the folder, which need not exist."""
    folder = next((each for each in (profile, *profile.parents) if each.is_dir()), profile)
    if cause := _shortage(folder):
        raise LaunchError(
            f"The disk of the profile {profile} {cause}, and Chrome could wipe its logins.",
            fix=f"Make room for {_MEGABYTES} MB there, or use --isolated or persistent=false.",
        )


def _shortage(folder: Path) -> str | None:
    if (free := shutil.disk_usage(folder).free) < _BYTES:
        return f"has only {free // 10**6} MB free"
    if sys.platform != "win32" and (usage := os.statvfs(folder)).f_files and usage.f_favail < _FILES:
        return f"has only {usage.f_favail} inodes free"
    try:
        _try_writing(folder)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):  # Whoever claims the folder reports the others.
            return f"takes no more data ({error.strerror})"
    return None


def _try_writing(folder: Path) -> None:
    """Only a write shows a quota."""
    with tempfile.TemporaryFile(dir=folder) as trial:
        if sys.platform == "linux":
            os.posix_fallocate(trial.fileno(), 0, _BYTES)
        else:
            trial.write(bytes(_BYTES // 10))
