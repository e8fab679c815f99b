"""Values that need attention today, whatever any risk says."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gravida.arrays import Flags
from gravida.clinical.visits import Visits
from gravida.matching.columns import ALERTING
from gravida.matching.vital_signs import VITAL_SIGNS
from gravida.notes import Note, Notes
from gravida.variables.known import MEASURES
from gravida.wording import quoted

# Hypertension that is first seen from this week is not chronic.
MID_PREGNANCY = 20
URGENT, TODAY = 100, 10
DIABETIC_FROM = {"fasting_glucose": 7.0, "hba1c": 6.5}
# Beyond these, a slip of unit is likelier than the BMI.
LIKELY_BMI = (15, 50)
LATE_PRESSURE = (
    f"From {MID_PREGNANCY} weeks, such a pressure may be pre-eclampsia, and needs assessment today."
)
RAISED_GLUCOSE = (
    "NICE NG3 diagnoses gestational diabetes from a fasting glucose of 5.6 mmol/L, "
    "though its checklist does not count glucose."
)


@dataclass(frozen=True)
class Alert:
    code: str
    title: str
    meaning: str
    applies: Callable[[Visits], Flags]
    values: Callable[[Visits, int], str]
    """Those of the woman in this place that raised it."""
    gravity: int = 1
    """A list is in order of the sum of these. A value that cannot be read may be worse than a mild one."""
    reading: Callable[[Visits], str] = lambda woman: ""
    """What it may mean in one woman, where that depends on her."""

    @property
    def urgent(self) -> bool:
        return self.gravity >= URGENT

    def headline(self, women: Visits, at: int = 0) -> str:
        return f"{self.title} ({self.values(women, at)})"


def _pressure(women: Visits, at: int) -> str:
    if doubtful := _in_doubt(women, at, "systolic") or _in_doubt(women, at, "diastolic"):
        return doubtful
    systolic, diastolic = women["systolic"][at], women["diastolic"][at]
    if np.isnan(systolic) or np.isnan(diastolic):
        return f"diastolic {diastolic:.4g}" if np.isnan(systolic) else f"systolic {systolic:.4g}"
    return f"{systolic:.4g}/{diastolic:.4g}"


def _value(women: Visits, at: int, key: str, form: str) -> str:
    """In the unit in which it was typed."""
    reading = women.reading_behind(key, at)
    return _in_doubt(women, at, key) or (reading and reading.in_other_unit(at)) or form.format(women[key][at])


def _in_doubt(women: Visits, at: int, key: str) -> str:
    """A cell whose worst reading was taken is quoted, and that reading is never shown as hers."""
    reading = women.reading_behind(key, at)
    if not reading or reading.basis not in ("doubtful", "supposed"):
        return ""
    halves = ("systolic", "diastolic") if MEASURES[key].unit == "mmHg" else (key,)
    behind = (women.reading_behind(half, at) for half in halves)
    return "typed as " + " and ".join(dict.fromkeys(quoted(half.typed(at)) for half in behind if half))


def _haemoglobin(women: Visits, at: int) -> str:
    return f"Hb {_value(women, at, 'haemoglobin', '{:.4g} g/dL')}"


def _glucose(women: Visits, at: int) -> str:
    forms = {"fasting_glucose": ("fasting", "{:.1f} mmol/L"), "hba1c": ("HbA1c", "{:.1f}%")}
    raised = (key for key, limit in DIABETIC_FROM.items() if women[key][at].round(2) >= limit)
    return ", ".join(f"{forms[key][0]} {_value(women, at, key, forms[key][1])}" for key in raised)


def _unread(women: Visits, at: int) -> str:
    faulty = (name for name, keys in VITAL_SIGNS.items() if any(at in women.faults.get(k, ()) for k in keys))
    return ", ".join(faulty)


def _pressure_from(women: Visits, systolic: float, diastolic: float) -> Flags:
    return (women["systolic"] >= systolic) | (women["diastolic"] >= diastolic)


def _reading_of_pressure(woman: Visits) -> str:
    if is_late(woman)[0]:
        return LATE_PRESSURE
    if woman["chronic_hypertension"][0] == 1:
        return "She has known hypertension."
    return (
        f"If confirmed before {MID_PREGNANCY} weeks, this is chronic hypertension, itself a high-risk factor."
    )


def _reading_of_glucose(woman: Visits) -> str:
    if woman["diabetes"][0] == 1:
        return "She has known diabetes."
    return "If confirmed, this is diabetes, itself a high-risk factor."


def _diabetic_range(women: Visits) -> Flags:
    # To the laboratory's own precision: 48 mmol/mol is 6.5%, and 126 mg/dL is 7.0 mmol/L.
    return np.any([women[key].round(2) >= limit for key, limit in DIABETIC_FROM.items()], axis=0)


ALERTS = (
    Alert(
        "severe_hypertension",
        "Severe hypertension",
        "Systolic 160 or more, or diastolic 110 or more. This is urgent.",
        lambda women: _pressure_from(women, 160, 110),
        _pressure,
        gravity=URGENT,
        reading=_reading_of_pressure,
    ),
    Alert(
        "hypertension",
        "Raised blood pressure",
        "Systolic 140 or more, or diastolic 90 or more.",
        lambda women: _pressure_from(women, 140, 90) & ~_pressure_from(women, 160, 110),
        _pressure,
        reading=_reading_of_pressure,
    ),
    Alert(
        "overt_diabetes",
        "Glucose in the diabetic range",
        "Fasting glucose 7.0 mmol/L (126 mg/dL) or more, or HbA1c 6.5% (48 mmol/mol) or more.",
        _diabetic_range,
        _glucose,
        reading=_reading_of_glucose,
    ),
    Alert(
        "severe_anaemia",
        "Severe anaemia",
        "Haemoglobin under 7 g/dL (70 g/L). This is urgent.",
        lambda women: women["haemoglobin"].round(6) < 7,
        _haemoglobin,
        gravity=URGENT,
    ),
    Alert(
        "anaemia",
        "Anaemia",
        "Haemoglobin under 11 g/dL (110 g/L).",
        lambda women: (women["haemoglobin"].round(6) >= 7) & (women["haemoglobin"].round(6) < 11),
        _haemoglobin,
    ),
    Alert(
        "check_value",
        "A value to check",
        "Her pressure, glucose or haemoglobin could not be read, and may be dangerous.",
        lambda women: women.is_faulty(*ALERTING),
        _unread,
        gravity=5,
    ),
)
URGENT_FIRST = sorted(ALERTS, key=lambda alert: not alert.urgent)


def her_alerts(woman: Visits) -> tuple[Alert, ...]:
    """Each with her values, and what it may mean in her."""
    return tuple(
        replace(alert, title=alert.headline(woman), meaning=f"{alert.meaning} {alert.reading(woman)}".strip())
        for alert in URGENT_FIRST
        if alert.applies(woman)[0]
    )


def unconfirmed_hypertension(women: Visits) -> Flags:
    """A reading that could not be read may have been a high one."""
    raised = _pressure_from(women, 140, 90) | women.is_faulty("systolic", "diastolic")
    return raised & (women["chronic_hypertension"] != 1)


def raised_glucose(women: Visits) -> Flags:
    """Below the alert's limit, and on no checklist of risk factors."""
    return (women["fasting_glucose"].round(2) >= 5.6) & ~_diabetic_range(women) & (women["diabetes"] != 1)


def unlikely_bmi(women: Visits) -> Flags:
    return (women["bmi"] < LIKELY_BMI[0]) | (women["bmi"] > LIKELY_BMI[1])


def is_late(women: Visits) -> Flags:
    return women["gestation"] >= MID_PREGNANCY


def late_pressure(women: Visits) -> Flags:
    return _pressure_from(women, 140, 90) & is_late(women)


def alert_notes(women: Visits) -> Notes:
    return Notes.where(
        len(women), {Note("alert", value=alert.code): alert.applies(women) for alert in ALERTS}
    )


def remarks(women: Visits) -> Notes:
    """What an alert's code, or the lack of one, does not say."""
    flags = {Note("late_pressure"): late_pressure(women), Note("raised_glucose"): raised_glucose(women)}
    return Notes.where(len(women), flags)


def unconfirmed_diabetes(women: Visits) -> Flags:
    raised = _diabetic_range(women) | women.is_faulty("fasting_glucose", "hba1c")
    return raised & (women["diabetes"] != 1)
