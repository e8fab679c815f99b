"""How to write a risk factor, and the factors and words that several published models share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Floats
from gravida.clinical.alerts import unconfirmed_diabetes, unconfirmed_hypertension
from gravida.clinical.visits import Visits
from gravida.variables.known import MEASURES

COMPARISONS = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}


@dataclass(frozen=True)
class Factor:
    label: str
    needs: tuple[str, ...]
    """The keys of the measures that decide it."""
    present: Callable[[Visits], Floats]
    """1 where it is present, 0 where it is absent, and NaN where that is not known."""
    readings: tuple[str, ...] = ()
    """The keys of today's values that can put her answer in doubt."""
    parts: tuple["Factor", ...] = ()
    """Those of which any one makes it."""
    limit: float = np.nan


def answer(key: str, label: str = "") -> Factor:
    return Factor(label or MEASURES[key].label, (key,), lambda women: women[key])


def either(label: str, *factors: Factor) -> Factor:
    """Counted once. One yes settles it, whatever else is unknown."""

    def present(women: Visits) -> Floats:
        each = np.array([factor.present(women) for factor in factors])
        return np.where((each == 1).any(axis=0), 1, each.max(axis=0))

    return Factor(label, tuple(key for factor in factors for key in factor.needs), present, parts=factors)


def threshold(label: str, key: str, comparison: str, limit: float) -> Factor:
    """`limit` is in the measure's own unit."""

    def present(women: Visits) -> Floats:
        values = women.or_stand_in(key)
        return np.where(np.isnan(values), np.nan, COMPARISONS[comparison](values, limit))

    return Factor(label, (key,), present, limit=limit)


def _long_interval(women: Visits) -> Floats:
    none = np.where(women["nulliparous"] == 1, 0, np.nan)
    return np.where(women.is_unknown("interval"), none, women["interval"] > 10)


def _other_autoimmune(women: Visits) -> Floats:
    """Few files have a column for it. Without one, it counts for nobody and leaves nobody undetermined."""
    answers = women["other_autoimmune"]
    return answers if "other_autoimmune" in women.faults else np.nan_to_num(answers)


BMI_OVER_30 = threshold("BMI over 30", "bmi", ">", 30)
LONG_INTERVAL = Factor("Over 10 years since the last birth", ("interval",), _long_interval)
TWINS = Factor("Twins or more", ("fetuses",), lambda women: women["twins"])
FIRST_BIRTH = answer("nulliparous", "No previous birth")
FAMILY_PREECLAMPSIA = either(
    "Pre-eclampsia in her mother or a sister",
    answer("mother_had_preeclampsia"),
    answer("sister_had_preeclampsia"),
)
# While an alert points to either, her "no" is not yet an answer.
CHRONIC_HYPERTENSION = Factor(
    "Chronic hypertension",
    ("chronic_hypertension",),
    lambda women: np.where(unconfirmed_hypertension(women), np.nan, women["chronic_hypertension"]),
    ("systolic", "diastolic"),
)
DIABETES = Factor(
    "Type 1 or 2 diabetes",
    ("diabetes",),
    lambda women: np.where(unconfirmed_diabetes(women), np.nan, women["diabetes"]),
    ("fasting_glucose", "hba1c"),
)
DISEASES = (CHRONIC_HYPERTENSION, DIABETES, answer("kidney_disease"))
LUPUS = answer("sle_or_aps")
OTHER_AUTOIMMUNE = Factor(MEASURES["other_autoimmune"].label, ("other_autoimmune",), _other_autoimmune)
ASPIRIN = "Aspirin to prevent pre-eclampsia"
ASPIRIN_CAUTIONS = (
    "Before aspirin, ask about allergy to aspirin or NSAIDs, aspirin-sensitive asthma or nasal polyps, "
    "bleeding or an active ulcer, and severe liver disease."
)
