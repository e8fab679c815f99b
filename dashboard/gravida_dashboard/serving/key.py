"""The secret that opens her dashboard, kept where no other account can read it."""

import os
import re
import secrets
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gravida.errors import InputError
from gravida.storage.people import root_folder
from gravida.storage.writing import write_files, write_new_file

KEY_BYTES = 24
WELL_FORMED = re.compile(f"[0-9a-f]{{{2 * KEY_BYTES}}}")
WRITING_SECONDS = 0.5


@dataclass(frozen=True)
class Key:
    secret: str = field(repr=False)
    kept: bool
    """Whether the next start will have it too."""

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self.secret.encode())


def key_path() -> Path:
    return root_folder() / "key"


def load_key() -> Key:
    """Made at the first start. If her folder cannot keep it private, it serves for this start alone."""
    path, new = key_path(), secrets.token_hex(KEY_BYTES)
    with suppress(OSError, InputError):
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Of two servers that start at once, one writes it and both read it.
            write_new_file(path, new.encode())
        if path.stat().st_size == 0:
            # On Windows and macOS, the other server takes the name just before it fills the file.
            time.sleep(WRITING_SECONDS)
        if _read(path) is None:
            write_files({path: new.encode()})
        if secret := _read(path):
            return Key(secret, kept=True)
    # Not `new`, which may now lie on a disk that has no permissions.
    return Key(secrets.token_hex(KEY_BYTES), kept=False)


def _read(path: Path) -> str | None:
    """None for one that is damaged, or that another account could know."""
    secret = path.read_text("ascii", errors="replace").strip()
    return secret if WELL_FORMED.fullmatch(secret) and _is_private(path.stat()) else None


def _is_private(file: os.stat_result) -> bool:
    # Windows has no such bits: there, a file is as private as its folder.
    if not hasattr(os, "getuid"):
        return True
    return file.st_uid == os.getuid() and not file.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
