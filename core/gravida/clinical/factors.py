"""Risk factors. Each is 1 where it is present, 0 where it is absent, and NaN where that is not known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import unconfirmed_diabetes, unconfirmed_hypertension
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import MEASURES


@dataclass(frozen=True)
class Factor:
    label: str
    needs: tuple[str, ...]
    """The keys of the measures that decide it."""
    present: Callable[[Visits], Floats]
    readings: tuple[str, ...] = ()
    """The keys of today's values that can put her answer in doubt."""
    parts: tuple["Factor", ...] = ()
    """Those of which any one makes it."""


def answer(key: str, label: str = "") -> Factor:
    return Factor(label or MEASURES[key].label, (key,), lambda women: women[key])


def either(label: str, *factors: Factor) -> Factor:
    """Counted once. One yes settles it, whatever else is unknown."""

    def present(women: Visits) -> Floats:
        each = np.array([factor.present(women) for factor in factors])
        return np.where((each == 1).any(axis=0), 1, each.max(axis=0))

    return Factor(label, tuple(key for factor in factors for key in factor.needs), present, parts=factors)


def age_from(years: int) -> Factor:
    return Factor(
        f"Age {years} or more", ("age",), lambda women: _where_known(women["age"], women["age"] >= years)
    )


def _where_known(values: Floats, condition: Flags) -> Floats:
    return np.where(np.isnan(values), np.nan, condition)


def _bmi(women: Visits) -> Floats:
    return np.where(np.isnan(women["bmi"]), women["bmi_before"], women["bmi"])


def _long_interval(women: Visits) -> Floats:
    interval = women["interval"]
    return np.where(
        np.isnan(interval) & (women["nulliparous"] == 1), 0, _where_known(interval, interval > 10)
    )


BMI_OVER_30 = Factor("BMI over 30", ("bmi",), lambda women: _where_known(_bmi(women), _bmi(women) > 30))
BMI_FROM_35 = Factor("BMI 35 or more", ("bmi",), lambda women: _where_known(_bmi(women), _bmi(women) >= 35))
LONG_INTERVAL = Factor("Over 10 years since the last pregnancy", ("interval",), _long_interval)
TWINS = Factor(
    "Twins or more", ("fetuses",), lambda women: _where_known(women["fetuses"], women["fetuses"] > 1)
)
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
