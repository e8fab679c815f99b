"""The container: a zip of a JSON manifest and plain numeric arrays. It holds no pickle and runs no code."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from gravida.errors import InputError

FORMAT = "gravida-analysis"
VERSION = 2
MANIFEST = "manifest.json"
CHECKSUM = "checksum"
MOST_UNPACKED = 4 * 2**30


@dataclass(frozen=True, eq=False)
class Archive:
    manifest: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]

    def part(self, name: str) -> "Archive":
        arrays = {k.removeprefix(f"{name}/"): a for k, a in self.arrays.items() if k.startswith(f"{name}/")}
        return Archive(self.manifest[name], arrays)

    def with_parts(self, parts: Mapping[str, "Archive"]) -> "Archive":
        arrays = {f"{name}/{key}": a for name, part in parts.items() for key, a in part.arrays.items()}
        manifests = {name: part.manifest for name, part in parts.items()}
        return Archive({**self.manifest, **manifests}, {**self.arrays, **arrays})


def pack(archive: Archive, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    manifest = {**archive.manifest, "format": FORMAT, "version": VERSION}
    contents = {MANIFEST: json.dumps(manifest, indent=1, ensure_ascii=False, allow_nan=False).encode()}
    for name, array in archive.arrays.items():
        np.save(written := io.BytesIO(), array, allow_pickle=False)
        contents[f"{name}.npy"] = written.getvalue()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression, compresslevel=1) as members:
        for name, content in {**contents, CHECKSUM: _checksum(contents)}.items():
            members.writestr(name, content)
    return packed.getvalue()


def unpack(packed: bytes) -> Archive:
    with zipfile.ZipFile(io.BytesIO(packed)) as members:
        if sum(member.file_size for member in members.infolist()) > MOST_UNPACKED:
            raise InputError(
                f"This file unpacks to over {MOST_UNPACKED // 2**30} GB, which no analysis does."
            )
        manifest = read_manifest(members)
        contents = {name: members.read(name) for name in members.namelist() if name != CHECKSUM}
        if manifest["version"] > 1 and members.read(CHECKSUM) != _checksum(contents):
            raise InputError("This file is damaged: it has been changed since it was saved.")
    arrays = {
        name.removesuffix(".npy"): np.load(io.BytesIO(content), allow_pickle=False)
        for name, content in contents.items()
        if name.endswith(".npy")
    }
    return Archive(manifest, arrays)


@contextmanager
def damage_explained() -> Iterator[None]:
    """Damage can surface anywhere from the zip's checksum to a refit, under any exception's name."""
    try:
        yield
    except InputError:
        raise
    except Exception:
        raise InputError("This file is damaged, or is not an analysis saved by Gravida.") from None


def _checksum(contents: Mapping[str, bytes]) -> bytes:
    lines = (f"{sha256(content).hexdigest()}  {name}\n" for name, content in sorted(contents.items()))
    return "".join(lines).encode()


def read_manifest(members: zipfile.ZipFile) -> dict[str, Any]:
    manifest = json.loads(members.read(MANIFEST))
    if manifest["format"] != FORMAT:
        raise KeyError("format")
    if manifest["version"] > VERSION:
        raise InputError("This analysis was saved by a newer Gravida. Upgrade to open it.")
    return manifest


def require_analysis_or_nothing(path: Path) -> None:
    """A save may replace only an earlier save or an empty file: any other might be the cohort itself."""
    try:
        if not path.is_file() or path.lstat().st_size == 0:
            return
        with zipfile.ZipFile(path) as members:
            if json.loads(members.read(MANIFEST))["format"] == FORMAT:
                return
    except OSError as error:
        raise InputError(f"'{path}' could not be written: {error.strerror}.") from None
    except Exception:
        # A foreign or damaged file can raise anything.
        pass
    raise InputError(f"'{path}' is not a saved analysis, so it will not be replaced. Choose another name.")
