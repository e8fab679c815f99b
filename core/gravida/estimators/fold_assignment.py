"""Stratified folds that keep a mother's pregnancies together."""

import numpy as np
import pandas as pd

from gravida.arrays import Floats, Ints


def assign_folds(outcome: Floats, mothers: Ints | None, folds: int, rng: np.random.Generator) -> Ints:
    """The affected go to the folds in turn, then the unaffected, then the unknown. A mother counts once."""
    group = np.arange(len(outcome)) if mothers is None else pd.factorize(mothers)[0]
    stratum = np.full(group.max() + 1, 2)
    stratum[group[outcome == 0]] = 1
    stratum[group[outcome == 1]] = 0
    fold = np.empty(len(stratum), dtype=np.int64)
    fold[np.argsort(stratum + rng.random(len(stratum)))] = np.arange(len(stratum)) % folds
    return fold[group]
