"""The competing-risks model of preterm pre-eclampsia. Its coefficients are in competing_risks.json."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import pairwise, product
from typing import Any

import numpy as np
from scipy.special import ndtr

from gravida.arrays import Flags, Floats
from gravida.clinical.alerts import MID_PREGNANCY, unconfirmed_diabetes
from gravida.clinical.published.factors import ASPIRIN_CAUTIONS
from gravida.clinical.published.kinds import Regimen, RiskModel, Risks
from gravida.clinical.visits import Visits, with_derived
from gravida.notes import Note, Notes
from gravida.variables.known import MEASURES

TABLES = json.loads(files("gravida_assets").joinpath("competing_risks.json").read_bytes())
LIMITED = ("age", "weight", "height", "previous_delivery_weeks", "interval")
LIMITS = dict(zip(LIMITED, TABLES["prior_input_limits"].values(), strict=True))
ANALYSERS = TABLES["log10_median"]["plgf"]["intercept_by_analyser"]
EARLIEST_WEEK, TERM_WEEK = 24.0, 37.0
SD = TABLES["prior"]["sd"]
B0, B1, COVARIANCE, LIMIT = (
    np.array(TABLES["likelihood"][name]) for name in ("b0", "b1", "covariance", "abs_log10_mom_limit")
)
KNOTS = -B0 / B1
# Each marker, with the measures that can give it.
MARKERS = {
    "Mean arterial pressure": ("systolic", "diastolic", "map_mom"),
    "Uterine artery index": ("uterine_pi", "uterine_pi_left", "uterine_pi_right", "uterine_pi_mom"),
    "PlGF": ("plgf", "plgf_mom"),
}
MARKER_DAYS = tuple(TABLES["gestation_days"])
# Before this day, beside a uterine index, the Foundation's 2025 calculator ignores a PlGF above this MoM.
PLGF_FROM_DAY, EARLY_PLGF_MOM = 84, 0.79
ANSWERS = ("chronic_hypertension", "diabetes", "sle_or_aps", "ivf", "mother_had_preeclampsia")
OUTCOME = "preterm pre-eclampsia"
# A guideline counts these as high risk, and the model has no term for them.
UNWEIGHED = ("kidney_disease", "other_autoimmune", "previous_gestational_hypertension")
ALWAYS_NEEDED = ("gestation", "fetuses", "age", "height", "weight", "ethnicity", "nulliparous", *ANSWERS)
OF_A_BIRTH = {"previous_preeclampsia": 0.0, "previous_delivery_weeks": 40.0, "interval": 2.0}
# The model's own reference woman, for whatever a cohort does not record.
REFERENCE: dict[str, Any] = dict.fromkeys((*ANSWERS, "smoker"), 0.0) | OF_A_BIRTH
REFERENCE |= {"gestation": 12.0, "fetuses": 1.0, "height": 164.0, "nulliparous": 1.0, "diabetes": "none"}


def _equations(women: Visits) -> Risks:
    mean, (moms, left_out) = prior_mean(women), _markers_that_count(women)
    risk, from_history = preterm_risk(mean, moms), preterm_risk(mean, moms * np.nan)
    notes = Notes.where(len(women), left_out | _limits_applied(women, moms) | _unweighed(women))
    return Risks(risk, notes, from_history, dict(zip(MARKERS, moms.T, strict=True)))


def _unweighed(women: Visits) -> dict[Note, Flags]:
    """Her risk from a model that lacks them must not reassure her."""
    return {Note("likely_higher", MEASURES[key].label, OUTCOME): women[key] == 1 for key in UNWEIGHED}


def _markers_that_count(women: Visits) -> tuple[Floats, dict[Note, Flags]]:
    """Their MoMs, and a note for each that she has and that is left out."""
    moms, unknown, days = multiples_of_median(women), women.is_unknown, women.days
    is_early, is_late = days < MARKER_DAYS[0], days > MARKER_DAYS[1]
    type_unknown = women.is_level("diabetes", "yes") == 1
    lacks: tuple[dict[str, Flags], ...] = (
        {"both halves of her pressure": unknown("systolic") | unknown("diastolic")},
        {"both the left and the right index": unknown("uterine_pi"), "her type of diabetes": type_unknown},
        {
            "its analyser, or the laboratory's MoM": unknown("plgf_analyser"),
            "her type of diabetes": type_unknown,
        },
    )
    notes = {Note("history_alone"): is_early | is_late}
    for at, (marker, keys) in enumerate(MARKERS.items()):
        unexplained = women.is_faulty(*keys) | ~np.all([unknown(key) for key in keys], axis=0)
        needs = lacks[at] | {"to know whether she smokes": unknown("smoker")}
        reasons = {
            Note("marker_mistimed", marker): is_early | is_late,
            Note("marker_unread", marker): women.is_faulty(*keys),
            **{
                Note("marker_needs", marker, detail=n): whom & np.isnan(moms[:, at])
                for n, whom in needs.items()
            },
        }
        if marker == "PlGF":
            is_ignored = (days < PLGF_FROM_DAY) & ~np.isnan(moms[:, 1]) & (moms[:, at] > EARLY_PLGF_MOM)
            reasons[Note("early_plgf")] = is_ignored
        for note, whom in reasons.items():
            notes[note] = unexplained & whom
            unexplained = unexplained & ~whom
            moms[whom, at] = np.nan
    return moms, notes


def _not_for(women: Visits) -> Notes:
    reasons = {
        "not_singleton": women["twins"] == 1,
        "outside_gestation": women["gestation"] >= MID_PREGNANCY,
        "other_ethnicity": women.is_level("ethnicity", "other") == 1,
        "undiagnosed_diabetes": unconfirmed_diabetes(women),
        "preeclampsia_without_birth": (women["nulliparous"] == 1) & (women["previous_preeclampsia"] == 1),
        "not_all_read": women.is_faulty(*ALWAYS_NEEDED, *OF_A_BIRTH, "parity", "twins"),
    }
    obstacles = Notes.where(len(women), {Note(code): whom for code, whom in reasons.items()})
    parous = women["nulliparous"] == 0
    needed = dict.fromkeys(ALWAYS_NEEDED, np.True_) | {
        "previous_preeclampsia": parous,
        "previous_delivery_weeks": parous,
        "interval": parous & (women["previous_preeclampsia"] != 1),
    }
    lacking = {
        Note("needs", MEASURES[key].question): whom & women.is_unknown(key) for key, whom in needed.items()
    }
    return obstacles + Notes.where(len(women), lacking).only(~obstacles.noted)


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
    cap = TABLES["log10_median"]["caps"]["weight_kg"]
    applied[Note("weight_limited", value=f"{cap} kg")] = (women["weight"] > cap) & ~np.isnan(moms).all(axis=1)
    return applied


def prior_mean(women: Visits) -> Floats:
    """The gestation, in weeks, at which she would deliver with pre-eclampsia if nothing came first."""
    prior, held = TABLES["prior"], {key: np.clip(women[key], *limits) for key, limits in LIMITS.items()}
    terms = _terms(women) | {
        "constant": 1.0,
        "years_over_35": np.maximum(held["age"] - 35, 0),
        "height_cm - 164": held["height"] - 164,
        "weight_kg - 69": held["weight"] - 69,
        "(previous_delivery_weeks - 24)^2": (held["previous_delivery_weeks"] - 24) ** 2,
        "interval_years^-1": held["interval"] ** -1,
        "interval_years^-0.5": held["interval"] ** -0.5,
        "chronic_hypertension": 0.0,
    }
    common = prior["intercept"] + _sum(prior["every_woman"], terms)
    for parous in ("parous_with_preeclampsia", "parous_without_preeclampsia"):
        common = common + np.where(terms[parous] == 1, _sum(prior[parous], terms), 0)
    without = common + _sum(prior["only_without_chronic_hypertension"], terms)
    # Chronic hypertension replaces weight, family history and diabetes, but must never protect her.
    with_it = np.minimum(common + prior["every_woman"]["chronic_hypertension"], without)
    return np.where(women["chronic_hypertension"] == 1, with_it, without)


def multiples_of_median(women: Visits) -> Floats:
    """A column each for mean arterial pressure, the uterine artery index and PlGF; NaN if not measured."""
    medians, terms = TABLES["log10_median"], _terms(women)
    days, weight = women["gestation"] * 7 - 77, np.minimum(women["weight"], medians["caps"]["weight_kg"]) - 69
    interval = np.minimum(women["interval"], medians["caps"]["interval_years"])
    terms |= {
        "intercept": 1.0,
        "g": days,
        "g^2": days**2,
        "w": weight,
        "w^2": weight**2,
        "h": women["height"] - 164,
        "a": women["age"] - 35,
        "chronic_hypertension*w": women["chronic_hypertension"] * weight,
        "parous_without_preeclampsia*(interval_years-2)": np.where(
            terms["parous_without_preeclampsia"] == 1, interval - 2, 0
        ),
    }
    plgf = {term: value for term, value in medians["plgf"].items() if term in terms}
    analyser = sum(women.is_level("plgf_analyser", name) * intercept for name, intercept in ANALYSERS.items())
    ours = (
        women.mean_arterial_pressure / 10 ** _sum(medians["map"], terms),
        women["uterine_pi"] / 10 ** _sum(medians["uterine_pi"], terms),
        women["plgf"] / 10 ** (analyser + _sum(plgf, terms)),
    )
    given = np.column_stack([women[key] for key in ("map_mom", "uterine_pi_mom", "plgf_mom")])
    return np.where(np.isnan(given), np.column_stack(ours), given)


def _terms(women: Visits) -> dict[str, Any]:
    parous, before = 1 - women["nulliparous"], women["previous_preeclampsia"]
    type_unknown = np.where(women.is_level("diabetes", "yes") == 1, np.nan, 0)
    return {
        **{key: women[key] for key in (*ANSWERS, "smoker")},
        **{level: women.is_level("ethnicity", level) for level in ("south_asian", "east_asian", "mixed")},
        "afro_caribbean": women["black"],
        "diabetes_any": women["diabetes"],
        "diabetes_type_1": women.is_level("diabetes", "type_1") + type_unknown,
        "diabetes_type_2_on_insulin": women.is_level("diabetes", "type_2_on_insulin"),
        "parous_with_preeclampsia": parous * before,
        "parous_without_preeclampsia": parous * (1 - before),
    }


def _sum(coefficients: Mapping[str, float], terms: Mapping[str, Any]) -> Any:
    return sum(coefficient * terms[term] for term, coefficient in coefficients.items())


def preterm_risk(prior_mean: Floats, moms: Floats) -> Floats:
    """The mass from 24 to 37 weeks over that above 24 (Wright et al., AJOG 2020;223:12).

    A marker's log10 MoM is normal around `b0 + b1 t` until that line reaches zero, and around zero after.
    Between those knots, prior times likelihood is a normal curve in `t`, so its mass needs no quadrature.
    A marker that is NaN drops out.
    """
    risk = np.empty(len(prior_mean))
    logs = np.clip(np.log10(moms), -LIMIT, LIMIT)
    for measured in map(np.array, product([False, True], repeat=3)):
        women = (np.isnan(logs) != measured).all(axis=1)
        if not women.any():
            continue
        precision = np.zeros((3, 3))
        precision[np.ix_(measured, measured)] = np.linalg.inv(COVARIANCE[np.ix_(measured, measured)])
        weeks = pairwise([EARLIEST_WEEK, TERM_WEEK, *np.sort(KNOTS), np.inf])
        masses = [_mass(prior_mean[women], np.nan_to_num(logs[women]), precision, *span) for span in weeks]
        risk[women] = masses[0] / np.sum(masses, axis=0)
    return risk


def _mass(mean: Floats, logs: Floats, precision: Floats, start: float, end: float) -> Floats:
    sloping = start < KNOTS
    residual, slope = logs - B0 * sloping, B1 * sloping
    # The exponent is -(a t^2 - 2 b t + c) / 2.
    a = SD**-2 + slope @ precision @ slope
    b = mean / SD**2 + residual @ precision @ slope
    c = (mean / SD) ** 2 + np.vecdot(residual @ precision, residual)
    low, high = ((week - b / a) * np.sqrt(a) for week in (start, end))
    return np.exp((b**2 / a - c) / 2) / np.sqrt(a) * (ndtr(high) - ndtr(low))


def _as_reference_woman(women: Visits) -> tuple[Visits, str]:
    filled = women.imputed_with(REFERENCE)
    for weight in (filled["weight_before"], filled.or_stand_in("bmi") * (filled["height"] / 100) ** 2):
        filled = filled.imputed_with({"weight": weight})
    filled = filled.without("ethnicity", filled.is_level("ethnicity", "other") == 1)
    filled = filled.imputed_with({"ethnicity": np.where(filled["black"] == 1, "black", "white")})
    # A PlGF concentration means nothing without its analyser.
    unusable_plgf = women.is_unknown("plgf_analyser") & ~women.is_unknown("plgf")
    asked, all_first = women.asked_everything(), (filled["nulliparous"] == 1).all()
    assumed = [
        f"{MEASURES[key].label}: {MEASURES[key].variable().written(value)} {MEASURES[key].unit}".strip()
        for key, value in sorted(REFERENCE.items())
        if asked.is_unknown(key).all() and not (key in OF_A_BIRTH and all_first)
    ]
    if women.is_unknown("ethnicity").all():
        assumed.append(f"Ethnicity: {'white, unless Black' if (women['black'] == 1).any() else 'white'}")
    if women.is_unknown("weight").all():
        assumed.append("Weight: from before pregnancy, or from BMI")
    if unusable_plgf.any():
        assumed.append("PlGF: unused, for want of its analyser")
    note = f" No column was matched to these, so they are assumed: {'; '.join(assumed)}." if assumed else ""
    note += " A gap, or an ethnicity outside its five, is filled as for the model's reference woman."
    return filled.without("plgf", unusable_plgf), note


@cache
def _usual_risk() -> float:
    """That of the model's reference woman, from her history alone."""
    hers = REFERENCE | {"age": 30.0, "weight": 69.0, "ethnicity": "white"}
    woman = Visits(with_derived({key: np.array([value]) for key, value in hers.items()}, 1), {})
    return float(_equations(woman).risk[0])


