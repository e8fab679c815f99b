"""A file that is whole on disk, and readable by its owner alone, before it takes its name."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from secrets import token_hex

import psutil

OWNER_ONLY = 0o600
OPEN_FILES = Path("/proc/self/fd")
DRAFT_NAME = re.compile(r"gravida-(?P<process>\d{1,9})-[0-9a-f]{8}\.unfinished")


@dataclass(frozen=True)
class Draft:
    destination: Path
    temporary: Path
    unnamed: int | None
    """The descriptor of a file that has no name yet. Without one, the draft is at `temporary`."""

    def create(self) -> None:
        """Raises FileExistsError if the destination is taken, even by another process just now."""
        if self.unnamed is not None:
            _link(self.unnamed, self.destination)
            return
        self.destination.touch(OWNER_ONLY, exist_ok=False)
        try:
            self.temporary.replace(self.destination)
        except OSError:
            self.destination.unlink()
            raise

    def replace(self) -> None:
        if self.unnamed is not None:
            with suppress(FileExistsError):
                _link(self.unnamed, self.destination)
                return
            _link(self.unnamed, self.temporary)
        self.temporary.replace(self.destination)


@contextmanager
def drafted(destination: Path, content: bytes) -> Iterator[Draft]:
    """Whatever has not taken its name by the end of the block is gone."""
    temporary = destination.with_name(f"gravida-{os.getpid()}-{token_hex(4)}.unfinished")
    unnamed = _open_unnamed(destination.parent)
    try:
        target = temporary if unnamed is None else os.dup(unnamed)
        with open(target, "xb", opener=partial(os.open, mode=OWNER_ONLY)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield Draft(destination, temporary, unnamed)
    finally:
        if unnamed is not None:
            os.close(unnamed)
        with suppress(OSError):
            temporary.unlink()


def remove_abandoned(folder: Path) -> None:
    """The drafts of processes that were killed outright."""
    with suppress(OSError):
        for path in folder.glob("gravida-*.unfinished"):
            if (name := DRAFT_NAME.fullmatch(path.name)) and not psutil.pid_exists(int(name["process"])):
                path.unlink()


def _open_unnamed(folder: Path) -> int | None:
    """Linux frees such a file however its process ends. Other systems, and some disks, have none."""
    if hasattr(os, "O_TMPFILE") and OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, OWNER_ONLY)
    return None


def _link(descriptor: int, path: Path) -> None:
    # Python follows the link in /proc only if it is given a src_dir_fd, which an absolute path ignores.
    os.link(OPEN_FILES / str(descriptor), path, src_dir_fd=descriptor)
