"""A unit's record of who did what, and when: a line of JSON for each event, with no patient's values."""

import json
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import Lock

from gravida.errors import InputError
from gravida.storage.drafts import OWNER_ONLY
from gravida.storage.people import current_person, root_folder

_ONE_LINE_AT_A_TIME = Lock()


def path() -> Path:
    return root_folder() / "audit.log"


def record(event: str, **details: object) -> None:
    """Call it first, so that what cannot be recorded is not done. Pass no text that a user typed.

    Where nobody signs in, there is no log.
    """
    if person := current_person():
        time = datetime.now(UTC).isoformat(timespec="seconds")
        line = {"time": time, "who": person.name, "id": person.id, "event": event, **details}
        _append(f"{json.dumps(line)}\n".encode())


def require_writable() -> None:
    _append(b"")


def _append(line: bytes) -> None:
    try:
        # Opened each time, so that the log can be rotated under a running server.
        with _ONE_LINE_AT_A_TIME, open(path(), "ab", opener=partial(os.open, mode=OWNER_ONLY)) as log:
            log.write(line)
            log.flush()
            os.fsync(log.fileno())
    except OSError as error:
        raise InputError(f"The audit log cannot be written: {error.strerror}.") from None
