"""What every simulated cohort is made of."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from gravida.arrays import Flags, Floats


@dataclass(frozen=True, eq=False)
class Simulation:
    women: pd.DataFrame
    """As a hospital's file would hold them, with gaps and a column that marks them as simulated."""
    true_risk: Floats


def simulation(columns: dict[str, object], true_risk: Floats) -> Simulation:
    return Simulation(pd.DataFrame(columns).assign(Simulated="yes"), true_risk)


def yes_no(flags: Flags, unknown: Flags | bool = False) -> pd.Series:
    return pd.Series(np.where(flags, "yes", "no")).mask(np.broadcast_to(unknown, len(flags)))


def chance(rng: np.random.Generator, rate: float, log_odds_shift: Floats) -> Flags:
    """A yes/no trait with about this rate where the shift is zero."""
    return rng.random(len(log_odds_shift)) < expit(np.log(rate / (1 - rate)) + log_odds_shift)


def correlated(rng: np.random.Generator, trait: Floats, correlation: float) -> Floats:
    """A standard normal trait, given another."""
    return correlation * trait + np.sqrt(1 - correlation**2) * rng.normal(size=len(trait))
