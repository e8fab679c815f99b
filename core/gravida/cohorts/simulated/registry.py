"""The simulated cohorts, by name."""

import numpy as np

from gravida.cohorts.simulated.simulation import Simulation
from gravida.errors import InputError
from gravida.study_names import modules_by_study

SIMULATORS = modules_by_study("gravida.cohorts.simulated.{}")
MOST_ROWS = 2_000_000


def simulate(name: str, rows: int | None = None, seed: int = 0) -> Simulation:
    """A cohort shaped like a paper's, by default of the paper's size."""
    if name not in SIMULATORS:
        raise InputError(f"There is no simulated cohort '{name}'. Choose from {', '.join(SIMULATORS)}.")
    rows = SIMULATORS[name].ROWS if rows is None else rows
    if not 1 <= rows <= MOST_ROWS or seed < 0:
        raise InputError(f"A simulated cohort has 1 to {MOST_ROWS:,} rows, and a seed of 0 or more.")
    return SIMULATORS[name].simulate(rows, np.random.default_rng(seed))
