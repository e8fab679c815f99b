"""What a woman's history says, in the competing-risks model: when pre-eclampsia would come, and what her
markers would usually be. The coefficients are in competing_risks.json, with their papers."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from gravida.arrays import Floats
from gravida.clinical.visits import Visits

MODEL: Mapping[str, Any] = json.loads(files("gravida_assets").joinpath("competing_risks.json").read_bytes())
LIMITS = dict(
    zip(
        ("age", "weight", "height", "previous_delivery_weeks", "interval"),
        MODEL["prior_input_limits"].values(),
        strict=True,
    )
)
ANALYSERS = MODEL["log10_median"]["plgf"]["intercept_by_analyser"]


def prior_mean(women: Visits) -> Floats:
    """The gestation, in weeks, at which she would deliver with pre-eclampsia if nothing came first."""
    prior, held = MODEL["prior"], {key: np.clip(women[key], *limits) for key, limits in LIMITS.items()}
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
    medians, terms = MODEL["log10_median"], _terms(women)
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
    answers = ("chronic_hypertension", "sle_or_aps", "ivf", "mother_had_preeclampsia", "diabetes", "smoker")
    return {
        **{key: women[key] for key in answers},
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
