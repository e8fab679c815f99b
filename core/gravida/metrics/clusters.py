"""How much less one mother's pregnancies tell than as many different women's."""

import numpy as np
import pandas as pd

from gravida.arrays import Flags, Floats, Ints


def clusters(mothers: Ints | None, among: Ints | Flags | slice = slice(None)) -> Ints | None:
    """These rows' mothers, numbered from 0. None where no mother has two, so that nothing is corrected."""
    if mothers is None:
        return None
    codes, distinct = pd.factorize(mothers[among], sort=True)
    return codes if len(distinct) < len(codes) else None


def sandwich(covariance: Floats, design: Floats, residuals: Floats, mothers: Ints) -> Floats:
    """A regression's covariance, clustered by mother, with the correction for few mothers."""
    pulls = np.column_stack([np.bincount(mothers, column * residuals) for column in design.T])
    return covariance @ pulls.T @ pulls @ covariance * len(pulls) / max(len(pulls) - 1, 1)


def design_effect(hit: Flags, counted: Flags, mothers: Ints | None) -> float:
    """The variance of the share of hits among the counted, over what independent rows would give.

    It is never under 1. Where all or none are hits the rows cannot show it, and a mother's are taken
    to agree. With a row of flags for each repeat, it is their mean.
    """
    if mothers is None:
        return 1.0
    effects = []
    for hits, among in zip(*np.broadcast_arrays(np.atleast_2d(hit), np.atleast_2d(counted)), strict=True):
        wholes = np.bincount(mothers[among])
        parts, whole = np.bincount(mothers[among & hits], minlength=len(wholes)), max(wholes.sum(), 1)
        share, women = parts.sum() / whole, np.count_nonzero(wholes)
        if share in (0, 1) or women < 2:
            effects.append(wholes @ wholes / whole)
        else:
            variance = np.sum((parts - share * wholes) ** 2) * women / (women - 1)
            effects.append(variance / (share * (1 - share) * whole**2 / (whole - 1)))
    return max(float(np.mean(effects)), 1.0)
