"""The work that the dashboard keeps by itself: a folder each, which she alone can read."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.people import data_folder

VERSION = 1
RECORD, PAGE = "record.json", "page"
# Tables and fits are large, so no page waits for them.
WRITER = ThreadPoolExecutor(1, "keeping")


@dataclass(frozen=True)
class Summary:
    file: str
    outcome: str = ""
    models: int = 0
    is_fitting: bool = False


@dataclass(frozen=True)
class Kept:
    name: str
    """That of its folder."""
    used: datetime
    summary: Summary | None
    """None for work that is damaged, or from a newer release."""
    page: str


def folder() -> Path:
    return data_folder() / "work"


def listing() -> list[Kept]:
    """The latest first. No table and no model is opened."""
    found = []
    for path in folder().glob(f"*/{RECORD}"):
        # Another tab may be deleting it.
        with suppress(OSError):
            name, used = path.parent.name, datetime.fromtimestamp(path.parent.stat().st_mtime)
            page = file.read_text(errors="replace") if (file := path.with_name(PAGE)).is_file() else ""
            found.append(Kept(name, used, _summary(name), page))
    return sorted(found, key=lambda kept: kept.used, reverse=True)


def size_of(work: Kept) -> int:
    """In bytes, or 0 while another tab is changing it."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in (folder() / work.name).iterdir())
    return 0


def read_record(name: str) -> dict[str, Any] | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder() / name / RECORD).read_bytes())
        return record if record["version"] == VERSION else None
    return None


def delete(name: str) -> None:
    audit.record("deleted", what="kept work")
    try:
        shutil.rmtree(folder() / name)
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"It could not be deleted: {error.strerror}.") from None


def _summary(name: str) -> Summary | None:
    with suppress(LookupError, TypeError):
        return Summary(**(read_record(name) or {})["summary"])
    return None
