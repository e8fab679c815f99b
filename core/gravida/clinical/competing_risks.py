"""The published competing-risks model of preterm pre-eclampsia, and whom it can speak for."""

from dataclasses import dataclass

import numpy as np

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import unconfirmed_diabetes
from gravida.clinical.history import LIMITS, MODEL, multiples_of_median, prior_mean
from gravida.clinical.posterior import LIMIT, preterm_risk
from gravida.clinical.visits import Visits
from gravida.cohorts.measures import MEASURES
from gravida.notes import Note, Notes

OUTCOME = "Delivery with pre-eclampsia before 37 weeks"
SOURCE = "Competing-risks model: Wright et al. 2015 and 2020, Tan et al. 2018"
CUTOFF = MODEL["cutoff_risk_before_37_weeks"]
MARKERS = ("Mean arterial pressure", "Uterine artery index", "PlGF")
ALWAYS_NEEDED = (
    *("gestation", "fetuses", "age", "height", "weight", "ethnicity", "nulliparous"),
    *("chronic_hypertension", "diabetes", "sle_or_aps", "ivf", "mother_had_preeclampsia"),
)


@dataclass(frozen=True, eq=False)
class PretermRisks:
    risk: Floats
    """NaN where the model does not apply, as are the next two."""
    history_risk: Floats
    moms: Floats
    """A column for each of MARKERS, before any limit."""
    notes: Notes
    """Why there is no risk, or the limits that were applied."""


def preterm_risks(women: Visits) -> PretermRisks:
    obstacles = Notes.where(len(women), {Note(code): whom for code, whom in _obstacles(women).items()})
    lacking = Notes.where(len(women), {Note("needs", name): whom for name, whom in _lacking(women).items()})
    refusal = obstacles + lacking.only(~obstacles.noted)
    given = ~refusal.noted
    mean = np.where(given, prior_mean(women), np.nan)
    moms = np.where(given[:, None], multiples_of_median(women), np.nan)
    notes = refusal + Notes.where(len(women), _limits_applied(women, moms)).only(given)
    return PretermRisks(preterm_risk(mean, moms), preterm_risk(mean, moms * np.nan), moms, notes)


def _obstacles(women: Visits) -> dict[str, Flags]:
    days, (first, last) = (women["gestation"] * 7).round(), MODEL["gestation_days"]
    ungrouped = women.is_level("ethnicity", "other") == 1
    return {
        "not_singleton": women["fetuses"] > 1,
        "outside_gestation": (days < first) | (days > last),
        "other_ethnicity": ungrouped,
        "undiagnosed_diabetes": unconfirmed_diabetes(women),
        "preeclampsia_without_birth": (women["nulliparous"] == 1) & (women["previous_preeclampsia"] == 1),
        "not_all_read": women.is_faulty(*women.faults),
    }


def _lacking(women: Visits) -> dict[str, Flags]:
    parous, unknown = women["nulliparous"] == 0, women.is_unknown
    # A marker without the laboratory's own MoM needs all that goes into its median.
    pressure = ~np.isnan(women.mean_arterial_pressure) & unknown("map_mom")
    uterine, plgf = (~unknown(key) & unknown(f"{key}_mom") for key in ("uterine_pi", "plgf"))
    needed = dict.fromkeys(ALWAYS_NEEDED, np.True_) | {
        "previous_preeclampsia": parous,
        "previous_delivery_weeks": parous,
        "interval": parous & (women["previous_preeclampsia"] != 1),
        "smoker": pressure | plgf,
        "systolic": ~unknown("diastolic"),
        "diastolic": ~unknown("systolic"),
    }
    lacking = {question(key): where & unknown(key) for key, where in needed.items()}
    return lacking | {
        "PlGF analyser, or the laboratory's MoM": plgf & unknown("plgf_analyser"),
        "Type of diabetes": (uterine | plgf) & (women.is_level("diabetes", "yes") == 1),
    }


def question(key: str) -> str:
    """What to ask for, where a measure is worked out from another."""
    return {"nulliparous": "Previous births", "black": "Ethnicity", "bmi": "Height and weight"}.get(
        key, MEASURES[key].label
    )


def _limits_applied(women: Visits, moms: Floats) -> dict[Note, Flags]:
    parous = women["nulliparous"] == 0
    used = {"previous_delivery_weeks": parous, "interval": parous & (women["previous_preeclampsia"] == 0)}
    applied = {}
    for key, (low, high) in LIMITS.items():
        for limit, beyond in ((low, women[key] < low), (high, women[key] > high)):
            note = Note("limited", MEASURES[key].label, f"{limit:g} {MEASURES[key].unit}")
            applied[note] = beyond & used.get(key, True)
    for marker, mom, limit in zip(MARKERS, moms.T, 10**LIMIT, strict=True):
        applied[Note("limited", marker, f"{limit:.2f} MoM")] = mom > limit
        applied[Note("limited", marker, f"{1 / limit:.2f} MoM")] = mom < 1 / limit
    cap = MODEL["log10_median"]["caps"]["weight_kg"]
    applied[Note("weight_limited", value=f"{cap} kg")] = (women["weight"] > cap) & ~np.isnan(moms).all(axis=1)
    return applied
