"""Where the unit's policy is kept. It holds choices, and nothing about any woman."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from gravida.clinical.policy import Policy
from gravida.errors import InputError
from gravida.storage import audit
from gravida.storage.people import current_person, require_lead, root_folder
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
    if current_person():
        require_lead("set the policy")
    # In full, so that the version in an old note can be looked up.
    audit.record("set the policy", version=policy.version, policy=asdict(policy))
    write_files({_path(): policy.to_json().encode()}, root_folder())


def _path() -> Path:
    return root_folder() / "policy.json"
