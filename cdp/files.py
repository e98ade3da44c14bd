"""New files that destroy no other, and that appear only once they are complete."""

import itertools
import ntpath
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .text import printable


def real_path(path: Path) -> Path:
    """Path.resolve passes over a loop of links or a closed folder, and leaves the links behind it unresolved."""
    return Path(os.path.realpath(path, strict=os.path.ALLOW_MISSING))


def safe_name(suggested: str) -> str:
    """A plain file name, valid on every system, from one that a server suggested."""
    name = re.sub(r'[\s/\\:*?"<>|]', lambda match: " " if match[0].isspace() else "_", printable(suggested))
    name = name.encode()[-200:].decode(errors="ignore").strip(". ") or "download"
    return f"_{name}" if ntpath.isreserved(name) else name


def reserve(wanted: Path) -> Path:
    """Create an empty file. If the name is taken, it gets a number."""
    wanted.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    suffix = ".tar" * wanted.stem.endswith(".tar") + wanted.suffix
    for number in itertools.count():
        path = wanted.with_name(f"{wanted.name.removesuffix(suffix)} ({number}){suffix}") if number else wanted
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
    raise AssertionError


def publish(finished: Path, wanted: Path) -> Path:
    """Move a file to the wanted name, or to a numbered one."""
    return finished.replace(reserve(wanted))


@dataclass
class NewFile:
    file: BinaryIO
    path: Path  # Final once the writing is over.


@contextmanager
def writing(wanted: Path, mode: int = 0o666, publish: Callable[[Path, Path], Path] = publish) -> Iterator[NewFile]:
    """Write under a temporary name. A failure leaves nothing, and a killed process only a .part file."""
    wanted.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    part = wanted.with_name(f".{uuid.uuid4().hex}.part")
    part.touch(mode)
    try:
        with part.open("wb") as file:
            yield (new := NewFile(file, wanted))
        new.path = publish(part, wanted)
    finally:
        part.unlink(missing_ok=True)


def keep_copy(path: Path, mode: int) -> Path:
    """Copy a file to a numbered name, so that a new one can take its place in one step."""
    with path.open("rb") as source, writing(path, mode) as copy:
        shutil.copyfileobj(source, copy.file)
    return copy.path
