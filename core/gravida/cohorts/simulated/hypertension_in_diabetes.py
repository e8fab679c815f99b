"""A cohort shaped like Alqahtani's (doi:10.20945/2359-4292-2025-0168). Nobody in it is real.

From the paper: the size, the event rate, the columns with their codes, how common each trait is, and the
commonest age group. The spread of age and BMI, all correlations and the true risk are ours.
"""

import numpy as np
from scipy.special import expit

from gravida.cohorts.simulated.simulation import Simulation, chance, simulation, yes_no

ROWS = 35_346
OUTCOME = "HighBP"
# Gives the paper's 26,604 events.
INTERCEPT = 0.68


def simulate(rows: int, rng: np.random.Generator) -> Simulation:
    older, heavier = rng.normal(size=(2, rows))
    heavier = 0.98 * heavier - 0.2 * older
    # The survey's groups: 1 is 18 to 24, each next is five years, and 13 is 80 and over.
    age = np.clip(9.8 + 2.3 * older - 0.2 * older**2, 1, 13).round()
    bmi = np.clip(30.75 * np.exp(0.21 * heavier), 14, 80).round()
    male = rng.random(rows) < 0.479
    cholesterol = chance(rng, 0.673, 0.2 * older + 0.1 * heavier)
    smoker = chance(rng, 0.519, 0.1 * older + 0.5 * (male - 0.5))
    active = chance(rng, 0.636, -0.35 * heavier - 0.15 * older + 0.3 * (male - 0.5))
    risk = expit(
        INTERCEPT
        + 0.18 * (age - 9.5)
        + 0.4 * heavier
        + 0.7 * cholesterol
        + 0.1 * smoker
        - 0.1 * active
        + 0.15 * male
    )
    return simulation(
        {
            "Diabetes_binary": yes_no(np.ones(rows, dtype=bool)),
            "HighChol": yes_no(cholesterol),
            "BMI": bmi,
            "Smoker": yes_no(smoker),
            "PhysActivity": yes_no(active),
            "Sex": male.astype(int),
            "Age": age,
            OUTCOME: yes_no(rng.random(rows) < risk),
        },
        risk,
    )
