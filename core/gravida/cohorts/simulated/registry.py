"""The simulated cohorts, by name."""

import numpy as np

from gravida.cohorts.simulated import (
    gestational_diabetes,
    heart_defects,
    hypertension,
    hypertension_in_diabetes,
    lupus,
)
from gravida.cohorts.simulated.simulation import Simulation
from gravida.errors import InputError

GENERATORS = {
    "hypertension": hypertension,
    "gestational-diabetes": gestational_diabetes,
    "lupus": lupus,
    "heart-defects": heart_defects,
    "hypertension-in-diabetes": hypertension_in_diabetes,
}
MAX_ROWS = 2_000_000


def simulate(name: str, rows: int | None = None, seed: int = 0) -> Simulation:
    """A cohort shaped like a paper's, by default of the paper's size."""
    if name not in GENERATORS:
        raise InputError(f"There is no simulated cohort '{name}'. Choose from {', '.join(GENERATORS)}.")
    rows = GENERATORS[name].ROWS if rows is None else rows
    if not 1 <= rows <= MAX_ROWS or seed < 0:
        raise InputError(f"A simulated cohort has 1 to {MAX_ROWS:,} rows, and a seed of 0 or more.")
    return GENERATORS[name].simulate(rows, np.random.default_rng(seed))
