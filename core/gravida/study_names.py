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


def modules_by_study(package: str) -> dict[str, ModuleType]:
    """The file in this package that bears each study's name, with underscores for its hyphens."""
    return {name: import_module(f"{package}.{name.replace('-', '_')}") for name in STUDY_NAMES}