MODEL = RiskModel(
    name="competing_risks",
    short_name="FMF model",
    source="FMF competing-risks model: Wright et al. 2015 and 2020, Tan et al. 2018",
    outcome=OUTCOME,
    topic="Pre-eclampsia before 37 weeks",
    advice="aspirin",
    cautions=ASPIRIN_CAUTIONS,
    regimen=Regimen("FMF", "150 mg a day", 11, 36, remark="Its trial began aspirin at 11 to 14 weeks."),
    usual_risk=_usual_risk,
    column="preterm_preeclampsia_risk",
    cutoff=TABLES["cutoff_risk_before_37_weeks"],
    reads=(
        *(*ALWAYS_NEEDED, *REFERENCE, "bmi", "black", "systolic", "diastolic", "fasting_glucose", "hba1c"),
        *("map_mom", "uterine_pi", "uterine_pi_mom", "plgf", "plgf_mom", "plgf_analyser"),
    ),
    least_needed="age, and weight or BMI, as known variables, before 20 weeks",
    not_for=_not_for,
    equations=_equations,
    fill_gaps=_as_reference_woman,
    wording={
        "not_singleton": "The model is for a single fetus.",
        "outside_gestation": f"The model is for use before {MID_PREGNANCY} weeks.",
        "history_alone": "The FMF risk is from history alone, because markers count only from 11+0 to 14+1.",
        "marker_unread": "{variable} could not be read, and is left out.",
        "marker_needs": "{variable} is left out, because the model needs {detail}.",
        "early_plgf": f"PlGF is left out: before 12+0, over {EARLY_PLGF_MOM} MoM may falsely reassure.",
        "other_ethnicity": "The model knows five ethnic groups. If one is near hers, choose it.",
        "undiagnosed_diabetes": "Her glucose may mean undiagnosed diabetes.",
        "preeclampsia_without_birth": "She has had pre-eclampsia but no birth.",
        "not_all_read": "Not all of her values could be read.",
        "limited": "{variable} counts as {value}, the model's limit.",
        "weight_limited": "For the MoMs, weight counts as {value}.",
    },
)
