"""A cohort shaped like that of Lee et al. (Scientific Reports 2022;12:15793). No woman in it is real.

From the paper: the size, the share lost to follow-up, the event rate, the enrolment years, the eleven
selected variables, age, and how common the guideline's factors are. The other variables, all
correlations and the true risk are ours, set from clinical sense and not from any model's result.
"""

import numpy as np
from scipy.special import expit

from gravida.cohorts.simulated.simulation import Simulation, chance, simulation, yes_no

ROWS = 1404
OUTCOME = "Pregnancy hypertension"
YEAR = "Enrolment year"
SELECTED = (
    "Diastolic pressure at 8 weeks (mmHg)",
    "Systolic pressure at 8 weeks (mmHg)",
    "Diastolic pressure at 12 weeks (mmHg)",
    "Haemoglobin (g/dL)",
    "Systolic pressure at 12 weeks (mmHg)",
    "BMI before pregnancy (kg/m²)",
    "Age (years)",
    "BMI at 12 weeks (kg/m²)",
    "Previous pre-eclampsia",
    "Weight at 12 weeks (kg)",
    "Weight before pregnancy (kg)",
)
# Gives the paper's 33 events in 1,347.
INTERCEPT = -4.5


def simulate(rows: int, rng: np.random.Generator) -> Simulation:
    def normal(mean: float = 0.0, sd: float = 1.0) -> np.ndarray:
        return rng.normal(mean, sd, rows)

    older, heavier, placenta, haemoglobin = normal(), normal(), normal(), normal()
    age = np.clip(32.3 + 4 * older, 18, 48).round()
    height = normal(161.5, 5.2).round()
    bmi = np.clip(14.5 + np.exp(2.0 + 0.47 * heavier), 15, 48)
    weight = (bmi * (height / 100) ** 2).round(1)
    weight_later = (weight + normal(1.0, 1.6)).round(1)
    waist = 28 + 2.1 * bmi + normal(0, 4)
    first_birth = chance(rng, 0.515, -0.6 * older)
    previous = ~first_birth & chance(rng, 0.016, 0.5 * heavier)
    chronic = chance(rng, 0.0055, 0.7 * heavier + 0.5 * older)
    diabetes = chance(rng, 0.009, 0.7 * heavier + 0.3 * older)
    kidney, autoimmune = rng.random((2, rows)) < 0.003

    # Her usual pressure, which each visit measures with error.
    pressure = 0.35 * heavier + 0.1 * older + 0.9 * normal() + 2.0 * chronic + 0.6 * previous
    haemoglobin = 0.15 * heavier + 0.15 * pressure + 0.96 * haemoglobin
    visits = {}
    for weeks, fall in ((8, 0.0), (12, 1.0)):
        on_the_day = normal()
        systolic = (113 - fall + 8.5 * pressure + 4.5 * on_the_day + normal(0, 4.5)).round()
        diastolic = (67 - fall + 6.2 * pressure + 3.2 * on_the_day + normal(0, 4)).round()
        visits[f"Systolic pressure at {weeks} weeks (mmHg)"] = systolic
        visits[f"Diastolic pressure at {weeks} weeks (mmHg)"] = np.minimum(diastolic, systolic - 15)

    risk = expit(
        INTERCEPT
        + 0.8 * pressure
        + 0.06 * (bmi - 22.5)
        + 0.2 * older
        + 0.25 * haemoglobin
        - 0.6 * placenta
        + 0.6 * (first_birth - 0.5)
        + 1.8 * previous
        + 0.8 * chronic
        + 0.8 * diabetes
        + 0.9 * (kidney | autoimmune)
    )
    years = rng.choice(np.arange(2014, 2020), rows, p=[0.05, 0.22, 0.225, 0.225, 0.16, 0.12])
    return simulation(
        {
            YEAR: years,
            "Age (years)": age,
            "Height (cm)": height,
            "Weight before pregnancy (kg)": weight,
            "BMI before pregnancy (kg/m²)": (weight / (height / 100) ** 2).round(1),
            "Waist before pregnancy (cm)": waist.round(),
            "Weight at 12 weeks (kg)": weight_later,
            "BMI at 12 weeks (kg/m²)": (weight_later / (height / 100) ** 2).round(1),
            "Waist at 12 weeks (cm)": (waist + normal(4, 2.5)).round(),
            **visits,
            "Nulliparous": yes_no(first_birth),
            "Previous pre-eclampsia": yes_no(previous),
            "Chronic hypertension": yes_no(chronic),
            "Diabetes": yes_no(diabetes),
            "Kidney disease": yes_no(kidney),
            "Lupus or antiphospholipid syndrome": yes_no(autoimmune),
            "Previous gestational diabetes": yes_no(~first_birth & chance(rng, 0.05, 0.6 * heavier)),
            "Relative with diabetes": yes_no(chance(rng, 0.22, 0.2 * heavier)),
            "Relative with hypertension": yes_no(chance(rng, 0.3, 0.3 * pressure)),
            "IVF": yes_no(chance(rng, 0.05, 0.8 * older)),
            "Smoker": yes_no(rng.random(rows) < 0.03),
            "Haemoglobin (g/dL)": (12.7 + 0.9 * haemoglobin).round(1),
            "White cells (10⁹/L)": np.exp(normal(2.08, 0.22) + 0.04 * heavier).round(1),
            "Platelets (10⁹/L)": np.exp(normal(5.5, 0.2) + 0.03 * heavier).round(),
            "Fasting glucose (mmol/L)": (normal(4.5, 0.38) + 0.12 * heavier + 1.6 * diabetes).round(1),
            "ALT (U/L)": np.exp(normal(2.55, 0.45) + 0.15 * heavier).round(),
            "AST (U/L)": np.exp(normal(2.8, 0.28) + 0.05 * heavier).round(),
            "Total cholesterol (mmol/L)": np.exp(normal(1.5, 0.15) + 0.03 * heavier).round(1),
            "Triglycerides (mmol/L)": np.exp(normal(0.2, 0.33) + 0.12 * heavier).round(1),
            "Creatinine (µmol/L)": (normal(48, 7) + 35 * kidney).round(),
            "PlGF (pg/mL)": np.where(
                rng.random(rows) < 92 / 1347, np.nan, np.exp(3.6 + 0.38 * placenta + normal(0, 0.2)).round(1)
            ),
            OUTCOME: yes_no(rng.random(rows) < risk, unknown=rng.random(rows) < 57 / 1404),
        },
        risk,
    )
