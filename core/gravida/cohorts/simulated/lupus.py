"""A cohort shaped like that of Ma et al. (BMC Med Inform Decis Mak 2021;21:127). No woman in it is real.

From the paper: the size, the event rate, the two periods, the three states before pregnancy, the five
manifestations, and urine protein with its share of blanks. The other variables, all frequencies and
correlations, and the true risk are ours, set from clinical sense and not from any model's result.
"""

import numpy as np
from scipy.special import expit

from gravida.cohorts.simulated.simulation import Simulation, chance, simulation, yes_no

ROWS = 469
OUTCOME = "Fetal loss"
DATE = "Delivery date"
STATUS = "Lupus before pregnancy"
URINE_PROTEIN = "Urine protein (g/24h)"
LATER_SHARE = 131 / 469
BLANK_SHARE = 199 / 469
# Gives the paper's 49 events in 469.
INTERCEPT = -3.2


def simulate(rows: int, rng: np.random.Generator) -> Simulation:
    def normal(mean: float = 0.0, sd: float = 1.0) -> np.ndarray:
        return rng.normal(mean, sd, rows)

    status = rng.choice(["remission", "active", "first onset"], rows, p=[0.82, 0.08, 0.1])
    # How active the disease is in this pregnancy, which the tests and the treatment only reflect.
    activity = normal(-0.25, 0.8) + 1.4 * (status != "remission")
    age = np.clip(normal(29.7, 4), 18, 45).round()
    years = np.where(status == "first onset", 0, np.minimum(rng.gamma(2, 3, rows), age - 12)).round()
    phospholipid = rng.random(rows) < 0.13
    nephritis = chance(rng, 0.24, 0.9 * activity)
    hypertension = chance(rng, 0.03, 1.3 * nephritis + 0.06 * (age - 30))
    miscarriages = rng.poisson(0.25 + 0.6 * phospholipid)
    protein = np.exp(normal(-2.0, 0.7) + 1.9 * nephritis + 0.45 * activity)
    # The 24-hour test is ordered only after a raised routine test.
    routine = np.log(protein) + normal(0, 0.4)
    untested = (routine < np.quantile(routine, BLANK_SHARE)) & (protein < 0.5)

    risk = expit(
        INTERCEPT
        + 0.9 * activity
        + 0.7 * np.log1p(protein)
        + 1.2 * phospholipid
        + 0.9 * hypertension
        + 0.3 * miscarriages
        + 0.03 * (age - 30)
    )
    later = rng.permutation(rows) < round(LATER_SHARE * rows)
    days = np.where(later, rng.integers(0, 395, rows), -rng.integers(1, 2101, rows))
    return simulation(
        {
            DATE: (np.datetime64("2017-06-01") + days).astype(str),
            "Age (years)": age,
            "BMI before pregnancy (kg/m²)": (15 + np.exp(normal(1.8, 0.4))).round(1),
            "Years with lupus": years,
            "Nulliparous": yes_no(chance(rng, 0.78, -0.15 * (age - 30))),
            "Previous miscarriages": miscarriages,
            "Chronic hypertension": yes_no(hypertension),
            "Diabetes": yes_no(rng.random(rows) < 0.02),
            STATUS: status,
            "Nephritis": yes_no(nephritis),
            "Skin lesions": yes_no(chance(rng, 0.33, 0.4 * activity)),
            "Blood disorder": yes_no(chance(rng, 0.17, 0.7 * activity)),
            "Arthritis": yes_no(chance(rng, 0.22, 0.3 * activity)),
            "Serositis": yes_no(chance(rng, 0.04, 0.8 * activity)),
            "Anti-dsDNA": yes_no(chance(rng, 0.45, activity)),
            "Anti-Ro": yes_no(rng.random(rows) < 0.45),
            "Anti-La": yes_no(rng.random(rows) < 0.12),
            "Anti-Sm": yes_no(chance(rng, 0.08, 0.4 * activity)),
            "Antiphospholipid antibodies": yes_no(phospholipid),
            "Complement C3 (g/L)": np.exp(normal(-0.12, 0.16) - 0.2 * activity).round(2),
            "Complement C4 (g/L)": np.exp(normal(-1.85, 0.3) - 0.25 * activity).round(2),
            "Haemoglobin (g/dL)": (normal(11.6, 1.0) - 0.5 * activity).round(1),
            "Platelets (10⁹/L)": np.exp(normal(5.25, 0.25) - 0.12 * activity - 0.15 * phospholipid).round(),
            URINE_PROTEIN: np.where(untested, np.nan, np.minimum(protein, 20).round(2)),
            "Prednisone": yes_no(chance(rng, 0.9, activity)),
            "Hydroxychloroquine": yes_no(rng.random(rows) < 0.75),
            "Aspirin": yes_no(chance(rng, 0.6, np.where(phospholipid, 1.8, 0))),
            "Heparin": yes_no(chance(rng, 0.15, np.where(phospholipid, 2.5, 0))),
            OUTCOME: yes_no(rng.random(rows) < risk),
        },
        risk,
    )
