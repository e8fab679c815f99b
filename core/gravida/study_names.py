"""Every study, a line each. This imports nothing heavy, so that the command's help can list them."""

from importlib import import_module
from types import ModuleType

STUDY_NAMES = (
    "hypertension",
    "gestational-diabetes",
    "lupus",
    "heart-defects",
    "hypertension-in-diabetes",
)


def modules_by_study(pattern: str) -> dict[str, ModuleType]:
    """Each study's name takes the place of {} in the pattern, with underscores for its hyphens."""
    return {name: import_module(pattern.format(name.replace("-", "_"))) for name in STUDY_NAMES}
