"""Where the unit's policy is kept. It holds choices, and nothing about any woman."""

from functools import lru_cache
from pathlib import Path

from gravida.clinical.policy import Policy
from gravida.errors import InputError
from gravida.storage.library import data_folder
from gravida.storage.writing import write_files

_parsed = lru_cache(maxsize=1)(Policy.from_json)


def load_policy() -> Policy:
    try:
        return _parsed(_path().read_bytes())
    except FileNotFoundError:
        return Policy()
    except OSError as error:
        raise InputError(f"The unit's policy could not be read: {error.strerror}.") from None


def save_policy(policy: Policy) -> None:
    write_files({_path(): policy.to_json().encode()}, data_folder())


def _path() -> Path:
    return data_folder() / "policy.json"
