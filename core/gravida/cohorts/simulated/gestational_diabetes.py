"""A cohort shaped like that of Qiu et al. (Scientific Reports 2017;7:16417). No woman in it is real.

From the paper's Table 1: the size, the event rate, and the 49 variables with their means, spreads and gaps.
The laboratory results are codes, as there. The correlations and the true risk are ours, set from clinical
sense and not from any model's result.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from gravida.arrays import Floats
from gravida.cohorts.simulated.simulation import Simulation, chance, correlated, simulation, yes_no

ROWS = 4378
OUTCOME = "Gestational diabetes"
# Gives the paper's 14%.
INTERCEPT = -2.1


class Coded(NamedTuple):
    """A result with three codes, the middle one being `lowest + 1`."""

    name: str
    mean: float
    variance: float
    lowest: int
    missing: int
    trait: str
    loading: float
    """Its correlation with the hidden trait, before it is coded."""


CODED = (
    Coded("Haematocrit", 1.79, 0.167, 1, 0, "red cells", 0.8),
    Coded("Mean corpuscular haemoglobin", 2.28, 0.310, 1, 0, "cell size", 0.7),
    Coded("White cell count", 2.17, 0.144, 1, 0, "inflammation", 0.8),
    Coded("Eosinophil count", 1.55, 0.258, 1, 0, "eosinophils", 0.9),
    Coded("Mean platelet volume", 2.10, 0.088, 1, 0, "platelets", 0.9),
    Coded("Platelet distribution width", 2.07, 0.061, 1, 0, "platelets", 0.8),
    Coded("Red cell width CV", 1.84, 0.297, 0, 0, "cell size", 0.6),
    Coded("Red cell width SD", 2.18, 0.148, 1, 0, "cell size", 0.5),
    Coded("Monocytes", 1.94, 0.065, 1, 0, "inflammation", -0.2),
    Coded("Eosinophil share", 1.67, 0.237, 1, 37, "eosinophils", 0.9),
    Coded("PCT", 2.05, 0.052, 1, 0, "platelets", 0.3),
    Coded("Platelet large cell ratio", 2.10, 0.086, 1, 0, "platelets", 0.9),
    Coded("Hepatitis B surface antigen", 1.88, 0.226, 0, 0, "hepatitis", -0.9),
    Coded("Hepatitis B surface antibody", 0.51, 0.764, 0, 0, "hepatitis", 0.4),
    Coded("Hepatitis B e antibody", 1.69, 0.529, 0, 0, "hepatitis", -0.85),
    Coded("Hepatitis B core antibody", 1.55, 0.702, 0, 0, "hepatitis", -0.9),
    Coded("ALT", 1.83, 0.310, 0, 0, "liver", -0.9),
    Coded("AST", 1.88, 0.221, 0, 0, "liver", -0.85),
    Coded("Prealbumin", 1.75, 0.190, 1, 3, "metabolism", 0.3),
    Coded("Urea", 1.43, 0.245, 1, 0, "metabolism", 0.1),
    Coded("Uric acid", 1.82, 0.147, 1, 0, "metabolism", 0.4),
    Coded("Fasting glucose", 1.90, 0.087, 1, 8, "metabolism", 0.7),
    Coded("Urine red cells", 2.30, 0.209, 1, 0, "urine", 0.4),
    Coded("Urine epithelial cells", 2.41, 0.242, 1, 0, "urine", 0.9),
    Coded("Urine small round cells", 2.90, 0.087, 1, 0, "urine", 0.4),
    Coded("Urine casts", 2.25, 0.189, 1, 0, "urine", 0.6),
    Coded("Urine pathological casts", 2.19, 0.154, 1, 0, "urine", 0.6),
    Coded("Education", 2.40, 0.241, 1, 0, "metabolism", -0.1),
    Coded("Urine white cells", 2.41, 0.242, 1, 1, "urine", 0.7),
    Coded("Thyroid peroxidase antibody", 1.65, 0.575, 0, 111, "thyroid", -0.5),
    Coded("TSH", 1.85, 0.165, 1, 106, "thyroid", 0.5),
    Coded("Anti-A reagent", 2.39, 0.239, 1, 0, "group A", 1.0),
    Coded("Anti-B reagent", 2.35, 0.226, 1, 0, "group B", 1.0),
    Coded("A1 cells", 2.61, 0.239, 1, 0, "group A", -1.0),
    Coded("B cells", 2.65, 0.227, 1, 0, "group B", -1.0),
    Coded("Red cell count", 1.91, 0.119, 1, 0, "red cells", 0.8),
    Coded("Lymphocyte share", 1.31, 0.214, 1, 0, "inflammation", -0.7),
    Coded("Neutrophil count", 2.20, 0.163, 1, 0, "inflammation", 0.9),
    Coded("Neutrophil share", 2.89, 0.097, 1, 0, "inflammation", 0.7),
    Coded("Glutamyl transpeptidase", 1.87, 0.237, 0, 0, "liver", -0.6),
    Coded("Alkaline phosphatase", 1.69, 0.218, 1, 0, "liver", 0.3),
)
PREDICTORS = (
    "Aged over 35",
    "Years married",
    "Height (cm)",
    "Pregnancies",
    "Husband's age (years)",
    "Age (years)",
    "BMI (kg/m²)",
    "Non-native",
    *(f"{result.name} code" for result in CODED),
)


def simulate(rows: int, rng: np.random.Generator) -> Simulation:
    def with_gaps(values: Floats, missing: int) -> Floats:
        return np.where(rng.random(rows) < missing / ROWS, np.nan, values)

    older, heavier = rng.normal(size=(2, rows))
    heavier = 0.15 * older + 0.989 * heavier
    traits = {name: rng.normal(size=rows) for name in dict.fromkeys(result.trait for result in CODED)}
    traits["metabolism"] = correlated(rng, heavier, 0.35)
    for name in ("inflammation", "liver", "red cells"):
        traits[name] = correlated(rng, traits["metabolism"], 0.25)
    age = _skewed(older, 30.53, 3.926, 10).clip(19, 47)
    bmi = _skewed(heavier, 20.9, 2.597, 12).clip(14.62, 36.89).round(2)
    husband = _skewed(correlated(rng, older, 0.75), 32.19, 4.898, 17).clip(21, 64).round()
    married = np.minimum(_skewed(correlated(rng, older, 0.6), 3.95, 3.8, -1.5).clip(0, 26), age - 18).round()
    risk = expit(
        INTERCEPT
        + 0.1 * (age - 30.5)
        + 0.09 * (bmi - 20.9)
        + 0.55 * traits["metabolism"]
        + 0.15 * (traits["inflammation"] + traits["liver"] + traits["red cells"])
    )
    columns = (
        yes_no(age > 35),
        with_gaps(married, 165),
        with_gaps(rng.normal(160.14, 4.799, rows).clip(130, 177).round(), 4),
        _skewed(correlated(rng, older, 0.4), 2.13, 1.3, 0).clip(0, 12).round(),
        with_gaps(husband, 6),
        with_gaps(age.round(), 4),
        with_gaps(bmi, 5),
        yes_no(chance(rng, 0.118, -0.2 * older), unknown=rng.random(rows) < 80 / ROWS),
        *(
            with_gaps(_code(each, correlated(rng, traits[each.trait], each.loading)), each.missing)
            for each in CODED
        ),
        yes_no(rng.random(rows) < risk),
    )
    return simulation(dict(zip((*PREDICTORS, OUTCOME), columns, strict=True)), risk)


def _skewed(normal: Floats, mean: float, sd: float, floor: float) -> Floats:
    """Log-normal above `floor`, with this mean and standard deviation."""
    sigma = np.sqrt(np.log1p((sd / (mean - floor)) ** 2))
    return floor + (mean - floor) * np.exp(sigma * normal - sigma**2 / 2)


def _code(result: Coded, normal: Floats) -> Floats:
    """A mean and a variance fix the shares of three codes."""
    lean = result.mean - (result.lowest + 1)
    outer = result.variance + lean**2
    shares = np.array([(outer - lean) / 2, 1 - outer, (outer + lean) / 2])
    # Table 1 rounds its means, which leaves about this share to codes that it shows nobody had.
    shares[shares < 0.006] = 0
    return result.lowest + np.searchsorted((shares.cumsum() / shares.sum())[:2], ndtr(normal)).astype(float)
