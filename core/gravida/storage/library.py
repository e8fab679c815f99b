"""The user's own saved analyses, in a folder that she alone can read."""

import re
import zipfile
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.drafts import remove_abandoned
from gravida.storage.people import data_folder
from gravida.storage.saved.archive import read_manifest
from gravida.storage.writing import write_new_file

SUFFIX = ".gravida"
# What every system accepts as a file's name, and what cannot lead out of the folder.
NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w ,.()+%'-]{0,78}[\w)%])?", re.IGNORECASE)


@dataclass(frozen=True)
class Contents:
    kind: str
    outcome: str
    women: int
    events: int
    simulated: bool
    saved_on: str
    threshold: float
    prevalence: float | None
    """That to which its risks are adjusted."""
    models: int = 1
    """How many it holds. The other figures are of the one that was taken forward."""


@dataclass(frozen=True)
class Entry:
    name: str
    modified: int
    """So that a replaced file is another entry, and is opened afresh."""
    contents: Contents | None
    """None for a file that is damaged, foreign, or from a newer release."""


def folder() -> Path:
    return data_folder() / "analyses"


def entries() -> list[Entry]:
    """From the manifests alone, so that listing fits nothing."""
    remove_abandoned(folder())
    return [Entry(path.stem, path.stat().st_mtime_ns, _contents(path)) for path in _paths()]


def add(name: str, packed: bytes) -> None:
    """Never in place of another: that takes a deliberate delete."""
    name = name.strip()
    if not name:
        raise InputError("Give it a name.")
    if not NAME.fullmatch(name):
        raise InputError("That name cannot be a file name. Use up to 80 letters, digits, spaces and hyphens.")
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The library's folder could not be made: {error.strerror}.") from None
    taken = name.casefold() in (path.stem.casefold() for path in _paths())
    if taken or not write_new_file(folder() / f"{name}{SUFFIX}", packed):
        raise InputError(
            f'There is already an analysis called "{name}". Choose another name, or delete that one.'
        )


def path_of(name: str) -> Path:
    if name not in (path.stem for path in _paths()):
        raise InputError(f'There is no saved analysis called "{name}".')
    return folder() / f"{name}{SUFFIX}"


def delete(name: str) -> None:
    path = path_of(name)
    audit.record("deleted", what="saved analysis", sha256=sha256(path.read_bytes()).hexdigest())
    path.unlink()


def _paths() -> list[Path]:
    return sorted(filter(Path.is_file, folder().glob(f"*{SUFFIX}")), key=lambda path: path.stem.casefold())


def _contents(path: Path) -> Contents | None:
    try:
        with zipfile.ZipFile(path) as members:
            manifest = read_manifest(members)
        cohort = manifest["cohort"]
        counts = (int(cohort["women"]), int(cohort["events"]), bool(cohort["simulated"]))
        return Contents(
            str(manifest["recipe"]["kind"]),
            str(cohort.get("outcome_label") or cohort["outcome"]),
            *counts,
            str(manifest["saved_on"]),
            float(manifest["threshold"]),
            float(adjustment["prevalence"]) if (adjustment := manifest.get("adjustment")) else None,
            int(manifest.get("models", 1)),
        )
    except Exception:
        # One damaged file, whatever its damage raises, must not hide the others.
        return None
