"""The container: a zip of a JSON manifest and plain numeric arrays. It holds no pickle and runs no code."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gravida.errors import InputError

FORMAT = "gravida-analysis"
VERSION = 1
MANIFEST = "manifest.json"
MOST_UNPACKED = 4 * 2**30


@dataclass(frozen=True, eq=False)
class Archive:
    manifest: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]


def pack(archive: Archive) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        manifest = {"format": FORMAT, "version": VERSION, **archive.manifest}
        members.writestr(MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False, allow_nan=False))
        for name, array in archive.arrays.items():
            with members.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    return packed.getvalue()


def unpack(packed: bytes) -> Archive:
    with zipfile.ZipFile(io.BytesIO(packed)) as members:
        if sum(member.file_size for member in members.infolist()) > MOST_UNPACKED:
            raise InputError(
                f"This file unpacks to over {MOST_UNPACKED // 2**30} GB, which no analysis does."
            )
        manifest = read_manifest(members)
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(members.read(name)), allow_pickle=False)
            for name in members.namelist()
            if name.endswith(".npy")
        }
    return Archive(manifest, arrays)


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
