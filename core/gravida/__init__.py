"""Predict pregnancy complications from first-trimester values.

The names below are the package's public interface. Each loads on first use, so that importing is instant.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "errors",
    "ReadingChoices": "cohorts.choices",
    "read_table": "cohorts.table",
    "make_cohort": "cohorts.building",
    "EXAMPLES": "cohorts.examples",
    "simulate": "cohorts.simulated.registry",
    "Rule": "decisions.rules",
    "Recipe": "models.recipe",
    "CrossValidation": "models.splits",
    "CentreSplit": "models.splits",
    "DateSplit": "models.splits",
    "validate": "validation.analysis",
    "assess": "assessment.scoring",
    "score": "assessment.scoring",
    "Columns": "cohorts.columns",
    "Exclusion": "cohorts.columns",
    "run_study": "studies.runner",
    "screen": "clinical.screening",
    "on_cluster": "parallel",
    "save": "storage.saved",
    "open_analysis": "storage.saved",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gravida' has no attribute '{name}'")
    return getattr(import_module(f"gravida.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
